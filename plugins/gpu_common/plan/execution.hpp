// A prepared graph, whose executions record its steps for each set of shapes, and run them.
#pragma once

#include "plan/builder.hpp"

namespace tenon::gpu {

// If the graph's shapes are fixed, its kernels are compiled now.
std::unique_ptr<sdk::Program> make_program(Gpu& gpu, Tuner& tuner, GraphView graph, Schedule schedule);

// As abi/ext/in_place.h has it.
size_t shared_input(const sdk::Program& program, size_t output);

}  // namespace tenon::gpu
