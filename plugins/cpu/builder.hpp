// Turns a graph into steps. Each op's builder asks for its inputs in the layout that it wants, may absorb the nodes
// that follow it, and adds a step.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "coded_values.hpp"
#include "tenon/sdk/fusion.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::cpu {

struct Storage {
  enum class Kind { kArena, kScratch, kConstant, kBound, kInput, kOutput };

  Kind kind = Kind::kArena;
  ValueId value = kNoValue;  // gives the size of arena memory, and the contents of a bound value
  tenon_dtype dtype = TENON_DTYPE_NONE;
  size_t operand = 0;  // of an input or an output
  const void* constant = nullptr;
  size_t first_step = 0;
  size_t last_step = 0;
};

struct Step {
  NodeView node;  // for messages
  RunStep run;
  SizeScratch size_scratch;
  size_t scratch_storage = 0;
  std::vector<ValueId> results;  // the step is skipped when all of them are empty
  bool may_flush = false;        // denormals
};

struct Schedule {
  std::vector<Step> steps;
  std::vector<Storage> storages;  // in order of first_step
  std::vector<std::shared_ptr<void>> aligned_constants;
};

using BuildOp = void (*)(Builder& builder, NodeView node);
using Derive = std::function<void(const Frame& frame, Slot from, Slot to)>;

void copy_slot(const Frame& frame, Slot from, Slot to);

class Builder {
 public:
  Builder(GraphView graph, const Context& context);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  GraphView graph() const { return graph_; }
  const Context& context() const { return context_; }

  // ---- For an op's builder. An absent value gives an absent slot.

  Slot read(ValueId value, Layout layout = Layout::kPlain);
  Slot read_as_is(ValueId value) { return read(value, layout_of(value)); }
  Slot read_unaligned(ValueId value);  // plain; saves copying a large constant, for a step that reads with memcpy
  Slot write(ValueId value, Layout layout = Layout::kPlain);

  // Uses every slot that was read or written since the last step.
  void add_step(RunStep run, SizeScratch size_scratch = nullptr);

  // A step that needs scratch memory. Job(operands, frame, scratch) takes what it needs and touches no tensor, since it
  // also serves to size that memory; Job::run() does the work.
  template <class Job, class Operands>
  void add_job(Operands operands) {
    const auto shared = std::make_shared<const Operands>(std::move(operands));
    add_step(
        [shared](const Frame& frame) {
          Scratch scratch(frame.scratch());
          Job(*shared, frame, scratch).run();
        },
        [shared](const Frame& frame, Scratch& scratch) { const Job sized(*shared, frame, scratch); });
  }

  // Makes `value` the same elements as a slot, in the same order, with no step.
  void alias(ValueId value, Slot slot, Layout layout = Layout::kPlain);

  Layout layout_of(ValueId value) const;

  // Whether a step that is added now may read `value`.
  bool is_ready(ValueId value) const;

  // Whether an exact zero in `value` may become a tiny number, or the other way round. shortcuts.hpp has the reason.
  bool tolerates_noise(ValueId value) const { return tolerates_noise_[value]; }

  // As Packings::get.
  Packings::Packed packed(Packings::Key key, size_t bytes, const std::function<void(std::byte*)>& pack) const {
    return context_.packings().get(std::move(key), bytes, slabs_, pack);
  }

  sdk::Fusion& fusion() { return fusion_; }

  CodedValues& coded() { return coded_; }

  // ---- For coded values, whose slots are kept apart from those that read() gives.

  Slot source(ValueId value);  // the slot in which it first appears
  Slot use(Slot slot);         // in the next step
  Slot write_apart(ValueId value, tenon_dtype dtype, Layout layout);
  void set_layout(ValueId value, Layout layout) { first_layouts_[value] = layout; }

  // A slot of the same shape, from a step that comes before the one being built.
  Slot derive(Slot from, tenon_dtype dtype, Layout layout, Derive derive);

  // Builds a node as if its first inputs were these slots, and its outputs had their type. Gives the outputs' slots.
  std::vector<Slot> build_with(NodeView node, std::span<const Slot> inputs, BuildOp build);

  // ---- For the program.

  // False if the node was absorbed.
  bool begin_node(NodeView node);
  Schedule finish();

 private:
  Slot& slot_of(ValueId value, Layout layout) { return slots_[value][static_cast<size_t>(layout)]; }
  Slot add_slot(ValueId value, Layout layout, Storage storage);
  Slot add_storage(ValueId value, tenon_dtype dtype, Layout layout, Storage storage);
  void add_earlier_step(Slot from, Slot to, Derive derive);

  GraphView graph_;
  Context context_;
  Schedule schedule_;
  std::vector<std::array<Slot, 2>> slots_;  // by value and layout
  std::vector<Layout> first_layouts_;
  std::vector<tenon_dtype> dtypes_;
  CodedValues coded_{*this};
  sdk::Fusion fusion_;
  std::vector<bool> tolerates_noise_;
  mutable Slabs slabs_;

  NodeView node_;
  std::vector<size_t> used_;
  std::vector<ValueId> written_;
};

}  // namespace tenon::cpu
