// Turns a graph into steps. Fusion and weights are settled here, once; a step records its dispatches at each bind.
#pragma once

#include "chain.hpp"
#include "constants.hpp"
#include "tenon/sdk/fusion.hpp"

namespace tenon::gpu {

// The values of a graph, for one set of shapes.
class Frame : public Recorder {
 public:
  Frame(Gpu& gpu, GraphView graph, const std::vector<Constant>& constants)
      : Recorder(gpu), graph_(graph), constants_(constants) {}

  void reset(const tenon_bind_args& args);

  GraphView graph() const { return graph_; }
  DimsView dims(ValueId value) const { return sdk::dims_of(args_.shapes[value]); }

  // An absent value gives an absent tensor, and no integers.
  Tensor get(ValueId value);
  Dims integers(ValueId value) const;

  // NULL unless the value is constant or bound.
  const void* contents(ValueId value) const;

  // A literal, where one element is known by now.
  Operand operand(ValueId value);

  void set(ValueId value, const Tensor& tensor) { tensors_[value] = tensor; }

 private:
  GraphView graph_;
  const std::vector<Constant>& constants_;
  tenon_bind_args args_{};
  std::vector<Tensor> tensors_;
};

struct Step {
  size_t node;
  std::vector<ValueId> results;  // the step is skipped when all of them are empty
  std::function<void(Frame&)> record;
};

struct Schedule {
  ConstantPool pool;
  std::vector<Constant> constants;  // by value
  std::vector<Step> steps;
};

class Builder {
 public:
  Builder(Gpu& gpu, GraphView graph);

  Gpu& gpu() const { return gpu_; }
  GraphView graph() const { return fusion_.graph(); }
  sdk::Fusion& fusion() { return fusion_; }
  ConstantPool& pool() { return schedule_.pool; }

  // Says that a step will get() the value, so that a constant is uploaded. Returns it.
  ValueId read(ValueId value);

  // Whether a step that is added now may read `value`.
  bool is_ready(ValueId value) const { return graph().value(value).kind != TENON_VALUE_COMPUTED || written_[value]; }

  void add_step(std::vector<ValueId> results, std::function<void(Frame&)> record);

  // A step with one result, which `record` returns.
  template <class Record>
  void compute(ValueId result, Record record) {
    add_step({result}, [=](Frame& frame) { frame.set(result, record(frame)); });
  }

  void begin_node(size_t index) { node_ = index; }
  Schedule finish() { return std::move(schedule_); }

 private:
  Gpu& gpu_;
  sdk::Fusion fusion_;
  Schedule schedule_;
  std::vector<bool> written_;
  size_t node_ = 0;
};

}  // namespace tenon::gpu
