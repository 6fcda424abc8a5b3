// The SPIR-V of each kernel variant, which is built in.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tenon::vulkan {

// Empty for one that this build left out.
std::span<const uint32_t> shader_words(std::string_view name);

}  // namespace tenon::vulkan
