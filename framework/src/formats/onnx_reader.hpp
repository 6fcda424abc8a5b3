// Reads an ONNX model as it is written: in its own opset, with its nodes in any order and nothing checked.
#pragma once

#include "formats/model_files.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

struct OnnxModel {
  Graph graph;
  int64_t opset = 0;  // of ONNX's own domain; 0 if the model doesn't use it
  std::string producer;
  std::vector<std::string> nested_ops;  // those inside the bodies of If, Loop and the like
};

OnnxModel read_onnx(const std::shared_ptr<ModelFiles>& files);

}  // namespace tenon::core
