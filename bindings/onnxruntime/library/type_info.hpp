// The types and shapes of values, and of a model's inputs and outputs.
#pragma once

#include "library/api.hpp"

namespace tenon::ort {

// For the client to release.
OrtTypeInfo* type_info_of(const tenon_port& port);

}  // namespace tenon::ort
