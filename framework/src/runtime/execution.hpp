// What one run of a plan needs for itself: shapes, the tensors between stages, and the plugins' executions.
#pragma once

#include "runtime/control.hpp"
#include "runtime/plan.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::core {

class Execution {
 public:
  // Both must outlive it. `bodies` may be NULL if the plan has no control node.
  Execution(const Plan& plan, BodyRunner* bodies);

  // Both lists are in the model's order, and the inputs suit the model. An output that is empty gets a new tensor.
  // The thread's CancelScope applies. Stages are only bound again when a shape has changed.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options);

 private:
  // Where a value that crosses a stage's edge lies in this run.
  struct Place {
    tenon_operand operand{};
    sdk::AlignedBytes memory;
    Owned<tenon_buffer> buffer;
    size_t buffer_bytes = 0;
    Tensor whole;                        // a sequence, an optional, or the result of a control node
    std::optional<size_t> model_output;  // the first that it is
  };

  struct StageState {
    Owned<tenon_execution> execution;
    std::vector<tenon_shape> shapes;
    std::vector<const void*> contents;
    std::vector<tenon_operand> inputs;
    std::vector<tenon_operand> outputs;
  };

  void set_shape(ValueId id, DimsView dims);
  void hold(ValueId id, Tensor whole);
  Tensor tensor_of(ValueId id) const;
  void run_control_stage(const Node& node);
  void watch(ValueId id);
  void bind(const Stage& stage, StageState& state);
  void run_stage(const Stage& stage, StageState& state);
  tenon_run_control control();
  void note_time(size_t node, double seconds);
  void place_output(const Stage& stage, ValueId id);
  void* allocate_dynamic(size_t index, const tenon_shape* shape);
  Tensor& model_output(size_t index);
  void copy_remaining_outputs();

  const Plan& plan_;
  BodyRunner* bodies_;
  std::vector<Value> values_;
  std::vector<Place> places_;
  std::vector<StageState> states_;
  bool stale_ = true;  // the stages from here on need binding

  // Of the run in progress.
  std::span<Tensor> outputs_;
  const CancelFlag* cancel_ = nullptr;
  RunOptions options_;
  std::deque<std::string> texts_;  // of the strings that plugins have made
  std::vector<ValueId> held_;
  Clock::time_point next_span_;
  const Stage* running_ = nullptr;
  std::vector<bool> allocated_;
  std::exception_ptr allocation_error_;
};

}  // namespace tenon::core
