// Constant weights of 8 bits, packed for products of integers. Unsigned ones become signed by subtracting 128.
#pragma once

#include "weights.hpp"

namespace tenon::cpu {

class ByteWeights {
 public:
  // `zeros` is absent, or a constant with one element or one for each output.
  ByteWeights(const Builder& builder, ValueId weights, ValueId zeros, WeightShape shape);

  const WeightShape& shape() const { return shape_; }
  const float* panels() const { return packed_->data<float>(); }

  // A panel whose first column sums a row. NULL if no zero point needs that.
  const float* ones() const { return has_zeros_ ? panels() + panel_count() * shape_.panel_size() : nullptr; }

  // The lists have an entry for each column of each panel.
  int64_t list_size() const { return panel_count() * shape_.panel_width; }
  const int32_t* zeros() const { return zeros_.data(); }
  const int32_t* centred_sums() const { return packed_->data<int32_t>() + sums_offset(); }

 private:
  int64_t panel_count() const { return shape_.matrices * shape_.panels(); }
  int64_t sums_offset() const { return (panel_count() + (has_zeros_ ? 1 : 0)) * shape_.panel_size(); }
  void pack(const Context& context, const uint8_t* weights, uint8_t flip, float* to) const;

  WeightShape shape_;
  std::vector<int32_t> zeros_;
  bool has_zeros_ = false;
  Packings::Packed packed_;
};

}  // namespace tenon::cpu
