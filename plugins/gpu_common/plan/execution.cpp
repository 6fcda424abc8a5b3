#include "plan/execution.hpp"

#include "device/buffers.hpp"
#include "device/imports.hpp"
#include "kernels/chain.hpp"
#include "plan/guards.hpp"
#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::gpu {
namespace {

class GpuProgram final : public sdk::Program {
 public:
  GpuProgram(Gpu& own_gpu, Tuner& own_tuner, GraphView own_graph, Schedule schedule)
      : gpu(own_gpu), tuner(own_tuner), graph(own_graph), schedule_(std::move(schedule)) {}

  std::unique_ptr<sdk::Execution> create_execution() const override;
  Frame make_frame() const { return {gpu, tuner, graph, schedule_.constants}; }

  // The ports are the graph's inputs, and then its outputs.
  void record(Frame& frame, const tenon_bind_args& args, bool is_wide) const {
    frame.reset(args, is_wide);
    for (const ValueId value : graph.inputs()) frame.set(value, frame.add_input(graph.dtype(value), frame.dims(value)));
    for (const Step& step : schedule_.steps) record(frame, step);
    for (const ValueId value : graph.outputs()) {
      Tensor result = frame.get(value);
      if (!frame.is_fit_for_output(result)) result = dense_copy(frame, result, result.dtype());
      frame.add_output(result);
    }
  }

  void compile_if_fixed() const {
    std::vector<tenon_shape> shapes;
    for (ValueId value = 0; value < graph.value_count(); ++value) {
      if (graph.rank(value) < 0 || !sdk::all_known(graph.dims(value)) || graph.value(value).kind == TENON_VALUE_BOUND)
        return;
      shapes.push_back(graph.value(value).shape);
    }
    const std::vector<const void*> contents(shapes.size());
    Frame frame = make_frame();
    record(frame, {sizeof(tenon_bind_args), shapes.size(), shapes.data(), contents.data()}, false);
    compile_kernels(frame);
  }

  size_t shared_input(size_t output) const { return appended_inputs_[output]; }

  Gpu& gpu;
  Tuner& tuner;
  GraphView graph;

  // What has once been too large for f16 is likely to be so again, so the program stays in f32 from then on.
  mutable std::atomic<bool> has_overflowed{false};

 private:
  void record(Frame& frame, const Step& step) const {
    if (std::ranges::all_of(step.results, [&](ValueId value) { return element_count(frame.dims(value)) == 0; })) {
      for (const ValueId value : step.results) frame.set(value, frame.allocate(graph.dtype(value), frame.dims(value)));
      return;
    }
    frame.set_node(step.node);
    sdk::with_context([&] { return graph.node(step.node).label(); }, [&] { step.record(frame); });
  }

  Schedule schedule_;
  std::vector<size_t> appended_inputs_ = sdk::gqa::appended_inputs(graph);
};

class GpuExecution final : public sdk::Execution {
 public:
  explicit GpuExecution(const GpuProgram& program)
      : program_(program), gpu_(program.gpu), frame_(program.make_frame()), imports_(gpu_), replay_(gpu_) {}

  void bind(const tenon_bind_args& args) override {
    args_ = args;
    runs_ = 0;
    load();
    if (program_.tuner.works_in_background()) return;
    program_.tuner.tune(frame_.untuned());
    if (frame_.is_outdated()) load();
  }

  // The work is done here, and not in wait(), since a long run is cut into submissions that follow one another.
  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    if (!is_loaded_ || is_wide_ != program_.has_overflowed || frame_.is_outdated()) load();
    imports_.begin_run();
    Status status = play(inputs, outputs, control);
    if (status[STATUS_OVERFLOW] != 0 && !is_wide_) {
      gpu_.services().log(TENON_LOG_INFO, "a result was too large for f16, so this model goes on in f32");
      program_.has_overflowed = true;
      load();
      status = play(inputs, outputs, control);
    }
    if (status[STATUS_ERROR] != 0) report(status[STATUS_ERROR]);
    // Shapes that come only once aren't worth it.
    if (++runs_ == 2 && program_.tuner.works_in_background()) program_.tuner.tune(frame_.untuned());
  }

 private:
  void load() {
    is_loaded_ = false;
    is_wide_ = program_.has_overflowed;
    program_.record(frame_, args_, is_wide_);
    if (gpu_.options().guards) guards_.add_to(frame_);
    replay_.load(frame_);
    is_loaded_ = true;
  }

  void locate(const tenon_operand& operand, bool is_written) {
    const uint64_t bytes = frame_.recording().ports[locations_.size()].bytes;
    const auto* buffer = static_cast<const GpuBuffer*>(sdk::Buffer::of(operand));
    if (buffer != nullptr && bytes != 0)
      return locations_.push_back({nullptr, buffer->region(bytes), buffer->is_bindable(bytes)});
    const Region imported = imports_.find(operand.data, bytes, is_written);
    locations_.push_back({operand.data, imported, imported.memory != nullptr && !gpu_.driver().needs_staging()});
  }

  Status play(const tenon_operand* inputs, const tenon_operand* outputs, const sdk::RunControl& control) {
    locations_.clear();
    const std::span results(outputs, program_.graph.outputs().size());
    for (const tenon_operand& input : std::span(inputs, program_.graph.inputs().size()))
      locate(input, input.data != nullptr && std::ranges::count(results, input.data, &tenon_operand::data) != 0);
    for (const tenon_operand& output : results) locate(output, true);
    if (gpu_.options().guards) guards_.locate(locations_);
    const std::shared_lock turn(gpu_.timing_mutex());
    const Status status = replay_.run(locations_, &control);
    guards_.check();
    return status;
  }

  [[noreturn]] void report(uint32_t error) const {
    const GraphView graph = program_.graph;
    if (error / 4 >= graph.node_count()) sdk::fail(TENON_DEVICE_LOST, "the device wrote a status that means nothing");
    sdk::invalid(graph.node(error / 4).label(), ": ",
                 error % 4 == ERROR_INDEX ? "an index is out of range" : "integer division by zero");
  }

  const GpuProgram& program_;
  Gpu& gpu_;
  Frame frame_;
  Imports imports_;
  Replay replay_;
  Guards guards_;
  tenon_bind_args args_{};
  bool is_loaded_ = false;
  bool is_wide_ = false;
  uint64_t runs_ = 0;  // since the last bind
  std::vector<Location> locations_;
};

std::unique_ptr<sdk::Execution> GpuProgram::create_execution() const { return std::make_unique<GpuExecution>(*this); }

}  // namespace

std::unique_ptr<sdk::Program> make_program(Gpu& gpu, Tuner& tuner, GraphView graph, Schedule schedule) {
  auto program = std::make_unique<GpuProgram>(gpu, tuner, graph, std::move(schedule));
  program->compile_if_fixed();
  return program;
}

size_t shared_input(const sdk::Program& program, size_t output) {
  return static_cast<const GpuProgram&>(program).shared_input(output);
}

}  // namespace tenon::gpu
