#include "plan/launch.hpp"

#include "tenon/sdk/strides.hpp"

namespace tenon::gpu {

int format_of(const Tensor& tensor) {
  if (!tensor) return 0;
  if (tensor.type.is_half) return 16 | FORMAT_HALF;
  const tenon_dtype dtype = tensor.dtype();
  if (dtype == TENON_BF16) return 16 | FORMAT_BF16;
  const int bits = sdk::dtype_bits(dtype);
  return bits | (bits < 32 && sdk::is_signed(dtype) ? FORMAT_SIGNED : 0) | (dtype == TENON_BOOL ? FORMAT_BOOL : 0);
}

int64_t describe_walk(Walk& walk, DimsView dims, std::initializer_list<WalkOperand> operands) {
  constexpr size_t kTracks = 6;
  using Each = std::array<int64_t, kTracks>;
  const auto steps_of = [](int64_t size, const Each& each) {
    return Steps{size, each[0], each[1], each[2], each[3], each[4], each[5]};
  };
  std::array<DimsView, kTracks> strides;
  Each starts{};
  for (size_t i = 0; const WalkOperand& operand : operands) {
    starts.at(i) = operand.offset;
    strides.at(i++) = operand.strides;
  }
  const auto axes = sdk::loop_axes<kTracks>(dims, strides);
  if (axes.size() > MOST_WALK_AXES) sdk::unsupported("more than ", MOST_WALK_AXES, " axes don't merge");
  walk.start = steps_of(element_count(dims), starts);
  for (size_t i = 0; i < axes.size(); ++i) walk.axes[axes.size() - 1 - i] = steps_of(axes[i].size, axes[i].strides);
  return std::ssize(axes);
}

}  // namespace tenon::gpu
