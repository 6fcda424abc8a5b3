// What the ids of constants tell of one another.
#pragma once

#include <cstdint>

namespace tenon::sdk {

// A matrix that the host has folded from the Transpose of a constant has this id, and the relation holds both ways. Its
// top bit keeps it apart from the ids that are counted up.
constexpr uint64_t transposed_constant_id(uint64_t id) { return id ^ (uint64_t{1} << 63); }

}  // namespace tenon::sdk
