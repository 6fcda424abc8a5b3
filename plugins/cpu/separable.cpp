#include "separable.hpp"

#include <utility>

#include "depthwise.hpp"
#include "product.hpp"

namespace tenon::cpu {
namespace {

// With fewer rows than this, a worker spends too much on those that its neighbours expand too.
constexpr int64_t kLeastRowsPerWorker = 7;

struct Operands {
  std::optional<ConvLayer> expand;
  ConvLayer filter;
  std::optional<ConvLayer> project;
  Slot x;
  Epilogue epilogue;
};

void run_pointwise(const Context& context, const Frame& frame, const ConvLayer& layer, const float* x, int64_t pixels,
                   const Target& target) {
  if (pixels == 0) return;
  const WeightShape shape = layer.weights.shape(frame);
  const Segment whole{0, shape.channels};
  multiply(context,
           {matrix_rows(x, pixels, whole), shape, layer.weights.panels(frame, nullptr), target, shape.columns});
}

class Separable {
 public:
  Separable(const Operands& op, const Frame& frame, Scratch& scratch)
      : op_(op),
        frame_(frame),
        input_(frame.dims(op.filter.node.input(0))),
        filter_(frame, op.filter.node, input_, op.filter.kernel(frame), scratch),
        down_(filter_.down()),
        across_(filter_.across()),
        height_(band_height()),
        target_(op.epilogue.target(frame, scratch)),
        held_(scratch.take<RowRange>(Dims{frame.worker_count()})) {
    const int64_t copies = height_ != 0 ? frame.worker_count() : input_[0];
    const int64_t reach = height_ != 0 ? (height_ - 1) * down_.stride + down_.extent() : down_.input;
    const Dims expanded{op.expand ? std::min(reach, down_.input) : 0, across_.input, input_[1]};
    const Dims filtered{!op.project ? 0 : height_ != 0 ? height_ : down_.output, across_.output, input_[1]};
    expanded_size_ = element_count(expanded);
    filtered_size_ = element_count(filtered);
    expanded_ = scratch.take<float>(Dims{copies, expanded_size_});
    filtered_ = scratch.take<float>(Dims{copies, filtered_size_});
  }

  void run() const {
    height_ != 0 ? run_bands() : run_whole();
    op_.epilogue.finish(frame_, target_);
  }

 private:
  // 0 if each layer had better run by itself.
  int64_t band_height() const {
    const int64_t workers = frame_.worker_count();
    if (element_count(input_) == 0 || input_[0] * down_.output < (workers > 1 ? kLeastRowsPerWorker * workers : 1))
      return 0;
    const int64_t rows = frame_.settings().cache_bytes / 2 / 4 / input_[1] / across_.input;
    const int64_t fitting = std::max<int64_t>((rows - down_.extent() + down_.stride) / (down_.stride + 1), 1);
    return ceil_div(down_.output, sdk::round_up(ceil_div(down_.output, fitting), ceil_div(workers, input_[0])));
  }

  void run_whole() const {
    const float* x = frame_.data<float>(op_.x);
    if (op_.expand) expand(frame_, {0, input_[0] * down_.input}, expanded_);
    filter_.run(filtering(op_.expand ? expanded_ : x, op_.project ? filtered_ : target_.data));
    if (op_.project) project(frame_, {0, input_[0] * down_.output}, filtered_);
  }

  void run_bands() const {
    std::fill_n(held_, frame_.worker_count(), RowRange{0, 0});
    const Context alone = frame_.alone();
    const int64_t bands = ceil_div(down_.output, height_);
    const double cost = 4 * static_cast<double>(height_ * across_.input * input_[1]);
    frame_.parallel_for(input_[0] * bands, cost, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t top = item % bands * height_;
        run_band(alone, item / bands, {top, std::min(top + height_, down_.output)}, worker);
      }
    });
  }

  void run_band(const Context& alone, int64_t image, RowRange band, int64_t worker) const {
    const RowRange writes{image * down_.output + band.begin, image * down_.output + band.end};
    const RowRange reads = filter_.rows_read(writes);
    const int64_t row_size = across_.input * input_[1];
    const float* from =
        op_.expand ? expand_band(alone, reads, worker) : frame_.data<float>(op_.x) + reads.begin * row_size;
    float* to =
        op_.project ? filtered_ + worker * filtered_size_ : target_.data + writes.begin * across_.output * input_[1];
    filter_.run_band(filtering(from, to), writes, worker);
    if (op_.project) project(alone, writes, to);
  }

  // Keeps the rows that the worker's last band shares with this one.
  const float* expand_band(const Context& alone, RowRange rows, int64_t worker) const {
    float* band = expanded_ + worker * expanded_size_;
    const int64_t row_size = across_.input * input_[1];
    const RowRange held = std::exchange(held_[worker], rows);
    const int64_t kept = held.begin <= rows.begin ? std::clamp<int64_t>(held.end - rows.begin, 0, rows.size()) : 0;
    if (kept != 0)
      std::memmove(band, band + (rows.begin - held.begin) * row_size, static_cast<size_t>(kept * row_size) * 4);
    expand(alone, {rows.begin + kept, rows.end}, band + kept * row_size);
    return band;
  }

  void expand(const Context& context, RowRange rows, float* to) const {
    const float* x = frame_.data<float>(op_.x) + rows.begin * across_.input * frame_.dims(op_.x)[1];
    run_pointwise(context, frame_, *op_.expand, x, rows.size() * across_.input,
                  {to, nullptr, op_.expand->tail.activation});
  }

  DepthwiseFilter::Work filtering(const float* from, float* to) const {
    return {op_.filter.weights.panels(frame_, nullptr), op_.filter.tail.activation, from, to};
  }

  void project(const Context& context, RowRange rows, const float* from) const {
    const int64_t at = rows.begin * across_.output * frame_.dims(op_.project->node.output())[1];
    const float* residual = target_.residual != nullptr ? target_.residual + at : nullptr;
    run_pointwise(context, frame_, *op_.project, from, rows.size() * across_.output,
                  {target_.data + at, residual, target_.activation});
  }

  const Operands& op_;
  const Frame& frame_;
  DimsView input_;  // the depthwise convolution's
  DepthwiseFilter filter_;
  sdk::WindowAxis down_;
  sdk::WindowAxis across_;
  int64_t height_;
  Target target_;
  RowRange* held_;  // by worker: the rows that it has expanded
  int64_t expanded_size_ = 0;
  int64_t filtered_size_ = 0;
  float* expanded_ = nullptr;
  float* filtered_ = nullptr;
};

bool is_filter(const Builder& builder, NodeView node) {
  return is_constant_conv(builder.graph(), node) && is_depthwise(builder.graph(), node);
}

bool is_pointwise(const Builder& builder, NodeView node) {
  return is_constant_pointwise(builder.graph(), node) && !Weights::may_round(builder, node, node.input(2));
}

std::optional<ConvLayer> absorb_next(Builder& builder, const ConvLayer& last, bool (*suits)(const Builder&, NodeView)) {
  const std::optional<NodeView> next = builder.fusion().sole_reader(last.tail.result);
  if (last.tail.residual || !next || !suits(builder, *next)) return std::nullopt;
  builder.fusion().absorb(*next);
  return absorb_conv(builder, *next);
}

}  // namespace

bool build_separable(Builder& builder, const ConvLayer& first) {
  const bool expands = is_pointwise(builder, first.node);
  if (!expands && !is_filter(builder, first.node)) return false;
  const std::optional<ConvLayer> filter = expands ? absorb_next(builder, first, is_filter) : first;
  if (!filter) return false;
  const std::optional<ConvLayer> project = absorb_next(builder, *filter, is_pointwise);
  if (!expands && !project) return false;
  const Slot x = builder.read(first.node.input(0), Layout::kChannelsLast);
  const Epilogue epilogue(builder, project ? project->tail : filter->tail, Layout::kChannelsLast);
  builder.add_job<Separable>(Operands{expands ? std::optional(first) : std::nullopt, *filter, project, x, epilogue});
  return true;
}

}  // namespace tenon::cpu
