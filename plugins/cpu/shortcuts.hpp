// Where the plugin may take a shortcut that loses exact zeros: Winograd's method leaves noise in their place, and
// flushing makes them of tiny numbers. Either changes only the last bits of what a learned layer makes of it. But it
// can change the kind of a result if a root, a quotient, a comparison or the app meets it first.
#pragma once

#include <vector>

#include "tenon/sdk/graph.hpp"

namespace tenon::cpu {

// Whether the node is a product with constant weights that seem learned, and not designed as a mask's or a blur's are.
bool has_learned_weights(sdk::GraphView graph, sdk::NodeView node);

// For each value, whether all paths from it reach a learned layer or a normalisation, through ops that are continuous.
std::vector<bool> values_that_tolerate_noise(sdk::GraphView graph);

// Whether the node is made of sums of products, which denormals slow down the most.
bool is_product(sdk::NodeView node);

}  // namespace tenon::cpu
