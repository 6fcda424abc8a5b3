// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "base/tensor.hpp"

namespace tenon::core {

bool is_npy(std::string_view bytes);

// Takes either byte order, and C or Fortran order.
Tensor read_npy(std::string_view bytes);

// The start of a .npy file. The tensor's bytes complete it.
std::string npy_header(const Tensor& tensor);

}  // namespace tenon::core
