// The instructions that this processor has beyond what Highway tells.
#pragma once

#include <array>

#if defined(__x86_64__) || defined(_M_X64)
#define TENON_X86
#if defined(_MSC_VER)
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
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

struct Extensions {
  bool avx512_vnni = false;
  bool avx512_bf16 = false;
  bool avx512_vbmi = false;
  bool avx_vnni = false;
  bool dotprod = false;
  bool i8mm = false;
};

inline Extensions find_extensions() {
#if defined(__aarch64__) && defined(__APPLE__)
  const auto has = [](const char* name) {
    int value = 0;
    size_t size = sizeof(value);
    return sysctlbyname(name, &value, &size, nullptr, 0) == 0 && value != 0;
  };
  return {.dotprod = has("hw.optional.arm.FEAT_DotProd"), .i8mm = has("hw.optional.arm.FEAT_I8MM")};
#elif defined(__aarch64__) && defined(__linux__)
  // HWCAP_ASIMDDP and HWCAP2_I8MM, which glibc 2.28's headers lack.
  return {.dotprod = (getauxval(AT_HWCAP) >> 20 & 1) != 0, .i8mm = (getauxval(AT_HWCAP2) >> 13 & 1) != 0};
#else
  if (cpuid(0)[0] < 7) return {};
  const std::array<unsigned, 4> first = cpuid(7);
  const unsigned second = first[0] != 0 ? cpuid(7, 1)[0] : 0;
  return {.avx512_vnni = (first[2] >> 11 & 1) != 0,
          .avx512_bf16 = (second >> 5 & 1) != 0,
          .avx512_vbmi = (first[2] >> 1 & 1) != 0,
          .avx_vnni = (second >> 4 & 1) != 0};
#endif
}

}  // namespace tenon::cpu
