// The usual forms of RNN, GRU and LSTM. The host lowers the others.
#include "gate_weights.hpp"
#include "op_table.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

using Panels = GateWeights::Panels;

struct RecurrentOperands {
  NodeView node;
  Cell::Kind kind;
  Slot x;
  GateWeights input_weights;
  GateWeights recurrence;
  Slot bias;
  Slot lengths;
  std::array<Slot, 2> first;  // the hidden state, and an LSTM's memory
  Slot y;
  std::array<Slot, 2> last;
};

// Some of the batch, in one direction. It needs nothing of the others.
struct Sequence {
  int64_t direction;
  int64_t first;
  int64_t count;
  float* sums;
  std::array<float*, 2> state;
  std::byte* scratch;
};

// The products of the inputs are done for all steps at once. A row of those, or of a step's sums, has each gate in
// turn.
class Layer {
 public:
  Layer(const RecurrentOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        steps_(frame.dims(op.x)[0]),
        batch_(frame.dims(op.x)[1]),
        directions_(frame.dims(op.node.input(2))[0]),
        size_(op.recurrence.depth(frame)),
        width_(op.recurrence.width(frame)),
        blocks_(ceil_div(batch_, kTileRows)),
        block_(blocks_ != 0 ? ceil_div(batch_, blocks_) : 0),
        room_{op.input_weights.reserve(frame, scratch), op.recurrence.reserve(frame, scratch)},
        projected_(scratch.take<float>(Dims{directions_, steps_, batch_, width_})),
        projection_scratch_(scratch.take<std::byte>(Dims{op.input_weights.scratch_bytes(steps_ * batch_)})),
        no_bias_(scratch.take<float>(Dims{width_})),
        worker_size_(sdk::round_up<int64_t>(element_count(Dims{block_, width_ + 2 * size_}), 32)),
        worker_bytes_(op.recurrence.scratch_bytes(block_)),
        workers_(scratch.take<float>(Dims{frame.worker_count(), worker_size_})),
        worker_scratch_(scratch.take<std::byte>(Dims{frame.worker_count(), worker_bytes_})) {}

  void run() const {
    for (int64_t row = 0; row < batch_; ++row) {
      if (length_of(row) < 0 || length_of(row) > steps_)
        sdk::invalid("a sequence's length is ", length_of(row), "; expected 0 to ", steps_);
    }
    std::fill_n(no_bias_, width_, 0.0F);
    const Panels input_panels = op_.input_weights.panels(frame_, room_[0]);
    const Panels panels = op_.recurrence.panels(frame_, room_[1]);
    const int64_t rows = steps_ * batch_;
    for (int64_t direction = 0; rows != 0 && direction < directions_; ++direction) {
      op_.input_weights.multiply(frame_, input_panels,
                                 {.direction = direction,
                                  .x = frame_.data<float>(op_.x),
                                  .rows = rows,
                                  .sums = projected_ + direction * rows * width_,
                                  .scratch = projection_scratch_});
    }
    // Whole sequences are shared out, unless there are too few and each step is worth sharing.
    const int64_t count = directions_ * blocks_;
    const int64_t step_size = block_ * size_ * width_;
    if (count == 1 || (count < frame_.worker_count() && step_size > frame_.settings().cache_bytes / 2)) {
      for (int64_t i = 0; i < count; ++i) run_sequence(frame_, panels, sequence(i, 0));
      return;
    }
    const Context alone = frame_.alone();
    frame_.parallel_for(count, static_cast<double>(steps_) * static_cast<double>(step_size + 2000) / 8,
                        [&](int64_t begin, int64_t end, int64_t worker) {
                          for (int64_t i = begin; i < end; ++i) run_sequence(alone, panels, sequence(i, worker));
                        });
  }

 private:
  int64_t length_of(int64_t row) const { return op_.lengths ? frame_.data<int32_t>(op_.lengths)[row] : steps_; }
  void keep(const float* from, bool counts, float* to) const {
    counts ? std::copy_n(from, size_, to) : std::fill_n(to, size_, 0.0F);
  }

  Sequence sequence(int64_t index, int64_t worker) const {
    const int64_t first = index % blocks_ * batch_ / blocks_;
    float* sums = workers_ + worker * worker_size_;
    float* hidden = sums + block_ * width_;
    return {index / blocks_,
            first,
            (index % blocks_ + 1) * batch_ / blocks_ - first,
            sums,
            {hidden, hidden + block_ * size_},
            worker_scratch_ + worker * worker_bytes_};
  }

  void run_sequence(const Context& context, const Panels& panels, const Sequence& own) const {
    const int64_t start = (own.direction * batch_ + own.first) * size_;
    for (size_t i = 0; i < own.state.size(); ++i) {
      std::fill_n(own.state[i], own.count * size_, 0.0F);
      if (op_.first[i]) std::copy_n(frame_.data<float>(op_.first[i]) + start, own.count * size_, own.state[i]);
    }
    const bool is_reverse =
        own.direction == 1 || (op_.node.has("direction") && op_.node.text("direction") == "reverse");
    for (int64_t i = 0; i < steps_; ++i) step(context, panels, own, is_reverse ? steps_ - 1 - i : i);
    for (size_t i = 0; i < own.state.size(); ++i) {
      for (int64_t row = 0; op_.last[i] && row < own.count; ++row)
        keep(own.state[i] + row * size_, length_of(own.first + row) > 0,
             frame_.data<float>(op_.last[i]) + start + row * size_);
    }
  }

  void step(const Context& context, const Panels& panels, const Sequence& own, int64_t time) const {
    GateWeights::Factors factors{.direction = own.direction,
                                 .x = own.state[0],
                                 .rows = own.count,
                                 .sums = own.sums,
                                 .scratch = own.scratch,
                                 .is_backward = time % 2 != 0};
    op_.recurrence.multiply(context, panels, factors);
    if (op_.kind == Cell::Kind::kGru) {
      factors.part = 1;
      op_.recurrence.multiply(context, panels, factors);
      update_cells(Cell::Kind::kGruReset, own, time);
      factors.part = 2;
      factors.x = own.state[1];
      op_.recurrence.multiply(context, panels, factors);
    }
    update_cells(op_.kind, own, time);
    for (int64_t row = 0; op_.y && row < own.count; ++row) {
      keep(own.state[0] + row * size_, time < length_of(own.first + row),
           frame_.data<float>(op_.y) + ((time * directions_ + own.direction) * batch_ + own.first + row) * size_);
    }
  }

  void update_cells(Cell::Kind kind, const Sequence& own, int64_t time) const {
    const float* bias = op_.bias ? frame_.data<float>(op_.bias) + 2 * own.direction * width_ : no_bias_;
    for (int64_t row = 0; row < own.count; ++row) {
      if (time >= length_of(own.first + row)) continue;
      frame_.kernels().update_cell({kind, size_,
                                    projected_ + ((own.direction * steps_ + time) * batch_ + own.first + row) * width_,
                                    bias, own.sums + row * width_, op_.bias ? bias + width_ : bias,
                                    own.state[0] + row * size_, own.state[1] + row * size_});
    }
  }

  const RecurrentOperands& op_;
  const Frame& frame_;
  int64_t steps_;
  int64_t batch_;
  int64_t directions_;
  int64_t size_;
  int64_t width_;
  int64_t blocks_;
  int64_t block_;
  std::array<float*, 2> room_;
  float* projected_;
  std::byte* projection_scratch_;
  float* no_bias_;
  int64_t worker_size_;
  int64_t worker_bytes_;
  float* workers_;
  std::byte* worker_scratch_;
};

Cell::Kind kind_of(NodeView node) {
  using enum Cell::Kind;
  if (node.op() == "GRU") return node.integer("linear_before_reset") != 0 ? kLinearGru : kGru;
  return node.op() == "RNN" ? kRnn : kLstm;
}

std::string check_layer(GraphView graph, NodeView node) {
  const size_t each = node.op() == "RNN" ? 1 : node.op() == "GRU" ? 2 : 3;
  const std::span<const tenon_string> names = node.texts("activations");
  bool is_usual = !node.has("clip") && (!node.has("layout") || node.integer("layout") == 0) &&
                  node.input(7) == kNoValue && (!node.has("input_forget") || node.integer("input_forget") == 0);
  for (size_t i = 0; i < names.size(); ++i)
    is_usual &= sdk::text_of(names[i]) == (each > 1 && i % each == 0 ? "Sigmoid" : "Tanh");
  return is_usual ? only_f32(graph, node) : "it is not the usual form";
}

std::string check_quantized_layer(GraphView graph, NodeView node) {
  const bool has_kernel = GateWeights::suits_bytes(graph, node.input(1), node.input(8), node.input(9)) &&
                          GateWeights::suits_bytes(graph, node.input(2), node.input(10), node.input(11));
  return has_kernel ? check_layer(graph, node) : "only constant weights have a kernel";
}

void build_layer(Builder& builder, NodeView node) {
  const Cell::Kind kind = kind_of(node);
  const auto weights = [&](size_t input, int64_t parts) {
    if (node.domain().empty()) return GateWeights(builder, node.input(input), parts);
    return GateWeights(builder, node.input(input), node.input(6 + 2 * input), node.input(7 + 2 * input));
  };
  builder.add_job<Layer>(RecurrentOperands{node,
                                           kind,
                                           builder.read(node.input(0)),
                                           weights(1, 1),
                                           weights(2, kind == Cell::Kind::kGru ? 3 : 1),
                                           builder.read(node.input(3)),
                                           builder.read(node.input(4)),
                                           {builder.read(node.input(5)), builder.read(node.input(6))},
                                           builder.write(node.output(0)),
                                           {builder.write(node.output(1)), builder.write(node.output(2))}});
}

}  // namespace

void add_recurrent_ops(OpTable& table) {
  table["RNN"] = table["GRU"] = table["LSTM"] = {22, check_layer, build_layer};
  table["com.microsoft.DynamicQuantizeLSTM"] = {1, check_quantized_layer, build_layer};
}

}  // namespace tenon::cpu
