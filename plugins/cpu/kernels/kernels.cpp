// Highway includes this file once for each instruction set. What is built for one must stay inside HWY_NAMESPACE, and
// standard headers must come first, or their inline functions could be built for a processor that the user lacks.
#include "kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "kernels/extensions.hpp"
#include "tenon/sdk/floats.hpp"

// SSE4 and what follows AVX3 add nothing that these kernels use, and
// the tiles need vectors whose size is known when compiling.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// In this order: each builds on those before it.
// clang-format off
#include <hwy/contrib/math/math-inl.h>
#include "kernels/vector-inl.hpp"
#include "kernels/activation-inl.hpp"
#include "kernels/tile-inl.hpp"
#include "kernels/product-inl.hpp"
#include "kernels/columns-inl.hpp"
#include "kernels/winograd-inl.hpp"
#include "kernels/narrow-inl.hpp"
#include "kernels/halves-inl.hpp"
#include "kernels/compact-inl.hpp"
#include "kernels/rounded-inl.hpp"
#include "kernels/streams-inl.hpp"
#include "kernels/elementwise-inl.hpp"
#include "kernels/window-inl.hpp"
#include "kernels/rows-inl.hpp"
#include "kernels/depthwise-inl.hpp"
#include "kernels/attention-inl.hpp"
#include "kernels/cells-inl.hpp"
#include "kernels/boxes-inl.hpp"
#include "kernels/codes-inl.hpp"
#include "kernels/rescale-inl.hpp"
#include "kernels/bytes-inl.hpp"
#if HWY_ARCH_ARM_A64
#include "kernels/arm_extensions-inl.hpp"
#else
#include "kernels/x86_extensions-inl.hpp"
#endif
// clang-format on

namespace tenon::cpu::HWY_NAMESPACE {

constexpr const char* kIsaName = HWY_TARGET == HWY_AVX3    ? "avx512"
                                 : HWY_TARGET == HWY_AVX2  ? "avx2"
                                 : HWY_TARGET == HWY_SSSE3 ? "ssse3"
                                 : HWY_ARCH_ARM_A64        ? "neon"
                                                           : "baseline";

constexpr Kernels kTable{.isa = kIsaName,
                         .lanes = kLanes,
                         .panel_width = kPanelWidth,
                         .multiply_floats = multiply_floats,
                         .multiply_bf16 = nullptr,
                         .floats_to_bf16 = floats_to_bf16,
                         .byte_multipliers = kByteMultipliers,
                         .widen_bytes = widened::widen_bytes,
                         .rescale = rescale,
                         .round_to_bytes = kRoundToBytes,
                         .multiply_rounded = kMultiplyRounded,
                         .multiply_streams = multiply_streams,
                         .widen_panel = widen_panel,
                         .widen = widen,
                         .narrow = narrow,
                         .winograd_input = winograd_input,
                         .winograd_multiply = winograd_multiply,
                         .winograd_output = winograd_output,
                         .depthwise = depthwise,
                         .find_depthwise = find_depthwise,
                         .max_pool = max_pool,
                         .max_pool_codes = max_pool_codes,
                         .sum_pool = sum_pool,
                         .activate = activate,
                         .arithmetic = arithmetic,
                         .compare = compare,
                         .select = select,
                         .blend = blend,
                         .softmax = softmax,
                         .weigh_scores = weigh_scores,
                         .weigh_piece = weigh_piece,
                         .score_keys = score_keys,
                         .mix_values = mix_values,
                         .layer_norm = layer_norm,
                         .rms_norm = rms_norm,
                         .fold_row = fold_row,
                         .fold_columns = fold_columns,
                         .sum_reals = sum_reals,
                         .sum_codes = sum_codes,
                         .update_cell = update_cell,
                         .overlaps_any = overlaps_any,
                         .find_range = find_range,
                         .quantize = quantize,
                         .dequantize = dequantize,
                         .combine_codes = combine_codes,
                         .look_up = look_up,
                         .transpose = transpose};

// The table, after its variants with what else the processor has.
inline void add_tables(std::vector<Kernels>& tables) {
  add_extended_tables(kTable, tables);
  tables.push_back(kTable);
}

}  // namespace tenon::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace tenon::cpu {

namespace {

std::vector<Kernels> make_tables() {
  using AddTables = void (*)(std::vector<Kernels>&);
  const std::array<std::pair<int64_t, AddTables>, 4> built{{{HWY_AVX3, HWY_CHOOSE_AVX3(add_tables)},
                                                            {HWY_AVX2, HWY_CHOOSE_AVX2(add_tables)},
                                                            {HWY_SSSE3, HWY_CHOOSE_SSSE3(add_tables)},
                                                            {HWY_NEON, HWY_CHOOSE_NEON(add_tables)}}};
  const int64_t supported = hwy::SupportedTargets();
  std::vector<Kernels> tables;
  for (const auto& [target, add] : built) {
    if (add != nullptr && (supported & target) != 0 && target != HWY_STATIC_TARGET) add(tables);
  }
  HWY_STATIC_DISPATCH(add_tables)(tables);
  return tables;
}

}  // namespace

std::vector<const Kernels*> available_kernels() {
  // Never destroyed, since the app may exit during a run.
  static std::array<Kernels, 8> tables{};
  static const auto count = std::ranges::copy(make_tables(), tables.begin()).out - tables.begin();
  std::vector<const Kernels*> list;
  for (const Kernels& table : std::span(tables).first(static_cast<size_t>(count))) list.push_back(&table);
  return list;
}

}  // namespace tenon::cpu
#endif
