// Which of a plan's outputs may be written over its inputs, as a decoder's cache is.
#pragma once

#include "runtime/plan.hpp"

namespace tenon::core {

// For each output of the plan's graph, the input that a run may append to in its place, or kNoInput. Whatever becomes
// of such a run, another can follow it on the same inputs.
std::vector<size_t> appendable_inputs(const Plan& plan);

}  // namespace tenon::core
