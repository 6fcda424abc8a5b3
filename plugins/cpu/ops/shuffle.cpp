// A Reshape, a Transpose and a Reshape as one copy, which leaves the channels last if they are. That is how a pixel
// shuffle, a channel shuffle and the end of a transposed convolution are spelled.
#include "patterns.hpp"
#include "strided.hpp"

namespace tenon::cpu {
namespace {

// The same elements under another shape, if that only splits axes.
std::optional<View> split_axes(const View& whole, DimsView dims) {
  View parts{whole.data, whole.dtype, dims, Dims(dims.size())};
  size_t axis = whole.dims.size();
  int64_t left = 1;
  int64_t stride = 1;
  for (size_t i = dims.size(); i-- > 0;) {
    while (left == 1 && axis != 0) {
      left = whole.dims[--axis];
      stride = whole.strides[axis];
    }
    if (left % dims[i] != 0) return std::nullopt;
    parts.strides[i] = stride;
    left /= dims[i];
    stride *= dims[i];
  }
  return parts;
}

class Shuffle {
 public:
  struct Operands {
    NodeView transpose;
    Slot x;
    Slot y;
  };

  // Where a Reshape does more than that, it goes through a plain copy.
  Shuffle(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        from_(split_axes(frame.view(op.x), frame.dims(op.transpose.input(0)))),
        to_(split_axes(frame.view(op.y), frame.dims(op.transpose.output()))),
        plain_x_(from_ ? nullptr : scratch.take<float>(frame.dims(op.x))),
        plain_y_(to_ ? nullptr : scratch.take<float>(frame.dims(op.y))) {}

  void run() const {
    if (!from_) copy(frame_, frame_.view(op_.x), View::of(plain_x_, TENON_F32, frame_.dims(op_.x)));
    const View from = from_.value_or(View::of(plain_x_, TENON_F32, frame_.dims(op_.transpose.input(0))));
    const View to = to_.value_or(View::of(plain_y_, TENON_F32, frame_.dims(op_.transpose.output())));
    const Dims order = sdk::permutation(op_.transpose.integers("perm"), from.dims.size());
    copy(frame_, {from.data, from.dtype, to.dims, sdk::permute(from.strides, order)}, to);
    if (!to_) copy(frame_, View::of(plain_y_, TENON_F32, frame_.dims(op_.y)), frame_.view(op_.y));
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  std::optional<View> from_;
  std::optional<View> to_;
  float* plain_x_;
  float* plain_y_;
};

}  // namespace

std::optional<Match> match_shuffle(const sdk::Fusion& fusion, NodeView last) {
  const GraphView graph = fusion.graph();
  if (last.full_op() != "Reshape" || graph.dtype(last.output()) != TENON_F32) return std::nullopt;
  const std::optional<NodeView> transpose = fusion.writer(last.input(0), "Transpose");
  const std::optional<NodeView> first = transpose ? fusion.writer(transpose->input(0), "Reshape") : std::nullopt;
  if (!first || fusion.read_count(last.input(0)) != 1) return std::nullopt;
  const ValueId source = first->input(0);
  const int64_t rank = graph.rank(source);
  if (rank < 3 || graph.rank(last.output()) != rank || graph.rank(last.input(0)) <= rank) return std::nullopt;
  return Match{{source}, [=](Builder& builder) {
                 const Slot x = builder.read_as_is(source);
                 const bool stays =
                     x.layout == Layout::kChannelsLast && builder.fusion().read_count(last.output()) != SIZE_MAX;
                 builder.add_job<Shuffle>(
                     Shuffle::Operands{*transpose, x, builder.write(last.output(), stays ? x.layout : Layout::kPlain)});
               }};
}

}  // namespace tenon::cpu
