// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "formats/tensor_file.hpp"

namespace tenon::core {

bool is_npy(std::string_view bytes);

// Takes either byte order, and C or Fortran order.
Tensor read_npy(std::string_view bytes);

EncodedTensor encode_npy(const Tensor& tensor);

}  // namespace tenon::core
