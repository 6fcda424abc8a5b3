#include "kernels/layer.hpp"

namespace tenon::gpu {
namespace {

TENON_KERNEL_INTERFACE(WindowKernel, WINDOW_BINDINGS, WINDOW_CONSTANTS, WindowParameters);

}  // namespace

int64_t Geometry::taps() const {
  int64_t count = 1;
  for (const sdk::WindowAxis& axis : window) count *= axis.kernel;
  return count;
}

bool Geometry::is_padded() const {
  return std::ranges::any_of(window, [](const sdk::WindowAxis& axis) {
    return axis.pad_before > 0 || (axis.output - 1) * axis.stride + axis.extent() > axis.input;
  });
}

Layer Geometry::layer() const {
  if (window.size() > kMostWindowAxes) sdk::unsupported("there are more than ", kMostWindowAxes, " spatial axes");
  const auto from_innermost = [&](size_t i) {
    const bool exists = i < window.size();
    const sdk::WindowAxis axis = exists ? window[window.size() - 1 - i] : sdk::WindowAxis{.input = 1, .output = 1};
    [[maybe_unused]] const Int farthest = axis.output * axis.stride + axis.extent() + axis.pad_after;
    return SlidingAxis{axis.input,    axis.output,     axis.kernel,    axis.stride,
                       axis.dilation, axis.pad_before, axis.pad_after, exists ? strides[window.size() - i] / 4 : 0};
  };
  return {from_innermost(0), from_innermost(1), from_innermost(2), strides[0] / 4};
}

Chain& Epilogue::apply(Chain& chain) const {
  if (bias) chain.then(OP_ADD, TENON_F32, {}, bias);
  if (other && other_role == OTHER_RESIDUAL) chain.then(OP_ADD, TENON_F32, {}, other);
  chain.then(activation);
  if (!other || other_role == OTHER_RESIDUAL) return chain;
  return chain.then(other_role == OTHER_ADDEND ? OP_ADD
                    : other_role == OTHER_GATE ? OP_MUL
                                               : OP_PRELU,
                    TENON_F32, {}, other);
}

void slide_window(Recorder& recorder, const WindowLayer& layer, const Tensor& result) {
  const int64_t taps = layer.geometry.taps();
  if (taps > kMostWindowTaps) sdk::unsupported("a window has more than ", kMostWindowTaps, " taps");
  const int64_t vectors = ceil_div<int64_t>(result.dims[1], 4);
  Launch<WindowKernel> launch("window");
  launch.parameters = {.pixel_count = result.dims[0],
                       .vector_count = vectors,
                       .counts_padding = layer.counts_padding ? 1 : 0,
                       .a_start = layer.x.offset / 4,
                       .weight_start = layer.weights.offset / 4,
                       .weight_pitch = layer.weights ? layer.weights.strides[1] / 4 : 0,
                       .bias_start = layer.epilogue.bias.offset / 4,
                       .other_start = layer.epilogue.other.offset / 4,
                       .result_start = result.offset / 4};
  describe_layer(launch, layer.geometry, layer.x, layer.epilogue, result);
  launch.bindings.weights = layer.weights;
  launch.constants.kind = layer.kind;
  launch.constants.weight_format = format_of(layer.weights);
  launch.cover(result.dims[0] * vectors, kFlopsPerAccess * static_cast<double>(taps + 2));
  recorder.launch(launch);
}

}  // namespace tenon::gpu
