// Part of kernels.cpp, once for each instruction set: the vector type, and partial loads and stores.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vec = hn::Vec<Floats>;
constexpr Floats kD;
constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(kD));
constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Vec all(float value) { return hn::Set(kD, value); }
HWY_INLINE Vec load(const float* data) { return hn::LoadU(kD, data); }
HWY_INLINE void store(Vec value, float* data) { hn::StoreU(value, kD, data); }
HWY_INLINE float sum_of(Vec value) { return hn::GetLane(hn::SumOfLanes(kD, value)); }

// `count` is at most kLanes. Not every instruction set has masked accesses that never fault, so these use a copy.
HWY_INLINE Vec load_some(const float* data, int64_t count, float rest = 0) {
  if (count == kLanes) return load(data);
  std::array<float, kLanes> lanes{};
  lanes.fill(rest);
  std::copy_n(data, count, lanes.begin());
  return load(lanes.data());
}

HWY_INLINE void store_some(Vec value, float* data, int64_t count) {
  if (count == kLanes) return store(value, data);
  std::array<float, kLanes> lanes{};
  store(value, lanes.data());
  std::copy_n(lanes.begin(), count, data);
}

// Unlike Min and Max, this keeps a NaN on every processor.
template <class V>
HWY_INLINE V clamp(V x, V low, V high) {
  x = hn::IfThenElse(hn::Lt(x, low), low, x);
  return hn::IfThenElse(hn::Gt(x, high), high, x);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
