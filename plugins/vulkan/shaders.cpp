#include "shaders.hpp"

namespace tenon::vulkan {

std::span<const uint32_t> shader_words(std::string_view name) {  // NOLINT(readability-function-size)
#define TENON_SHADER(variable) static constexpr uint32_t variable[]
#include "shader_list.inc"
  return {};
}

}  // namespace tenon::vulkan
