// Turns a graph into steps. Fusion and weights are settled here, once; a step records its launches at each bind.
#pragma once

#include "plan/frame.hpp"
#include "tenon/sdk/fusion.hpp"

namespace tenon::gpu {

struct Step {
  size_t node;
  std::vector<ValueId> results;  // the step is skipped when all of them are empty
  std::function<void(Frame&)> record;
};

struct Schedule {
  std::vector<Constant> constants;  // by value
  std::vector<Step> steps;
};

class Builder;
using BuildNode = void (*)(Builder& builder, NodeView node);

class Builder {
 public:
  Builder(Gpu& gpu, SharedWeights& shared, GraphView graph);

  Gpu& gpu() const { return gpu_; }
  GraphView graph() const { return fusion_.graph(); }
  sdk::Fusion& fusion() { return fusion_; }

  // In the graph's order, and once for each time that one reads it.
  std::span<const NodeView> readers(ValueId value) const { return readers_[value]; }

  // `key` tells the content from any other, in any program. `source` reads the constants in `from`, whose pages the
  // host may then drop.
  Constant add_constant(const std::string& key, ElementType type, DimsView dims, WeightBatch::Source source,
                        std::vector<ValueId> from = {});

  // The same for a few reals that have been worked out.
  Constant add_reals(DimsView dims, std::vector<float> reals);

  // Says that a step will get() the value, so that a constant is uploaded and a deferred node is built. Returns it.
  ValueId read(ValueId value);

  // Whether a step that is added now may read `value`.
  bool is_ready(ValueId value) const;

  // Puts a node off until its result is read, so that the reader may do its work itself.
  void defer(NodeView node, BuildNode build);

  // The node that is to write `value`, if it has been put off.
  std::optional<NodeView> deferred_writer(ValueId value) const;

  // Says that the current step does that node's work, and that nothing else reads its result.
  void take_over(NodeView node) { deferred_[node.output()] = {}; }

  void add_step(std::vector<ValueId> results, std::function<void(Frame&)> record);

  // A step with one result, which `record` returns.
  template <class Record>
  void compute(ValueId result, Record record) {
    add_step({result}, [=](Frame& frame) { frame.set(result, record(frame)); });
  }

  void begin_node(size_t index) { node_ = index; }

  // Uploads the weights.
  Schedule finish();

 private:
  struct Deferred {
    BuildNode build = nullptr;
    size_t node = 0;
    size_t depth = 0;  // of the deferred nodes that lead up to it
  };

  Gpu& gpu_;
  sdk::Fusion fusion_;
  WeightBatch weights_;
  Schedule schedule_;
  std::vector<std::vector<NodeView>> readers_;  // these three go by value
  std::vector<bool> written_;
  std::vector<Deferred> deferred_;
  size_t node_ = 0;
};

}  // namespace tenon::gpu
