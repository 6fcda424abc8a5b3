// The parts of a graph and of its inputs that a check in pieces works on.
#pragma once

#include <functional>
#include <optional>

#include "runtime/sequences.hpp"

namespace tenon::core {

// Whether the model lets a device round the node's first input to bytes.
inline bool may_round_to_bytes(const Node& node) {
  return node.op == "com.microsoft.MatMulNBits" && node.integer("accuracy_level") == 4;
}

std::vector<const Tensor*> pointers_to(std::span<const Tensor> tensors);

// One node as a graph of its own, for inputs of just these shapes.
struct Piece {
  // `inputs` has an entry for each of the node's, which is empty for an absent one. Throws if their shapes clash.
  Piece(const Graph& whole, const Node& node, std::span<const Tensor> inputs);

  // Whether an input of the node arrives with the run, and is no constant of the piece.
  static bool is_fed(const Graph& whole, const Node& node, size_t input);

  Graph graph;  // with an output for each that the node has
  Tensors feeds;
};

// The latter half of the inputs, along the longest axis of the largest for which `suits` holds. Others are cut with it
// if they have an axis of that length. Only those are cut for which `may_cut` holds.
std::optional<Tensors> halved(const Tensors& inputs, const std::function<bool(size_t input)>& may_cut,
                              const std::function<bool(const Tensors&)>& suits);

// A jump is an op that can turn a last bit into any difference, such as ArgMax, a comparison or a rounding. These are
// the last values before any: what the first jumps read, and the graph's outputs that follow none.
std::vector<Port> values_before_jumps(const Graph& graph);

}  // namespace tenon::core
