// Highway includes this file once for each instruction set. What is built for one must stay inside HWY_NAMESPACE, and
// standard headers must come first, or their inline functions could be built for a processor that the user lacks.
#include "kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// SSE4 adds nothing that these kernels use, and the tiles need vectors whose size is known when compiling.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// In this order: each builds on those before it.
// clang-format off
#include "kernels/vector-inl.hpp"
#include "kernels/activation-inl.hpp"
#include "kernels/product-inl.hpp"
#include "kernels/window-inl.hpp"
#include "kernels/rows-inl.hpp"
// clang-format on

namespace tenon::cpu::HWY_NAMESPACE {

constexpr const char* kIsaName = HWY_TARGET == HWY_AVX3    ? "avx512"
                                 : HWY_TARGET == HWY_AVX2  ? "avx2"
                                 : HWY_TARGET == HWY_SSSE3 ? "ssse3"
                                 : HWY_TARGET == HWY_NEON  ? "neon"
                                                           : "baseline";

constexpr Kernels kTable{kIsaName, kPanelWidth, kTileRows, multiply_panel, depthwise, max_pool,
                         sum_pool, activate,    softmax,   layer_norm,     arithmetic};

}  // namespace tenon::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace tenon::cpu {

std::vector<const Kernels*> available_kernels() {
  const std::array<std::pair<int64_t, const Kernels*>, 4> built{{{HWY_AVX3, HWY_CHOOSE_AVX3(kTable)},
                                                                 {HWY_AVX2, HWY_CHOOSE_AVX2(kTable)},
                                                                 {HWY_SSSE3, HWY_CHOOSE_SSSE3(kTable)},
                                                                 {HWY_NEON, HWY_CHOOSE_NEON(kTable)}}};
  const int64_t supported = hwy::SupportedTargets();
  std::vector<const Kernels*> tables;
  for (const auto& [target, table] : built) {
    if (table != nullptr && (supported & target) != 0 && target != HWY_STATIC_TARGET) tables.push_back(table);
  }
  tables.push_back(&HWY_STATIC_DISPATCH(kTable));
  return tables;
}

}  // namespace tenon::cpu
#endif
