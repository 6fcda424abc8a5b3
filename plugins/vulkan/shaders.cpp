#include "shaders.hpp"

#include "tenon/sdk/error.hpp"

namespace tenon::vulkan {

std::span<const uint32_t> shader_words(std::string_view name) {  // NOLINT(readability-function-size)
#define TENON_SHADER(variable) static constexpr uint32_t variable[]
#include "shader_list.inc"
  sdk::fail(TENON_FAILED, "there is no shader ", name);
}

}  // namespace tenon::vulkan
