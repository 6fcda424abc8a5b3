#include "execution.hpp"

#include "buffers.hpp"
#include "guards.hpp"
#include "player.hpp"

namespace tenon::gpu {
namespace {

class GpuExecution final : public sdk::Execution {
 public:
  GpuExecution(Gpu& gpu, GraphView graph, const Schedule& schedule)
      : graph_(graph), schedule_(schedule), frame_(gpu, graph, schedule.constants), player_(gpu) {}

  // What is recorded depends on which operands are buffers, and only a run tells that.
  void bind(const tenon_bind_args& args) override {
    args_ = args;
    is_recorded_ = false;
  }

  // The work is done here, and not in wait(), since a long run is cut into submissions that follow one another.
  void run(const tenon_operand* given_inputs, const tenon_operand* given_outputs, sdk::RunControl control) override {
    const std::span inputs(given_inputs, graph_.inputs().size());
    const std::span outputs(given_outputs, graph_.outputs().size());
    if (!is_recorded_ || !suits(inputs_, inputs) || !suits(outputs_, outputs)) record_all(inputs, outputs);
    player_.upload([&](std::byte* memory) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        const Tensor& to = inputs_[i].tensor;
        if (!inputs_[i].is_buffer)
          to_device_form(to.dtype, to.count(), inputs[i].data, memory + Player::offset_of(frame_, to));
      }
    });
    list_copies(inputs_, inputs, copies_in_);
    list_copies(outputs_, outputs, copies_out_);
    for (Copy& copy : copies_out_) std::swap(copy.from, copy.to);
    player_.set_profiled(frame_, control.is_profiled());
    const std::span<const Copy> none;
    for (size_t i = 0, count = player_.submission_count(); i < count; ++i)
      player_.run(i, i == 0 ? copies_in_ : none, i + 1 == count ? copies_out_ : none, control);
    int32_t status = 0;
    player_.download([&](const std::byte* memory) {
      if (frame_.gpu().options().guards) check_guards(frame_, memory);
      if (checks_status_) status = sdk::load<int32_t>(memory + Player::offset_of(frame_, status_), 0);
      for (size_t i = 0; i < outputs.size(); ++i) {
        const Tensor& from = outputs_[i].tensor;
        if (!outputs_[i].is_buffer)
          to_host_form(from.dtype, from.count(), memory + Player::offset_of(frame_, from), outputs[i].data);
      }
    });
    if (status != 0) report(static_cast<uint32_t>(status));
  }

 private:
  // An input or an output, as it is in the execution's own memory.
  struct Edge {
    Tensor tensor;
    bool is_buffer = false;
    uint64_t bytes = 0;
  };

  static bool suits(std::span<const Edge> edges, std::span<const tenon_operand> operands) {
    return std::ranges::equal(edges, operands, [](const Edge& edge, const tenon_operand& operand) {
      return edge.is_buffer == (operand.buffer != nullptr);
    });
  }

  // From each buffer to its edge.
  void list_copies(std::span<const Edge> edges, std::span<const tenon_operand> operands,
                   std::vector<Copy>& copies) const {
    copies.clear();
    for (size_t i = 0; i < edges.size(); ++i) {
      if (!edges[i].is_buffer || edges[i].bytes == 0) continue;
      const Region own = frame_.storages()[edges[i].tensor.storage].region;
      copies.push_back({static_cast<GpuBuffer*>(sdk::Buffer::of(operands[i]))->region(edges[i].bytes),
                        {own.memory, own.offset, edges[i].bytes}});
    }
  }

  void record_all(std::span<const tenon_operand> inputs, std::span<const tenon_operand> outputs) {
    is_recorded_ = false;
    frame_.reset(args_);
    status_ = frame_.allocate(TENON_I32, {});
    frame_.try_to_place(status_);
    inputs_.clear();
    outputs_.clear();
    frame_.set_node(0);
    for (const ValueId value : graph_.inputs()) add_input(value, inputs[inputs_.size()].buffer != nullptr);
    for (const Step& step : schedule_.steps) record(step);
    for (const ValueId value : graph_.outputs()) {
      const Tensor result = frame_.get(value);
      const bool is_buffer = outputs[outputs_.size()].buffer != nullptr;
      outputs_.push_back(
          {is_buffer ? output_for_buffer(frame_, result) : placed_output(frame_, result, Storage::Kind::kDownload),
           is_buffer, sdk::byte_count(result.dtype, result.dims)});
    }
    checks_status_ = frame_.may_fail();
    if (checks_status_) {
      const size_t recorded = frame_.launch_count();
      copy(frame_, Operand::whole(0), status_);
      frame_.move_to_front(recorded);
    }
    if (frame_.gpu().options().guards) add_guards(frame_);
    player_.load(frame_);
    is_recorded_ = true;
  }

  void add_input(ValueId value, bool is_buffer) {
    const tenon_dtype dtype = graph_.dtype(value);
    const DimsView dims = frame_.dims(value);
    if (!is_buffer)
      return frame_.set(value, inputs_.emplace_back(Edge{frame_.input(dtype, dims, Storage::Kind::kUpload)}).tensor);
    const auto [copied, usable] = input_from_buffer(frame_, dtype, dims);
    inputs_.push_back({copied, true, sdk::byte_count(dtype, dims)});
    frame_.set(value, usable);
  }

  void record(const Step& step) {
    if (std::ranges::all_of(step.results, [&](ValueId value) { return element_count(frame_.dims(value)) == 0; })) {
      for (const ValueId value : step.results)
        frame_.set(value, frame_.allocate(graph_.dtype(value), frame_.dims(value)));
      return;
    }
    frame_.set_node(step.node);
    sdk::with_context([&] { return graph_.node(step.node).label(); }, [&] { step.record(frame_); });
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
  tenon_bind_args args_{};
  bool is_recorded_ = false;
  std::vector<Edge> inputs_;
  std::vector<Edge> outputs_;
  std::vector<Copy> copies_in_;
  std::vector<Copy> copies_out_;
  Tensor status_;
  bool checks_status_ = false;
};

}  // namespace

std::unique_ptr<sdk::Execution> make_execution(Gpu& gpu, GraphView graph, const Schedule& schedule) {
  return std::make_unique<GpuExecution>(gpu, graph, schedule);
}

}  // namespace tenon::gpu
