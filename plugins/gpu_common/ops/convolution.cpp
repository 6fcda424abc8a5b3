// Convolution and pooling. Results have their channels last.
#include "kernels/product.hpp"
#include "kernels/vectorize.hpp"
#include "ops/channels_last.hpp"
#include "ops/layer_tail.hpp"
#include "ops/layer_weights.hpp"

namespace tenon::gpu {
namespace {

// [batch, channels, spatial...] from [batch * spatial, channels...].
Tensor with_channels_second(Frame& frame, const Tensor& pixels, DimsView dims) {
  return reshape(frame, pixels, joined({dims.first(1), dims.subspan(2), dims.subspan(1, 1)})).moved(dims.size() - 1, 1);
}

Tensor record_window(Frame& frame, NodeView node, DimsView kernel, WindowLayer layer, ElementType type) {
  const DimsView dims = frame.dims(node.output());
  layer.x = in_vectors(frame, channels_last(frame.get(node.input(0))));
  layer.geometry = {sdk::sliding_window(node, frame.dims(node.input(0)).subspan(2), kernel), layer.x.strides};
  const Tensor y = frame.allocate(type, Dims{element_count(dims) / dims[1], sdk::round_up<int64_t>(dims[1], 4)})
                       .narrowed(1, 0, dims[1]);
  slide_window(frame, layer, y);
  return with_channels_second(frame, y, dims);
}

void build_pool(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const bool is_max = node.op() == "MaxPool";
    return record_window(frame, node, node.integers("kernel_shape"),
                         {.kind = is_max ? WINDOW_MAX : WINDOW_MEAN,
                          .counts_padding = !is_max && node.integer("count_include_pad") != 0},
                         frame.type_for(node.output(), frame.get(node.input(0)).type.is_half));
  });
}

void build_depthwise(Builder& builder, NodeView node, const LayerWeights& weights) {
  builder.read(node.input(0));
  const LayerTail tail(builder, weights.result());
  builder.compute(tail.result(), [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    const auto arrange = [&](const Tensor& other) {
      return channels_last(other).viewed_as(Dims{other.count() / dims[1], dims[1]});
    };
    return tail.record(frame, arrange, [&](Epilogue epilogue, bool is_last) {
      const Tensor filters = weights.matrices(frame);
      epilogue.bias = weights.bias(frame, filters);
      return record_window(frame, node, frame.dims(node.input(1)).subspan(2),
                           {.weights = filters, .epilogue = epilogue},
                           is_last ? frame.type_for(tail.result(), true) : TENON_F32);
    });
  });
}

// A convolution's input, which may be an image times a factor for each channel, as squeeze-and-excite gives.
class ScaledInput {
 public:
  ScaledInput(Builder& builder, NodeView conv) : whole_(conv.input(0)), image_(whole_) {
    const GraphView graph = builder.graph();
    const std::optional<NodeView> product = builder.deferred_writer(whole_);
    const auto has_no_extent = [&](ValueId value) {
      return graph.rank(value) > 2 && graph.rank(value) == graph.rank(whole_) &&
             element_count(graph.dims(value).subspan(2)) == 1;
    };
    if (product && product->op() == "Mul" && builder.fusion().read_count(whole_) == 1 && conv.integer("group") == 1 &&
        has_no_extent(product->input(0)) != has_no_extent(product->input(1))) {
      builder.take_over(*product);
      scale_ = builder.read(product->input(has_no_extent(product->input(0)) ? 0 : 1));
      image_ = sdk::other_input(*product, scale_);
    }
    builder.read(image_);
  }

  // The image, and the scale that is left to apply.
  std::pair<Tensor, Tensor> get(Frame& frame) const {
    const Tensor image = frame.get(image_);
    const Tensor scale = frame.get(scale_);
    if (!scale) return {image, {}};
    if (std::ranges::equal(image.dims, frame.dims(whole_)) && scale.dims[1] == image.dims[1])
      return {image, in_vectors(frame, scale.viewed_as(DimsView(scale.dims).first(2)).value())};
    return {Chain(frame, frame.dims(whole_)).then(OP_MUL, TENON_F32, image, scale).finish(TENON_F32), {}};
  }

 private:
  ValueId whole_;
  ValueId image_;
  ValueId scale_ = kNoValue;
};

// All but the result and the epilogue.
Product product_of(Frame& frame, NodeView node, const ScaledInput& input, const LayerWeights& weights) {
  const DimsView dims = frame.dims(node.output());
  const size_t last = dims.size() - 1;
  const int64_t groups = node.integer("group");
  const int64_t pixels = element_count(dims) / dims[1];
  const auto [image, scale] = input.get(frame);
  const Tensor moved = channels_last(image);
  const Tensor x = in_vectors(
      frame, reshape(frame, moved, joined({DimsView(moved.dims).first(last), Dims{groups, image.dims[1] / groups}})));
  Geometry geometry{sdk::sliding_window(node, DimsView(image.dims).subspan(2), frame.dims(node.input(1)).subspan(2)),
                    DimsView(x.strides).first(last)};
  if (geometry.taps() == 1 && !geometry.is_padded() && x.count() == pixels * image.dims[1] && x.count() != 0) {
    if (const auto rows = x.viewed_as(Dims{pixels, groups, x.dims.back()}))
      geometry = Geometry::of_rows(pixels > 1 ? rows->strides[0] : 0);
  }
  const Tensor b = weights.matrices(frame);
  return {.dims = {groups, pixels, b.dims[2]},
          .order = {1, 0, 2},
          .a = {x.storage, x.type, x.offset, {groups}, {groups > 1 ? x.strides[last] : 0}},
          .geometry = geometry,
          .channels = x.dims.back(),
          .scale = scale,
          .b = b};
}

void build_dense(Builder& builder, NodeView node, const LayerWeights& weights) {
  const ScaledInput input(builder, node);
  const LayerTail tail(builder, weights.result());
  const ValueId result = tail.result();
  const std::optional<NodeView> concat = node.integer("group") == 1 ? concatenation_of(builder, result) : std::nullopt;
  builder.compute(result, [=](Frame& frame) {
    Product product = product_of(frame, node, input, weights);
    product.allows_matrices =
        frame.allows_halves(result) && (product.b.type.is_half || !frame.graph().is_constant(node.input(1)));
    const auto arrange = [&](const Tensor& other) {
      const auto view = channels_last(other).viewed_as(sdk::permute(product.dims, product.order));
      return view ? std::optional(view->moved(1, 0)) : std::nullopt;
    };
    return tail.record(frame, arrange, [&](const Epilogue& epilogue, bool is_last) {
      product.epilogue = epilogue;
      product.epilogue.bias = weights.bias(frame, product.b);
      if (const Tensor place = is_last && concat ? place_within(frame, *concat, result) : Tensor())
        product.destination = channels_last(place).viewed_as(product.dims).value();
      if (is_last) product.type = product.destination ? product.destination.type : frame.type_for(result, true);
      return with_channels_second(frame, multiply(frame, product).moved(0, 1), frame.dims(node.output()));
    });
  });
}

void build_conv(Builder& builder, NodeView node) {
  const DimsView filters = builder.graph().dims(node.input(1));
  const int64_t groups = node.integer("group");
  const int64_t count = filters.empty() ? sdk::kUnknown : filters[0];
  const bool depthwise = groups > 1 && count == groups && filters[1] == 1;
  const auto arrange = [=](Recorder& recorder, const Tensor& weights) {
    const int64_t taps = element_count(DimsView(weights.dims).subspan(2));
    if (depthwise) return reshape(recorder, weights, Dims{1, 1, groups, taps}).moved(2, 3);
    return reshape(recorder, weights, Dims{groups, weights.dims[0] / groups, weights.dims[1], taps})
        .permuted(Dims{0, 3, 2, 1});
  };
  const LinearNode linear{
      .node = node, .arrange = arrange, .channels = {count, 1}, .grouped = true, .is_product = !depthwise};
  (depthwise ? build_depthwise : build_dense)(builder, node, LayerWeights(builder, {&linear, 1}));
}

std::string check_window(GraphView graph, NodeView node) {
  if (graph.rank(node.output()) > static_cast<int64_t>(kMostWindowAxes) + 2)
    return "there are more than 3 spatial axes";
  if (node.op().ends_with("Pool") && element_count(node.integers("kernel_shape")) > kMostWindowTaps)
    return "the window is too large";
  return node.output(1) != kNoValue ? "the indices are wanted too" : only_f32(graph, node);
}

std::string check_narrow(GraphView graph, NodeView node) {
  const std::string why = only_constant_weights(graph, node);
  return why.empty() ? check_window(graph, node) : why;
}

}  // namespace

void add_convolution_ops(OpTable& table) {
  table["Conv"] = {22, check_window, build_conv};
  table["tenon.NarrowConv"] = {1, check_narrow, build_conv};
  table["MaxPool"] = {22, check_window, build_pool};
  table["AveragePool"] = {22, check_window, build_pool};
}

}  // namespace tenon::gpu
