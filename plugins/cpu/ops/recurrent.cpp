// The usual forms of RNN, GRU and LSTM. The host lowers the others.
#include "op_table.hpp"
#include "product.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

struct Operands {
  NodeView node;
  int64_t gates;
  Slot x;
  Weights input_weights;
  Weights recurrence;
  Slot bias;
  Slot lengths;
  std::array<Slot, 2> first;  // the hidden state, and the cell
  Slot y;
  std::array<Slot, 2> last;
};

// A row of `projected_` or `sums_` has each gate of one of the batch in turn.
class Layer {
 public:
  Layer(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        steps_(frame.dims(op.x)[0]),
        batch_(frame.dims(op.x)[1]),
        directions_(frame.dims(op.node.input(2))[0]),
        size_(frame.dims(op.node.input(2))[2]),
        width_(op.gates * size_),
        room_{op.input_weights.reserve(frame, scratch), op.recurrence.reserve(frame, scratch)},
        projected_(scratch.take<float>(Dims{steps_, batch_, width_})),
        sums_(scratch.take<float>(Dims{batch_, width_})),
        state_{scratch.take<float>(Dims{batch_, size_}), scratch.take<float>(Dims{batch_, size_})} {}

  void run() const {
    for (int64_t row = 0; row < batch_; ++row) {
      if (length_of(row) < 0 || length_of(row) > steps_)
        sdk::invalid("a sequence's length is ", length_of(row), "; expected 0 to ", steps_);
    }
    const float* input_panels = op_.input_weights.panels(frame_, room_[0]);
    const float* recurrent_panels = op_.recurrence.panels(frame_, room_[1]);
    for (int64_t direction = 0; direction < directions_; ++direction) {
      multiply_gates(op_.input_weights, input_panels, direction, 0, op_.gates, frame_.data<float>(op_.x),
                     steps_ * batch_, projected_);
      for (size_t i = 0; i < state_.size(); ++i) {
        std::fill_n(state_[i], batch_ * size_, 0.0F);
        if (op_.first[i])
          std::copy_n(frame_.data<float>(op_.first[i]) + direction * batch_ * size_, batch_ * size_, state_[i]);
      }
      const bool is_reverse = direction == 1 || op_.node.text("direction") == "reverse";
      for (int64_t i = 0; i < steps_; ++i) step(recurrent_panels, direction, is_reverse ? steps_ - 1 - i : i);
      for (size_t i = 0; i < state_.size(); ++i) {
        for (int64_t row = 0; op_.last[i] && row < batch_; ++row)
          keep(state_[i] + row * size_, length_of(row) > 0,
               frame_.data<float>(op_.last[i]) + (direction * batch_ + row) * size_);
      }
    }
  }

 private:
  using enum Activation::Kind;

  int64_t length_of(int64_t row) const { return op_.lengths ? frame_.data<int32_t>(op_.lengths)[row] : steps_; }
  void keep(const float* from, bool counts, float* to) const {
    counts ? std::copy_n(from, size_, to) : std::fill_n(to, size_, 0.0F);
  }
  void activate(Activation::Kind kind, float* x, int64_t gates) const {
    frame_.kernels().activate({kind}, x, x, gates * size_);
  }
  void apply(Arithmetic op, float* x, const float* other, int64_t gates) const {
    frame_.kernels().arithmetic(op, {x, 1}, {other, 1}, x, {1, gates * size_});
  }

  // Some gates' products with their bias, which is that of W or R as `weights` is.
  void multiply_gates(const Weights& weights, const float* panels, int64_t direction, int64_t first, int64_t count,
                      const float* a, int64_t rows, float* to) const {
    if (rows == 0) return;
    const WeightShape shape = weights.shape(frame_);
    const Segment whole{0, shape.depth()};
    multiply(frame_, {.left = {.batch = Loop(Dims{count}, {Dims{size_}, Dims{0}, Dims{1}}),
                               .rows = Loop(Dims{rows}, {Dims{1}, Dims{shape.depth()}}),
                               .a = a,
                               .segments = {&whole, 1},
                               .fresh_per_row = shape.depth()},
                      .shape = shape,
                      .panels = panels + (direction * op_.gates + first) * shape.panels() * shape.panel_size(),
                      .target = {to + first * size_},
                      .target_stride = width_});
    const int64_t start = (2 * direction + (&weights == &op_.recurrence ? 1 : 0)) * width_ + first * size_;
    for (int64_t row = 0; op_.bias && row < rows; ++row)
      apply(Arithmetic::kAdd, to + row * width_ + first * size_, frame_.data<float>(op_.bias) + start, count);
  }

  void step(const float* panels, int64_t direction, int64_t time) const {
    float* gates = projected_ + time * batch_ * width_;
    const bool resets_first = op_.gates == 3 && op_.node.integer("linear_before_reset") == 0;
    multiply_gates(op_.recurrence, panels, direction, 0, resets_first ? 2 : op_.gates, state_[0], batch_, sums_);
    for (int64_t row = 0; row < batch_; ++row) {
      float* own = gates + row * width_;
      apply(Arithmetic::kAdd, own, sums_ + row * width_, op_.gates == 3 ? 2 : op_.gates);
      activate(kSigmoid, own, op_.gates - 1);
      // A GRU has no cell, so that memory is free.
      if (resets_first)
        frame_.kernels().arithmetic(Arithmetic::kMultiply, {own + size_, 1}, {state_[0] + row * size_, 1},
                                    state_[1] + row * size_, {1, size_});
    }
    if (resets_first) multiply_gates(op_.recurrence, panels, direction, 2, 1, state_[1], batch_, sums_);
    for (int64_t row = 0; row < batch_; ++row) {
      const bool counts = time < length_of(row);
      if (counts) update(row, gates + row * width_, resets_first);
      if (op_.y)
        keep(state_[0] + row * size_, counts,
             frame_.data<float>(op_.y) + ((time * directions_ + direction) * batch_ + row) * size_);
    }
  }

  // All the gates but the last have had their activation.
  void update(int64_t row, float* gates, bool is_reset) const {
    float* hidden = state_[0] + row * size_;
    float* cell = state_[1] + row * size_;
    float* fresh = gates + width_ - size_;
    if (op_.gates == 3) {
      float* recurrent = sums_ + row * width_ + 2 * size_;
      if (!is_reset) apply(Arithmetic::kMultiply, recurrent, gates + size_, 1);
      apply(Arithmetic::kAdd, fresh, recurrent, 1);
    }
    activate(kTanh, fresh, 1);
    if (op_.gates == 1) std::copy_n(fresh, size_, hidden);
    for (int64_t i = 0; op_.gates == 3 && i < size_; ++i) hidden[i] = (1 - gates[i]) * fresh[i] + gates[i] * hidden[i];
    if (op_.gates != 4) return;
    apply(Arithmetic::kMultiply, cell, gates + 2 * size_, 1);
    apply(Arithmetic::kMultiply, fresh, gates, 1);
    apply(Arithmetic::kAdd, cell, fresh, 1);
    frame_.kernels().activate({kTanh}, cell, hidden, size_);
    apply(Arithmetic::kMultiply, hidden, gates + size_, 1);
  }

  const Operands& op_;
  const Frame& frame_;
  int64_t steps_;
  int64_t batch_;
  int64_t directions_;
  int64_t size_;
  int64_t width_;
  std::array<float*, 2> room_;
  float* projected_;
  float* sums_;
  std::array<float*, 2> state_;
};

int64_t gate_count(NodeView node) { return node.op() == "LSTM" ? 4 : node.op() == "GRU" ? 3 : 1; }

std::string check_layer(GraphView graph, NodeView node) {
  const auto each = static_cast<size_t>(std::max<int64_t>(gate_count(node) - 1, 1));
  const std::span<const tenon_string> names = node.texts("activations");
  bool is_usual = !node.has("clip") && node.integer("layout") == 0 && node.input(7) == kNoValue &&
                  (!node.has("input_forget") || node.integer("input_forget") == 0);
  for (size_t i = 0; i < names.size(); ++i)
    is_usual &= sdk::text_of(names[i]) == (each > 1 && i % each == 0 ? "Sigmoid" : "Tanh");
  return is_usual ? only_f32(graph, node) : "it is not the usual form";
}

void build_layer(Builder& builder, NodeView node) {
  const int64_t gates = gate_count(node);
  const auto describe = [gates, panel_width = builder.context().kernels().panel_width](DimsView dims) {
    return WeightShape{.matrices = dims[0] * gates,
                       .channels = dims[2],
                       .columns = dims[1] / gates,
                       .channel_stride = 1,
                       .column_stride = dims[2],
                       .panel_width = panel_width};
  };
  builder.add_job<Layer>(Operands{node,
                                  gates,
                                  builder.read(node.input(0)),
                                  Weights(builder, node.input(1), kNoValue, {}, describe),
                                  Weights(builder, node.input(2), kNoValue, {}, describe),
                                  builder.read(node.input(3)),
                                  builder.read(node.input(4)),
                                  {builder.read(node.input(5)), builder.read(node.input(6))},
                                  builder.write(node.output(0)),
                                  {builder.write(node.output(1)), builder.write(node.output(2))}});
}

}  // namespace

void add_recurrent_ops(OpTable& table) { table["RNN"] = table["GRU"] = table["LSTM"] = {22, check_layer, build_layer}; }

}  // namespace tenon::cpu
