#include "shaders.hpp"

#include <array>
#include <cstring>

namespace tenon::vulkan {

std::span<const uint32_t> shader_words(std::string_view name) {  // NOLINT(readability-function-size)
#define TENON_SHADER(variable) static constexpr uint32_t variable[]
#include "shader_list.inc"
  return {};
}

std::vector<uint32_t> preserving_specials(std::span<const uint32_t> words) {
  enum : uint32_t { kExtension = 10, kImport = 11, kMode = 16, kCapability = 17 };
  enum : uint32_t { kPreserveMode = 4461, kPreserveCapability = 4466 };
  constexpr size_t kHeaderWords = 5;
  constexpr std::string_view kName = "SPV_KHR_float_controls";
  std::array<uint32_t, kName.size() / 4 + 1> name{};
  std::memcpy(name.data(), kName.data(), kName.size());

  std::vector<uint32_t> result(words.begin(), words.begin() + kHeaderWords);
  const auto add = [&](uint32_t op, std::span<const uint32_t> operands) {
    result.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | op);
    result.insert(result.end(), operands.begin(), operands.end());
  };
  add(kCapability, std::array<uint32_t, 1>{kPreserveCapability});
  // A kernel has one import, which follows its extensions, and one mode, which is the size of its group.
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    const uint32_t op = words[at] & 0xffff;
    if (op == kImport) add(kExtension, name);
    if (op == kMode) add(kMode, std::array<uint32_t, 3>{words[at + 1], kPreserveMode, 32});
    add(op, words.subspan(at + 1, (words[at] >> 16) - 1));
  }
  return result;
}

}  // namespace tenon::vulkan
