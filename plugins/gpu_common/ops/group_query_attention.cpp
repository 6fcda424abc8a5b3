// GroupQueryAttention. One dispatch appends to the caches, which may be the past's own memory, and attention reads them
// there. The length in use is data, so a cache of a fixed capacity needs one recording for all its tokens.
#include <cmath>

#include "kernels/attention.hpp"
#include "ops/op_table.hpp"
#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/append.h"
TENON_KERNEL_INTERFACE(AppendKernel, APPEND_BINDINGS, APPEND_CONSTANTS, AppendParameters);

using enum sdk::gqa::Input;
using enum sdk::gqa::Output;
using sdk::gqa::Input;
using sdk::gqa::Output;

// Dense, from the start of its storage, and in its whole type.
Tensor plain_input(Frame& frame, ValueId value) {
  const Tensor given = frame.get(value);
  const bool is_plain =
      !given || (!given.type.is_half && given.offset == 0 && given.has_strides(sdk::dense_strides(given.dims)));
  return is_plain ? given : dense_copy(frame, given, given.dtype());
}

// As kernels read it.
Tensor as_reals(Tensor cache) {
  if (cache.dtype() == TENON_F16) cache.type = ElementType::real(true);
  return cache;
}

// Half floats are quicker to move in pairs.
Tensor as_words(Tensor cache) {
  if (!sdk::is_half(cache.dtype())) return cache;
  cache.type = TENON_U32;
  cache.dims.back() /= 2;
  cache.strides = sdk::dense_strides(cache.dims);
  return cache;
}

// The past, with zeros in the rows that it lacks.
Tensor start_present(Frame& frame, ValueId past_value, ValueId present_value) {
  Tensor present = frame.allocate(frame.graph().dtype(present_value), frame.dims(present_value));
  const Tensor past = plain_input(frame, past_value);
  const int64_t held = past ? past.dims[2] : 0;
  if (held != 0 && past.count() != 0) {
    copy(frame, as_words(past), as_words(present).narrowed(2, 0, held));
    frame.skip_last_if_in_place();
  }
  if (held < present.dims[2]) copy(frame, 0.0F, as_words(present).narrowed(2, held, present.dims[2] - held));
  frame.set(present_value, present);
  return as_reals(present);
}

TokenSteps steps_of(const Tensor& tokens) {
  if (!tokens) return {};
  const auto step = [&](size_t axis) {
    return axis < tokens.rank() && tokens.dims[axis] > 1 ? tokens.strides[axis] : 0;
  };
  return {tokens.offset, step(0), step(1), step(2)};
}

// Returns the queries, as [batch, heads, tokens, size].
Tensor append(Frame& frame, NodeView node, const Tensor& keys, const Tensor& values) {
  const int64_t heads = node.integer("num_heads");
  const int64_t shared = keys.dims[1];
  const int64_t size = keys.dims[3];
  const Tensor q = frame.get(node.input(kQuery));
  // Without keys of their own, the queries have them and the values behind them.
  const bool is_packed = node.input(kKey) == kNoValue;
  const Tensor k = is_packed ? q.narrowed(2, heads * size, shared * size) : frame.get(node.input(kKey));
  const Tensor v = is_packed ? q.narrowed(2, (heads + shared) * size, shared * size) : frame.get(node.input(kValue));
  const bool rotates = node.integer("do_rotary") != 0;
  const auto for_rotary = [&](Input input) { return plain_input(frame, rotates ? node.input(input) : kNoValue); };
  const Tensor cosines = for_rotary(kCosine);
  const Tensor positions = for_rotary(kPositions);
  const Tensor q_norm = plain_input(frame, node.input(kQueryNorm));
  const Tensor k_norm = plain_input(frame, node.input(kKeyNorm));
  const Tensor queries = frame.allocate(TENON_F32, Dims{q.dims[0], q.dims[1], heads, size});

  Launch<AppendKernel> launch("append");
  launch.bindings = {q,         k,
                     v,         plain_input(frame, node.input(kLastPositions)),
                     cosines,   for_rotary(kSine),
                     positions, q_norm,
                     k_norm,    queries,
                     keys,      values};
  launch.constants = {.q_format = format_of(q),
                      .k_format = format_of(k),
                      .v_format = format_of(v),
                      .result_format = format_of(queries),
                      .cache_format = format_of(keys),
                      .rotary = !rotates                                  ? ROTARY_NONE
                                : node.integer("rotary_interleaved") != 0 ? ROTARY_INTERLEAVED
                                                                          : ROTARY_HALVES,
                      .has_positions = positions ? 1 : 0,
                      .has_q_norm = q_norm ? 1 : 0,
                      .has_k_norm = k_norm ? 1 : 0};
  launch.parameters = {.q = steps_of(q),
                       .k = steps_of(k),
                       .v = steps_of(v),
                       .positions = steps_of(positions),
                       .batch_count = q.dims[0],
                       .query_count = q.dims[1],
                       .key_count = k.dims[1],
                       .head_count = heads,
                       .cache_heads = shared,
                       .capacity = keys.dims[2],
                       .key_size = size,
                       .value_size = values.dims[3],
                       .angle_count = rotates ? cosines.dims[0] : 0,
                       .pair_count = rotates ? cosines.dims[1] : 0,
                       .q_epsilon = sdk::gqa::norm_epsilon(node, kQuery),
                       .k_epsilon = sdk::gqa::norm_epsilon(node, kKey)};
  launch.may_report = true;
  launch.cover(q.dims[0] * std::max(q.dims[1], k.dims[1]) * (heads + 2 * shared) * std::max(size, values.dims[3]) / 4,
               16 * kFlopsPerAccess);
  frame.launch(launch);
  return queries.moved(2, 1);
}

Tensor attend_to_caches(Frame& frame, NodeView node, const Tensor& q, const Tensor& keys, const Tensor& values) {
  const DimsView dims = frame.dims(node.output());
  const int64_t total = frame.integers(node.input(kTotal))[0];
  if (total <= 0 || element_count(dims) == 0)
    return Chain(frame, dims).then(OP_COPY, TENON_F32, 0.0F).finish(TENON_F32);
  const int64_t heads = q.dims[1];
  const int64_t shared = keys.dims[1];
  Tensor y = frame.allocate(frame.type_for(node.output(), true), dims);
  const Tensor result =
      with_heads_split(y.viewed_as(Dims{dims[0], dims[1], heads, values.dims[3]}).value().moved(2, 1), shared);
  const auto spread = [&](const Tensor& given, int64_t rows, int64_t columns) {
    if (!given) return given;
    return with_heads_split(given, shared).broadcast_to(joined({DimsView(result.dims).first(3), Dims{rows, columns}}));
  };
  const float scale = node.real("scale") != 0 ? node.real("scale") : static_cast<float>(1 / std::sqrt(q.dims[3]));
  const float zero = 0;
  const Tensor sink = node.input(kSink) != kNoValue ? reshape(frame, frame.get(node.input(kSink)), Dims{heads, 1, 1})
                      : node.integer("smooth_softmax") == 1 ? frame.table(TENON_F32, {}, &zero)
                                                            : Tensor();
  const int64_t window = node.integer("local_window_size");
  attend(frame,
         {.q = spread(q, dims[1], q.dims[3]),
          .k = spread(keys.narrowed(2, 0, total), total, keys.dims[3]),
          .v = spread(values.narrowed(2, 0, total), total, values.dims[3]),
          .scale = frame.table(TENON_F32, {}, &scale),
          .mask = spread(frame.get(node.input(kBias)), dims[1], total),
          .position = spread(reshape(frame, frame.get(node.input(kLastPositions)), Dims{dims[0], 1, 1, 1}), 1, 1),
          .sink = spread(sink, 1, 1),
          .left_window = window > 0 ? window - 1 : -1,
          .right_window = sdk::gqa::is_causal(node) ? 0 : -1,
          .softcap = node.real("softcap"),
          .zeros_for = ZEROS_FOR_BLIND,
          .allows_matrices = frame.allows_halves(node.output())},
         result);
  return y;
}

void build(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  builder.add_step({node.output(), node.output(kPresentKey), node.output(kPresentValue)}, [=](Frame& frame) {
    const Tensor keys = start_present(frame, node.input(kPastKey), node.output(kPresentKey));
    const Tensor values = start_present(frame, node.input(kPastValue), node.output(kPresentValue));
    frame.set(node.output(), attend_to_caches(frame, node, append(frame, node, keys, values), keys, values));
  });
}

std::string check(GraphView graph, NodeView node) {
  if (sdk::gqa::slides(node)) return "a sliding cache is not supported";
  if (node.input(kQueryCounts) != kNoValue) return "query_seqlens is not supported";
  if (node.output(kScores) != kNoValue) return "output_qk is not supported";
  for (const Output output : {kPresentKey, kPresentValue}) {
    const ValueId cache = node.output(output);
    const int64_t size = cache != kNoValue && graph.rank(cache) == 4 ? graph.dims(cache)[3] : 0;
    if (size <= 0 || size % 4 != 0 || size > kLargestHead)
      return "a head's size is unknown, too large or no multiple of 4";
    if (graph.dtype(cache) != TENON_F32 && !sdk::is_half(graph.dtype(cache))) return "the cache is quantised";
  }
  return only_f32(graph, node);
}

}  // namespace

void add_group_query_attention_ops(OpTable& table) {
  table["com.microsoft.GroupQueryAttention"] =
      table["tenon.NarrowGroupQueryAttention"] = {.version = 1,
                                                  .why_not = check,
                                                  .build = build,
                                                  .later_version = 2,
                                                  .binding_count = kFirstOwnBinding + AppendKernel::kBindings.size()};
}

}  // namespace tenon::gpu
