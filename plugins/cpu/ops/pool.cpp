// MaxPool and AveragePool, with channels last. The host lowers global pools to reductions.
#include "op_table.hpp"
#include "strided.hpp"
#include "windows.hpp"

namespace tenon::cpu {
namespace {

struct PoolOperands {
  NodeView node;
  Slot x;
  Slot y;
  Slot indices;
};

// A row-major position within `dims`, counted in column-major order.
int64_t column_major(int64_t position, DimsView dims) {
  int64_t result = 0;
  for (size_t i = dims.size(); i-- > 0; position /= dims[i]) result = result * dims[i] + position % dims[i];
  return result;
}

class Pool {
 public:
  Pool(const PoolOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op), frame_(frame), walk_(frame, op.node, frame.dims(op.x), op.node.integers("kernel_shape"), scratch) {}

  void run() const {
    const float* x = frame_.data<float>(op_.x);
    auto* y = frame_.data<float>(op_.y);
    if (op_.node.op() == "AveragePool") {
      const bool counts_padding = op_.node.integer("count_include_pad") != 0;
      walk_.for_each([&](const Run& run) {
        const auto taps = counts_padding ? static_cast<float>(run.padded_taps) : static_cast<float>(run.taps.size());
        frame_.kernels().sum_pool(walk_.locate(run, x, y), 1 / taps);
      });
    } else if (op_.x.dtype == TENON_F32 && !op_.indices) {
      walk_.for_each([&](const Run& run) { frame_.kernels().max_pool(walk_.locate(run, x, y)); });
    } else if (op_.x.dtype == TENON_U8 && !op_.indices) {
      walk_.for_each([&](const Run& run) {
        frame_.kernels().max_pool_codes(
            walk_.locate(run, frame_.data<const uint8_t>(op_.x), frame_.data<uint8_t>(op_.y)));
      });
    } else {
      walk_.for_each([&](const Run& run) { visit_number(op_.x.dtype, [&]<class T>(T) { find_maxima<T>(run); }); });
    }
  }

 private:
  template <class T>
  void find_maxima(const Run& run) const {
    const int64_t channels = frame_.dims(op_.x)[1];
    const T* x = frame_.data<T>(op_.x);
    for (int64_t i = 0; i < run.count * channels; ++i) {
      const int64_t shift = i / channels * walk_.input_step() + i % channels;
      int64_t best = -1;
      for (const Tap& tap : run.taps) {
        const int64_t at = tap.offset + shift;
        if (best < 0 || x[at] > x[best] || std::isnan(x[at])) best = at;
      }
      using Limits = std::numeric_limits<T>;
      const T nothing = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
      frame_.data<T>(op_.y)[run.first * channels + i] = best < 0 ? nothing : x[best];
      if (op_.indices) frame_.data<int64_t>(op_.indices)[run.first * channels + i] = best < 0 ? -1 : onnx_index(best);
    }
  }

  int64_t onnx_index(int64_t offset) const {
    const DimsView dims = frame_.dims(op_.x);
    const int64_t plane = element_count(dims.subspan(2));
    const int64_t pixel = offset / dims[1];
    const bool by_column = op_.node.integer("storage_order") != 0;
    const int64_t position = by_column ? column_major(pixel % plane, dims.subspan(2)) : pixel % plane;
    return (pixel / plane * dims[1] + offset % dims[1]) * plane + position;
  }

  const PoolOperands& op_;
  const Frame& frame_;
  WindowWalk walk_;
};

void build_pool(Builder& builder, NodeView node) {
  constexpr Layout kLayout = Layout::kChannelsLast;
  builder.add_job<Pool>(PoolOperands{node, builder.read(node.input(0), kLayout), builder.write(node.output(0), kLayout),
                                     builder.write(node.output(1), kLayout)});
}

}  // namespace

void add_pool_ops(OpTable& table) {
  table["MaxPool"] = {22, no_half, build_pool};
  table["AveragePool"] = {22, only_f32, build_pool};
}

}  // namespace tenon::cpu
