// Part of kernels.cpp, once for each instruction set: one step of a recurrent cell, after its products.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <Cell::Kind Kind>
HWY_INLINE void update_lanes(const Cell& cell, int64_t i, int64_t lanes) {
  using enum Cell::Kind;
  const auto part = [&](const float* gates, int64_t gate)
                        HWY_ATTR { return load_some(gates + gate * cell.size + i, lanes); };
  const auto given = [&](int64_t gate) HWY_ATTR { return part(cell.inputs, gate) + part(cell.input_bias, gate); };
  const auto recalled = [&](int64_t gate)
                            HWY_ATTR { return part(cell.recurrent, gate) + part(cell.recurrent_bias, gate); };
  const auto sum = [&](int64_t gate) HWY_ATTR { return given(gate) + recalled(gate); };
  if constexpr (Kind == kRnn) {
    store_some(tanh(sum(0)), cell.hidden + i, lanes);
  } else if constexpr (Kind == kLstm) {
    const Vec memory = hn::MulAdd(sigmoid(sum(2)), part(cell.memory, 0), sigmoid(sum(0)) * tanh(sum(3)));
    store_some(memory, cell.memory + i, lanes);
    store_some(sigmoid(sum(1)) * tanh(memory), cell.hidden + i, lanes);
  } else if constexpr (Kind == kGruReset) {
    store_some(sigmoid(sum(1)) * part(cell.hidden, 0), cell.memory + i, lanes);
  } else {
    const Vec fresh = tanh(Kind == kGru ? sum(2) : hn::MulAdd(sigmoid(sum(1)), recalled(2), given(2)));
    const Vec kept = sigmoid(sum(0));
    store_some(hn::MulAdd(kept, part(cell.hidden, 0), (all(1) - kept) * fresh), cell.hidden + i, lanes);
  }
}

template <Cell::Kind Kind>
void update_cell_as(const Cell cell) {
  for (int64_t i = 0; i < cell.size; i += kLanes) update_lanes<Kind>(cell, i, std::min(kLanes, cell.size - i));
}

inline void update_cell(const Cell& cell) {
  using enum Cell::Kind;
  static constexpr std::array kFunctions{update_cell_as<kRnn>, update_cell_as<kLstm>, update_cell_as<kGruReset>,
                                         update_cell_as<kGru>, update_cell_as<kLinearGru>};
  kFunctions[static_cast<size_t>(cell.kind)](cell);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
