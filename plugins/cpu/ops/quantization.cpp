// The usual ways between f32 and bytes. The host lowers the others.
#include "coded_ops.hpp"
#include "elementwise.hpp"
#include "op_table.hpp"
#include "patterns.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

bool is_uniform(GraphView graph, NodeView node) {
  return is_single(graph, node.input(1)) && (node.input(2) == kNoValue || is_single(graph, node.input(2)));
}

std::string check_quantize(GraphView graph, NodeView node) {
  if (!is_byte(graph.dtype(node.output())) || graph.dtype(node.input(1)) != TENON_F32 || !is_uniform(graph, node))
    return "only bytes with one scale have a kernel";
  return only_f32(graph, node);
}

void build_fixed_quantize(Builder& builder, NodeView node, const Quantization& how) {
  const Quantization numbers = whole_numbers(builder.graph().dtype(node.output()));
  if (const Coded* x = builder.coded().find(node.input(0))) {
    Coded y{x->origin, {}, numbers};
    ByteTable codes{};
    builder.context().kernels().quantize(x->levels.data(), how, codes.data(), 256);
    builder.context().kernels().dequantize(codes.data(), numbers, y.levels.data(), 256);
    return builder.coded().define(node.output(), y);
  }
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.coded().write(node.output(), x.layout, numbers);
  builder.add_step(
      [=](const Frame& frame) { quantize(frame, frame.data<float>(x), how, frame.data<uint8_t>(y), frame.count(x)); });
}

void build_quantize(Builder& builder, NodeView node) {
  if (const auto how = fixed_quantization(builder.graph(), node)) return build_fixed_quantize(builder, node, *how);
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
  if (const auto how = fixed_quantization(builder.graph(), node)) {
    Coded y = builder.coded().of_bytes(node.input(0));
    for (float& level : y.levels) level = (level - static_cast<float>(how->zero)) * how->scale;
    y.how = how;
    return builder.coded().define(node.output(), y);
  }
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

void build_dynamic_quantize(Builder& builder, NodeView node) {
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output(0), x.layout);
  const Slot scale = builder.write(node.output(1));
  const Slot zero = builder.write(node.output(2));
  builder.add_step([=](const Frame& frame) {
    const Quantization how = quantize_to_fit(frame, frame.data<float>(x), frame.data<uint8_t>(y), frame.count(x));
    *frame.data<float>(scale) = how.scale;
    *frame.data<uint8_t>(zero) = static_cast<uint8_t>(how.zero);
  });
}

}  // namespace

void add_quantization_ops(OpTable& table) {
  table["QuantizeLinear"] = {25, check_quantize, build_quantize};
  table["DequantizeLinear"] = {25, check_dequantize, build_dequantize};
  table["DynamicQuantizeLinear"] = {11, any_type, build_dynamic_quantize};
}

}  // namespace tenon::cpu
