// LinearAttention. Each head's state stays in cache while its tokens pass.
#include "op_table.hpp"

namespace tenon::cpu {
namespace {

struct LinearAttentionOperands {
  NodeView node;
  Slot q;
  Slot k;
  Slot v;
  Slot past;
  Slot decay;
  Slot beta;
  Slot y;
  Slot present;
  Slot states;
};

class LinearAttention {
 public:
  LinearAttention(const LinearAttentionOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        steps_(frame.dims(op.q)[1]),
        heads_(frame.dims(op.present)[1]),
        size_(frame.dims(op.present)[2]),
        width_(frame.dims(op.present)[3]),
        rows_(scratch.take<const float*>(Dims{frame.worker_count(), size_})),
        factors_(scratch.take<float>(Dims{frame.worker_count(), 2 * size_ + width_})),
        scale_(op.node.real("scale") != 0 ? op.node.real("scale") : 1 / std::sqrt(static_cast<float>(size_))) {}

  void run() const {
    const auto cost = static_cast<double>((steps_ + 1) * size_ * width_);
    frame_.parallel_for(frame_.dims(op_.q)[0] * heads_, cost, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) run_head(item / heads_, item % heads_, worker);
    });
  }

 private:
  // A token's share for one of `count` equal parts of the last axis.
  float* part_of(Slot slot, int64_t token, int64_t part, int64_t count) const {
    const int64_t whole = frame_.dims(slot)[2];
    return frame_.data<float>(slot) + token * whole + part * (whole / count);
  }

  void run_head(int64_t batch, int64_t head, int64_t worker) const {
    const int64_t area = size_ * width_;
    float* state = frame_.data<float>(op_.present) + (batch * heads_ + head) * area;
    std::fill_n(state, area, 0.0F);
    if (op_.past) std::copy_n(frame_.data<float>(op_.past) + (batch * heads_ + head) * area, area, state);
    const std::span rows(rows_ + worker * size_, static_cast<size_t>(size_));
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = state + static_cast<int64_t>(i) * width_;
    float* factors = factors_ + worker * (2 * size_ + width_);
    const int64_t queries = op_.node.integer("q_num_heads");
    const int64_t readers = std::max(queries, heads_);
    auto check_cancel = frame_.cancel_check();
    for (int64_t token = batch * steps_; token < (batch + 1) * steps_; ++token) {
      check_cancel();
      update(token, head, rows, state, factors);
      for (int64_t reader = head * readers / heads_; reader < (head + 1) * readers / heads_; ++reader) {
        const float* q = part_of(op_.q, token, reader * queries / readers, queries);
        for (int64_t i = 0; i < size_; ++i) factors[i] = q[i] * scale_;
        frame_.kernels().blend(rows, factors, part_of(op_.y, token, reader, readers), width_);
      }
      if (op_.states) std::copy_n(state, area, frame_.data<float>(op_.states) + (token * heads_ + head) * area);
    }
  }

  // state = decay * state + k * beta * (v - k * decay * state), without the parts that the rule lacks.
  void update(int64_t token, int64_t head, std::span<const float*> rows, float* state, float* factors) const {
    const int64_t keys = frame_.dims(op_.k)[2] / size_;
    const float* k = part_of(op_.k, token, head * keys / heads_, keys);
    const float* written = part_of(op_.v, token, head, heads_);
    float* decays = factors + size_;
    std::fill_n(decays, size_, 1.0F);
    if (op_.decay) {
      const float* logs = part_of(op_.decay, token, head, heads_);
      if (frame_.dims(op_.decay)[2] == heads_) {
        std::fill_n(decays, size_, std::exp(*logs));
      } else {
        std::transform(logs, logs + size_, decays, [](float log) { return std::exp(log); });
      }
    }
    if (op_.beta) {
      const float beta = *part_of(op_.beta, token, head, heads_);
      float* delta = decays + size_;
      for (int64_t i = 0; i < size_; ++i) factors[i] = k[i] * decays[i];
      frame_.kernels().blend(rows, factors, delta, width_);
      for (int64_t i = 0; i < width_; ++i) delta[i] = beta * (written[i] - delta[i]);
      written = delta;
    }
    for (int64_t i = 0; i < size_; ++i) {
      float* row = state + i * width_;
      frame_.kernels().blend(std::array<const float*, 2>{row, written}, std::array{decays[i], k[i]}.data(), row,
                             width_);
    }
  }

  const LinearAttentionOperands& op_;
  const Frame& frame_;
  int64_t steps_;
  int64_t heads_;       // of the state
  int64_t size_;        // of a key
  int64_t width_;       // of a value
  const float** rows_;  // these two have a share for each worker
  float* factors_;
  float scale_;
};

void build(Builder& builder, NodeView node) {
  const auto input = [&](size_t index) { return builder.read(node.input(index)); };
  const auto output = [&](size_t index) { return builder.write(node.output(index)); };
  builder.add_job<LinearAttention>(LinearAttentionOperands{node, input(0), input(1), input(2), input(3), input(4),
                                                           input(5), output(0), output(1), output(2)});
}

}  // namespace

void add_linear_attention_ops(OpTable& table) { table["LinearAttention"] = {29, no_half, build}; }

}  // namespace tenon::cpu
