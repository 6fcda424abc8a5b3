// Softmax(Q * K * scale + mask) * V, however a model spells it. The scores of a few queries at a time stay in cache,
// and the transposes around it are only strides.
#include <utility>

#include "patterns.hpp"
#include "product.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kMostQueries = 2 * kTileRows;

struct Scaling {
  ValueId by;
  bool divides;
};

struct Transposed {
  ValueId value = kNoValue;
  std::vector<NodeView> transposes;  // the last one first
};

struct Form {
  std::array<Transposed, 3> factors;  // Q, K with its keys as columns, and V
  std::vector<Scaling> scalings;
  ValueId mask = kNoValue;
  ValueId result = kNoValue;
  bool zeroes_nan = false;  // a query with every key masked gets weights of zero
};

struct Operands {
  Form form;
  std::array<Slot, 3> factors;
  std::vector<Slot> scalings;
  Slot mask;
  Slot y;
  DimsView y_order;  // of a Transpose that follows
};

class Attention {
 public:
  Attention(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op), frame_(frame), q_(factor(0)), k_(factor(1)), v_(factor(2)), y_(target()) {
    const size_t rank = y_.dims.size();
    const int64_t depth = q_.dims.back();
    const int64_t keys = v_.dims[v_.dims.size() - 2];
    queries_ = y_.dims[rank - 2];
    const auto spread = [&](const View& view, int64_t rows, int64_t columns) {
      Dims dims = DimsView(y_.dims).first(rank - 2);
      dims.append(Dims{rows, columns});
      return view.broadcast_to(dims);
    };
    q_ = spread(q_, queries_, depth);
    k_ = spread(k_, depth, keys);
    v_ = spread(v_, keys, y_.dims.back());
    mask_ =
        spread(op.mask ? frame.view(op.mask) : View::of(const_cast<float*>(&kNoMask), TENON_F32, {}), queries_, keys);
    keys_ = shape_of(k_);
    values_ = shape_of(v_);
    const int64_t most = keys > 512 ? kTileRows : kMostQueries;
    block_ = std::min(sdk::round_up<int64_t>(ceil_div(queries_, ceil_div(queries_, most)), 6), queries_);
    const auto for_each_worker = [&](int64_t size) {
      size = sdk::round_up<int64_t>(size, 32);
      return Shares{scratch.take<float>(Dims{frame.worker_count(), size}), size};
    };
    packed_keys_ = for_each_worker(keys_.panels() * keys_.panel_size());
    packed_values_ = for_each_worker(values_.panels() * values_.panel_size());
    scores_ = for_each_worker(block_ * keys);
    rows_ = for_each_worker(block_ * depth);
    heads_held_ = scratch.take<int64_t>(Dims{frame.worker_count()});
  }

  void run() const {
    const size_t batch_rank = y_.dims.size() - 2;
    const DimsView batch = DimsView(y_.dims).first(batch_rank);
    const Dims order = sdk::dense_strides(batch);
    const Loop inputs(batch, {order, q_.strides, k_.strides, v_.strides});
    const Loop others(batch, {order, mask_.strides, y_.strides});
    float scale = 1;
    for (size_t i = 0; i < op_.scalings.size(); ++i) {
      const float by = *frame_.data<float>(op_.scalings[i]);
      scale = op_.form.scalings[i].divides ? scale / by : scale * by;
    }
    std::fill_n(heads_held_, frame_.worker_count(), -1);
    const int64_t blocks = ceil_div(queries_, block_);
    const double cost =
        static_cast<double>((block_ + 4) * keys_.columns) * static_cast<double>(keys_.channels + 16) / 16;
    frame_.parallel_for(inputs.count() * blocks, cost + 500, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) {
        const Offsets from = inputs.at(item / blocks);
        const Offsets other = others.at(item / blocks);
        if (std::exchange(heads_held_[worker], item / blocks) != item / blocks) {
          pack(keys_, k_.as<float>() + from[2], packed_keys_.of(worker));
          pack(values_, v_.as<float>() + from[3], packed_values_.of(worker));
        }
        const int64_t top = item % blocks * block_;
        const auto row_at = [&](const View& view, int64_t offset) {
          return view.as<float>() + offset + top * view.strides[batch_rank];
        };
        attend(row_at(q_, from[1]), row_at(mask_, other[1]), row_at(y_, other[2]), std::min(block_, queries_ - top),
               scale, worker);
      }
    });
  }

 private:
  static constexpr float kNoMask = 0;

  struct Shares {
    float* data = nullptr;
    int64_t size = 0;

    float* of(int64_t worker) const { return data + worker * size; }
  };

  static int64_t row_stride(const View& view) { return view.strides[view.strides.size() - 2]; }

  View factor(size_t index) const {
    View view = frame_.view(op_.factors[index]);
    const std::vector<NodeView>& transposes = op_.form.factors[index].transposes;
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
    view.dims = frame_.dims(op_.form.result);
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

  // Columns beyond the last keep whatever was there: their sums are never stored.
  void pack(const WeightShape& shape, const float* matrix, float* panel) const {
    for (int64_t first = 0; first < shape.columns; first += shape.panel_width, panel += shape.panel_size()) {
      std::fill_n(panel, shape.panel_width, 0.0F);
      copy_lines(frame_.kernels(), shape, matrix + first * shape.column_stride,
                 std::min(shape.panel_width, shape.columns - first), panel + shape.panel_width);
    }
  }

  void attend(const float* q, const float* mask, float* y, int64_t count, float scale, int64_t worker) const {
    const Kernels& kernels = frame_.kernels();
    const int64_t keys = keys_.columns;
    float* scores = scores_.of(worker);
    std::array<const float*, kMostQueries> starts{};
    std::array<float, kMostQueries> factors{};
    const std::span<const float* const> rows(starts.data(), static_cast<size_t>(count));
    for (int64_t i = 0; i < count; ++i) {
      starts[i] = q + i * row_stride(q_);
      if (q_.strides.back() == 1) continue;
      float* row = rows_.of(worker) + i * keys_.channels;
      for (int64_t k = 0; k < keys_.channels; ++k) row[k] = starts[i][k * q_.strides.back()];
      starts[i] = row;
    }
    multiply_here(frame_, rows, keys_, packed_keys_.of(worker), {scores}, keys);
    kernels.weigh_scores(scores, {count, keys}, scale, {mask, mask_.strides.back(), row_stride(mask_)}, factors.data());
    for (int64_t i = 0; i < count; ++i) {
      starts[i] = scores + i * keys;
      if (keys != 0 && !(op_.form.zeroes_nan && std::isnan(factors[i]))) continue;
      std::fill_n(scores + i * keys, keys, 0.0F);
      factors[i] = 1;
    }
    multiply_here(frame_, rows, values_, packed_values_.of(worker), {y}, row_stride(y_));
    for (int64_t i = 0; i < count; ++i, y += row_stride(y_))
      kernels.arithmetic(Arithmetic::kMultiply, {y, 1}, {&factors[i], 0}, y, {1, values_.columns});
  }

  const Operands& op_;
  const Frame& frame_;
  View q_;
  View k_;
  View v_;
  View y_;
  View mask_;
  WeightShape keys_;
  WeightShape values_;
  int64_t queries_;
  int64_t block_;
  Shares packed_keys_;
  Shares packed_values_;
  Shares scores_;
  Shares rows_;
  int64_t* heads_held_;  // by worker: whose keys and values it has packed
};

void build(Builder& builder, const Form& form) {
  Operands op{.form = form, .mask = builder.read(form.mask)};
  for (size_t i = 0; i < op.factors.size(); ++i) op.factors[i] = builder.read_as_is(form.factors[i].value);
  for (const Scaling& scaling : form.scalings) op.scalings.push_back(builder.read(scaling.by));
  ValueId result = form.result;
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

class Matcher {
 public:
  explicit Matcher(const sdk::Fusion& fusion) : fusion_(fusion), graph_(fusion.graph()) {}

  std::optional<Form> match(NodeView last) {
    form_.result = last.output();
    ValueId weights = last.input(0);
    if (const auto where = inner(weights, "Where")) {
      const auto test = inner(where->input(0), "IsNaN");
      weights = where->input(2);
      form_.zeroes_nan = test && test->input(0) == weights && graph_.is_constant(where->input(1)) &&
                         is_single(graph_, where->input(1)) && graph_.constant_at<float>(where->input(1)) == 0;
      if (!form_.zeroes_nan) return std::nullopt;
    }
    const auto softmax = inner(weights, "Softmax", form_.zeroes_nan ? 2 : 1);
    if (!softmax) return std::nullopt;
    std::optional<NodeView> scores = scaled_product(softmax->input(0));
    if (const auto add = inner(softmax->input(0), "Add")) {
      for (size_t side = 0; side < 2 && !scores; ++side) {
        scores = scaled_product(add->input(side));
        form_.mask = add->input(1 - side);
      }
    }
    if (!scores || std::ranges::min(
                       {graph_.rank(scores->input(0)), graph_.rank(scores->input(1)), graph_.rank(last.input(1))}) < 2)
      return std::nullopt;
    form_.factors = {source_of(scores->input(0), true), source_of(scores->input(1), true),
                     source_of(last.input(1), false)};
    return form_;
  }

 private:
  // The writer of a value that only the pattern reads.
  std::optional<NodeView> inner(ValueId value, std::string_view op, size_t reads = 1) const {
    return fusion_.read_count(value) == reads ? fusion_.writer(value, op) : std::nullopt;
  }

  // If `value` is a multiple of another, notes the factor and moves to that one.
  bool unscale(ValueId& value) {
    for (const auto& [op, side] : {std::pair("Mul", 0U), {"Mul", 1U}, {"Div", 1U}}) {
      const auto node = inner(value, op);
      if (!node || !is_single(graph_, node->input(side))) continue;
      form_.scalings.push_back({node->input(side), node->op() == "Div"});
      value = node->input(1 - side);
      return true;
    }
    return false;
  }

  std::optional<NodeView> scaled_product(ValueId value) {
    form_.scalings.clear();
    while (unscale(value)) {
    }
    return inner(value, "MatMul");
  }

  Transposed source_of(ValueId value, bool may_scale) {
    Transposed source{value};
    for (;;) {
      if (const auto transpose = fusion_.writer(source.value, "Transpose")) {
        source.transposes.push_back(*transpose);
        source.value = transpose->input(0);
      } else if (!may_scale || !unscale(source.value)) {
        return source;
      }
    }
  }

  const sdk::Fusion& fusion_;
  GraphView graph_;
  Form form_;
};

}  // namespace

std::optional<Match> match_attention(const sdk::Fusion& fusion, NodeView last) {
  if (last.op() != "MatMul" || fusion.graph().dtype(last.output()) != TENON_F32) return std::nullopt;
  const std::optional<Form> form = Matcher(fusion).match(last);
  if (!form) return std::nullopt;
  std::vector<ValueId> inputs{form->mask};
  for (const Transposed& factor : form->factors) inputs.push_back(factor.value);
  for (const Scaling& scaling : form->scalings) inputs.push_back(scaling.by);
  return Match{inputs, [form](Builder& builder) { build(builder, *form); }};
}

}  // namespace tenon::cpu
