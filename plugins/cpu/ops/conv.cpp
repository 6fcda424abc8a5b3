// Convolution, with channels last. A depthwise one has a kernel of its own; any other is a matrix product whose rows
// are windows of the input, read where they lie.
#include "clipped_windows.hpp"
#include "depthwise.hpp"
#include "op_table.hpp"
#include "patches.hpp"
#include "separable.hpp"
#include "shortcuts.hpp"
#include "winograd.hpp"

namespace tenon::cpu {
namespace {

struct ConvOperands : ConvLayer {
  Slot x;
  Epilogue epilogue;
  bool allows_winograd;
};

class Depthwise {
 public:
  Depthwise(const ConvOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        filter_(frame, op.node, frame.dims(op.x), op.kernel(frame), scratch),
        reserved_(op.weights.reserve(frame, scratch)),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    filter_.run({op_.weights.panels(frame_, reserved_), target_.activation, frame_.data<float>(op_.x), target_.data});
  }

 private:
  const ConvOperands& op_;
  const Frame& frame_;
  DepthwiseFilter filter_;
  float* reserved_;
  Target target_;
};

class Dense {
 public:
  Dense(const ConvOperands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        window_(sdk::sliding_window(op.node, frame.dims(op.x).subspan(2), op.kernel(frame))),
        shape_(op.weights.shape(frame)),
        reserved_(op.weights.reserve(frame, scratch)),
        target_(op.epilogue.target(frame, scratch)) {
    const View x = frame.view(op.x);
    const double clipped = ClippedWindows::relative_cost(x, window_, shape_);
    if (op.allows_winograd && Winograd::relative_cost(frame, x, window_, shape_) < std::min(clipped, 1.0))
      winograd_.emplace(frame, x, window_, shape_, scratch);
    if (clipped < 0.95) {
      clipped_.emplace(frame, x, window_, shape_, scratch);
    } else {
      patches_.emplace(x, window_, shape_, scratch);
    }
  }

  void run() const {
    const float* panels = op_.weights.panels(frame_, reserved_);
    const bool is_done = winograd_ && winograd_->run(panels, target_);
    if (!is_done && clipped_) clipped_->multiply(panels, target_);
    if (!is_done && patches_)
      multiply(frame_, {patches_->gather(frame_), shape_, panels, target_, shape_.matrices * shape_.columns});
    op_.epilogue.finish(frame_, target_);
  }

 private:
  const ConvOperands& op_;
  const Frame& frame_;
  sdk::Window window_;
  WeightShape shape_;
  float* reserved_;
  Target target_;
  std::optional<Winograd> winograd_;
  std::optional<ClippedWindows> clipped_;  // this or the next
  std::optional<Patches> patches_;
};

bool allows_winograd(const Builder& builder, NodeView node) {
  const std::string_view whole = node.abi()->part_of;
  return whole != "ConvInteger" && whole != "QLinearConv" && builder.tolerates_noise(node.output()) &&
         has_learned_weights(builder.graph(), node);
}

void build_conv(Builder& builder, NodeView node) {
  const DimsView filters = builder.graph().dims(node.input(1));
  const bool depthwise = is_depthwise(builder.graph(), node);
  // With few channels, the copy that pads the input can turn it too.
  const bool stays =
      !depthwise && !Weights::may_round(builder, node, node.input(2)) && (filters.empty() || filters[1] < 8);
  const ConvLayer layer = absorb_conv(builder, node);
  if (build_separable(builder, layer)) return;

  const Slot x = stays ? builder.read_as_is(node.input(0)) : builder.read(node.input(0), Layout::kChannelsLast);
  const ConvOperands operands{layer, x, Epilogue(builder, layer.tail, Layout::kChannelsLast),
                              allows_winograd(builder, node)};
  if (depthwise) {
    builder.add_job<Depthwise>(operands);
  } else {
    builder.add_job<Dense>(operands);
  }
}

}  // namespace

void add_conv_ops(OpTable& table) {
  table["Conv"] = {22, only_f32, build_conv};
  table["tenon.NarrowConv"] = {1, only_constant_weights, build_conv};
}

}  // namespace tenon::cpu
