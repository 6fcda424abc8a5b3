// Nodes and inputs to try, made from an op's definition alone. Some break the op's rules, and are then left out.
#pragma once

#include "subject.hpp"

namespace tenon::checker {

// The op's example in each type that it allows, and in its usual type with each attribute or optional part changed.
std::vector<Example> variants_of(const Definition& op);

// The first input, and each that is like it, gets these dimensions.
Example resized(Example example, const Dims& dims);

// Others of the same rank, odd and empty ones among them, and then the example's own.
std::vector<Dims> other_sizes(const Example& example);

// "Gemm of f32[2,2], f32[2,2] with transA=1"
std::string describe(const Example& example);

}  // namespace tenon::checker
