// The SPIR-V of each kernel variant, which is built in.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::vulkan {

// Empty for one that this build left out.
std::span<const uint32_t> shader_words(std::string_view name);

// The same module, but that it asks the driver to keep infinities, NaNs and the signs of zeros. Without that request
// a driver may assume that there are none. It needs VK_KHR_shader_float_controls.
std::vector<uint32_t> preserving_specials(std::span<const uint32_t> words);

}  // namespace tenon::vulkan
