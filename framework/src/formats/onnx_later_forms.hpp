// What ONNX and ONNX Runtime have added to an op since its definition here. The importer says that in the defined form,
// so that a plugin which has a kernel for the op goes on getting its nodes.
#pragma once

#include "graph/rewriter.hpp"

namespace tenon::core {

// Changes the node in place, where its attributes or its outputs are all that differ.
void adjust_later_form(Graph& graph, Node& node, int64_t opset);

// Returns false if the node stands as it is.
bool spell_out_later_form(Rewriter& r, int64_t opset);

}  // namespace tenon::core
