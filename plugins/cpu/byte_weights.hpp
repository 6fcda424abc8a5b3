// Constant weights of 8 bits, less their zero points, packed for products of bytes. What a line can't hold of them is
// spilled: a weight may be beyond a signed byte, and a pair may be more than the processor can add up.
#pragma once

#include "weights.hpp"

namespace tenon::cpu {

class ByteWeights {
 public:
  static constexpr int64_t kMostTerms = 32768;  // no sum of this many overflows

  // `zeros` is absent, or a constant with one element, one for each matrix, or one for each output. So many taps lie
  // side by side in A.
  ByteWeights(const Builder& builder, ValueId weights, ValueId zeros, const WeightShape& shape, int64_t taps_in_a_run);

  const WeightShape& shape() const { return shape_; }
  const ByteMultiplier& multiplier() const { return *multiplier_; }
  int64_t run_count() const { return shape_.taps * shape_.channels / run_length_; }
  int64_t run_length() const { return run_length_; }  // in elements
  int64_t depth() const { return run_count() * run_words(); }

  // Fills in what a product needs of some panels of a matrix.
  void describe(int64_t matrix, int64_t panel, int64_t count, ByteProduct& product) const;

  // If each tap is a run of its own, the sum of its weights for each column of each panel.
  bool keeps_tap_sums() const { return run_count() > 1 && run_count() == shape_.taps && shape_.matrices == 1; }
  const int32_t* tap_sums(int64_t tap) const;

 private:
  class Packer;

  int64_t run_words() const { return ceil_div(run_length_, multiplier_->per_word); }
  int64_t vector_bytes() const { return lanes_ * multiplier_->per_word; }
  int64_t vectors() const { return shape_.panel_width / lanes_; }  // of a panel
  int64_t panel_bytes() const { return depth() * vectors() * vector_bytes(); }
  int64_t panel_count() const { return shape_.matrices * shape_.panels(); }

  int64_t list_size() const { return panel_count() * shape_.panel_width; }

  // After the panels come each column's sum, perhaps those of each tap, and where each vector's spills start.
  int64_t sums_offset() const { return sdk::round_up<int64_t>(panel_count() * panel_bytes(), 64) / 4; }
  int64_t starts_offset() const { return sums_offset() + (1 + (keeps_tap_sums() ? shape_.taps : 0)) * list_size(); }
  const int32_t* spill_starts() const { return panels_->data<int32_t>() + starts_offset(); }
  int64_t spill_count() const { return spill_starts()[panel_count() * vectors()]; }
  int64_t spills_offset() const { return sdk::round_up<int64_t>(spill_count() * vector_bytes(), 64); }

  WeightShape shape_;
  int64_t run_length_;
  int64_t lanes_;
  const ByteMultiplier* multiplier_;
  Packings::Packed panels_;
  Packings::Packed spills_;  // their weights, and then their places
};

// The zero point of an output, as ByteWeights takes them.
int32_t zero_point_of(GraphView graph, ValueId zeros, const WeightShape& shape, int64_t output);

}  // namespace tenon::cpu
