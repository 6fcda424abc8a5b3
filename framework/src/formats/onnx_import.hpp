// ONNX in, a checked graph out.
#pragma once

#include "formats/model_files.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

struct OnnxModel {
  Graph graph;
  int64_t opset = 0;  // of ONNX's own domain; 0 if the model doesn't use it
  std::string producer;
};

// Functions are written out. The nodes come out sorted, upgraded, and with their types and shapes inferred. A node that
// this version can't run stays in the graph, with its `problem` set; what depends on it stays unchecked, with no
// `schema`.
OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files);

}  // namespace tenon::core
