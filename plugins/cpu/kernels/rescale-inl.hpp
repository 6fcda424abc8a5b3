// Part of kernels.cpp, once for each instruction set: what becomes of the sums of a product of bytes.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Calls `body(put)`. `put(reals, offset, lanes)` stores a vector of results.
template <class Body>
HWY_INLINE void with_store(const Rescaling& how, int64_t top, Extent extent, const Body& body) {
  const Bounds bounds = bounds_of(how.activation);
  const int64_t start = top * how.stride;
  if (how.codes != nullptr) {
    return body([to_codes = ToCodes(how.zero, bounds), codes = how.codes + start](Vec real, int64_t at, int64_t lanes)
                    HWY_ATTR { store_bytes(to_codes(real), codes + at, lanes); });
  }
  float* reals = how.reals + start;
  const float* residual = how.residual != nullptr ? how.residual + start : nullptr;
  body([=](Vec real, int64_t at, int64_t lanes) HWY_ATTR {
    if (residual != nullptr) real = real + load_some(residual + at, lanes);
    store_some(clamp(real, all(bounds.low), all(bounds.high)), reals + at, lanes);
  });
  second_pass(how.activation, {reals, reals, extent.count, extent.rows, how.stride});
}

// `sum_at(row, column, lanes)` gives a vector of sums as reals, with their biases added.
template <class SumAt>
HWY_INLINE void scale_rows(const Rescaling& how, int64_t top, Extent extent, const SumAt sum_at) {
  with_store(how, top, extent, [&](const auto put) HWY_ATTR {
    const float* scales = how.scales;
    const float* shifts = how.shifts;
    const int64_t stride = how.stride;
    int64_t column = 0;
    for (; column + 2 * kLanes <= extent.count; column += 2 * kLanes) {
      const int64_t next = column + kLanes;
      const Vec factors[4]{load(scales + column), load(shifts + column), load(scales + next), load(shifts + next)};
      for (int64_t row = 0; row < extent.rows; ++row) {
        put(hn::MulAdd(sum_at(row, column, kLanes), factors[0], factors[1]), row * stride + column, kLanes);
        put(hn::MulAdd(sum_at(row, next, kLanes), factors[2], factors[3]), row * stride + next, kLanes);
      }
    }
    for (; column < extent.count; column += kLanes) {
      const int64_t lanes = std::min(kLanes, extent.count - column);
      for (int64_t row = 0; row < extent.rows; ++row)
        put(hn::MulAdd(sum_at(row, column, lanes), load(scales + column), load(shifts + column)), row * stride + column,
            lanes);
    }
  });
}

inline void rescale(const float* sums, Extent extent, const Rescaling& how) {
  const int32_t* biases = how.biases;
  if (how.scales == nullptr) {
    for (int64_t row = 0; row < extent.rows; ++row) {
      for (int64_t column = 0; column < extent.count; column += kLanes) {
        const int64_t lanes = std::min(kLanes, extent.count - column);
        const IntVec sum = hn::ConvertTo(kI, load_some(sums + row * extent.count + column, lanes));
        store_some(from_bits(hn::Add(sum, hn::LoadU(kI, biases + column))), how.reals + row * how.stride + column,
                   lanes);
      }
    }
    return;
  }
  // A few rows at a time stay in the first-level cache.
  for (int64_t top = 0; top < extent.rows; top += 8) {
    const float* first = sums + top * extent.count;
    scale_rows(how, top, {std::min<int64_t>(extent.rows - top, 8), extent.count},
               [=](int64_t row, int64_t column, int64_t lanes) HWY_ATTR {
                 return load_some(first + row * extent.count + column, lanes) +
                        hn::ConvertTo(kD, hn::LoadU(kI, biases + column));
               });
  }
}

// The rows of `sums` are a panel's width apart.
HWY_NOINLINE inline void finish_sums(const int32_t* sums, int64_t top, Extent extent, const Rescaling& how) {
  const auto whole = [=](int64_t row, int64_t column)
                         HWY_ATTR { return hn::Load(kI, sums + row * kPanelWidth + column); };
  if (how.scales != nullptr) {
    return scale_rows(how, top, extent, [=](int64_t row, int64_t column, int64_t /*lanes*/) HWY_ATTR {
      return hn::ConvertTo(kD, whole(row, column));
    });
  }
  for (int64_t row = 0; row < extent.rows; ++row) {
    for (int64_t column = 0; column < extent.count; column += kLanes) {
      store_some(from_bits(whole(row, column)), how.reals + (top + row) * how.stride + column,
                 std::min(kLanes, extent.count - column));
    }
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
