#include "builder.hpp"

#include "pages.hpp"

#include <utility>

#include "shortcuts.hpp"
#include "strided.hpp"

namespace tenon::cpu {

using Kind = Storage::Kind;

void copy_slot(const Frame& frame, Slot from, Slot to) { copy(frame, frame.view(from), frame.view(to)); }

Builder::Builder(GraphView graph, const Context& context)
    : graph_(graph),
      context_(context),
      slots_(graph.value_count()),
      first_layouts_(graph.value_count(), Layout::kPlain),
      fusion_(graph),
      tolerates_noise_(values_that_tolerate_noise(graph)),
      node_(nullptr) {
  for (ValueId value = 0; value < graph.value_count(); ++value) dtypes_.push_back(graph.dtype(value));
  for (size_t i = 0; i < graph.inputs().size(); ++i) {
    add_slot(graph.inputs()[i], Layout::kPlain, {.kind = Kind::kInput, .operand = i});
  }
}

Slot Builder::add_storage(ValueId value, tenon_dtype dtype, Layout layout, Storage storage) {
  storage.value = value;
  storage.dtype = dtype;
  storage.first_step = storage.last_step = schedule_.steps.size();
  schedule_.storages.push_back(storage);
  return {value, dtype, layout, schedule_.storages.size() - 1};
}

Slot Builder::add_slot(ValueId value, Layout layout, Storage storage) {
  return slot_of(value, layout) = add_storage(value, dtypes_[value], layout, storage);
}

Slot Builder::source(ValueId value) {
  if (const Slot existing = slot_of(value, first_layouts_[value])) return existing;
  if (coded_.find(value) != nullptr) return slot_of(value, first_layouts_[value]) = coded_.decode(value);
  const tenon_value& given = graph_.value(value);
  if (given.kind == TENON_VALUE_COMPUTED) sdk::invalid("a node reads a value before it is written");
  const Kind kind = given.kind == TENON_VALUE_CONSTANT ? Kind::kConstant : Kind::kBound;
  return add_slot(value, Layout::kPlain, {.kind = kind, .constant = given.data});
}

Slot Builder::read(ValueId value, Layout layout) {
  if (value == kNoValue) return {};
  const Slot first = source(value);
  const void*& constant = schedule_.storages[first.storage].constant;
  if (reinterpret_cast<uintptr_t>(constant) % sdk::dtype_alignment(first.dtype) != 0) {
    const size_t bytes = sdk::byte_count(first.dtype, graph_.dims(schedule_.storages[first.storage].value));
    constant = std::memcpy(schedule_.aligned_constants.emplace_back(uncounted_block(bytes)).get(), constant, bytes);
  }
  if (!slot_of(value, layout)) slot_of(value, layout) = derive(first, first.dtype, layout, copy_slot);
  return use(slot_of(value, layout));
}

Slot Builder::use(Slot slot) {
  used_.push_back(slot.storage);
  return slot;
}

Slot Builder::read_unaligned(ValueId value) { return graph_.is_constant(value) ? source(value) : read(value); }

Slot Builder::write(ValueId value, Layout layout) {
  if (value == kNoValue) return {};
  first_layouts_[value] = layout;
  return slot_of(value, layout) = write_apart(value, dtypes_[value], layout);
}

Slot Builder::write_apart(ValueId value, tenon_dtype dtype, Layout layout) {
  written_.push_back(value);
  return use(add_storage(value, dtype, layout, {}));
}

void Builder::add_step(RunStep run, SizeScratch size_scratch) {
  const size_t index = schedule_.steps.size();
  for (const size_t storage : std::exchange(used_, {})) schedule_.storages[storage].last_step = index;
  const size_t scratch = schedule_.storages.size();
  if (size_scratch) schedule_.storages.push_back({.kind = Kind::kScratch, .first_step = index, .last_step = index});
  const bool may_flush =
      is_product(node_) && std::ranges::all_of(written_, [&](ValueId value) { return tolerates_noise(value); });
  schedule_.steps.push_back(
      {node_, std::move(run), std::move(size_scratch), scratch, std::exchange(written_, {}), may_flush});
}

// It leaves the slots of the step being built pending.
void Builder::add_earlier_step(Slot from, Slot to, Derive derive) {
  auto used = std::exchange(used_, {from.storage, to.storage});
  auto written = std::exchange(written_, {to.value});
  add_step([from, to, derive = std::move(derive)](const Frame& frame) { derive(frame, from, to); });
  schedule_.steps.back().may_flush = false;
  used_ = std::move(used);
  written_ = std::move(written);
}

Slot Builder::derive(Slot from, tenon_dtype dtype, Layout layout, Derive derive) {
  const Slot to = add_storage(from.value, dtype, layout, {});
  add_earlier_step(from, to, std::move(derive));
  return to;
}

std::vector<Slot> Builder::build_with(NodeView node, std::span<const Slot> inputs, BuildOp build) {
  std::map<ValueId, std::array<Slot, 2>> own;
  for (const Slot input : inputs) {
    if (!own.try_emplace(input.value, slots_[input.value]).second) continue;
    slots_[input.value] = {};
    slot_of(input.value, input.layout) = input;
  }
  for (const ValueId value : node.outputs()) {
    if (value != kNoValue) dtypes_[value] = inputs[0].dtype;
  }
  build(*this, node);
  for (const auto& [value, slots] : own) slots_[value] = slots;
  std::vector<Slot> outputs;
  for (const ValueId value : node.outputs()) {
    if (value == kNoValue) continue;
    outputs.push_back(std::exchange(slot_of(value, first_layouts_[value]), {}));
    dtypes_[value] = graph_.dtype(value);
  }
  return outputs;
}

void Builder::alias(ValueId value, Slot slot, Layout layout) {
  slot.value = value;
  slot.layout = first_layouts_[value] = layout;
  slot_of(value, layout) = slot;
  used_.clear();
}

Layout Builder::layout_of(ValueId value) const { return value == kNoValue ? Layout::kPlain : first_layouts_[value]; }

bool Builder::is_ready(ValueId value) const {
  return graph_.value(value).kind != TENON_VALUE_COMPUTED || slots_[value][static_cast<size_t>(layout_of(value))] ||
         coded_.find(value) != nullptr;
}

bool Builder::begin_node(NodeView node) {
  node_ = node;
  return !fusion_.is_absorbed(node);
}

Schedule Builder::finish() {
  for (size_t i = 0; i < graph_.outputs().size(); ++i) {
    const ValueId value = graph_.outputs()[i];
    const Slot first = source(value);
    const Slot plain = slot_of(value, Layout::kPlain);
    if (plain && schedule_.storages[plain.storage].kind == Kind::kArena) {
      schedule_.storages[plain.storage].kind = Kind::kOutput;
      schedule_.storages[plain.storage].operand = i;
    } else {
      add_earlier_step(first, add_slot(value, Layout::kPlain, {.kind = Kind::kOutput, .operand = i}), copy_slot);
    }
  }
  return std::move(schedule_);
}

}  // namespace tenon::cpu
