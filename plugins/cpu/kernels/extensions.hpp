// The instructions for dot products that this processor has beyond what Highway tells.
#pragma once

#include <array>

#if defined(__x86_64__) || defined(_M_X64)
#define TENON_X86
#if defined(_MSC_VER)
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#endif

namespace tenon::cpu {

// The four registers. They are 0 on another kind of processor.
inline std::array<unsigned, 4> cpuid([[maybe_unused]] unsigned leaf, [[maybe_unused]] unsigned part = 0) {
  std::array<unsigned, 4> words{};
#if defined(TENON_X86) && defined(_MSC_VER)
  __cpuidex(reinterpret_cast<int*>(words.data()), static_cast<int>(leaf), static_cast<int>(part));
#elif defined(TENON_X86)
  __get_cpuid_count(leaf, part, words.data(), &words[1], &words[2], &words[3]);
#endif
  return words;
}

struct DotProducts {
  bool avx512_vnni = false;
  bool avx512_bf16 = false;
  bool avx_vnni = false;
};

inline DotProducts find_dot_products() {
  if (cpuid(0)[0] < 7) return {};
  const std::array<unsigned, 4> first = cpuid(7);
  const unsigned second = first[0] != 0 ? cpuid(7, 1)[0] : 0;
  return {(first[2] >> 11 & 1) != 0, (second >> 5 & 1) != 0, (second >> 4 & 1) != 0};
}

}  // namespace tenon::cpu
