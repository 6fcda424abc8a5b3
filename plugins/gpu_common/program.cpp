#include "program.hpp"

#include "guards.hpp"
#include "op_table.hpp"
#include "player.hpp"
#include "tenon/sdk/report.hpp"

namespace tenon::gpu {
namespace {

class GpuExecution final : public sdk::Execution {
 public:
  GpuExecution(Gpu& gpu, GraphView graph, const Schedule& schedule)
      : graph_(graph), schedule_(schedule), frame_(gpu, graph, schedule.constants), player_(gpu) {}

  void bind(const tenon_bind_args& args) override {
    frame_.reset(args);
    status_ = frame_.allocate(TENON_I32, {});
    frame_.try_download(status_);
    inputs_.clear();
    outputs_.clear();
    for (const ValueId value : graph_.inputs())
      frame_.set(value, inputs_.emplace_back(frame_.input(graph_.dtype(value), frame_.dims(value))));
    for (const Step& step : schedule_.steps) record(step);
    for (const ValueId value : graph_.outputs()) outputs_.push_back(downloadable(frame_.get(value)));
    checks_status_ = frame_.may_fail();
    if (checks_status_) {
      const size_t recorded = frame_.launch_count();
      copy(frame_, Operand::whole(0), status_);
      frame_.move_to_front(recorded);
    }
    if (frame_.gpu().options().guards) add_guards(frame_);
    player_.load(frame_);
  }

  // The work is done here, and not in wait(), since a long run is cut into submissions that follow one another.
  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    player_.upload([&](std::byte* memory) {
      for (size_t i = 0; i < inputs_.size(); ++i) {
        to_device_form(inputs_[i].dtype, inputs_[i].count(), inputs[i].data,
                       memory + Player::offset_of(frame_, inputs_[i]));
      }
    });
    player_.cut_at_nodes(frame_, control.is_profiled());
    for (size_t i = 0; i < player_.submission_count(); ++i) control.step(player_.node_of(i), [&] { player_.run(i); });
    int32_t status = 0;
    player_.download([&](const std::byte* memory) {
      if (frame_.gpu().options().guards) check_guards(frame_, memory);
      if (checks_status_) status = sdk::load<int32_t>(memory + Player::offset_of(frame_, status_), 0);
      for (size_t i = 0; i < outputs_.size(); ++i) {
        to_host_form(outputs_[i].dtype, outputs_[i].count(), memory + Player::offset_of(frame_, outputs_[i]),
                     outputs[i].data);
      }
    });
    if (status != 0) report(static_cast<uint32_t>(status));
  }

 private:
  void record(const Step& step) {
    if (std::ranges::all_of(step.results, [&](ValueId value) { return element_count(frame_.dims(value)) == 0; })) {
      for (const ValueId value : step.results)
        frame_.set(value, frame_.allocate(graph_.dtype(value), frame_.dims(value)));
      return;
    }
    frame_.set_node(step.node);
    sdk::with_context([&] { return graph_.node(step.node).label(); }, [&] { step.record(frame_); });
  }

  Tensor downloadable(const Tensor& tensor) {
    if (frame_.try_download(tensor)) return tensor;
    Tensor dense = frame_.allocate(tensor.dtype, tensor.dims);
    frame_.try_download(dense);
    copy(frame_, tensor, dense);
    return dense;
  }

  [[noreturn]] void report(uint32_t status) const {
    if (status / 4 >= graph_.node_count()) sdk::fail(TENON_DEVICE_LOST, "the device wrote a status that means nothing");
    sdk::invalid(graph_.node(status / 4).label(), ": ",
                 status % 4 == ERROR_INDEX ? "an index is out of range" : "integer division by zero");
  }

  GraphView graph_;
  const Schedule& schedule_;
  Frame frame_;
  Player player_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
  Tensor status_;
  bool checks_status_ = false;
};

class GpuProgram final : public sdk::Program {
 public:
  GpuProgram(Gpu& gpu, GraphView graph, Schedule schedule) : gpu_(gpu), graph_(graph), schedule_(std::move(schedule)) {}

  std::unique_ptr<sdk::Execution> create_execution() const override {
    return std::make_unique<GpuExecution>(gpu_, graph_, schedule_);
  }

 private:
  Gpu& gpu_;
  GraphView graph_;
  Schedule schedule_;
};

class GpuDevice final : public sdk::Device {
 public:
  GpuDevice(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open)
      : gpu_(adapter, args, services, std::move(open)) {
    for (const auto add : {add_complex_ops, add_elementwise_ops, add_generation_ops, add_indexing_ops, add_linear_ops,
                           add_movement_ops, add_normalization_ops, add_reduction_ops, add_resize_ops}) {
      add(table_);
    }
  }

  std::string why_not(GraphView graph, NodeView node) const override {
    const auto op = table_.find(node.full_op());
    if (op == table_.end()) return "there is no kernel for this op";
    if (op->second.version != node.version()) return sdk::concat("version ", node.version(), " is not supported");
    for (const std::span<const ValueId> values : {node.inputs(), node.outputs()}) {
      for (const ValueId value : values) {
        if (value != kNoValue && sdk::dtype_size(graph.dtype(value)) > 8)
          return sdk::concat(sdk::dtype_name(graph.dtype(value)), " is not supported");
        if (value == kNoValue || !sdk::all_known(graph.dims(value))) continue;
        if (device_bytes(graph.dtype(value), graph.dims(value)) <= gpu_.limits().buffer_bytes) continue;
        return sdk::concat(sdk::type_text(graph.dtype(value), graph.dims(value)), " is too large for one buffer");
      }
    }
    return op->second.why_not(graph, node);
  }

  std::unique_ptr<sdk::Program> prepare(GraphView graph) override {
    sdk::Report report(gpu_.services(), sdk::concat("preparing ", graph.node_count(), " nodes"));
    Builder builder(gpu_, graph);
    for (size_t i = 0; i < graph.node_count(); ++i) {
      const NodeView node = graph.node(i);
      if (builder.fusion().is_absorbed(node)) continue;
      builder.begin_node(i);
      sdk::with_context([&] { return node.label(); }, [&] { table_.at(node.full_op()).build(builder, node); });
    }
    report.add_memory("this device's memory in use", gpu_.allocated_bytes());
    report.finish();
    return std::make_unique<GpuProgram>(gpu_, graph, builder.finish());
  }

 private:
  Gpu gpu_;
  OpTable table_;
};

}  // namespace

std::unique_ptr<sdk::Device> make_device(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services,
                                         OpenDriver open) {
  return std::make_unique<GpuDevice>(adapter, args, services, std::move(open));
}

}  // namespace tenon::gpu
