// ONNX Runtime shows a graph through accessors, and Tenon reads ONNX. This writes the one as the other.
#pragma once

#include <set>

#include "provider/runtime.hpp"

namespace tenon::ort {

// Some of a graph's nodes, in an order in which they can run. What else they read must be an initializer.
struct Subgraph {
  const OrtGraph* graph;
  Nodes nodes;
  Values inputs{};
  Values outputs{};
};

// By name, the inputs whose declared sizes ONNX Runtime enforces. What it has noted of other values may be out of date.
using CheckedInputs = std::set<std::string, std::less<>>;

enum class Weights { kBorrowed, kCopied };

Model model_of(const Subgraph& subgraph, const CheckedInputs& checked, Weights weights, const Config& config);

}  // namespace tenon::ort
