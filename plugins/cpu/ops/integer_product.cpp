// Convolutions and matrix products of bytes with constant weights, in every form that quantisers write.
#include "byte_depthwise.hpp"
#include "coded_ops.hpp"
#include "op_table.hpp"
#include "patches.hpp"
#include "patterns.hpp"

namespace tenon::cpu {
namespace {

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

bool is_depthwise(const WeightShape& shape) { return shape.matrices > 1 && shape.channels == 1 && shape.columns == 1; }

bool has_kernel(GraphView graph, const Form& form) {
  if (!is_byte(graph.dtype(form.x)) || !is_byte(graph.dtype(form.weights)) || !graph.is_constant(form.weights) ||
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
  // Any other filter of single channels is quicker in f32.
  const bool suits_depthwise = is_depthwise(shape) && shape.taps <= ByteDepthwise::kMostTaps;
  return shape.taps * shape.channels <= ByteWeights::kMostTerms &&
         (shape.matrices == 1 || shape.channels > 1 || suits_depthwise) && is_scalar(form.x_zero) &&
         (form.weight_zero == kNoValue || graph.is_constant(form.weight_zero)) && is_list(form.weight_zero) &&
         is_list(form.whole_bias) && is_real_list(form.bias) && std::ranges::all_of(form.scales, is_real_list) &&
         is_scalar(form.y_scale) && is_real_list(form.y_scale) && is_scalar(form.y_zero) &&
         (form.y_scale == kNoValue || is_byte(graph.dtype(form.result)));
}

struct IntegerProductOperands {
  Form form;
  int64_t outputs;
  std::optional<ByteWeights> weights;
  Packings::Packed filters;  // in their place, for a depthwise convolution
  Slot x;
  Slot x_zero;
  int32_t x_offset = 0;  // from a number to its code
  std::vector<Slot> scales;
  Slot whole_bias;
  Slot bias;
  Slot y_scale;
  Slot y_zero;
  std::vector<float> later_scales;  // of the nodes that are absorbed; both may be empty
  std::vector<float> later_shifts;

  // For f32 the first of these, and otherwise the second.
  std::optional<Epilogue> epilogue;
  Slot y;
  Quantization quantization;  // of codes, beyond what y_scale and y_zero say
  Activation clamp;           // in its units
};

class IntegerProduct {
 public:
  IntegerProduct(const IntegerProductOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        list_size_(op.outputs + kMostPanelWidth),
        biases_(scratch.take<int32_t>(Dims{list_size_})),
        scales_(scratch.take<float>(Dims{list_size_})),
        shifts_(scratch.take<float>(Dims{list_size_})),
        target_(op.epilogue ? op.epilogue->target(frame, scratch) : Target{}) {
    const DimsView kernel = frame.dims(op.form.weights).subspan(2);
    if (!op.weights) {
      depthwise_.emplace(frame, op.form.node, frame.dims(op.x), kernel, scratch);
    } else if (op.form.is_conv()) {
      dense_.emplace(frame, *op.weights, frame.view(op.x),
                     sdk::sliding_window(op.form.node, frame.dims(op.x).subspan(2), kernel), scratch);
    } else {
      dense_.emplace(frame, *op.weights, as_rows(frame, op.x), sdk::Window(), scratch);
    }
  }

  void run() const {
    fill_lists();
    Rescaling how{
        .biases = biases_, .scales = op_.scales.empty() ? nullptr : scales_, .shifts = shifts_, .stride = op_.outputs};
    if (op_.epilogue) {
      how.reals = target_.data;
      how.residual = target_.residual;
      how.activation = target_.activation;
    } else if (op_.y.dtype == TENON_I32) {
      how.reals = frame_.data<float>(op_.y);
    } else {
      how.codes = frame_.data<uint8_t>(op_.y);
      how.zero = frame_.number(op_.y_zero, 0) + op_.quantization.code_of_zero();
      how.activation = op_.clamp;
    }
    const int32_t zero = frame_.number(op_.x_zero, 0) + op_.x_offset;
    if (dense_) dense_->run(frame_, zero, how);
    if (depthwise_) depthwise_->run(frame_.data<uint8_t>(op_.x), zero, op_.filters->data<float>(), how);
    if (op_.epilogue) op_.epilogue->finish(frame_, target_);
  }

 private:
  void combine(float* list, Arithmetic op, Strided other) const {
    if (other.data != nullptr) frame_.kernels().arithmetic(op, {list, 1}, other, list, {1, op_.outputs});
  }

  // It has an element for each output, or one for all.
  Strided list_of(Slot slot) const { return {frame_.data<float>(slot), slot && frame_.count(slot) != 1 ? 1 : 0}; }

  void fill_lists() const {
    using enum Arithmetic;
    std::fill_n(biases_, list_size_, 0);
    if (op_.whole_bias && frame_.count(op_.whole_bias) == 1)
      std::fill_n(biases_, op_.outputs, frame_.number(op_.whole_bias, 0));
    if (op_.whole_bias) std::copy_n(frame_.data<int32_t>(op_.whole_bias), frame_.count(op_.whole_bias), biases_);
    if (op_.scales.empty()) return;
    std::fill_n(scales_ + op_.outputs, kMostPanelWidth, 0.0F);
    std::fill_n(shifts_, list_size_, 0.0F);
    const float one = 1;
    frame_.kernels().arithmetic(kMultiply, list_of(op_.scales[0]),
                                op_.scales.size() > 1 ? list_of(op_.scales[1]) : Strided{&one}, scales_,
                                {1, op_.outputs});
    combine(scales_, kDivide, list_of(op_.y_scale));
    combine(shifts_, kAdd, list_of(op_.bias));
    if (!op_.later_scales.empty()) {
      for (float* list : {scales_, shifts_}) combine(list, kMultiply, {op_.later_scales.data(), 1});
      combine(shifts_, kAdd, {op_.later_shifts.data(), 1});
    }
    if (op_.quantization.scale == 1) return;
    for (float* list : {scales_, shifts_}) combine(list, kDivide, {&op_.quantization.scale});
  }

  const IntegerProductOperands& op_;
  const Frame& frame_;
  int64_t list_size_;
  int32_t* biases_;
  float* scales_;
  float* shifts_;
  Target target_;
  std::optional<ByteConvolution> dense_;  // this or the next
  std::optional<ByteDepthwise> depthwise_;
};

// Absorbs what follows a result in f32.
void write_reals(Builder& builder, IntegerProductOperands& op, Layout layout) {
  ChannelAffine affine;
  const Tail tail =
      absorb_tail(builder, op.form.result, layout, {op.outputs, op.form.is_conv() ? 1 : -1}, true, affine);
  op.later_scales.assign(affine.scale.begin(), affine.scale.end());
  op.later_shifts.assign(affine.shift.begin(), affine.shift.end());
  const std::optional<Quantizer> quantizer = quantizer_of(builder, tail.result);
  if (!quantizer || tail.residual || !tail.activation.is_clamp_at_most()) {
    op.epilogue.emplace(builder, tail, layout);
    return;
  }
  op.y = write_quantized(builder, *quantizer, layout);
  op.quantization = quantizer->how;
  op.clamp = {tail.activation.kind, tail.activation.alpha / quantizer->how.scale,
              tail.activation.beta / quantizer->how.scale};
}

void build(Builder& builder, const Form& form) {
  const GraphView graph = builder.graph();
  const Layout layout = form.is_conv() ? Layout::kChannelsLast : Layout::kPlain;
  const WeightShape shape = form.shape(graph, builder.context().kernels().panel_width);
  IntegerProductOperands op{.form = form,
                            .outputs = shape.matrices * shape.columns,
                            .x = builder.coded().read(form.x, layout),
                            .x_zero = builder.read(form.x_zero),
                            .whole_bias = builder.read(form.whole_bias),
                            .bias = builder.read(form.bias),
                            .y_scale = builder.read(form.y_scale),
                            .y_zero = builder.read(form.y_zero)};
  op.x_offset = graph.dtype(form.x) == TENON_I8 ? 128 : 0;
  for (const ValueId scale : form.scales) op.scales.push_back(builder.read(scale));
  if (is_depthwise(shape)) {
    op.filters = ByteDepthwise::pack(builder, form.weights, form.weight_zero, shape);
  } else {
    op.weights.emplace(builder, form.weights, form.weight_zero, shape,
                       form.is_conv() ? ByteConvolution::taps_in_a_run(form.node, graph.dims(form.weights)) : 1);
  }
  const tenon_dtype dtype = graph.dtype(form.result);
  if (dtype == TENON_F32) {
    write_reals(builder, op, layout);
  } else if (dtype == TENON_I32) {
    op.y = builder.write(form.result, layout);
  } else {
    op.quantization = whole_numbers(dtype);
    op.y = builder.coded().write(form.result, layout, op.quantization);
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
