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
  std::vector<Port> optional_inputs{};  // those that have an initializer, and are constants in `graph`
};

// Functions are written out. The nodes come out sorted, upgraded, and with their types and shapes inferred. A node that
// this version can't run stays in the graph, with its `problem` set; what depends on it stays unchecked, with no
// `schema`. The optional inputs that are `given` follow the graph's others, and their initializers are dropped.
OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files, const CustomOps* custom_ops = nullptr,
                      const std::set<std::string>& given = {});

}  // namespace tenon::core
