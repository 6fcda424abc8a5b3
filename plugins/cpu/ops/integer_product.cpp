// Convolutions and matrix products of bytes with constant weights, in every form that quantisers write.
#include "byte_weights.hpp"
#include "elementwise.hpp"
#include "op_table.hpp"
#include "patches.hpp"
#include "patterns.hpp"
#include "tenon/sdk/arithmetic.hpp"

namespace tenon::cpu {
namespace {

// No sum of this many terms overflows.
constexpr int64_t kMostTerms = 32768;

// ((x - x_zero) * (weights - weight_zero) + whole_bias) * scales + bias. That is i32 if there are no scales, and it is
// quantised if there is a y_scale.
struct Form {
  NodeView node;  // has a convolution's attributes
  ValueId x;
  ValueId x_zero;
  ValueId weights;
  ValueId weight_zero;
  ValueId result;
  std::vector<ValueId> scales;  // each with one element, or one for each output
  ValueId whole_bias = kNoValue;
  ValueId bias = kNoValue;
  ValueId y_scale = kNoValue;
  ValueId y_zero = kNoValue;

  bool is_conv() const { return node.op().find("Conv") != std::string_view::npos; }
  bool is_transposed() const { return node.op() == "Gemm" && node.integer("transB") != 0; }
  int64_t output_axis() const { return is_conv() || is_transposed() ? 0 : 1; }

  WeightShape shape(GraphView graph, int64_t panel_width) const {
    return is_conv() ? filter_shape(graph.dims(weights), node.integer("group"), panel_width)
                     : matrix_shape(graph.dims(weights), is_transposed(), panel_width);
  }
};

bool is_byte(GraphView graph, ValueId value) {
  return graph.dtype(value) == TENON_U8 || graph.dtype(value) == TENON_I8;
}

bool has_kernel(GraphView graph, const Form& form) {
  if (!is_byte(graph, form.x) || !is_byte(graph, form.weights) || !graph.is_constant(form.weights) ||
      (form.is_conv() ? graph.rank(form.weights) < 3 : graph.rank(form.weights) != 2) ||
      element_count(graph.dims(form.weights)) == 0) {
    return false;
  }
  const WeightShape shape = form.shape(graph, 1);
  const auto is_scalar = [&](ValueId value) { return value == kNoValue || is_single(graph, value); };
  const auto is_list = [&](ValueId value) {
    return is_scalar(value) || std::ranges::equal(graph.dims(value), Dims{shape.matrices * shape.columns});
  };
  const auto is_real_list = [&](ValueId value) {
    return value == kNoValue || (is_list(value) && graph.dtype(value) == TENON_F32);
  };
  // A depthwise convolution is quicker in f32.
  return shape.taps * shape.channels <= kMostTerms && (shape.matrices == 1 || shape.channels > 1) &&
         is_scalar(form.x_zero) && (form.weight_zero == kNoValue || graph.is_constant(form.weight_zero)) &&
         is_list(form.weight_zero) && is_list(form.whole_bias) && is_real_list(form.bias) &&
         std::ranges::all_of(form.scales, is_real_list) && is_scalar(form.y_scale) && is_real_list(form.y_scale) &&
         is_scalar(form.y_zero) && (form.y_scale == kNoValue || is_byte(graph, form.result));
}

struct Operands {
  Form form;
  ByteWeights weights;
  Slot x;
  Slot x_zero;
  std::vector<Slot> scales;
  Slot whole_bias;
  Slot bias;
  Slot y_scale;
  Slot y_zero;

  // Either the last two, for f32, or the first.
  Slot y;
  std::optional<Epilogue> epilogue;
  ChannelAffine affine;
};

class IntegerProduct {
 public:
  IntegerProduct(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        patches_(make_patches(scratch)),
        offsets_(scratch.take<int32_t>(Dims{op.weights.list_size()})),
        scales_(scratch.take<float>(Dims{op.weights.list_size()})),
        shifts_(scratch.take<float>(Dims{op.weights.list_size()})),
        target_(op.epilogue ? op.epilogue->target(frame, scratch)
                            : Target{op.y_scale ? scratch.take<float>(frame.dims(op.y)) : frame.data<float>(op.y)}) {}

  void run() const {
    const WeightShape& shape = op_.weights.shape();
    const int32_t zero = frame_.number(op_.x_zero, 0);
    fill_lists(zero + (op_.x.dtype == TENON_I8 ? 128 : 0));
    const Dequantization how{offsets_, op_.weights.zeros(), op_.scales.empty() ? nullptr : scales_, shifts_,
                             op_.weights.ones()};
    multiply(frame_, {patches_.gather(frame_, zero), shape, op_.weights.panels(), target_,
                      shape.matrices * shape.columns, &how});
    if (op_.epilogue) op_.epilogue->finish(frame_, target_);
    if (!op_.y_scale) return;
    quantize(frame_, target_.data, {1, frame_.number(op_.y_zero, 0), op_.y.dtype == TENON_I8},
             frame_.data<uint8_t>(op_.y), frame_.count(op_.y));
  }

 private:
  Patches make_patches(Scratch& scratch) const {
    if (!op_.form.is_conv()) return {as_rows(frame_, op_.x), {}, op_.weights.shape(), scratch};
    return {frame_.view(op_.x),
            sdk::sliding_window(op_.form.node, frame_.dims(op_.x).subspan(2), frame_.dims(op_.form.weights).subspan(2)),
            op_.weights.shape(), scratch};
  }

  // Calls `body(entry, element)` for each output. `list` has an element for each, or one for all, or none.
  template <class T, class Body>
  void for_outputs(const T* list, int64_t count, const Body& body) const {
    const WeightShape& shape = op_.weights.shape();
    for (int64_t matrix = 0; count != 0 && matrix < shape.matrices; ++matrix) {
      const int64_t first = matrix * shape.panels() * shape.panel_width;
      if (count == 1) {
        const T only = *list;
        for (int64_t i = 0; i < shape.columns; ++i) body(first + i, only);
      } else {
        for (int64_t i = 0; i < shape.columns; ++i) body(first + i, list[matrix * shape.columns + i]);
      }
    }
  }

  template <class T, class Body>
  void for_outputs(Slot slot, const Body& body) const {
    if (slot) for_outputs(frame_.data<T>(slot), frame_.count(slot), body);
  }

  void fill_lists(int32_t zero) const {
    const int32_t* sums = op_.weights.centred_sums();
    const int64_t size = op_.weights.list_size();
    std::transform(sums, sums + size, offsets_, [zero](int32_t sum) { return zero * sum; });
    std::fill_n(scales_, size, 1.0F);
    std::fill_n(shifts_, size, 0.0F);
    for_outputs<int32_t>(op_.whole_bias,
                         [&](int64_t i, int32_t bias) { offsets_[i] = sdk::scalar::subtract(offsets_[i], bias); });
    for (const Slot scale : op_.scales) for_outputs<float>(scale, [&](int64_t i, float by) { scales_[i] *= by; });
    for_outputs<float>(op_.y_scale, [&](int64_t i, float by) { scales_[i] /= by; });
    for_outputs<float>(op_.bias, [&](int64_t i, float bias) { shifts_[i] = bias; });
    for_outputs(op_.affine.scale.data(), std::ssize(op_.affine.scale), [&](int64_t i, double by) {
      scales_[i] *= static_cast<float>(by);
      shifts_[i] *= static_cast<float>(by);
    });
    for_outputs(op_.affine.shift.data(), std::ssize(op_.affine.shift),
                [&](int64_t i, double by) { shifts_[i] += static_cast<float>(by); });
  }

  const Operands& op_;
  const Frame& frame_;
  Patches patches_;
  int32_t* offsets_;
  float* scales_;
  float* shifts_;
  Target target_;
};

void build(Builder& builder, const Form& form) {
  const Layout layout = form.is_conv() ? Layout::kChannelsLast : Layout::kPlain;
  const WeightShape shape = form.shape(builder.graph(), builder.context().kernels().panel_width);
  Operands op{.form = form,
              .weights = ByteWeights(builder, form.weights, form.weight_zero, shape),
              .x = builder.read(form.x, layout),
              .x_zero = builder.read(form.x_zero),
              .whole_bias = builder.read(form.whole_bias),
              .bias = builder.read(form.bias),
              .y_scale = builder.read(form.y_scale),
              .y_zero = builder.read(form.y_zero)};
  for (const ValueId scale : form.scales) op.scales.push_back(builder.read(scale));
  if (builder.graph().dtype(form.result) == TENON_F32) {
    const sdk::Channels channels{shape.matrices * shape.columns, form.is_conv() ? 1 : -1};
    op.epilogue.emplace(builder, form.result, layout, channels, true, op.affine);
  } else {
    op.y = builder.write(form.result, layout);
  }
  builder.add_job<IntegerProduct>(std::move(op));
}

// MatMulInteger and ConvInteger.
Form integer_form(NodeView node) {
  return {node, node.input(0), node.input(2), node.input(1), node.input(3), node.output()};
}

// QLinearMatMul and QLinearConv.
Form linear_form(NodeView node) {
  return {node,
          node.input(0),
          node.input(2),
          node.input(3),
          node.input(5),
          node.output(),
          {node.input(1), node.input(4)},
          node.input(8),
          kNoValue,
          node.input(6),
          node.input(7)};
}

// The Mul of Cast(MatMulInteger or ConvInteger) by a scale.
std::optional<Form> scaled_form(const sdk::Fusion& fusion, NodeView last) {
  for (const ValueId reals : last.inputs()) {
    const std::optional<NodeView> cast = fusion.writer(reals, "Cast");
    if (!cast || fusion.read_count(reals) != 1 || fusion.read_count(cast->input(0)) != 1) continue;
    const ValueId scale = sdk::other_input(last, reals);
    std::optional<NodeView> product = fusion.writer(cast->input(0), "MatMulInteger");
    if (!product && is_single(fusion.graph(), scale)) product = fusion.writer(cast->input(0), "ConvInteger");
    if (!product) continue;
    Form form = integer_form(*product);
    form.scales = {scale};
    form.result = last.output();
    return form;
  }
  return std::nullopt;
}

// A Conv, MatMul or Gemm whose factors come from DequantizeLinear.
std::optional<Form> dequantized_form(const sdk::Fusion& fusion, NodeView last) {
  const GraphView graph = fusion.graph();
  const std::optional<NodeView> x = fusion.writer(last.input(0), "DequantizeLinear");
  const std::optional<NodeView> w = fusion.writer(last.input(1), "DequantizeLinear");
  if (!x || !w || !is_single(graph, x->input(1)) || w->integer("block_size") != 0) return std::nullopt;
  if (last.op() == "Gemm" && (last.integer("transA") != 0 || last.real("alpha") != 1 || last.real("beta") != 1))
    return std::nullopt;
  const Form form{
      last,     x->input(0),  x->input(2), w->input(0), w->input(2), last.output(), {x->input(1), w->input(1)},
      kNoValue, last.input(2)};
  const int64_t axis = w->integer("axis") + (w->integer("axis") < 0 ? graph.rank(form.weights) : 0);
  const bool is_uniform =
      is_single(graph, w->input(1)) && (form.weight_zero == kNoValue || is_single(graph, form.weight_zero));
  return is_uniform || axis == form.output_axis() ? std::optional(form) : std::nullopt;
}

template <Form (*FormOf)(NodeView)>
constexpr Op op_of(int32_t version) {
  return {version,
          [](GraphView graph, NodeView node) -> std::string {
            return has_kernel(graph, FormOf(node)) ? "" : "only constant weights of bytes have a kernel";
          },
          [](Builder& builder, NodeView node) { build(builder, FormOf(node)); }};
}

}  // namespace

std::optional<Match> match_integer_product(const sdk::Fusion& fusion, NodeView last) {
  const std::string_view op = last.op();
  const bool is_product = op == "Conv" || op == "MatMul" || op == "Gemm";
  if ((!is_product && op != "Mul") || fusion.graph().dtype(last.output()) != TENON_F32) return std::nullopt;
  const std::optional<Form> form = is_product ? dequantized_form(fusion, last) : scaled_form(fusion, last);
  if (!form || !has_kernel(fusion.graph(), *form)) return std::nullopt;
  std::vector<ValueId> inputs = form->scales;
  inputs.insert(inputs.end(), {form->x, form->x_zero, form->bias});
  return Match{inputs, [form](Builder& builder) { build(builder, *form); }};
}

void add_integer_product_ops(OpTable& table) {
  table["MatMulInteger"] = table["ConvInteger"] = op_of<integer_form>(10);
  table["QLinearMatMul"] = op_of<linear_form>(21);
  table["QLinearConv"] = op_of<linear_form>(10);
}

}  // namespace tenon::cpu
