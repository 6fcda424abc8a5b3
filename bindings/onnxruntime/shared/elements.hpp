// Elements as ONNX Runtime lays them out. Unlike Tenon, it packs those of under 8 bits.
#pragma once

#include "shared/errors.hpp"
#include "tenon/sdk/shape.hpp"

namespace tenon::ort {

using sdk::Dims;
using sdk::DimsView;

// Tenon numbers the types as ONNX does. So does ONNX Runtime, but for the last three, which it has in another order.
inline tenon_dtype dtype_of(int type) {
  constexpr std::array kLast{TENON_U2, TENON_I2, TENON_F8E8M0};
  return type >= TENON_F8E8M0 && type <= TENON_I2 ? kLast[static_cast<size_t>(type - TENON_F8E8M0)] : type;
}

inline ONNXTensorElementDataType element_type_of(tenon_dtype dtype) {
  return static_cast<ONNXTensorElementDataType>(dtype_of(dtype_of(dtype)));  // three turns of three are none
}

inline bool is_packed(tenon_dtype dtype) { return dtype != TENON_STRING && sdk::dtype_bits(dtype) < 8; }

// Of any type but strings.
size_t packed_bytes(tenon_dtype dtype, DimsView dims);

// Whether Tenon can work on such elements where they lie.
bool is_usable_in_place(tenon_dtype dtype, const void* data);

// The first needs elements that are usable in place, and keeps nothing alive.
Tensor borrowed(tenon_dtype dtype, DimsView dims, const void* data);
Tensor copied(tenon_dtype dtype, DimsView dims, const void* data);

// Writes the tensor's packed_bytes.
void store(const Tensor& tensor, void* data);

}  // namespace tenon::ort
