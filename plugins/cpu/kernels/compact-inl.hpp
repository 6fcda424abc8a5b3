// Part of kernels.cpp, once for each instruction set: products of floats and compact weights. A few rows meet the
// weights as those are decoded. For more, a slice is decoded into the first-level cache, and the usual tiles read it.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A few rows wait for memory, whose own prefetcher stops at each page's end. Fetching much further ahead than this is
// slower, since it overtakes that prefetcher.
template <uintptr_t Bytes, uintptr_t Distance = 2048>
HWY_INLINE void fetch_ahead(const std::byte* data) {
  HWY_UNROLL(8)
  for (uintptr_t i = 0; i < Bytes; i += 64)
    hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(data) + Distance + i));
}

HWY_INLINE const std::byte* body_of(const float* panel) {
  return reinterpret_cast<const std::byte*>(panel + 2 * kPanelWidth);
}
HWY_INLINE Vec load_vector(const std::byte* line, int64_t vector) {
  return load(reinterpret_cast<const float*>(line) + vector * kLanes);
}

HWY_INLINE Vec scales_of(const Coding& coding, const std::byte* block, int64_t vector) {
  return coding.has_f16_scales ? load_halves<false>(block + 2 * vector * kLanes) : load_vector(block, vector);
}

template <int Bits>
HWY_INLINE Vec zeros_of(const Coding& coding, const std::byte* block, int64_t vector) {
  if (coding.zeros == Coding::Zeros::kMiddle) return all(1 << (Bits - 1));
  const std::byte* line = block + coding.zeros_offset() * kPanelWidth;
  if (coding.zeros == Coding::Zeros::kFloats) return load_vector(line, vector);
  return hn::ConvertTo(kD, load_bytes(reinterpret_cast<const uint8_t*>(line) + vector * kLanes, kLanes));
}

// Gives rows of the result from their sums, which are kPanelWidth apart.
HWY_NOINLINE inline void finish_rows(const PanelProduct& product, const float* sums, int64_t top, int64_t rows) {
  const Bounds bounds = bounds_of(product.activation);
  for (int64_t column = 0; column < product.columns; column += kLanes) {
    const int64_t lanes = std::min(kLanes, product.columns - column);
    const Vec bias = load(product.panel + column);
    const Vec factor = product.coding.bits != 0 ? load(product.panel + kPanelWidth + column) : all(1);
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t at = (top + row) * product.c_stride + column;
      Vec result = hn::MulAdd(load(sums + row * kPanelWidth + column), factor, bias);
      if (product.residual != nullptr) result = result + load_some(product.residual + at, lanes);
      store_some(clamp(result, all(bounds.low), all(bounds.high)), product.c + at, lanes);
    }
  }
}

HWY_INLINE void activate_rows(const PanelProduct& product) {
  second_pass(product.activation, {product.c, product.c, product.columns, std::ssize(product.rows), product.c_stride});
}

// Each row has `Chains` sums, which take turns so that they hide each other's latency.
template <int Rows, int Chains>
struct FewSums {
  HWY_INLINE FewSums() {
    HWY_UNROLL(16)
    for (int i = 0; i < Rows * Chains * kTileVectors; ++i) sums[i] = all(0);
  }

  HWY_INLINE void add(int chain, int vector, Vec weights, const float* const* rows, int64_t k) {
    HWY_UNROLL(4)
    for (int r = 0; r < Rows; ++r) {
      Vec& sum = sums[(chain % Chains * Rows + r) * kTileVectors + vector];
      sum = FloatWords::multiply_add(all(rows[r][k]), weights, sum);
    }
  }

  HWY_INLINE void finish(const PanelProduct& product) {
    HWY_ALIGN std::array<float, Rows * kPanelWidth> totals;  // NOLINT(*-member-init): written before it is read
    HWY_UNROLL(16)
    for (int i = 0; i < Rows * kTileVectors; ++i) {
      HWY_UNROLL(4)
      for (int chain = 1; chain < Chains; ++chain) sums[i] = sums[i] + sums[chain * Rows * kTileVectors + i];
      store(sums[i], totals.data() + i * kLanes);
    }
    finish_rows(product, totals.data(), 0, Rows);
    activate_rows(product);
  }

  Vec sums[Rows * Chains * kTileVectors];
};

// ---- Half floats

template <bool IsBf16>
void widen_lines(const float* panel, int64_t first, int64_t depth, float* lines) {
  const std::byte* line = body_of(panel) + first * 2 * kPanelWidth;
  for (int64_t k = 0; k < depth; ++k, line += 2 * kPanelWidth, lines += kPanelWidth) {
    fetch_ahead<2 * kPanelWidth>(line);
    HWY_UNROLL(4)
    for (int64_t column = 0; column < kPanelWidth; column += kLanes)
      store(load_halves<IsBf16>(line + 2 * column) * load(panel + kPanelWidth + column), lines + column);
  }
}

inline void widen_panel(const float* panel, int64_t depth, bool is_bf16, float* lines) {
  (is_bf16 ? widen_lines<true> : widen_lines<false>)(panel, 0, depth, lines);
}

template <bool IsBf16, int Rows>
HWY_NOINLINE void multiply_few_by_halves(const PanelProduct& product) {
  FewSums<Rows, Rows <= 2 ? 2 : 1> sums;
  const std::byte* line = body_of(product.panel);
  const float* const* rows = product.rows.data();
  for (const Segment& segment : product.segments) {
    const int64_t end = segment.offset + segment.length;
    line += segment.skipped * 2 * kPanelWidth;
    for (int64_t k = segment.offset; k < end; k += 2) {
      fetch_ahead<4 * kPanelWidth>(line);
      HWY_UNROLL(2)
      for (int i = 0; i < 2; ++i, line += 2 * kPanelWidth) {
        if (k + i == end) break;
        HWY_UNROLL(4)
        for (int v = 0; v < kTileVectors; ++v) sums.add(i, v, load_halves<IsBf16>(line + 2 * kLanes * v), rows, k + i);
      }
    }
  }
  sums.finish(product);
}

// ---- Codes

// One vector of a block's columns, with what its codes stand for.
template <int Bits, bool HasCodebook = false>
struct Decoder {
  HWY_INLINE void start(const Coding& coding, const std::byte* block, int64_t vector, Vec factor) {
    scale = scales_of(coding, block, vector) * factor;
    offset = hn::Neg(zeros_of<Bits>(coding, block, vector) * scale);
    codebook = coding.codebook;
  }

  // Of the lowest field.
  HWY_INLINE Vec weights(IntVec codes) const {
    codes = hn::And(codes, hn::Set(kI, (1 << Bits) - 1));
    if constexpr (!HasCodebook) {
      return hn::MulAdd(hn::ConvertTo(kD, codes), scale, offset);
    } else if constexpr (kLanes < 8) {
      return hn::GatherIndex(kD, codebook, codes) * scale;
    } else {
      const auto lanes = hn::IndicesFromVec(kD, hn::And(codes, hn::Set(kI, kLanes - 1)));
      const auto is_high = hn::RebindMask(kD, hn::Gt(codes, hn::Set(kI, kLanes - 1)));
      return scale * hn::IfThenElse(is_high, hn::TableLookupLanes(load(codebook + 16 - kLanes), lanes),
                                    hn::TableLookupLanes(load(codebook), lanes));
    }
  }

  Vec scale;
  Vec offset;
  const float* codebook = nullptr;
};

// Writes the lines from `first` on, a multiple of 16, in whole words of codes.
template <int Bits, bool HasCodebook>
void decode_lines(const PanelProduct& product, int64_t first, int64_t depth, float* lines) {
  constexpr int kPerWord = 32 / Bits;
  const Coding coding = product.coding;
  const std::byte* block = body_of(product.panel) + first / coding.block * coding.block_bytes() * kPanelWidth;
  for (int64_t k = 0, skipped = first % coding.block; k < depth;
       block += coding.block_bytes() * kPanelWidth, skipped = 0) {
    const int64_t count = std::min(coding.block - skipped, depth - k);
    for (int vector = 0; vector < kTileVectors; ++vector) {
      Decoder<Bits, HasCodebook> decoder;  // NOLINT(*-member-init)
      decoder.start(coding, block, vector, load(product.panel + kPanelWidth + vector * kLanes));
      const std::byte* line = block + (coding.codes_offset() + skipped / kPerWord * 4) * kPanelWidth;
      float* to = lines + k * kPanelWidth + vector * kLanes;
      for (int64_t done = 0; done < count; done += kPerWord, line += 4 * kPanelWidth) {
        fetch_ahead<1>(line + vector * kLanes * 4);
        IntVec codes = bits_of(load_vector(line, vector));
        HWY_UNROLL(16)
        for (int i = 0; i < kPerWord; ++i, codes = hn::ShiftRight<Bits>(codes), to += kPanelWidth)
          store(decoder.weights(codes), to);
      }
    }
    k += count;
  }
}

// A row is one segment of whole words.
template <int Bits, int Rows>
HWY_NOINLINE void multiply_few_by_codes(const PanelProduct& product) {
  constexpr int kPerWord = 32 / Bits;
  FewSums<Rows, Rows == 1 ? 2 : 1> sums;
  const Coding coding = product.coding;
  const std::byte* block = body_of(product.panel);
  const float* const* rows = product.rows.data();
  const int64_t end = product.segments[0].offset + product.segments[0].length;
  for (int64_t k = product.segments[0].offset; k < end; block += coding.block_bytes() * kPanelWidth) {
    Decoder<Bits> decoders[kTileVectors];
    HWY_UNROLL(4)
    for (int v = 0; v < kTileVectors; ++v) decoders[v].start(coding, block, v, all(1));
    fetch_ahead<1>(block);
    const std::byte* line = block + coding.codes_offset() * kPanelWidth;
    for (const int64_t last = std::min(k + coding.block, end); k < last; k += kPerWord, line += 4 * kPanelWidth) {
      fetch_ahead<4 * kPanelWidth>(line);
      IntVec codes[kTileVectors];
      HWY_UNROLL(4)
      for (int v = 0; v < kTileVectors; ++v) codes[v] = bits_of(load_vector(line, v));
      HWY_UNROLL(16)
      for (int i = 0; i < kPerWord; ++i) {
        HWY_UNROLL(4)
        for (int v = 0; v < kTileVectors; ++v) {
          sums.add(i, v, decoders[v].weights(codes[v]), rows, k + i);
          codes[v] = hn::ShiftRight<Bits>(codes[v]);
        }
      }
    }
  }
  sums.finish(product);
}

// ----

using PanelFunction = void (*)(const PanelProduct&);

template <bool IsBf16>
constexpr std::array<PanelFunction, 4> kFewByHalves{
    multiply_few_by_halves<IsBf16, 1>, multiply_few_by_halves<IsBf16, 2>, multiply_few_by_halves<IsBf16, 3>,
    multiply_few_by_halves<IsBf16, 4>};
template <int Bits>
constexpr std::array<PanelFunction, 2> kFewByCodes{multiply_few_by_codes<Bits, 1>, multiply_few_by_codes<Bits, 2>};

// By the number of rows, less one.
inline std::span<const PanelFunction> kernels_for_few(const PanelProduct& product) {
  const Coding& coding = product.coding;
  if (coding.bits == 16) return coding.is_bf16 ? kFewByHalves<true> : kFewByHalves<false>;
  if (coding.codebook != nullptr || product.segments[0].length * coding.bits % 32 != 0) return {};
  return coding.bits == 2 ? kFewByCodes<2> : coding.bits == 4 ? kFewByCodes<4> : kFewByCodes<8>;
}

HWY_NOINLINE inline void multiply_compact(const PanelProduct& product) {
  if (const auto few = kernels_for_few(product); product.rows.size() <= few.size())
    return few[product.rows.size() - 1](product);
  constexpr int64_t kDepth = std::min<int64_t>(6144 / kPanelWidth, 256);
  HWY_ALIGN std::array<float, kDepth * kPanelWidth> lines;  // NOLINT(*-member-init): written before it is read
  const Coding& coding = product.coding;
  const auto decode = coding.codebook != nullptr ? decode_lines<4, true>
                      : coding.bits == 2         ? decode_lines<2, false>
                      : coding.bits == 4         ? decode_lines<4, false>
                                                 : decode_lines<8, false>;
  multiply_slices<FloatWords>(product, kDepth, [&](Tile& tile, int64_t first, int64_t depth) HWY_ATTR {
    if (coding.bits == 16) {
      (coding.is_bf16 ? widen_lines<true> : widen_lines<false>)(product.panel, first, depth, lines.data());
    } else {
      decode(product, first, depth, lines.data());
    }
    tile.lines = reinterpret_cast<const std::byte*>(lines.data());
    tile.ahead = reinterpret_cast<uintptr_t>(tile.lines);
  });
}

inline void multiply_floats(const PanelProduct& product) {
  if (product.coding.bits != 0) return multiply_compact(product);
  if (!multiply_few_columns(product)) multiply_panel<FloatWords>(product);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
