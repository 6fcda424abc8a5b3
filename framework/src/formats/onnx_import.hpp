// ONNX in, a checked graph out.
#pragma once

#include "formats/onnx_reader.hpp"

namespace tenon::core {

struct OnnxModel {
  Graph graph;
  ModelInfo info;
};

// Functions are written out. The nodes come out sorted, upgraded, and with their types and shapes inferred. A node that
// this version can't run stays in the graph, with its `problem` set; what depends on it stays unchecked, with no
// `schema`.
OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files);

}  // namespace tenon::core
