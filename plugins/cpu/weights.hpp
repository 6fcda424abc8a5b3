// A product's right-hand side, packed into the panels that the kernels read.
#pragma once

#include <memory>

#include "epilogue.hpp"

namespace tenon::cpu {

// How a dense tensor holds one or more matrices. Row `tap * channels + channel` of each has `columns` elements.
struct WeightShape {
  int64_t matrices = 1;
  int64_t taps = 1;
  int64_t channels = 0;
  int64_t columns = 0;
  int64_t tap_stride = 0;
  int64_t channel_stride = 0;
  int64_t column_stride = 0;
  bool grouped = false;  // each matrix has biases of its own, which follow the last one's
  int64_t panel_width = 0;

  // How they are packed. The channels of a tap fill whole words.
  int64_t per_word = 1;
  int64_t element_bytes = 4;
  Coding coding;

  int64_t words() const { return ceil_div(channels, per_word); }
  int64_t depth() const { return taps * words(); }
  int64_t line_bytes() const { return panel_width * per_word * element_bytes; }
  int64_t panels() const { return columns == 0 ? 0 : ceil_div(columns, panel_width); }

  // In words.
  int64_t panel_size() const {
    if (coding.bits == 0) return panel_width + ceil_div<int64_t>(depth() * line_bytes(), 4);
    const int64_t bytes = coding.bits == 16 ? 2 * depth() : ceil_div(channels, coding.block) * coding.block_bytes();
    return 2 * panel_width + ceil_div<int64_t>(bytes * panel_width, 4);
  }

  WeightShape in_bf16(bool is_wanted) const {
    WeightShape shape = *this;
    shape.per_word = is_wanted ? 2 : 1;
    shape.element_bytes = 4 / shape.per_word;
    return shape;
  }

  // Half floats stay as they are, unless they are to be rounded to bf16.
  WeightShape keeping(tenon_dtype dtype) const {
    WeightShape shape = *this;
    if (sdk::is_half(dtype) && per_word == 1) shape.coding = {.bits = 16, .is_bf16 = dtype == TENON_BF16};
    return shape;
  }

  // For Packings.
  std::vector<int64_t> key(GraphView graph, std::initializer_list<ValueId> constants) const;
};

WeightShape filter_shape(DimsView dims, int64_t groups, int64_t panel_width);
WeightShape matrix_shape(DimsView dims, bool transposed, int64_t panel_width);

// Writes the lines of a panel from `count` columns, which may be unaligned. The lines' other columns stay as they are.
void copy_lines(const Kernels& kernels, const WeightShape& shape, const void* columns, int64_t count, float* lines);

// The same for all the panels of a matrix, whose bias is zero. Columns beyond the last keep
// whatever was there: their sums are never stored.
void pack_matrix(const Kernels& kernels, const WeightShape& shape, const float* matrix, float* panels);

struct WeightFactors {
  float weights = 1;
  float bias = 1;
  ChannelAffine affine;  // applies to the result

  std::vector<double> key() const;
};

// Constants are packed once, and anything else on each run.
class Weights {
 public:
  using Describe = std::function<WeightShape(DimsView dims)>;

  // `bias` may be absent, or have one element for all columns. If both are constant, the weights may be half
  // floats, and a shape may ask for bf16.
  Weights(Builder& builder, ValueId weights, ValueId bias, WeightFactors factors, Describe describe);
  Weights(ValueId weights, const WeightShape& shape, Packings::Packed packed)
      : value_(weights), describe_([shape](DimsView) { return shape; }), packed_(std::move(packed)) {}

  // Whether a product of these may round its factors to bf16.
  static bool may_round(const Builder& builder, NodeView node, ValueId bias);

  WeightShape shape(const Frame& frame) const { return describe_(frame.dims(value_)); }

  // The matrices as they lie, if a run computes them and packing would only move their elements. Otherwise no slot.
  Slot as_given() const;

  float* reserve(const Frame& frame, Scratch& scratch) const;

  // The panels of each matrix, one after another. `reserved` is from reserve().
  const float* panels(const Frame& frame, float* reserved) const;

 private:
  ValueId value_;
  Describe describe_;
  Packings::Packed packed_;
  Slot weights_;
  Slot bias_;
  WeightFactors factors_;
};

}  // namespace tenon::cpu
