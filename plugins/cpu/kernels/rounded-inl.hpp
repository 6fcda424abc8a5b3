// Part of kernels.cpp, once for each instruction set: products of coded weights and rows that are rounded to bytes.
// A lane has one column, and four of its codes at a time meet four bytes of a row. No code has more than 4 bits by
// then, so the sums of a group fit 16 bits: 8 steps * 2 * 15 * 127.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3

// `codes` has unsigned bytes, `bytes` signed ones, and `sums` numbers of 16 bits.
HWY_INLINE IntVec add_byte_pairs(IntVec codes, IntVec bytes, IntVec sums) {
#if HWY_TARGET == HWY_AVX2 && HWY_COMPILER_GCC
  IntVec pairs;
  asm volatile("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
               : "+x"(sums.raw), "=&x"(pairs.raw)
               : "x"(codes.raw), "x"(bytes.raw));
  return sums;
#else
  const hn::Repartition<int16_t, Floats> d;
  return hn::BitCast(kI, hn::Add(hn::BitCast(d, sums), hn::BitCast(d, multiply_byte_pairs(codes, bytes))));
#endif
}

// A group with an infinity or a NaN gets NaN for its scale.
inline void round_to_bytes(const float* x, int64_t count, int64_t bits, ByteGroup* groups) {
  const hn::Full128<uint8_t> sixteen;
  std::array<uint8_t, 16> order{};
  for (int64_t i = 0, fields = 8 / bits; i < 16; ++i)
    order[static_cast<size_t>(i)] =
        static_cast<uint8_t>(i / (4 * fields) * 4 * fields + i % 4 * fields + i / 4 % fields);
  for (int64_t first = 0; first < count; first += kByteGroup, ++groups) {
    std::array<float, kByteGroup> padded;  // NOLINT(*-member-init): written before it is read
    const float* reals = x + first;
    if (count - first < kByteGroup) {
      std::fill(std::copy(reals, x + count, padded.begin()), padded.end(), 0.0F);
      reals = padded.data();
    }
    Vec largest = all(0);
    Vec spoilt = all(0);
    for (int64_t i = 0; i < kByteGroup; i += kLanes) {
      largest = hn::Max(largest, hn::Abs(load(reals + i)));
      spoilt = hn::MulAdd(load(reals + i), all(0), spoilt);
    }
    const Vec scale = hn::MaxOfLanes(kD, largest) / all(127);
    const Vec inverse = hn::IfThenElseZero(hn::Ge(scale, all(std::numeric_limits<float>::min())), all(1) / scale);
    auto* bytes = reinterpret_cast<int8_t*>(groups->words.data());
    IntVec sum = hn::Zero(kI);
    for (int64_t i = 0; i < kByteGroup; i += kLanes) {
      const hn::Rebind<int8_t, Floats> d;
      const IntVec whole = hn::NearestInt(load(reals + i) * inverse);
      sum = hn::Add(sum, whole);
      hn::StoreU(hn::DemoteTo(d, whole), d, bytes + i);
    }
    for (int64_t i = 0; i < kByteGroup; i += 16) {
      auto* part = reinterpret_cast<uint8_t*>(bytes + i);
      hn::StoreU(hn::TableLookupBytes(hn::LoadU(sixteen, part), hn::LoadU(sixteen, order.data())), sixteen, part);
    }
    groups->scale = hn::GetLane(scale) + sum_of(spoilt);
    groups->sum = sum_of(hn::ConvertTo(kD, sum));
  }
}

// The products of one group's codes, or with 8 bits of their halves from `shift` on.
template <int Bits, int Rows>
HWY_INLINE void multiply_group(const std::byte* lines, int shift, const ByteGroup* const* rows, int64_t group,
                               IntVec (&sums)[Rows][kTileVectors]) {
  constexpr int kFields = 8 / Bits;
  const IntVec mask = hn::Set(kI, Bits == 2 ? 0x03030303 : 0x0f0f0f0f);
  HWY_UNROLL(4)
  for (int r = 0; r < Rows; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < kTileVectors; ++v) sums[r][v] = hn::Zero(kI);
  }
  HWY_UNROLL(8)
  for (int step = 0; step < kByteGroup / 4; ++step) {
    IntVec codes[kTileVectors];
    HWY_UNROLL(4)
    for (int v = 0; v < kTileVectors; ++v) {
      const IntVec word = bits_of(load_vector(lines + step / kFields * 4 * kPanelWidth, v));
      const int by = shift + step % kFields * Bits;
      codes[v] = hn::And(by != 0 ? hn::ShiftRightSame(word, by) : word, mask);
    }
    HWY_UNROLL(4)
    for (int r = 0; r < Rows; ++r) {
      const IntVec bytes = hn::Set(kI, rows[r][group].words[static_cast<size_t>(step)]);
      HWY_UNROLL(4)
      for (int v = 0; v < kTileVectors; ++v) sums[r][v] = add_byte_pairs(codes[v], bytes, sums[r][v]);
    }
  }
}

template <int Bits>
constexpr int64_t kGroupBytes = kByteGroup * Bits / 8 * kPanelWidth;

// Adds a group's products to each row's line of `totals`. Its codes are at `lines`, in `block`.
template <int Bits, int Rows>
HWY_INLINE void add_group(const Coding& coding, const std::byte* block, const std::byte* lines,
                          const ByteGroup* const* rows, int64_t group, float* totals) {
  IntVec sums[Rows][kTileVectors];
  IntVec high[Rows][kTileVectors];
  if constexpr (Bits == 8) multiply_group<Bits>(lines, 4, rows, group, high);
  multiply_group<Bits>(lines, 0, rows, group, sums);
  HWY_UNROLL(4)
  for (int v = 0; v < kTileVectors; ++v) {
    const Vec scales = scales_of(coding, block, v);
    const Vec zeros = zeros_of<Bits>(coding, block, v);
    HWY_UNROLL(4)
    for (int r = 0; r < Rows; ++r) {
      IntVec whole = join_halves(sums[r][v], 1);
      if constexpr (Bits == 8) whole = hn::Add(whole, join_halves(high[r][v], 16));
      const Vec centred = hn::NegMulAdd(zeros, all(rows[r][group].sum), hn::ConvertTo(kD, whole));
      float* total = totals + r * kPanelWidth + v * kLanes;
      store(hn::MulAdd(centred, scales * all(rows[r][group].scale), load(total)), total);
    }
  }
}

// The offsets of each group's block, and of its codes, in a panel's body.
template <int Bits>
class GroupPlace {
 public:
  explicit HWY_INLINE GroupPlace(const Coding& coding)
      : lines(coding.codes_offset() * kPanelWidth), head_bytes_(lines), per_block_(coding.block / kByteGroup) {}

  HWY_INLINE void advance() {
    lines += kGroupBytes<Bits>;
    if (++within_ != per_block_) return;
    within_ = 0;
    block = std::exchange(lines, lines + head_bytes_);
  }

  int64_t block = 0;
  int64_t lines;

 private:
  int64_t head_bytes_;
  int64_t per_block_;
  int64_t within_ = 0;
};

// With room for the scales that may come before it.
template <int Bits>
HWY_INLINE void fetch_later_group(const std::byte* lines) {
  fetch_ahead<kGroupBytes<Bits> + 4 * kPanelWidth, 1024>(lines);
}

template <int Bits, int Rows>
HWY_NOINLINE void multiply_rounded_tile(const PanelProduct& product, int64_t top) {
  HWY_ALIGN std::array<float, Rows * kPanelWidth> totals{};
  const ByteGroup* rows[Rows];
  HWY_UNROLL(4)
  for (int r = 0; r < Rows; ++r)
    rows[r] = reinterpret_cast<const ByteGroup*>(product.rows[static_cast<size_t>(top + r)]);
  const Coding coding = product.coding;
  const std::byte* body = body_of(product.panel);
  GroupPlace<Bits> at(coding);
  for (int64_t group = 0, groups = product.segments[0].length; group < groups; ++group, at.advance()) {
    if (top == 0) fetch_later_group<Bits>(body + at.lines);
    add_group<Bits, Rows>(coding, body + at.block, body + at.lines, rows, group, totals.data());
  }
  finish_rows(product, totals.data(), top, Rows);
}

// Adds to a line of `totals` for each.
template <int Bits>
HWY_NOINLINE void sum_rounded_streams(std::span<const PanelProduct> products, float* totals) {
  const auto* row = reinterpret_cast<const ByteGroup*>(products[0].rows[0]);
  const Coding coding = products[0].coding;
  GroupPlace<Bits> at(coding);
  for (const ByteGroup* end = row + products[0].segments[0].length; row != end; ++row, at.advance()) {
    const ByteGroup group = *row;  // which no store can alias, so that its words stay in registers
    const ByteGroup* rows = &group;
    for (float* own = totals; const PanelProduct& product : products) {
      const std::byte* body = body_of(product.panel);
      fetch_later_group<Bits>(body + at.lines);
      add_group<Bits, 1>(coding, body + at.block, body + at.lines, &rows, 0, std::exchange(own, own + kPanelWidth));
    }
  }
}

inline void sum_coded_streams(std::span<const PanelProduct> products, float* totals) {
  const int64_t bits = products[0].coding.bits;
  (bits == 2 ? sum_rounded_streams<2> : bits == 4 ? sum_rounded_streams<4> : sum_rounded_streams<8>)(products, totals);
}

template <int Bits>
constexpr std::array kRoundedTiles{multiply_rounded_tile<Bits, 1>, multiply_rounded_tile<Bits, 2>,
                                   multiply_rounded_tile<Bits, 3>, multiply_rounded_tile<Bits, 4>};

inline void multiply_rounded(const PanelProduct& product) {
  const int64_t bits = product.coding.bits;
  const auto& tiles = bits == 2 ? kRoundedTiles<2> : bits == 4 ? kRoundedTiles<4> : kRoundedTiles<8>;
  for (size_t top = 0; top < product.rows.size(); top += tiles.size())
    tiles[std::min(tiles.size(), product.rows.size() - top) - 1](product, static_cast<int64_t>(top));
  activate_rows(product);
}

constexpr auto kRoundToBytes = round_to_bytes;
constexpr auto kMultiplyRounded = multiply_rounded;
#else
inline void sum_coded_streams(std::span<const PanelProduct> /*products*/, float* /*totals*/) {}  // no row is rounded

constexpr auto kRoundToBytes = nullptr;
constexpr auto kMultiplyRounded = nullptr;
#endif

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
