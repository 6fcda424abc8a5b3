// Tensors that are typed out, such as "0.667,1,0.8", "16000" or "[[1, 2], [3, 4]]".
#pragma once

#include "toolkit/sizes.hpp"

namespace tenon::toolkit {

// Whether text that names no file is meant as values for that input, or is more likely a file's name that is wrong.
bool looks_like_values(const std::string& text, const tenon_port& port);

// Whether it is one value, which fills whatever shape the input has.
bool is_single_value(const std::string& text, const tenon_port& port);

// `dims` are the input's, if it has a rank. A list lies along the last size that is free, and the others become 1.
Tensor read_values(const std::string& text, const tenon_port& port, const std::optional<Dims>& dims);

}  // namespace tenon::toolkit
