// What one run of a plan needs for itself: shapes, the tensors between stages, and the plugins' executions.
#pragma once

#include <memory_resource>

#include "platform/blocks.hpp"
#include "resources/shared_blocks.hpp"
#include "runtime/control.hpp"
#include "runtime/device_buffer.hpp"
#include "runtime/plan.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::core {

// A worker that is silent for this many times a run's usual time, and for the least time below, has hung.
inline constexpr int kSilenceFactor = 20;
inline constexpr Milliseconds kLeastSilence{2000};

class PlanExecution {
 public:
  // Both must outlive it. `bodies` may be NULL if the plan has no control node.
  PlanExecution(const Plan& plan, BodyRunner* bodies);

  // Both lists are in the model's order, and the inputs suit the model. An output that is empty gets a new tensor.
  // The thread's CancelScope applies. Stages are only bound again when a shape has changed.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options);

 private:
  // Where a value that crosses a stage's edge lies in this run.
  struct Place {
    tenon_operand operand{};
    DeviceMemory* on_device = nullptr;  // an input's or an output's own. `operand.data` may then be a copy.
    HostBytes memory;
    std::shared_ptr<SharedBlock> shared;  // in place of that
    Owned<tenon_buffer> buffer;
    size_t room = 0;  // in that memory or that buffer
    std::unique_ptr<Charge> charge;
    Tensor whole;  // a sequence, an optional, or the result of a control node
    Tensor spare;  // the last result of a branch or a deferred node, if nobody else has it
    bool keeps_spare = false;
    std::optional<size_t> model_output;  // the first that it is
  };

  struct StageState {
    Owned<tenon_execution> execution;
    std::vector<tenon_shape> shapes;
    std::vector<const void*> contents;
    std::vector<tenon_operand> inputs;
    std::vector<tenon_operand> outputs;
    BodyMemo memo;

    // In a worker, since it was last bound.
    int64_t runs = 0;
    Clock::duration usual_time{};
  };

  void take_input(size_t index, const Tensor& input);
  void set_shape(ValueId id, DimsView dims);
  void hold(ValueId id, Tensor whole);
  void release_held();
  void run_control_stage(const Node& node, StageState& state);
  void watch(ValueId id);
  void bind(const Stage& stage, StageState& state);
  void run_stage(const Stage& stage, StageState& state, int64_t start);
  Milliseconds silence_limit(const Stage& stage, const StageState& state) const;
  tenon_run_control control();
  void note_time(size_t node, double seconds);
  void* allocate_dynamic(size_t index, const tenon_shape* shape);

  // ---- execution_places.cpp

  Tensor tensor_of(ValueId id);
  void* host_data(ValueId id);
  void* host_room(ValueId id);
  tenon_operand input_operand(const Stage& stage, ValueId id);
  tenon_operand place_output(const Stage& stage, ValueId id);
  bool is_kept(size_t output) const;
  std::span<const int32_t> kept_results(const Node& node);
  const Tensor* input_to_append_to(size_t output, const Stage* stage);
  Tensor& model_output(size_t index, const Stage* stage = nullptr);
  void copy_remaining_outputs();

  const Plan& plan_;
  BodyRunner* bodies_;
  bool has_worker_;
  std::vector<Value> values_;
  std::vector<Place> places_;
  std::vector<StageState> states_;
  std::vector<size_t> appendable_inputs_;  // by output, once a run has asked
  bool stale_ = true;                      // the stages from here on need binding

  // Of the run in progress.
  std::span<const Tensor* const> inputs_;
  std::span<Tensor> outputs_;
  const CancelScope* cancel_ = nullptr;
  RunOptions options_;
  std::pmr::monotonic_buffer_resource texts_{std::pmr::new_delete_resource()};  // of the strings that plugins have made
  std::vector<ValueId> held_;
  std::vector<Tensor> control_inputs_;
  std::vector<Tensor> control_outputs_;
  std::vector<int32_t> kept_results_;
  std::vector<Span> spans_;
  const Stage* running_ = nullptr;
  std::vector<bool> allocated_;
  std::exception_ptr allocation_error_;
};

}  // namespace tenon::core
