// Convolution, with channels last. A depthwise one has a kernel of its own; any other is a matrix product whose rows
// are windows of the input, read where they lie.
#include "op_table.hpp"
#include "product.hpp"
#include "windows.hpp"

namespace tenon::cpu {
namespace {

WeightShape filter_shape(DimsView dims, int64_t groups, int64_t panel_width) {
  const int64_t taps = element_count(dims.subspan(2));
  return {.matrices = groups,
          .taps = taps,
          .channels = dims[1],
          .columns = dims[0] / groups,
          .tap_stride = 1,
          .channel_stride = taps,
          .column_stride = dims[1] * taps,
          .grouped = true,
          .panel_width = panel_width};
}

struct Operands {
  NodeView node;
  Slot x;
  Weights weights;
  Epilogue epilogue;

  DimsView kernel(const Frame& frame) const { return frame.dims(node.input(1)).subspan(2); }
};

class Depthwise {
 public:
  Depthwise(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        walk_(frame, op.node, frame.dims(op.x), op.kernel(frame), scratch),
        reserved_(op.weights.reserve(frame, scratch)),
        target_(op.epilogue.target(frame, scratch)) {}

  void run() const {
    const float* weights = op_.weights.panels(frame_, reserved_);
    const float* x = frame_.data<float>(op_.x);
    walk_.for_each([&](const Run& run) {
      frame_.kernels().depthwise(walk_.locate(run, x, target_.data), weights, target_.activation);
    });
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  WindowWalk walk_;
  float* reserved_;
  Target target_;
};

class Dense {
 public:
  Dense(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        window_(sdk::sliding_window(op.node, frame.dims(op.x).subspan(2), op.kernel(frame))),
        shape_(op.weights.shape(frame)),
        input_(frame.view(op.x)),
        segments_(scratch.take<Segment>(op.kernel(frame))),
        reserved_(op.weights.reserve(frame, scratch)),
        target_(op.epilogue.target(frame, scratch)) {
    // A copy with the padding in it costs far less than testing each tap, and joins a window's row into one segment.
    Dims reach = DimsView(input_.dims).first(2);
    copies_ = op.x.layout != Layout::kChannelsLast;
    for (const sdk::WindowAxis& axis : window_) {
      reach.push_back((axis.output - 1) * axis.stride + axis.extent());
      copies_ |= axis.pad_before != 0 || reach.back() > axis.input;
    }
    if (copies_) input_ = View::of(scratch.take<float>(reach), TENON_F32, reach, Layout::kChannelsLast);
  }

  void run() const {
    if (copies_) copy_with_padding();
    Dims rows{input_.dims[0]};
    Dims steps{input_.strides[0]};
    int64_t fresh = shape_.channels;
    for (size_t i = 0; i < window_.size(); ++i) {
      rows.push_back(window_[i].output);
      steps.push_back(window_[i].stride * input_.strides[i + 2]);
      fresh *= std::min(window_[i].stride, window_[i].kernel);
    }
    multiply(frame_, {.batch = Loop(Dims{shape_.matrices}, {Dims{shape_.columns}, Dims{shape_.channels}, Dims{1}}),
                      .rows = Loop(rows, {sdk::dense_strides(rows), steps}),
                      .a = input_.as<float>(),
                      .segments = list_segments(),
                      .fresh_per_row = fresh,
                      .shape = shape_,
                      .panels = op_.weights.panels(frame_, reserved_),
                      .target = target_,
                      .target_stride = shape_.matrices * shape_.columns});
    op_.epilogue.finish(frame_, target_);
  }

 private:
  void copy_with_padding() const {
    View from = frame_.view(op_.x);
    View inside = input_;
    for (size_t i = 0; i < window_.size(); ++i) {
      const size_t axis = i + 2;
      const int64_t size = inside.dims[axis];
      const int64_t begin = std::min(window_[i].pad_before, size);
      const int64_t count = std::min(window_[i].input, size - begin);
      fill(frame_, nullptr, View(inside).narrow(axis, 0, begin));
      fill(frame_, nullptr, View(inside).narrow(axis, begin + count, size - begin - count));
      inside.narrow(axis, begin, count);
      from.narrow(axis, 0, count);
    }
    copy(frame_, from, inside);
  }

  std::span<const Segment> list_segments() const {
    const DimsView kernel = op_.kernel(frame_);
    Dims steps;
    for (size_t i = 0; i < window_.size(); ++i) steps.push_back(window_[i].dilation * input_.strides[i + 2]);
    const Loop taps(kernel, {sdk::dense_strides(kernel), steps});
    size_t count = 0;
    taps.for_range(0, taps.count(), [&](const Offsets& at, int64_t length) {
      for (int64_t i = 0; i < length; ++i) {
        const int64_t offset = at[1] + i * taps.inner().strides[1];
        if (count == 0 || segments_[count - 1].offset + segments_[count - 1].length != offset)
          segments_[count++] = {offset, 0};
        segments_[count - 1].length += shape_.channels;
      }
    });
    return {segments_, count};
  }

  const Operands& op_;
  const Frame& frame_;
  sdk::Window window_;
  WeightShape shape_;
  View input_;
  bool copies_ = false;
  Segment* segments_;
  float* reserved_;
  Target target_;
};

void build_conv(Builder& builder, NodeView node) {
  const DimsView filters = builder.graph().dims(node.input(1));
  const int64_t groups = node.integer("group");
  const int64_t count = filters.empty() ? sdk::kUnknown : filters[0];
  const bool depthwise = groups > 1 && count == groups && filters[1] == 1;
  const int64_t panel_width = builder.context().kernels().panel_width;

  const Slot x = depthwise ? builder.read(node.input(0), Layout::kChannelsLast) : builder.read_as_is(node.input(0));
  WeightFactors factors;
  const Epilogue epilogue(builder, node.output(), Layout::kChannelsLast, {count, 1}, !depthwise, factors.affine);
  const Weights weights(builder, node.input(1), node.input(2), std::move(factors), [=](DimsView dims) {
    return depthwise ? filter_shape(dims, 1, groups) : filter_shape(dims, groups, panel_width);
  });
  const Operands operands{node, x, weights, epilogue};
  if (depthwise) {
    builder.add_job<Depthwise>(operands);
  } else {
    builder.add_job<Dense>(operands);
  }
}

}  // namespace

void add_conv_ops(OpTable& table) { table["Conv"] = {22, only_f32, build_conv}; }

}  // namespace tenon::cpu
