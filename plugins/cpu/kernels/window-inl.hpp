// Part of kernels.cpp, once for each instruction set: sliding windows that treat each channel by itself.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A fold says how a window's result starts, takes in one tap, and ends.
struct WeightedSum {
  const float* weights;
  int64_t channels;
  Bounds bounds;

  template <class D>
  HWY_INLINE auto start(D d, int64_t channel) const {
    return hn::LoadU(d, weights + channel);
  }
  template <class D, class V>
  HWY_INLINE V add(D d, V result, V x, int64_t tap, int64_t channel) const {
    return hn::MulAdd(x, hn::LoadU(d, weights + (tap + 1) * channels + channel), result);
  }
  template <class D, class V>
  HWY_INLINE V finish(D d, V result) const {
    return clamp(result, hn::Set(d, bounds.low), hn::Set(d, bounds.high));
  }
};

struct ScaledSum {
  float factor;

  template <class D>
  HWY_INLINE auto start(D d, int64_t /*channel*/) const {
    return hn::Zero(d);
  }
  template <class D, class V>
  HWY_INLINE V add(D /*d*/, V result, V x, int64_t /*tap*/, int64_t /*channel*/) const {
    return hn::Add(result, x);
  }
  template <class D, class V>
  HWY_INLINE V finish(D d, V result) const {
    return hn::Mul(result, hn::Set(d, factor));
  }
};

// A NaN anywhere in the window gives NaN.
struct Maximum {
  template <class D>
  HWY_INLINE auto start(D d, int64_t /*channel*/) const {
    return hn::Set(d, -kInfinity);
  }
  template <class D, class V>
  HWY_INLINE V add(D /*d*/, V result, V x, int64_t /*tap*/, int64_t /*channel*/) const {
    return hn::IfThenElse(hn::Or(hn::Gt(x, result), hn::IsNaN(x)), x, result);
  }
  template <class D, class V>
  HWY_INLINE V finish(D /*d*/, V result) const {
    return result;
  }
};

// One vector of channels, for `Count` neighbouring outputs.
template <int Count, class D, class Fold>
HWY_INLINE void fold_block(D d, const WindowRun& run, const Fold& fold, int64_t first, int64_t channel) {
  hn::Vec<D> results[Count];
#pragma GCC unroll 8
  for (int i = 0; i < Count; ++i) results[i] = fold.start(d, channel);
  for (const Tap& tap : run.taps) {
    const float* x = run.input + (tap.offset + first * run.input_step + channel);
#pragma GCC unroll 8
    for (int i = 0; i < Count; ++i) {
      results[i] = fold.add(d, results[i], hn::LoadU(d, x + i * run.input_step), tap.index, channel);
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < Count; ++i)
    hn::StoreU(fold.finish(d, results[i]), d, run.output + (first + i) * run.channels + channel);
}

template <int Count, class Fold>
HWY_INLINE void fold_channels(const WindowRun& run, const Fold& fold, int64_t first) {
  int64_t channel = 0;
  for (; channel + kLanes <= run.channels; channel += kLanes) fold_block<Count>(kD, run, fold, first, channel);
  for (; channel < run.channels; ++channel) fold_block<Count>(hn::CappedTag<float, 1>(), run, fold, first, channel);
}

// The arguments are copies, which no store can alias.
template <class Fold>
HWY_INLINE void fold_windows(const WindowRun run, const Fold fold) {
  constexpr int kTogether = 4;
  int64_t first = 0;
  for (; first + kTogether <= run.count; first += kTogether) fold_channels<kTogether>(run, fold, first);
  for (; first < run.count; ++first) fold_channels<1>(run, fold, first);
}

inline void depthwise(const WindowRun& run, const float* weights, const Activation& activation) {
  fold_windows(run, WeightedSum{weights, run.channels, bounds_of(activation)});
  second_pass(activation, {run.output, run.output, run.count * run.channels, 1, 0});
}

inline void max_pool(const WindowRun& run) { fold_windows(run, Maximum{}); }

inline void sum_pool(const WindowRun& run, float factor) { fold_windows(run, ScaledSum{factor}); }

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
