// Part of kernels.cpp, once for each instruction set: functions of several elements, and moves.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

HWY_NOINLINE inline Vec load_apart(const float* data, int64_t step, int64_t count) {
  std::array<float, kLanes> lanes{};
  for (int64_t i = 0; i < count; ++i) lanes[i] = data[i * step];
  return load(lanes.data());
}

HWY_INLINE Vec load_strided(const Strided& x, int64_t first, int64_t count) {
  if (x.step == 1) return load_some(x.data + first, count);
  return x.step == 0 ? all(*x.data) : load_apart(x.data + first * x.step, x.step, count);
}

template <Arithmetic Op>
HWY_INLINE Vec combine(Vec a, Vec b) {
  if constexpr (Op == Arithmetic::kAdd) return a + b;
  if constexpr (Op == Arithmetic::kSubtract) return a - b;
  if constexpr (Op == Arithmetic::kMultiply) return a * b;
  if constexpr (Op == Arithmetic::kMaximum) return maximum(a, b);
  if constexpr (Op == Arithmetic::kMinimum) return minimum(a, b);
  if constexpr (Op == Arithmetic::kSlope) return hn::IfThenElse(hn::Lt(a, all(0)), a * b, a);
  return a / b;
}

template <Arithmetic Op>
HWY_NOINLINE void combine_rows(Strided a, Strided b, float* y, Extent extent) {
  const int64_t whole = extent.count / kLanes * kLanes;
  for (int64_t row = 0; row < extent.rows; ++row, y += extent.count) {
    const Strided left{a.data + row * a.stride, a.step};
    const Strided right{b.data + row * b.stride, b.step};
    int64_t i = 0;
    if (a.step == 1 && b.step == 1) {
      for (; i < whole; i += kLanes) store(combine<Op>(load(left.data + i), load(right.data + i)), y + i);
    } else if (a.step == 1 && b.step == 0) {
      for (const Vec same = all(*right.data); i < whole; i += kLanes)
        store(combine<Op>(load(left.data + i), same), y + i);
    }
    for (; i < extent.count; i += kLanes) {
      const int64_t lanes = std::min(kLanes, extent.count - i);
      store_some(combine<Op>(load_strided(left, i, lanes), load_strided(right, i, lanes)), y + i, lanes);
    }
  }
}

inline void arithmetic(Arithmetic op, const Strided& a, const Strided& b, float* y, Extent extent) {
  using enum Arithmetic;
  static constexpr std::array kFunctions{combine_rows<kAdd>,    combine_rows<kSubtract>, combine_rows<kMultiply>,
                                         combine_rows<kDivide>, combine_rows<kMaximum>,  combine_rows<kMinimum>,
                                         combine_rows<kSlope>};
  if (extent.count != 0) kFunctions[static_cast<size_t>(op)](a, b, y, extent);
}

inline void compare(Comparison op, const Strided& a, const Strided& b, uint8_t* y, int64_t count) {
  const std::array operands{a, b};  // which no store can alias
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    const Vec left = load_strided(operands[0], i, lanes);
    const Vec right = load_strided(operands[1], i, lanes);
    const auto holds = op == Comparison::kLess    ? hn::Lt(left, right)
                       : op == Comparison::kEqual ? hn::Eq(left, right)
                                                  : hn::Le(left, right);
    store_bytes(hn::IfThenElseZero(hn::RebindMask(kI, holds), hn::Set(kI, 1)), y + i, lanes);
  }
}

inline void select(const uint8_t* condition, const Strided& a, const Strided& b, float* y, int64_t count) {
  const std::array operands{a, b};
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    const auto fails = hn::RebindMask(kD, hn::Eq(load_bytes(condition + i, lanes), hn::Zero(kI)));
    store_some(hn::IfThenElse(fails, load_strided(operands[1], i, lanes), load_strided(operands[0], i, lanes)), y + i,
               lanes);
  }
}

inline void blend(std::span<const float* const> lines, const float* weights, float* y, int64_t count) {
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    Vec sum = all(0);
    for (size_t k = 0; k < lines.size(); ++k) sum = hn::MulAdd(all(weights[k]), load_some(lines[k] + i, lanes), sum);
    store_some(sum, y + i, lanes);
  }
}

// Strides are in bytes.
HWY_INLINE void transpose_4x4(const uint8_t* x, int64_t x_stride, uint8_t* y, int64_t y_stride) {
#if HWY_TARGET == HWY_SCALAR
  for (int64_t i = 0; i < 16; ++i) std::memcpy(y + i / 4 * y_stride + i % 4 * 4, x + i % 4 * x_stride + i / 4 * 4, 4);
#else
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<uint32_t> words;
  const hn::Full128<uint64_t> pairs;
  const auto row = [&](int64_t i) HWY_ATTR { return hn::BitCast(words, hn::LoadU(bytes, x + i * x_stride)); };
  const auto put = [&](int64_t i, auto top, auto bottom) HWY_ATTR {
    const auto first = hn::BitCast(pairs, top);
    const auto second = hn::BitCast(pairs, bottom);
    hn::StoreU(hn::BitCast(bytes, hn::InterleaveLower(pairs, first, second)), bytes, y + i * y_stride);
    hn::StoreU(hn::BitCast(bytes, hn::InterleaveUpper(pairs, first, second)), bytes, y + (i + 1) * y_stride);
  };
  const std::array rows{row(0), row(1), row(2), row(3)};
  put(0, hn::InterleaveLower(words, rows[0], rows[1]), hn::InterleaveLower(words, rows[2], rows[3]));
  put(2, hn::InterleaveUpper(words, rows[0], rows[1]), hn::InterleaveUpper(words, rows[2], rows[3]));
#endif
}

// Bands of 16 rows fill whole cache lines of `y`.
inline void transpose(const void* x, int64_t x_stride, void* y, int64_t y_stride, Extent extent) {
  const auto from = [=](int64_t row, int64_t column) {
    return static_cast<const uint8_t*>(x) + (row * x_stride + column) * 4;
  };
  const auto to = [=](int64_t row, int64_t column) { return static_cast<uint8_t*>(y) + (column * y_stride + row) * 4; };
  const int64_t rows = extent.rows / 4 * 4;
  const int64_t columns = extent.count / 4 * 4;
  for (int64_t top = 0; top < rows; top += 16) {
    for (int64_t column = 0; column < columns; column += 4) {
      for (int64_t row = top; row < std::min(top + 16, rows); row += 4)
        transpose_4x4(from(row, column), x_stride * 4, to(row, column), y_stride * 4);
    }
  }
  for (int64_t row = 0; row < extent.rows; ++row) {
    for (int64_t column = row < rows ? columns : 0; column < extent.count; ++column)
      std::memcpy(to(row, column), from(row, column), 4);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
