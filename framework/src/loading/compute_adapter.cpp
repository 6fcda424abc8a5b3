#include "loading/compute_adapter.hpp"

#include "loading/plugin_call.hpp"
#include "platform/blocks.hpp"
#include "resources/tensor.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::core {
namespace {

using sdk::kNoValue;
using sdk::ValueId;

// What the executions of one program share.
struct Schedule {
  decltype(tenon_plugin::compute) compute;
  tenon_device* device;
  sdk::GraphView graph;
  AccountPtr account;
  std::vector<Tensor> constants;     // by value, aligned
  std::vector<ValueId> temporaries;  // the computed values that aren't outputs of the graph
  std::vector<sdk::Block> blocks;    // their lifetimes
};

class NodeByNode final : public sdk::Execution {
 public:
  explicit NodeByNode(const Schedule& schedule)
      : schedule_(schedule),
        graph_(schedule.graph),
        blocks_(schedule.blocks),
        views_(graph_.value_count()),
        charge_(schedule.account) {}

  void bind(const tenon_bind_args& args) override {
    for (ValueId id = 0; id < views_.size(); ++id) {
      void* data = args.contents[id] != nullptr ? const_cast<void*>(args.contents[id]) : schedule_.constants[id].data;
      views_[id] = {args.shapes[id], data, graph_.dtype(id)};
    }
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const tenon_view& view = views_[schedule_.temporaries[i]];
      blocks_[i].bytes = sdk::byte_count(view.dtype, sdk::dims_of(view.shape));
    }
    const size_t bytes = planner_.plan(blocks_);
    if (bytes > most_bytes_) charge_.resize(bytes);
    most_bytes_ = std::max(most_bytes_, bytes);
    arena_.reserve(bytes);
    for (size_t i = 0; i < blocks_.size(); ++i)
      views_[schedule_.temporaries[i]].data = arena_.data() + blocks_[i].offset;
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    for (size_t i = 0; i < graph_.inputs().size(); ++i) views_[graph_.inputs()[i]].data = inputs[i].data;
    for (size_t i = 0; i < graph_.outputs().size(); ++i) views_[graph_.outputs()[i]].data = outputs[i].data;
    for (size_t i = 0; i < graph_.node_count(); ++i) {
      const sdk::NodeView node = graph_.node(i);
      collect(node.inputs(), node_inputs_);
      collect(node.outputs(), node_outputs_);
      const auto compute = [&] {
        call_plugin(schedule_.compute, schedule_.device, node.abi(), node_inputs_.data(), node_outputs_.data(),
                    control.abi());
      };
      with_context([&] { return node.label(); }, [&] { control.step(i, compute); });
    }
  }

 private:
  void collect(std::span<const ValueId> ids, std::vector<tenon_view>& list) const {
    list.clear();
    for (const ValueId id : ids) list.push_back(id == kNoValue ? tenon_view{} : views_[id]);
  }

  const Schedule& schedule_;
  sdk::GraphView graph_;
  std::vector<sdk::Block> blocks_;
  std::vector<tenon_view> views_;
  std::vector<tenon_view> node_inputs_;
  std::vector<tenon_view> node_outputs_;
  sdk::MemoryPlanner planner_;
  HostBytes arena_;
  size_t most_bytes_ = 0;
  Charge charge_;
};

class AdaptedProgram final : public sdk::Program {
 public:
  explicit AdaptedProgram(Schedule schedule) : schedule_(std::move(schedule)) {
    align_constants();
    find_lifetimes();
  }

  std::unique_ptr<sdk::Execution> create_execution() const override { return std::make_unique<NodeByNode>(schedule_); }

 private:
  void align_constants() {
    const sdk::GraphView graph = schedule_.graph;
    schedule_.constants.resize(graph.value_count());
    for (ValueId id = 0; id < graph.value_count(); ++id) {
      if (!graph.is_constant(id)) continue;
      const Tensor given{graph.dtype(id), graph.dims(id),
                         static_cast<std::byte*>(const_cast<void*>(graph.value(id).data))};
      schedule_.constants[id] = given.is_aligned() ? given : Tensor::copy_of(given.dtype, given.dims, given.data);
    }
  }

  void find_lifetimes() {
    const sdk::GraphView graph = schedule_.graph;
    std::vector<size_t> last_read(graph.value_count());
    for (size_t i = 0; i < graph.node_count(); ++i) {
      for (const ValueId id : graph.node(i).inputs()) {
        if (id != kNoValue) last_read[id] = i;
      }
    }
    for (size_t i = 0; i < graph.node_count(); ++i) {
      for (const ValueId id : graph.node(i).outputs()) {
        if (id == kNoValue || std::ranges::count(graph.outputs(), id) != 0) continue;
        schedule_.temporaries.push_back(id);
        schedule_.blocks.push_back({.first = i, .last = std::max(i, last_read[id])});
      }
    }
  }

  Schedule schedule_;
};

class AdaptedDevice final : public sdk::Device {
 public:
  AdaptedDevice(const tenon_plugin& table, tenon_device* device, AccountPtr account)
      : compute_(table.compute), device_(device), account_(std::move(account)) {}

  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override {
    return std::make_unique<AdaptedProgram>(Schedule{compute_, device_, graph, account_});
  }

 private:
  decltype(tenon_plugin::compute) compute_;
  tenon_device* device_;
  AccountPtr account_;
};

}  // namespace

std::unique_ptr<sdk::Device> adapt_compute(const tenon_plugin& table, tenon_device* device, AccountPtr account) {
  return std::make_unique<AdaptedDevice>(table, device, std::move(account));
}

}  // namespace tenon::core
