#include "spatial_mean.hpp"

#include <set>

namespace tenon::cpu {
namespace {

// Threads share the pixels, as they did to compute them. The parts are the same for any number of threads, and are so
// small that the sums of codes are exact.
class SpatialMean {
 public:
  struct Operands {
    Slot x;
    Quantization how;
    Slot y;
  };

  SpatialMean(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        batch_(frame.dims(op.x)[0]),
        channels_(frame.dims(op.x)[1]),
        pixels_(element_count(frame.dims(op.x).subspan(2))),
        part_(std::clamp<int64_t>(ceil_div<int64_t>(pixels_, 4), 16, 128)),
        parts_(ceil_div(pixels_, part_)),
        sums_(scratch.take<float>(Dims{batch_, parts_, channels_})),
        totals_(scratch.take<double>(Dims{channels_})) {}

  void run() const {
    const Kernels& kernels = frame_.kernels();
    frame_.parallel_for(batch_ * parts_, static_cast<double>(part_ * (channels_ + 8)) / 4,
                        [&](int64_t begin, int64_t end, int64_t) {
                          for (int64_t item = begin; item < end; ++item) {
                            const int64_t first = item % parts_ * part_;
                            const int64_t at = (item / parts_ * pixels_ + first) * channels_;
                            const Extent extent{std::min(part_, pixels_ - first), channels_};
                            op_.x.dtype == TENON_F32
                                ? kernels.sum_reals(frame_.data<float>(op_.x) + at, extent, sums_ + item * channels_)
                                : kernels.sum_codes(frame_.data<uint8_t>(op_.x) + at, extent, sums_ + item * channels_);
                          }
                        });
    const auto zeros = static_cast<double>(pixels_ * op_.how.code_of_zero());
    const double share = op_.how.scale / static_cast<double>(pixels_);
    for (int64_t image = 0; image < batch_; ++image) {
      frame_.throw_if_cancelled();
      std::fill_n(totals_, channels_, 0.0);
      kernels.fold_columns(Fold::kSum, sums_ + image * parts_ * channels_, channels_, {parts_, channels_}, totals_);
      std::transform(totals_, totals_ + channels_, frame_.data<float>(op_.y) + image * channels_,
                     [=](double total) { return static_cast<float>((total - zeros) * share); });
    }
  }

 private:
  const Operands& op_;
  const Frame& frame_;
  int64_t batch_;
  int64_t channels_;
  int64_t pixels_;
  int64_t part_;
  int64_t parts_;
  float* sums_;
  double* totals_;
};

bool folds_space(GraphView graph, NodeView node) {
  const int64_t rank = graph.rank(node.input(0));
  const ValueId axes = node.input(1);
  if (rank < 3 || axes == kNoValue || !graph.is_constant(axes) || element_count(graph.dims(axes)) != rank - 2)
    return false;
  std::set<size_t> folded;
  for (size_t i = 0; i + 2 < static_cast<size_t>(rank); ++i)
    folded.insert(sdk::normalize_axis(graph.constant_at<int64_t>(axes, i), static_cast<size_t>(rank)));
  return std::ssize(folded) == rank - 2 && *folded.begin() == 2;
}

}  // namespace

bool build_spatial_mean(Builder& builder, NodeView node) {
  constexpr Layout kLayout = Layout::kChannelsLast;
  const ValueId x = node.input(0);
  if (builder.graph().dtype(x) != TENON_F32 || builder.layout_of(x) != kLayout || !folds_space(builder.graph(), node))
    return false;
  const std::optional<Quantization> how = builder.coded().quantization_of(x);
  builder.add_job<SpatialMean>(SpatialMean::Operands{how ? builder.coded().read(x, kLayout) : builder.read(x, kLayout),
                                                     how.value_or(Quantization{}), builder.write(node.output())});
  return true;
}

}  // namespace tenon::cpu
