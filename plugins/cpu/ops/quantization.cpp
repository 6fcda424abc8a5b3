// The usual ways between f32 and bytes. The host lowers the others.
#include "elementwise.hpp"
#include "op_table.hpp"
#include "patterns.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

bool is_byte(tenon_dtype dtype) { return dtype == TENON_U8 || dtype == TENON_I8; }

bool is_uniform(GraphView graph, NodeView node) {
  return is_single(graph, node.input(1)) && (node.input(2) == kNoValue || is_single(graph, node.input(2)));
}

std::string check_quantize(GraphView graph, NodeView node) {
  if (!is_byte(graph.dtype(node.output())) || graph.dtype(node.input(1)) != TENON_F32 || !is_uniform(graph, node))
    return "only bytes with one scale have a kernel";
  return only_f32(graph, node);
}

void build_quantize(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot scale = builder.read(node.input(1));
  const Slot zero = builder.read(node.input(2));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=](const Frame& frame) {
    quantize(frame, frame.data<float>(x), {frame.number(scale, 1.0F), frame.number(zero, 0), y.dtype == TENON_I8},
             frame.data<uint8_t>(y), frame.count(x));
  });
}

std::string check_dequantize(GraphView graph, NodeView node) {
  const tenon_dtype dtype = graph.dtype(node.input(0));
  const bool has_list = node.integer("block_size") == 0 && graph.rank(node.input(1)) == 1;
  const bool gives_f32 = graph.dtype(node.output()) == TENON_F32 && graph.dtype(node.input(1)) == TENON_F32;
  return (is_byte(dtype) || dtype == TENON_I32) && gives_f32 && (has_list || is_uniform(graph, node))
             ? ""
             : "only bytes and i32 with a scale for an axis have a kernel";
}

template <class T>
void dequantize_along(const Frame& frame, Slot x, Slot scale, Slot zero, Slot y, const sdk::AroundAxis& axis) {
  const T no_zero = 0;
  const T* zeros = zero ? frame.data<T>(zero) : &no_zero;
  const int64_t scale_step = frame.count(scale) == 1 ? 0 : 1;
  const int64_t zero_step = zero && frame.count(zero) != 1 ? 1 : 0;
  const float* scales = frame.data<float>(scale);
  frame.parallel_for(
      axis.outer * axis.size, static_cast<double>(axis.inner) + 4, [&](int64_t begin, int64_t end, int64_t) {
        const T* from = frame.data<T>(x) + begin * axis.inner;
        float* to = frame.data<float>(y) + begin * axis.inner;
        for (int64_t row = begin, at = begin % axis.size; row < end; ++row, at = at + 1 == axis.size ? 0 : at + 1) {
          const auto centre = static_cast<float>(zeros[at * zero_step]);
          for (int64_t i = 0; i < axis.inner; ++i)
            *to++ = (static_cast<float>(*from++) - centre) * scales[at * scale_step];
        }
      });
}

void build_dequantize(Builder& builder, NodeView node) {
  const bool is_quick = is_uniform(builder.graph(), node) && is_byte(builder.graph().dtype(node.input(0)));
  const Slot x = is_quick ? builder.read_as_is(node.input(0)) : builder.read(node.input(0));
  const Slot scale = builder.read(node.input(1));
  const Slot zero = builder.read(node.input(2));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=, along = node.integer("axis")](const Frame& frame) {
    if (is_quick) {
      return dequantize(frame, frame.data<uint8_t>(x),
                        {frame.number(scale, 1.0F), frame.number(zero, 0), x.dtype == TENON_I8}, frame.data<float>(y),
                        frame.count(x));
    }
    sdk::AroundAxis axis{frame.count(x), 1, 1};
    for (const Slot list : {scale, zero}) {
      if (!list || frame.count(list) == 1) continue;
      axis = sdk::around_axis(frame.dims(x), along);
      if (frame.count(list) != axis.size)
        sdk::invalid("there are ", frame.count(list), " scales or zero points for an axis of ", axis.size);
    }
    const auto by_type = x.dtype == TENON_I32  ? dequantize_along<int32_t>
                         : x.dtype == TENON_I8 ? dequantize_along<int8_t>
                                               : dequantize_along<uint8_t>;
    by_type(frame, x, scale, zero, y, axis);
  });
}

class DynamicQuantize {
 public:
  struct Operands {
    Slot x;
    Slot y;
    Slot scale;
    Slot zero;
  };

  DynamicQuantize(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        pieces_(ceil_div(frame.count(op.x), kPiece)),
        ends_(scratch.take<float>(Dims{pieces_ + 1, 2})) {}

  void run() const {
    const float* x = frame_.data<float>(op_.x);
    const int64_t count = frame_.count(op_.x);
    const auto fold = frame_.kernels().fold_row;
    frame_.parallel_for(pieces_, kPiece / 4.0, [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t i = begin; i < end; ++i) {
        ends_[2 * i] = static_cast<float>(fold(Fold::kMin, x + i * kPiece, std::min(kPiece, count - i * kPiece)));
        ends_[2 * i + 1] = static_cast<float>(fold(Fold::kMax, x + i * kPiece, std::min(kPiece, count - i * kPiece)));
      }
    });
    ends_[2 * pieces_] = 0;
    const auto least = static_cast<float>(fold(Fold::kMin, ends_, 2 * pieces_ + 1));
    const float span = static_cast<float>(fold(Fold::kMax, ends_, 2 * pieces_ + 1)) - least;
    const float scale = span == 0 ? 1 : span / 255;
    const float below = -least;
    frame_.kernels().quantize(&below, {scale}, frame_.data<uint8_t>(op_.zero), 1);
    *frame_.data<float>(op_.scale) = scale;
    quantize(frame_, x, {scale, *frame_.data<uint8_t>(op_.zero)}, frame_.data<uint8_t>(op_.y), count);
  }

 private:
  static constexpr int64_t kPiece = 4096;

  const Operands& op_;
  const Frame& frame_;
  int64_t pieces_;
  float* ends_;
};

void build_dynamic_quantize(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  builder.add_job<DynamicQuantize>(DynamicQuantize::Operands{
      x, builder.write(node.output(0), x.layout), builder.write(node.output(1)), builder.write(node.output(2))});
}

}  // namespace

void add_quantization_ops(OpTable& table) {
  table["QuantizeLinear"] = {25, check_quantize, build_quantize};
  table["DequantizeLinear"] = {25, check_dequantize, build_dequantize};
  table["DynamicQuantizeLinear"] = {11, any_type, build_dynamic_quantize};
}

}  // namespace tenon::cpu
