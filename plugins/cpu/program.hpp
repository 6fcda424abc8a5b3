// A prepared graph, and the executions that run its steps over one planned block of memory.
#pragma once

#include "op_table.hpp"
#include "tenon/sdk/plugin.hpp"

namespace tenon::cpu {

// `table` accepts every node of `graph`.
std::unique_ptr<sdk::Program> build_program(GraphView graph, const OpTable& table, const Context& context);

// As in tenon_in_place, for one of those programs.
size_t shared_input(const sdk::Program& program, size_t output);

}  // namespace tenon::cpu
