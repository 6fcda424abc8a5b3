// Records a schedule for each set of shapes, and runs it.
#pragma once

#include "builder.hpp"

namespace tenon::gpu {

std::unique_ptr<sdk::Execution> make_execution(Gpu& gpu, GraphView graph, const Schedule& schedule);

}  // namespace tenon::gpu
