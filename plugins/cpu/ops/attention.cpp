// tenon.ScaledDotProductAttention. The scores of a few queries at a time stay in cache, and the transposes around it
// are only strides.
#include <utility>

#include "op_table.hpp"
#include "patterns.hpp"
#include "product.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kMostQueries = 2 * kTileRows;
constexpr int64_t kMostUnpacked = 6;
constexpr float kHidden = -std::numeric_limits<float>::infinity();

enum Input : size_t { kQuery, kKey, kValue, kMask, kScale, kFirstPosition };

struct Transposed {
  ValueId value = kNoValue;
  std::vector<NodeView> transposes;  // the last one first
};

using Factors = std::array<Transposed, 3>;  // Q, K and V

struct AttentionOperands {
  Factors sources;
  std::array<Slot, 3> factors;
  Slot mask;
  Slot scale;
  Slot first_position;
  ValueId result = kNoValue;
  Slot y;
  DimsView y_order;  // of a Transpose that follows
  int64_t left_window = -1;
  int64_t right_window = -1;
  float softcap = 0;
  bool shares_heads = false;
  std::string_view zeros_for;
};

class Attention {
 public:
  Attention(const AttentionOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op), frame_(frame), q_(factor(kQuery)), k_(factor(kKey)), v_(factor(kValue)), y_(target()) {
    const int64_t depth = q_.dims.back();
    const int64_t keys = v_.dims[v_.dims.size() - 2];
    queries_ = y_.dims[y_.dims.size() - 2];
    const auto or_zero = [&](Slot slot, tenon_dtype dtype) {
      return slot ? frame.view(slot) : View::of(const_cast<int64_t*>(&kZero), dtype, {});
    };
    mask_ = or_zero(op.mask, TENON_F32);
    first_positions_ = or_zero(op.first_position, TENON_I64);
    if (op.shares_heads) {
      const int64_t shared = k_.dims[1];
      for (View* view : {&q_, &k_, &v_, &y_, &mask_, &first_positions_}) split_heads(*view, shared);
    }
    const auto spread = [&](View& view, int64_t rows, int64_t columns) {
      Dims dims = DimsView(y_.dims).first(y_.dims.size() - 2);
      dims.append(Dims{rows, columns});
      view = view.broadcast_to(dims);
    };
    spread(q_, queries_, depth);
    spread(k_, depth, keys);
    spread(v_, keys, y_.dims.back());
    spread(mask_, queries_, keys);
    spread(first_positions_, 1, 1);
    keys_ = shape_of(k_);
    values_ = shape_of(v_);
    const int64_t most = keys > 512 ? kTileRows : kMostQueries;
    block_ = std::min(sdk::round_up<int64_t>(ceil_div(queries_, ceil_div(queries_, most)), 6), queries_);
    const auto for_each_worker = [&](int64_t size) {
      size = sdk::round_up<int64_t>(size, 32);
      return Shares{scratch.take<float>(Dims{frame.worker_count(), size}), size};
    };
    packs_ = queries_ > kMostUnpacked || keys_.channel_stride != 1 || values_.column_stride != 1;
    packed_keys_ = for_each_worker(packs_ ? keys_.panels() * keys_.panel_size() : 0);
    packed_values_ = for_each_worker(packs_ ? values_.panels() * values_.panel_size() : block_ * values_.columns);
    scores_ = for_each_worker(block_ * keys);
    rows_ = for_each_worker(block_ * depth);
    heads_held_ = scratch.take<int64_t>(Dims{frame.worker_count()});
  }

  void run() const {
    const size_t batch_rank = y_.dims.size() - 2;
    const DimsView batch = DimsView(y_.dims).first(batch_rank);
    const Dims order = sdk::dense_strides(batch);
    const Loop inputs(batch, {order, q_.strides, k_.strides, v_.strides});
    const Loop others(batch, {order, mask_.strides, y_.strides, first_positions_.strides});
    std::fill_n(heads_held_, frame_.worker_count(), -1);
    const int64_t blocks = ceil_div(queries_, block_);
    const double cost =
        static_cast<double>((block_ + 4) * keys_.columns) * static_cast<double>(keys_.channels + 16) / 16;
    frame_.parallel_for(inputs.count() * blocks, cost + 500, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) {
        const Offsets from = inputs.at(item / blocks);
        const Offsets other = others.at(item / blocks);
        const float* keys = k_.as<float>() + from[2];
        const float* values = v_.as<float>() + from[3];
        if (packs_ && std::exchange(heads_held_[worker], item / blocks) != item / blocks) {
          pack_matrix(frame_.kernels(), keys_, keys, packed_keys_.of(worker));
          pack_matrix(frame_.kernels(), values_, values, packed_values_.of(worker));
        }
        const int64_t top = item % blocks * block_;
        const auto row_at = [&](const View& view, int64_t offset) {
          return view.as<float>() + offset + top * view.strides[batch_rank];
        };
        attend({row_at(q_, from[1]), keys, values, row_at(mask_, other[1]), row_at(y_, other[2]),
                std::min(block_, queries_ - top), first_positions_.as<int64_t>()[other[3]] + top},
               worker);
      }
    });
  }

 private:
  static constexpr int64_t kZero = 0;

  // Neighbouring queries of one head.
  struct Block {
    const float* q;
    const float* k;
    const float* v;
    const float* mask;
    float* y;
    int64_t count;
    int64_t position;  // of the first, among the keys
  };

  struct Shares {
    float* data = nullptr;
    int64_t size = 0;

    float* of(int64_t worker) const { return data + worker * size; }
  };

  static int64_t row_stride(const View& view) { return view.strides[view.strides.size() - 2]; }

  // The third axis from the end becomes two: the head of keys, and the head of queries among those that share it.
  static void split_heads(View& view, int64_t shared) {
    if (view.dims.size() < 3) return;
    const size_t axis = view.dims.size() - 3;
    const int64_t outer = view.dims[axis] == 1 ? 1 : shared;
    const int64_t inner = view.dims[axis] / outer;
    const auto split = [&](DimsView list, int64_t first, int64_t second) {
      Dims longer = list.first(axis);
      longer.append(Dims{first, second, list[axis + 1], list[axis + 2]});
      return longer;
    };
    view.dims = split(view.dims, outer, inner);
    view.strides = split(view.strides, view.strides[axis] * inner, view.strides[axis]);
  }

  View factor(size_t index) const {
    View view = frame_.view(op_.factors[index]);
    const std::vector<NodeView>& transposes = op_.sources[index].transposes;
    for (size_t i = transposes.size(); i-- > 0;) {
      const Dims order = sdk::permutation(transposes[i].integers("perm"), view.dims.size());
      view.dims = sdk::permute(view.dims, order);
      view.strides = sdk::permute(view.strides, order);
    }
    return view;
  }

  View target() const {
    View view = frame_.view(op_.y);
    const Dims strides = view.strides;
    view.dims = frame_.dims(op_.result);
    for (size_t i = 0; i < op_.y_order.size(); ++i) view.strides[static_cast<size_t>(op_.y_order[i])] = strides[i];
    return view;
  }

  WeightShape shape_of(const View& matrix) const {
    return {.channels = matrix.dims[matrix.dims.size() - 2],
            .columns = matrix.dims.back(),
            .channel_stride = row_stride(matrix),
            .column_stride = matrix.strides.back(),
            .panel_width = frame_.kernels().panel_width};
  }

  // The keys that the windows leave to a query.
  std::pair<int64_t, int64_t> visible_range(int64_t position) const {
    const int64_t keys = keys_.columns;
    const auto reach = [&](int64_t window) { return std::min(window, sdk::kMaxElements); };
    position = std::clamp(position, -sdk::kMaxElements, sdk::kMaxElements);
    const int64_t begin = op_.left_window < 0 ? 0 : std::clamp<int64_t>(position - reach(op_.left_window), 0, keys);
    return {begin, op_.right_window < 0 ? keys : std::clamp(position + reach(op_.right_window) + 1, begin, keys)};
  }

  // Caps the scores and applies the windows. Returns the part of the scale that is still to be applied.
  float shape_scores(const Block& block, float* scores, int64_t keys) const {
    const float scale = frame_.number<float>(op_.scale, 1);
    const bool is_capped = op_.softcap > 0;
    if (!is_capped && std::max(op_.left_window, op_.right_window) < 0) return scale;
    const float factor = is_capped ? scale / op_.softcap : scale;
    frame_.kernels().arithmetic(Arithmetic::kMultiply, {scores, 1}, {&factor, 0}, scores, {1, block.count * keys});
    if (is_capped) frame_.kernels().activate({Activation::Kind::kTanh}, scores, scores, block.count * keys);
    for (int64_t i = 0; i < block.count; ++i, scores += keys) {
      const auto [begin, end] = visible_range(block.position + i);
      std::fill(scores, scores + begin, kHidden);
      std::fill(scores + end, scores + keys, kHidden);
    }
    return is_capped ? op_.softcap : 1;
  }

  // For a query whose weights are NaN.
  bool gives_zeros(const Block& block, int64_t query) const {
    if (op_.zeros_for != "blind") return op_.zeros_for == "nan";
    const auto [begin, end] = visible_range(block.position + query);
    for (int64_t key = begin; key < end; ++key) {
      if (block.mask[query * row_stride(mask_) + key * mask_.strides.back()] != kHidden) return false;
    }
    return true;
  }

  // Against the first `keys`. A few queries aren't worth packing those for.
  void score(const Block& block, int64_t keys, int64_t worker) const {
    std::array<const float*, kMostQueries> starts{};
    for (int64_t i = 0; i < block.count; ++i) {
      starts[i] = block.q + i * row_stride(q_);
      if (q_.strides.back() == 1 && packs_) continue;
      float* row = rows_.of(worker) + i * keys_.channels;
      for (int64_t k = 0; k < keys_.channels; ++k) row[k] = starts[i][k * q_.strides.back()];
      starts[i] = row;
    }
    if (!packs_) {
      return frame_.kernels().score_keys({block.k, keys, keys_.channels, keys_.column_stride}, rows_.of(worker),
                                         block.count, scores_.of(worker), keys);
    }
    WeightShape seen = keys_;
    seen.columns = keys;
    multiply_here(frame_, std::span(starts).first(block.count), seen, packed_keys_.of(worker), {scores_.of(worker)},
                  keys);
  }

  void mix(const Block& block, int64_t keys, int64_t worker) const {
    if (!packs_) {
      float* mixed = packed_values_.of(worker);
      frame_.kernels().mix_values({block.v, keys, values_.columns, values_.channel_stride}, scores_.of(worker),
                                  block.count, keys, mixed);
      for (int64_t i = 0; i < block.count; ++i)
        std::copy_n(mixed + i * values_.columns, values_.columns, block.y + i * row_stride(y_));
      return;
    }
    std::array<const float*, kMostQueries> starts{};
    for (int64_t i = 0; i < block.count; ++i) starts[i] = scores_.of(worker) + i * keys;
    multiply_here(frame_, std::span(starts).first(block.count), values_, packed_values_.of(worker), {block.y},
                  row_stride(y_), keys);
  }

  void attend(const Block& block, int64_t worker) const {
    const Kernels& kernels = frame_.kernels();
    // No query sees a later key than the last one does. One key stays, so that seeing none gives what it always does.
    const int64_t keys =
        std::min(std::max<int64_t>(visible_range(block.position + block.count - 1).second, 1), keys_.columns);
    float* scores = scores_.of(worker);
    std::array<float, kMostQueries> factors{};
    score(block, keys, worker);
    kernels.weigh_scores(scores, {block.count, keys}, shape_scores(block, scores, keys),
                         {block.mask, mask_.strides.back(), row_stride(mask_)}, factors.data());
    mix(block, keys, worker);
    for (int64_t i = 0; i < block.count; ++i) {
      float* y = block.y + i * row_stride(y_);
      if (keys == 0 || (std::isnan(factors[i]) && gives_zeros(block, i))) {
        std::fill_n(y, values_.columns, 0.0F);
      } else {
        kernels.arithmetic(Arithmetic::kMultiply, {y, 1}, {&factors[i], 0}, y, {1, values_.columns});
      }
    }
  }

  const AttentionOperands& op_;
  const Frame& frame_;
  View q_;
  View k_;
  View v_;
  View y_;
  View mask_;
  View first_positions_;
  WeightShape keys_;
  WeightShape values_;
  int64_t queries_;
  int64_t block_;
  bool packs_;
  Shares packed_keys_;
  Shares packed_values_;  // or without packing, a block's results
  Shares scores_;
  Shares rows_;
  int64_t* heads_held_;  // by worker: whose keys and values it has packed
};

void build(Builder& builder, NodeView node, const Factors& sources) {
  AttentionOperands op{.sources = sources,
                       .mask = builder.read(node.input(kMask)),
                       .scale = builder.read(node.input(kScale)),
                       .first_position = builder.read(node.input(kFirstPosition)),
                       .result = node.output(),
                       .left_window = node.integer("left_window_size"),
                       .right_window = node.integer("right_window_size"),
                       .softcap = node.real("softcap"),
                       .shares_heads = node.integer("shares_heads") != 0,
                       .zeros_for = node.text("zeros_for")};
  for (size_t i = 0; i < op.factors.size(); ++i) op.factors[i] = builder.read_as_is(sources[i].value);
  ValueId result = node.output();
  if (const auto next = builder.fusion().sole_reader(result); next && next->op() == "Transpose") {
    const DimsView order = next->integers("perm");
    if (!order.empty() && order.back() + 1 == std::ssize(order) && std::ranges::min(order) == 0) {
      op.y_order = order;
      result = builder.fusion().absorb(*next);
    }
  }
  op.y = builder.write(result);
  builder.add_job<Attention>(std::move(op));
}

}  // namespace

std::optional<Match> match_transposes_into_attention(const sdk::Fusion& fusion, NodeView last) {
  if (last.op() != "ScaledDotProductAttention") return std::nullopt;
  std::vector<ValueId> inputs{last.input(kMask), last.input(kScale), last.input(kFirstPosition)};
  Factors sources;
  for (size_t i = 0; i < sources.size(); ++i) {
    Transposed& source = sources[i] = {last.input(i)};
    while (const auto transpose = fusion.writer(source.value, "Transpose")) {
      source.transposes.push_back(*transpose);
      source.value = transpose->input(0);
    }
    inputs.push_back(source.value);
  }
  return Match{inputs, [=](Builder& builder) { build(builder, last, sources); }};
}

// The match above always builds it.
void add_attention_ops(OpTable& table) { table["tenon.ScaledDotProductAttention"] = {1, only_f32, nullptr}; }

}  // namespace tenon::cpu
