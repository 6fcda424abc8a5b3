#include "program.hpp"

#include "coded_ops.hpp"
#include "pages.hpp"
#include "patterns.hpp"
#include "tenon/sdk/group_query_attention.hpp"
#include "tenon/sdk/report.hpp"

namespace tenon::cpu {

class CpuExecution final : public sdk::Execution {
 public:
  CpuExecution(GraphView graph, const Schedule& schedule, const Context& context)
      : graph_(graph),
        schedule_(schedule),
        frame_(context, schedule.storages.size()),
        idle_(schedule.steps.size()),
        arena_(context.services()) {
    for (size_t i = 0; i < schedule.storages.size(); ++i) {
      const Storage& storage = schedule.storages[i];
      blocks_.push_back({.first = storage.first_step, .last = storage.last_step});
      if (storage.kind == Kind::kInput || storage.kind == Kind::kOutput) operands_.push_back(i);
    }
    // Steps are in the order of their nodes.
    size_t node = 0;
    for (const Step& step : schedule.steps) {
      while (graph.node(node).abi() != step.node.abi()) ++node;
      nodes_.push_back(node);
    }
  }

  void bind(const tenon_bind_args& args) override {
    frame_.shapes_ = args.shapes;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const Storage& storage = schedule_.storages[i];
      const void* fixed = storage.kind == Kind::kBound ? args.contents[storage.value] : storage.constant;
      frame_.addresses_[i] = static_cast<std::byte*>(const_cast<void*>(fixed));
    }
    size_blocks();
    arena_.reserve(planner_.plan(blocks_));
    for (size_t i = 0; i < blocks_.size(); ++i) {
      if (frame_.addresses_[i] == nullptr) frame_.addresses_[i] = arena_.data() + blocks_[i].offset;
    }
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    for (const size_t i : operands_) {
      const Storage& storage = schedule_.storages[i];
      frame_.addresses_[i] =
          static_cast<std::byte*>((storage.kind == Kind::kInput ? inputs : outputs)[storage.operand].data);
    }
    frame_.set_control(control);
    for (size_t i = 0; i < schedule_.steps.size(); ++i) {
      if (idle_[i]) continue;
      const Step& step = schedule_.steps[i];
      frame_.allow_flushing(step.may_flush);
      frame_.scratch_ = step.size_scratch ? frame_.addresses_[step.scratch_storage] : nullptr;
      sdk::with_context([&] { return step.node.label(); }, [&] { control.step(nodes_[i], [&] { step.run(frame_); }); });
    }
  }

 private:
  using Kind = Storage::Kind;

  void size_blocks() {
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const Storage& storage = schedule_.storages[i];
      const bool is_tensor = storage.kind == Kind::kArena;
      blocks_[i].bytes = is_tensor ? sdk::byte_count(storage.dtype, frame_.dims(storage.value)) : 0;
    }
    for (size_t i = 0; i < schedule_.steps.size(); ++i) {
      const Step& step = schedule_.steps[i];
      idle_[i] = std::ranges::all_of(step.results, [&](ValueId value) {
        return sdk::all_known(frame_.dims(value)) && element_count(frame_.dims(value)) == 0;
      });
      if (idle_[i] || !step.size_scratch) continue;
      Scratch scratch;
      sdk::with_context([&] { return step.node.label(); }, [&] { step.size_scratch(frame_, scratch); });
      blocks_[step.scratch_storage].bytes = scratch.bytes();
    }
  }

  GraphView graph_;
  const Schedule& schedule_;
  Frame frame_;
  std::vector<size_t> nodes_;       // by step
  std::vector<bool> idle_;          // by step
  std::vector<sdk::Block> blocks_;  // by storage
  std::vector<size_t> operands_;    // the storages that are inputs or outputs
  sdk::MemoryPlanner planner_;
  Pages arena_;
};

namespace {

class CpuProgram final : public sdk::Program {
 public:
  CpuProgram(GraphView graph, Schedule schedule, const Context& context)
      : graph_(graph), schedule_(std::move(schedule)), context_(context) {}

  std::unique_ptr<sdk::Execution> create_execution() const override {
    return std::make_unique<CpuExecution>(graph_, schedule_, context_);
  }

  size_t shared_input(size_t output) const { return appended_inputs_[output]; }

 private:
  GraphView graph_;
  Schedule schedule_;
  Context context_;
  std::vector<size_t> appended_inputs_ = sdk::gqa::appended_inputs(graph_);
};

using BuildNode = std::function<void(Builder&)>;

// How each node is built. It is empty for one that only a pattern needs.
std::vector<BuildNode> plan_nodes(sdk::Fusion& fusion, const OpTable& table) {
  const GraphView graph = fusion.graph();
  std::vector<BuildNode> plan(graph.node_count());
  std::vector<bool> needed(graph.value_count());
  const auto need = [&](ValueId value) {
    if (value != kNoValue) needed[value] = true;
  };
  std::ranges::for_each(graph.outputs(), need);
  for (size_t i = plan.size(); i-- > 0;) {
    const NodeView node = graph.node(i);
    if (std::ranges::none_of(node.outputs(), [&](ValueId value) { return value != kNoValue && needed[value]; })) {
      fusion.reserve(i);
      continue;
    }
    std::optional<Match> match;
    for (const auto find : {match_integer_product, match_transposes_into_attention, match_transpose_into_product,
                            match_gated_conv, match_shuffle}) {
      if (!match) match = find(fusion, node);
    }
    if (match) {
      fusion.reserve(i);
      std::ranges::for_each(match->inputs, need);
      plan[i] = std::move(match->build);
    } else {
      std::ranges::for_each(node.inputs(), need);
      plan[i] = [node, build = table.at(node.full_op()).build](Builder& builder) {
        if (!build_on_codes(builder, node, build)) build(builder, node);
      };
    }
  }
  return plan;
}

}  // namespace

std::unique_ptr<sdk::Program> build_program(GraphView graph, const OpTable& table, const Context& context) {
  sdk::Report report(context.services(), sdk::concat("preparing ", graph.node_count(), " nodes"));
  Builder builder(graph, context);
  const std::vector<BuildNode> plan = plan_nodes(builder.fusion(), table);
  for (size_t i = 0; i < graph.node_count(); ++i) {
    const NodeView node = graph.node(i);
    context.services().note_prepared(i);
    if (!plan[i] || !builder.begin_node(node)) continue;
    sdk::with_context([&] { return node.label(); }, [&] { plan[i](builder); });
  }
  report.add_memory("packed weights on this device", context.packings().bytes());
  report.finish();
  return std::make_unique<CpuProgram>(graph, builder.finish(), context);
}

size_t shared_input(const sdk::Program& program, size_t output) {
  return static_cast<const CpuProgram&>(program).shared_input(output);
}

}  // namespace tenon::cpu
