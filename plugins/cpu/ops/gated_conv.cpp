// A pointwise convolution whose input has a factor for each channel, as a squeeze-and-excite gives it. Where the
// weights are fewer than the pixels, the factors go into those.
#include "conv_layer.hpp"
#include "elementwise.hpp"
#include "patterns.hpp"
#include "product.hpp"

namespace tenon::cpu {
namespace {

class GatedConv {
 public:
  struct Operands {
    ConvLayer layer;
    Slot x;
    Slot gate;
    Epilogue epilogue;
  };

  GatedConv(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        gated_(frame.dims(op.layer.node.input(0))),
        shape_(op.layer.weights.shape(frame)),
        scales_weights_(gated_[2] * gated_[3] > shape_.columns && shape_.coding.bits == 0 &&
                        std::ranges::equal(gated_, frame.dims(op.x)) && frame.dims(op.gate)[0] == gated_[0]),
        scaled_(scratch.take<float>(scales_weights_ ? Dims{shape_.panels(), shape_.panel_size()} : Dims(gated_))),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    const float* panels = op_.layer.weights.panels(frame_, nullptr);
    const int64_t pixels = gated_[2] * gated_[3];
    const Segment whole{0, shape_.channels};
    if (!scales_weights_) {
      run_chain(frame_, std::array{frame_.view(op_.x), frame_.view(op_.gate)},
                std::array{Link{.op = Arithmetic::kMultiply, .operand = 1}},
                View::of(scaled_, TENON_F32, gated_, Layout::kChannelsLast));
      multiply(frame_, {matrix_rows(scaled_, gated_[0] * pixels, whole), shape_, panels, target_, shape_.columns});
    }
    for (int64_t image = 0; scales_weights_ && image < gated_[0]; ++image) {
      scale_weights(panels, frame_.data<float>(op_.gate) + image * shape_.channels);
      const int64_t at = image * pixels * shape_.columns;
      const Target target{target_.data + at, target_.residual != nullptr ? target_.residual + at : nullptr,
                          target_.activation};
      multiply(frame_, {matrix_rows(frame_.data<float>(op_.x) + image * pixels * shape_.channels, pixels, whole),
                        shape_, scaled_, target, shape_.columns});
    }
    op_.epilogue.finish(frame_, target_);
  }

 private:
  void scale_weights(const float* panels, const float* gate) const {
    const int64_t width = shape_.panel_width;
    frame_.parallel_for(shape_.panels(), static_cast<double>(shape_.panel_size()) / 4,
                        [&](int64_t begin, int64_t end, int64_t) {
                          for (int64_t i = begin; i < end; ++i) {
                            const float* panel = panels + i * shape_.panel_size();
                            float* lines = std::copy_n(panel, width, scaled_ + i * shape_.panel_size());
                            frame_.kernels().arithmetic(Arithmetic::kMultiply, {panel + width, 1, width}, {gate, 0, 1},
                                                        lines, {shape_.channels, width});
                          }
                        });
  }

  const Operands& op_;
  const Frame& frame_;
  DimsView gated_;
  WeightShape shape_;
  bool scales_weights_;
  float* scaled_;
  Target target_;
};

}  // namespace

std::optional<Match> match_gated_conv(const sdk::Fusion& fusion, NodeView last) {
  const GraphView graph = fusion.graph();
  if (!is_constant_pointwise(graph, last) || fusion.read_count(last.input(0)) != 1) return std::nullopt;
  const std::optional<NodeView> product = fusion.writer(last.input(0), "Mul");
  const DimsView filters = graph.dims(last.input(1));
  // One that widens gains more from running with the layers after it.
  if (!product || filters[0] > filters[1]) return std::nullopt;
  for (const ValueId gate : product->inputs()) {
    const ValueId x = sdk::other_input(*product, gate);
    if (graph.rank(gate) != 4 || graph.rank(x) != 4 ||
        !std::ranges::equal(graph.dims(gate).subspan(1), Dims{filters[1], 1, 1}))
      continue;
    return Match{{x, gate}, [=](Builder& builder) {
                   const ConvLayer layer = absorb_conv(builder, last, false);
                   builder.add_job<GatedConv>(
                       GatedConv::Operands{layer, builder.read(x, Layout::kChannelsLast), builder.read_as_is(gate),
                                           Epilogue(builder, layer.tail, Layout::kChannelsLast)});
                 }};
  }
  return std::nullopt;
}

}  // namespace tenon::cpu
