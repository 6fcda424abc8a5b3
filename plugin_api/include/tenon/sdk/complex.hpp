// A complex tensor has the bytes of a real one with a last axis of two: the real part, then the imaginary.
#pragma once

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

constexpr tenon_dtype part_dtype(tenon_dtype complex) { return complex == TENON_C64 ? TENON_F32 : TENON_F64; }
constexpr tenon_dtype complex_dtype(tenon_dtype part) { return promote(part, TENON_C64); }

// One part of a complex tensor, counted in elements of part_dtype. Copy from it to split, and into it to merge.
struct ComplexPart {
  int64_t offset;
  Dims strides;
};

// `offset` and `strides` count complex elements.
inline ComplexPart complex_part(int64_t offset, DimsView strides, bool imaginary) {
  ComplexPart part{2 * offset + (imaginary ? 1 : 0), strides};
  for (int64_t& stride : part.strides) stride *= 2;
  return part;
}

}  // namespace tenon::sdk
