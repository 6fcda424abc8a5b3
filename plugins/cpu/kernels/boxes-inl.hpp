// Part of kernels.cpp, once for each instruction set: the overlap of boxes.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

inline bool overlaps_any(const Box& box, const float* others, int64_t stride, int64_t count, float most) {
  if (most < 0) return count != 0;
  const auto field = [&](size_t which, int64_t i)
                         HWY_ATTR { return load(others + static_cast<int64_t>(which) * stride + i); };
  const std::array<Vec, 5> own{all(box[0]), all(box[1]), all(box[2]), all(box[3]), all(box[4])};
  // Most boxes are ruled out with no division, by a test that has a margin for rounding.
  const Vec share = all(most / (1 + most) * 0.999F);
  for (int64_t i = 0; i < count; i += kLanes) {
    const auto shared_side = [&](size_t side) HWY_ATTR {
      return hn::Min(field(side + 2, i), own[side + 2]) - hn::Max(field(side, i), own[side]);
    };
    const Vec shared = hn::Max(shared_side(0), all(0)) * shared_side(1);
    const Vec areas = field(4, i) + own[4];
    if (hn::AllFalse(kD, hn::Gt(shared, areas * share))) continue;
    const auto counts =
        hn::And(hn::Gt(shared, all(0)), hn::FirstN(kD, static_cast<size_t>(std::min(kLanes, count - i))));
    if (!hn::AllFalse(kD, hn::And(counts, hn::Gt(shared / (areas - shared), all(most))))) return true;
  }
  return false;
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
