#include "running_attention.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kRowsTogether = kTileRows;

}  // namespace

RunningAttention::RunningAttention(const Context& context, const Sizes& sizes, Scratch& scratch)
    : context_(context), sizes_(sizes), piece_(packs() ? 256 : 512), score_stride_(piece_ + 16) {
  Scratch one;
  carve(one);
  share_ = static_cast<int64_t>(one.bytes());
  memory_ = scratch.take<std::byte>(Dims{context.worker_count(), share_});
}

RunningAttention::Block RunningAttention::carve(Scratch& scratch) const {
  const int64_t together = std::min(sizes_.queries, kRowsTogether);
  const auto packed = [&](const WeightShape& shape) {
    return scratch.take<float>(Dims{packs() ? shape.panels() : 0, shape.panel_size()});
  };
  return {scratch.take<float>(Dims{sizes_.queries, sizes_.key}),
          scratch.take<Query>(Dims{sizes_.queries}),
          scratch.take<float>(Dims{sizes_.queries, sizes_.value}),
          scratch.take<Weighing>(Dims{sizes_.queries}),
          scratch.take<float>(Dims{together, score_stride_}),
          scratch.take<float>(Dims{together, sizes_.value}),
          scratch.take<float>(Dims{sizes_.cache_dtype != TENON_F32 ? piece_ : 0, std::max(sizes_.key, sizes_.value)}),
          packed(key_shape(piece_)),
          packed(value_shape(piece_))};
}

RunningAttention::Block RunningAttention::block_of(int64_t worker) const {
  Scratch own(memory_ + worker * share_);
  return carve(own);
}

WeightShape RunningAttention::key_shape(int64_t count) const {
  return matrix_shape(Dims{count, sizes_.key}, true, context_.kernels().panel_width);
}

WeightShape RunningAttention::value_shape(int64_t count) const {
  return matrix_shape(Dims{count, sizes_.value}, false, context_.kernels().panel_width);
}

// Half floats last until the next call.
CacheRows RunningAttention::rows_of(const Block& block, const std::byte* cache, KeyRange piece, int64_t size) const {
  const int64_t count = piece.end - piece.first;
  if (sizes_.cache_dtype == TENON_F32)
    return {reinterpret_cast<const float*>(cache) + piece.first * size, count, size, size};
  context_.kernels().widen(cache + 2 * piece.first * size, sizes_.cache_dtype == TENON_BF16, block.widened,
                           count * size);
  return {block.widened, count, size, size};
}

// Turns a piece's scores into weights. Returns the factor for what the query has so far.
float RunningAttention::weigh(const Query& query, KeyRange piece, float* scores, Weighing& weighing) const {
  const Kernels& kernels = context_.kernels();
  const int64_t first = std::clamp(query.keys.first, piece.first, piece.end);
  const int64_t count = std::clamp(query.keys.end, first, piece.end) - first;
  float* own = scores + (first - piece.first);
  std::fill(scores, own, 0.0F);
  std::fill(own + count, scores + (piece.end - piece.first), 0.0F);
  if (count == 0) return 1;
  if (sizes_.softcap > 0) {
    kernels.arithmetic(Arithmetic::kDivide, {own, 1}, {&sizes_.softcap, 0}, own, {1, count});
    kernels.activate({Activation::Kind::kTanh}, own, own, count);
    kernels.arithmetic(Arithmetic::kMultiply, {own, 1}, {&sizes_.softcap, 0}, own, {1, count});
  }
  if (const Strided& bias = query.bias; bias.data != nullptr)
    kernels.arithmetic(Arithmetic::kAdd, {own, 1}, {bias.data + first * bias.step, bias.step}, own, {1, count});
  const float before = weighing.largest;
  const float sum = kernels.weigh_piece(own, count, weighing.largest);
  const float factor = rescaling(before, weighing.largest);
  weighing.sum = weighing.sum * factor + sum;
  return factor;
}

void RunningAttention::run_piece(const Block& block, int64_t count, KeyRange piece, const std::byte* keys,
                                 const std::byte* values) const {
  const Kernels& kernels = context_.kernels();
  const WeightShape packed_values = packs() ? value_shape(piece.end - piece.first) : WeightShape();
  if (packs()) {
    pack_matrix(kernels, key_shape(piece.end - piece.first), rows_of(block, keys, piece, sizes_.key).data,
                block.packed_keys);
    pack_matrix(kernels, packed_values, rows_of(block, values, piece, sizes_.value).data, block.packed_values);
  }
  for (int64_t top = 0; top < count; top += kRowsTogether) {
    const int64_t height = std::min(kRowsTogether, count - top);
    const KeyRange seen{piece.first, std::min(piece.end, block.visible[top + height - 1].keys.end)};
    if (seen.end <= std::max(seen.first, block.visible[top].keys.first)) continue;
    std::array<const float*, kRowsTogether> starts{};
    std::array<float, kRowsTogether> factors{};
    const auto rows_from = [&](const float* first, int64_t stride) {
      for (int64_t i = 0; i < height; ++i) starts[i] = first + i * stride;
      return std::span(starts).first(height);
    };
    const float* queries = block.queries + top * sizes_.key;
    if (packs()) {
      multiply_here(context_, rows_from(queries, sizes_.key), key_shape(seen.end - seen.first), block.packed_keys,
                    {block.scores}, score_stride_);
    } else {
      kernels.score_keys(rows_of(block, keys, seen, sizes_.key), queries, height, block.scores, score_stride_);
    }
    for (int64_t i = 0; i < height; ++i)
      factors[i] = weigh(block.visible[top + i], seen, block.scores + i * score_stride_, block.weighings[top + i]);
    if (packs()) {
      multiply_here(context_, rows_from(block.scores, score_stride_), packed_values, block.packed_values, {block.mixed},
                    sizes_.value, seen.end - seen.first);
    } else {
      kernels.mix_values(rows_of(block, values, seen, sizes_.value), block.scores, height, score_stride_, block.mixed);
    }
    float* results = block.results + top * sizes_.value;
    const Extent extent{height, sizes_.value};
    kernels.arithmetic(Arithmetic::kMultiply, {results, 1, sizes_.value}, {factors.data(), 0, 1}, results, extent);
    kernels.arithmetic(Arithmetic::kAdd, {results, 1}, {block.mixed, 1}, results, {1, height * sizes_.value});
  }
}

void RunningAttention::run(const Block& block, int64_t count, KeyRange range, const std::byte* keys,
                           const std::byte* values) const {
  std::fill_n(block.results, count * sizes_.value, 0.0F);
  std::fill_n(block.weighings, count, Weighing());
  const int64_t end = std::min(range.end, block.visible[count - 1].keys.end);
  for (int64_t first = std::max(range.first, block.visible[0].keys.first); first < end; first += piece_) {
    context_.throw_if_cancelled();
    run_piece(block, count, {first, std::min(first + piece_, end)}, keys, values);
  }
}

}  // namespace tenon::cpu
