// Part of kernels.cpp, once for each instruction set: one row times a few panels side by side. Each weight is used
// once, so memory sets the pace.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Writes a line of `totals` for each. `Bytes` is the size of a weight.
template <int Bytes, bool IsBf16, int Streams>
HWY_NOINLINE void sum_real_streams(std::span<const PanelProduct> products, float* totals) {
  constexpr int64_t kLineBytes = Bytes * kPanelWidth;
  const std::byte* bodies[Streams];
  Vec sums[Streams][kTileVectors];
  HWY_UNROLL(4)
  for (int s = 0; s < Streams; ++s) {
    const float* panel = products[s].panel;
    bodies[s] = Bytes == 4 ? reinterpret_cast<const std::byte*>(panel + kPanelWidth) : body_of(panel);
    HWY_UNROLL(4)
    for (int v = 0; v < kTileVectors; ++v) sums[s][v] = all(0);
  }
  const Segment segment = products[0].segments[0];
  const float* row = products[0].rows[0] + segment.offset;
  for (int64_t k = 0; k < segment.length; ++k) {
    const Vec element = all(row[k]);
    HWY_UNROLL(4)
    for (int s = 0; s < Streams; ++s) {
      const std::byte* line = bodies[s] + k * kLineBytes;
      fetch_ahead<kLineBytes, 512>(line);
      HWY_UNROLL(4)
      for (int v = 0; v < kTileVectors; ++v) {
        const Vec weights = Bytes == 4 ? load_vector(line, v) : load_halves<IsBf16>(line + 2 * kLanes * v);
        sums[s][v] = hn::MulAdd(element, weights, sums[s][v]);
      }
    }
  }
  HWY_UNROLL(4)
  for (int s = 0; s < Streams; ++s) {
    HWY_UNROLL(4)
    for (int v = 0; v < kTileVectors; ++v) store(sums[s][v], totals + s * kPanelWidth + v * kLanes);
  }
}

template <int Bytes, bool IsBf16>
constexpr std::array kRealStreams{sum_real_streams<Bytes, IsBf16, 1>, sum_real_streams<Bytes, IsBf16, 2>,
                                  sum_real_streams<Bytes, IsBf16, 3>, sum_real_streams<Bytes, IsBf16, kMostStreams>};

inline void multiply_streams(std::span<const PanelProduct> products) {
  HWY_ALIGN std::array<float, kMostStreams * kPanelWidth> totals{};
  const Coding& coding = products[0].coding;
  if (coding.bits == 0 || coding.bits == 16) {
    const auto& by_count = coding.bits == 0 ? kRealStreams<4, false>
                           : coding.is_bf16 ? kRealStreams<2, true>
                                            : kRealStreams<2, false>;
    by_count[products.size() - 1](products, totals.data());
  } else {
    sum_coded_streams(products, totals.data());
  }
  for (const float* own = totals.data(); const PanelProduct& product : products) {
    finish_rows(product, std::exchange(own, own + kPanelWidth), 0, 1);
    activate_rows(product);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
