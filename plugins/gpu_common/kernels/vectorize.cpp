#include "kernels/vectorize.hpp"

#include "kernels/fours.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/vectorize.h"
TENON_KERNEL_INTERFACE(VectorizeKernel, VECTORIZE_BINDINGS, VECTORIZE_CONSTANTS, VectorizeParameters);

}  // namespace

Tensor in_vectors(Recorder& recorder, const Tensor& tensor, size_t padded_axes) {
  const size_t last = tensor.rank() - 1;
  Dims padded = tensor.dims;
  for (size_t i = tensor.rank() - padded_axes; i <= last; ++i) padded[i] = sdk::round_up<int64_t>(padded[i], 4);
  if (padded == tensor.dims && tensor.has_fours_along(last)) return tensor;

  Tensor result = recorder.allocate(tensor.type, padded);
  const Tensor to = in_fours(result, last);
  Dims columns(tensor.rank());
  Dims rows(tensor.rank());
  columns[last] = 4;
  if (padded_axes == 2) rows[last - 1] = 1;
  Launch<VectorizeKernel> launch("vectorize");
  launch.bindings = {tensor, result};
  launch.constants.format = format_of(tensor);
  launch.parameters = {.row_count = padded_axes == 2 ? tensor.dims[last - 1] : 1,
                       .column_count = tensor.dims[last],
                       .column_stride = tensor.strides[last]};
  launch.walk(to.dims, {to, in_fours(tensor, last), {0, columns}, {0, rows}});
  launch.cover_walk(8 * kFlopsPerAccess);
  recorder.launch(launch);
  result.dims = tensor.dims;
  return result;
}

}  // namespace tenon::gpu
