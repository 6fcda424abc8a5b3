// Reads a tenon_op.
#pragma once

#include "api/handles.hpp"
#include "runtime/eager.hpp"

namespace tenon::core {

// NULL gives an absent one.
Operand operand_of(const tenon_tensor* tensor);

// All but its name, its number of outputs, and what it comes after.
// `host` may be NULL. Its plugins may define the op.
OpCall read_op(const tenon_op& op, Host* host);

// Adds the op, its attributes, and which of its inputs are absent.
void write_key(const tenon_op& op, KeyWriter& key);

}  // namespace tenon::core
