// ONNX asks for sorted nodes, but tools that edit models forget.
#pragma once

#include "formats/onnx_reader.hpp"

namespace tenon::core {

// Sorts the nodes, keeping the file's order where it is valid, and finds `outer_names`. Its bodies are in order
// already.
void put_in_order(RawGraph& graph);

}  // namespace tenon::core
