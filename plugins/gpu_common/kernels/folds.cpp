#include "kernels/folds.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/fold.h"
#include "kernels/gather.h"
TENON_KERNEL_INTERFACE(FoldKernel, FOLD_BINDINGS, FOLD_CONSTANTS, FoldParameters);
TENON_KERNEL_INTERFACE(GatherKernel, GATHER_BINDINGS, GATHER_CONSTANTS, GatherParameters);

// No invocation sums more than this, so the error grows as that of a pairwise sum does.
constexpr int64_t kPiece = 64;

// Where the pieces of an axis lie: `count` of them, each starting `start_step` after the last, with elements `step`
// apart.
struct Pieces {
  int64_t count;
  int64_t start_step;
  int64_t step;
};

Launch<FoldKernel> piece_launch(const char* variant, const Tensor& x, size_t axis, int op, const Pieces& pieces,
                                const Tensor& starts, const Tensor& earlier) {
  Launch<FoldKernel> launch(variant);
  launch.bindings = {x, earlier, starts};
  launch.constants = {
      .op = op, .type = type_code(x.dtype()).value(), .x_format = format_of(x), .result_format = format_of(starts)};
  launch.parameters = {.axis_size = x.dims[axis],
                       .piece_size = kPiece,
                       .position_step = pieces.step,
                       .x_step = x.strides[axis] * pieces.step,
                       .has_earlier = earlier ? 1 : 0};
  Dims positions(x.rank());
  positions[axis] = pieces.start_step;
  launch.walk(starts.dims, {starts, x.narrowed(axis, 0, pieces.count, pieces.start_step), earlier, {0, positions}});
  launch.cover_walk(kFlopsPerAccess * static_cast<double>(std::min(kPiece, x.dims[axis])));
  return launch;
}

Tensor fold_pieces(Recorder& recorder, const Tensor& x, size_t axis, int op, bool interleaved) {
  const int64_t count = ceil_div(x.dims[axis], kPiece);
  Dims dims = x.dims;
  dims[axis] = count;
  Tensor result = recorder.allocate(x.dtype(), dims, x.memory_order());
  recorder.launch(
      piece_launch("fold", x, axis, op, interleaved ? Pieces{count, 1, count} : Pieces{count, kPiece, 1}, result, {}));
  return result;
}

}  // namespace

Tensor fold(Recorder& recorder, Tensor x, const sdk::AxisSet& axes, int op) {
  for (const int64_t each : x.memory_order()) {
    const auto axis = static_cast<size_t>(each);
    // On a GPU, neighbouring invocations should read neighbouring elements.
    const bool interleaved = !recorder.gpu().limits().is_cpu && x.strides[axis] == 1;
    while (axes[axis] != 0 && x.dims[axis] > 1) x = fold_pieces(recorder, x, axis, op, interleaved);
  }
  return x;
}

void scan(Recorder& recorder, const Tensor& x, size_t axis, int op, bool exclusive, const Tensor& result) {
  const Pieces pieces{ceil_div(x.dims[axis], kPiece), kPiece, 1};
  Tensor earlier;
  if (pieces.count > 1) {
    const Tensor totals = fold_pieces(recorder, x, axis, op, false);
    earlier = recorder.allocate(x.dtype(), totals.dims);
    scan(recorder, totals, axis, op, true, earlier);
  }
  auto launch = piece_launch("scan", x, axis, op, pieces, result.narrowed(axis, 0, pieces.count, kPiece), earlier);
  launch.parameters.result_step = result.strides[axis];
  launch.parameters.is_exclusive = exclusive ? 1 : 0;
  recorder.launch(launch);
}

Tensor gather(Recorder& recorder, const Tensor& data, const Tensor& indexes, std::span<const Picked> picked,
              int64_t index_step, DimsView order) {
  if (picked.size() > MOST_WALK_AXES) sdk::unsupported("there are too many indexes in a tuple");
  Tensor result = recorder.allocate(data.type, data.dims, order);
  Launch<GatherKernel> launch("gather");
  launch.bindings = {data, indexes, result};
  launch.constants = {.format = format_of(data) & FORMAT_BITS, .index_format = format_of(indexes)};
  launch.parameters = {.index_count = std::ssize(picked), .index_step = index_step};
  for (size_t i = 0; i < picked.size(); ++i) launch.parameters.picked[i] = {picked[i].size, picked[i].stride};
  launch.may_report = true;
  launch.walk(result.dims, {result, data, indexes});
  launch.cover_walk(kFlopsPerAccess * static_cast<double>(2 + picked.size()));
  recorder.launch(launch);
  return result;
}

Tensor gather_along(Recorder& recorder, const Tensor& data, size_t axis, const Tensor& indexes) {
  const auto spliced = [&](DimsView around, DimsView middle) {
    Dims list = around.first(axis);
    list.append(middle);
    list.append(around.subspan(axis + 1));
    return list;
  };
  const Dims dims = spliced(data.dims, indexes.dims);
  const Tensor from{data.storage, data.type, data.offset, dims, spliced(data.strides, Dims(indexes.rank()))};
  const Tensor by{indexes.storage, indexes.type, indexes.offset, dims, spliced(Dims(data.rank()), indexes.strides)};
  const Picked picked{data.dims[axis], data.strides[axis]};
  return gather(recorder, from, by, {&picked, 1}, 0, indexes.rank() == 1 ? data.memory_order() : Dims());
}

}  // namespace tenon::gpu
