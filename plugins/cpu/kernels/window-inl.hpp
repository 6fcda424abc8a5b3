// Part of kernels.cpp, once for each instruction set: sliding windows that treat each channel by itself.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A fold says how a window's result starts, takes in one tap, and ends.
struct WeightedSum {
  const float* weights;
  int64_t channels;
  Bounds bounds;

  HWY_INLINE Vec start(int64_t channel, int64_t lanes) const { return load_some(weights + channel, lanes); }
  HWY_INLINE Vec weight(int64_t tap, int64_t channel, int64_t lanes) const {
    return load_some(weights + (tap + 1) * channels + channel, lanes);
  }
  static HWY_INLINE Vec add(Vec result, Vec x, Vec weight) { return hn::MulAdd(x, weight, result); }
  HWY_INLINE Vec finish(Vec result) const { return clamp(result, all(bounds.low), all(bounds.high)); }
};

struct ScaledSum {
  float factor;

  static HWY_INLINE Vec start(int64_t /*channel*/, int64_t /*lanes*/) { return all(0); }
  static HWY_INLINE Vec weight(int64_t /*tap*/, int64_t /*channel*/, int64_t /*lanes*/) { return all(1); }
  static HWY_INLINE Vec add(Vec result, Vec x, Vec /*weight*/) { return result + x; }
  HWY_INLINE Vec finish(Vec result) const { return result * all(factor); }
};

// A NaN anywhere in the window gives NaN.
struct Maximum : ScaledSum {
  static HWY_INLINE Vec start(int64_t /*channel*/, int64_t /*lanes*/) { return all(-kInfinity); }
  static HWY_INLINE Vec add(Vec result, Vec x, Vec /*weight*/) { return maximum(result, x); }
  static HWY_INLINE Vec finish(Vec result) { return result; }
};

// `Vectors` vectors of channels, for `Count` neighbouring outputs.
template <int Count, int Vectors, class Fold>
HWY_INLINE void fold_block(const WindowRun& run, const Fold& fold, int64_t first, int64_t channel, int64_t lanes) {
  Vec results[Vectors][Count];
  HWY_UNROLL(8)
  for (int i = 0; i < Count * Vectors; ++i)
    results[i / Count][i % Count] = fold.start(channel + i / Count * kLanes, lanes);
  for (const Tap& tap : run.taps) {
    const float* x = run.input + (tap.offset + first * run.input_step + channel);
    HWY_UNROLL(8)
    for (int v = 0; v < Vectors; ++v) {
      const Vec weight = fold.weight(tap.index, channel + v * kLanes, lanes);
      HWY_UNROLL(8)
      for (int i = 0; i < Count; ++i)
        results[v][i] = fold.add(results[v][i], load_some(x + i * run.input_step + v * kLanes, lanes), weight);
    }
  }
  HWY_UNROLL(8)
  for (int i = 0; i < Count * Vectors; ++i) {
    float* y = run.output + (first + i / Vectors) * run.channels + channel + i % Vectors * kLanes;
    store_some(fold.finish(results[i % Vectors][i / Vectors]), y, lanes);
  }
}

// Eight results at a time hide the latency of each step.
template <int Count, class Fold>
HWY_INLINE void fold_channels(const WindowRun& run, const Fold& fold, int64_t first) {
  constexpr int kVectors = 8 / Count;
  int64_t channel = 0;
  for (; channel + kVectors * kLanes <= run.channels; channel += kVectors * kLanes)
    fold_block<Count, kVectors>(run, fold, first, channel, kLanes);
  for (; channel < run.channels; channel += kLanes)
    fold_block<Count, 1>(run, fold, first, channel, std::min(kLanes, run.channels - channel));
}

// The arguments are copies, which no store can alias.
template <class Fold>
HWY_INLINE void fold_windows(const WindowRun run, const Fold fold) {
  int64_t first = 0;
  for (; first + 4 <= run.count; first += 4) fold_channels<4>(run, fold, first);
  for (; first + 2 <= run.count; first += 2) fold_channels<2>(run, fold, first);
  if (first < run.count) fold_channels<1>(run, fold, first);
}

inline void depthwise(const WindowRun& run, const float* weights, const Activation& activation) {
  fold_windows(run, WeightedSum{weights, run.channels, bounds_of(activation)});
  second_pass(activation, {run.output, run.output, run.count * run.channels, 1, 0});
}

inline void max_pool(const WindowRun& run) { fold_windows(run, Maximum{}); }

inline void sum_pool(const WindowRun& run, float factor) { fold_windows(run, ScaledSum{factor}); }

inline void max_pool_codes(const WindowRunOf<uint8_t>& given) {
  const WindowRunOf<uint8_t> run = given;  // which no store can alias
  const hn::CappedTag<uint8_t, 16> d;
  constexpr auto kStep = static_cast<int64_t>(hn::MaxLanes(d));
  for (int64_t i = 0; i < run.count; ++i) {
    const int64_t start = i * run.input_step;
    uint8_t* y = run.output + i * run.channels;
    int64_t channel = 0;
    for (; channel + kStep <= run.channels; channel += kStep) {
      auto largest = hn::Zero(d);
      for (const Tap& tap : run.taps)
        largest = hn::Max(largest, hn::LoadU(d, run.input + (start + tap.offset + channel)));
      hn::StoreU(largest, d, y + channel);
    }
    for (; channel < run.channels; ++channel) {
      uint8_t largest = 0;
      for (const Tap& tap : run.taps) largest = std::max(largest, run.input[start + tap.offset + channel]);
      y[channel] = largest;
    }
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
