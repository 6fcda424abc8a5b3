// ONNX in, a checked graph out.
#pragma once

#include <set>

#include "formats/onnx_reader.hpp"

namespace tenon::core {

class CustomOps;

struct OnnxModel {
  Graph graph;
  ModelInfo info;
  std::set<std::string> foreign_ops{};  // those that it lacks and a plugin might define
};

// Functions are written out. The nodes come out sorted, upgraded, and with their types and shapes inferred. A node that
// this version can't run stays in the graph, with its `problem` set; what depends on it stays unchecked, with no
// `schema`.
OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files, const CustomOps* custom_ops = nullptr);

}  // namespace tenon::core
