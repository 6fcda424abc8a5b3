// Computes the parts of a graph that depend on constants alone, once, with the same devices that run models.
#pragma once

#include "routing/router.hpp"

namespace tenon::core {

// Leaves a node alone if its result is much larger than its inputs, or if no device can run it.
void fold_constants(Graph& graph, const Host& host);

}  // namespace tenon::core
