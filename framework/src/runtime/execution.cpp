#include "runtime/execution.hpp"

#include <utility>

#include "base/text.hpp"
#include "graph/inference.hpp"

namespace tenon::core {

Execution::Execution(const Plan& plan, BodyRunner* bodies)
    : plan_(plan),
      bodies_(bodies),
      values_(plan.graph().values),
      places_(values_.size()),
      states_(plan.stages().size()) {
  const std::vector<Port>& outputs = plan.graph().outputs;
  for (size_t i = outputs.size(); i-- > 0;) places_[outputs[i].value].model_output = i;
  for (const auto& [id, seed] : {std::pair(plan.graph().repeatable_seed, &options_.repeatable_seed),
                                 {plan.graph().fresh_seed, &options_.fresh_seed}}) {
    if (id != kNoValue) places_[id].operand.data = seed;
  }
}

void Execution::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  outputs_ = outputs;
  cancel_ = CancelScope::flag();
  options_ = options;
  texts_.clear();
  try {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const ValueId id = plan_.graph().inputs[i].value;
      if (is_container(values_[id].dtype)) {
        hold(id, *inputs[i]);
        continue;
      }
      set_shape(id, inputs[i]->dims);
      places_[id].operand.data = inputs[i]->data;
    }
    for (size_t i = 0; i < states_.size(); ++i) {
      throw_if_cancelled();
      const Stage& stage = plan_.stages()[i];
      if (const Node& first = plan_.graph().nodes[stage.partition.begin]; first.is_control()) {
        run_control_stage(first);
        continue;
      }
      for (const ValueId id : stage.watched) watch(id);
      if (stale_) bind(stage, states_[i]);
      if (stage.device) run_stage(stage, states_[i]);
    }
    stale_ = false;
    copy_remaining_outputs();
    for (const ValueId id : held_) places_[id].whole = {};
    held_.clear();
  } catch (...) {
    stale_ = true;
    throw;
  }
}

void Execution::set_shape(ValueId id, DimsView dims) {
  Value& value = values_[id];
  if (value.ranked && std::ranges::equal(value.dims, dims)) return;
  value.ranked = true;
  value.dims.assign(dims);
  stale_ = true;
}

void Execution::hold(ValueId id, Tensor whole) {
  if (!is_container(values_[id].dtype)) set_shape(id, whole.dims);
  places_[id].operand.data = whole.data;
  places_[id].whole = std::move(whole);
  held_.push_back(id);
}

// Borrowed, unless it is held whole.
Tensor Execution::tensor_of(ValueId id) const {
  const Value& value = values_[id];
  if (places_[id].whole) return places_[id].whole;
  const void* data = value.constant || value.on_host ? value.contents() : places_[id].operand.data;
  return {value.dtype, value.dims, static_cast<std::byte*>(const_cast<void*>(data))};
}

void Execution::run_control_stage(const Node& node) {
  std::vector<Tensor> inputs;
  for (const ValueId id : node.inputs) {
    Tensor& input = inputs.emplace_back(id != kNoValue ? tensor_of(id) : Tensor());
    // A deferred node's graph has the constants themselves.
    if (!input.is_aligned() && !node.deferred) input = Tensor::copy_of(input.dtype, input.dims, input.data);
  }
  std::vector<Tensor> outputs =
      run_control(node, inputs, *bodies_, options_.derived(node.outputs.empty() ? 0 : node.outputs.back()));
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) hold(node.outputs[i], std::move(outputs[i]));
  }
}

void Execution::watch(ValueId id) {
  Value& value = values_[id];
  const auto* data = static_cast<const std::byte*>(places_[id].operand.data);
  const size_t bytes = sdk::byte_count(value.dtype, value.dims);
  if (!stale_ && std::equal(data, data + bytes, static_cast<const std::byte*>(value.contents()))) return;
  std::copy_n(data, bytes, static_cast<std::byte*>(value.hold()));
  stale_ = true;
}

void Execution::bind(const Stage& stage, StageState& state) {
  for (size_t i = stage.partition.begin; i < stage.partition.end; ++i) infer_bound(plan_.graph().nodes[i], values_);
  if (!stage.device) return;

  const sdk::GraphView graph(stage.graph->abi());
  state.shapes.clear();
  state.contents.clear();
  for (const ValueId id : stage.graph->host_ids()) {
    const bool bound = graph.value(static_cast<ValueId>(state.shapes.size())).kind == TENON_VALUE_BOUND;
    const bool told_later = stage.dynamic && std::ranges::count(stage.partition.outputs, id) != 0;
    const Value& value = told_later ? plan_.graph().values[id] : values_[id];
    state.shapes.push_back(value.ranked ? sdk::shape_of(value.dims) : tenon_shape{TENON_UNKNOWN, nullptr});
    state.contents.push_back(bound ? value.contents() : nullptr);
  }
  plan_.on_device(stage, [&] {
    const tenon_plugin& steps = stage.link->steps();
    if (!state.execution) {
      state.execution = create_in_plugin(steps.release_execution, steps.create_execution, stage.program.get());
    }
    const tenon_bind_args args{sizeof(tenon_bind_args), state.shapes.size(), state.shapes.data(),
                               state.contents.data()};
    call_plugin(steps.bind, state.execution.get(), &args);
  });
}

void Execution::run_stage(const Stage& stage, StageState& state) {
  state.inputs.clear();
  state.outputs.clear();
  for (const ValueId id : stage.inputs) state.inputs.push_back(places_[id].operand);
  for (const ValueId id : stage.partition.outputs) {
    if (!stage.dynamic) place_output(stage, id);
    state.outputs.push_back(stage.dynamic ? tenon_operand{} : places_[id].operand);
  }
  running_ = &stage;
  allocated_.assign(stage.dynamic ? state.outputs.size() : 0, false);

  const tenon_run_control control = this->control();
  const Clock::time_point start = next_span_ = options_.profile != nullptr ? Clock::now() : Clock::time_point();
  plan_.on_device(stage, [&] {
    const tenon_plugin& steps = stage.link->steps();
    try {
      call_plugin(steps.run, state.execution.get(), state.inputs.data(), state.outputs.data(), &control);
      if (steps.wait != nullptr) call_plugin(steps.wait, state.execution.get());
    } catch (const Error&) {
      if (!allocation_error_) throw;
    }
    // We know the cause better than the plugin does.
    if (allocation_error_) std::rethrow_exception(std::exchange(allocation_error_, nullptr));
    if (std::ranges::count(allocated_, false) != 0) fail(TENON_FAILED, "the plugin did not allocate an output");
  });
  if (options_.profile == nullptr) return;
  options_.profile->add({concat("partition ", &stage - plan_.stages().data() + 1), "", stage.device->label(), start,
                         std::chrono::duration<double>(Clock::now() - start).count()});
}

tenon_run_control Execution::control() {
  const auto note_time = [](void* context, size_t node, double seconds) {
    sdk::catch_all([&] { static_cast<Execution*>(context)->note_time(node, seconds); },
                   [](tenon_status, const char*) {});
  };
  return {
      .struct_size = sizeof(tenon_run_control),
      .context = this,
      .is_cancelled = [](void* context) -> int32_t {
        const CancelFlag* cancel = static_cast<Execution*>(context)->cancel_;
        return cancel != nullptr && cancel->load(std::memory_order_relaxed) ? 1 : 0;
      },
      .allocate_output =
          [](void* context, size_t index, const tenon_shape* shape, void** out_data) {
            auto& self = *static_cast<Execution*>(context);
            return sdk::catch_all(
                [&] { *out_data = self.allocate_dynamic(index, shape); },
                [&](tenon_status, const char*) { self.allocation_error_ = std::current_exception(); });
          },
      .note_progress = [](void* /*context*/) {},
      .note_time = options_.profile != nullptr ? +note_time : nullptr,
      .allocate_text =
          [](void* context, size_t bytes) {
            char* text = nullptr;
            sdk::catch_all([&] { text = static_cast<Execution*>(context)->texts_.emplace_back(bytes, '\0').data(); },
                           [](tenon_status, const char*) {});
            return text;
          },
  };
}

// A plugin only tells lengths, so its nodes are laid end to end.
void Execution::note_time(size_t node, double seconds) {
  if (node >= running_->origins.size() || !(seconds >= 0 && seconds < 1e6)) return;
  const Placement& placement = plan_.placements()[running_->origins[node]];
  options_.profile->add({placement.name, placement.op, running_->device->label(), next_span_, seconds});
  next_span_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

void Execution::place_output(const Stage& stage, ValueId id) {
  Place& place = places_[id];
  const size_t bytes = sdk::byte_count(values_[id].dtype, values_[id].dims);
  if (place.model_output) {
    place.operand.data = model_output(*place.model_output).data;
  } else if (!plan_.stays_on_device(id)) {
    place.memory.reserve(bytes);
    place.operand.data = place.memory.data();
  } else if (bytes > place.buffer_bytes) {
    const tenon_plugin& steps = stage.link->steps();
    place = {};
    plan_.on_device(stage, [&] {
      place.buffer = create_in_plugin(steps.release_buffer, steps.create_buffer, stage.link->handle(), bytes);
    });
    place.buffer_bytes = bytes;
    place.operand.buffer = place.buffer.get();
  }
}

void* Execution::allocate_dynamic(size_t index, const tenon_shape* shape) {
  if (index >= allocated_.size() || allocated_[index] || shape == nullptr) {
    fail(TENON_FAILED, "the plugin may not allocate output ", index);
  }
  const ValueId id = running_->partition.outputs[index];
  const Value& declared = plan_.graph().values[id];
  const DimsView dims = sdk::dims_of(*shape);
  if (!sdk::all_known(dims) || (declared.ranked && !std::ranges::equal(declared.dims, dims, sdk::may_equal))) {
    fail(TENON_FAILED, "the plugin gave an output the shape ", dims, "; expected ", sdk::shape_text(declared.dims));
  }
  set_shape(id, dims);
  place_output(*running_, id);
  allocated_[index] = true;
  return places_[id].operand.data;
}

Tensor& Execution::model_output(size_t index) {
  const Port& port = plan_.graph().outputs[index];
  const Value& value = values_[port.value];
  Tensor& tensor = outputs_[index];
  if (!tensor) tensor = Tensor::allocate(value.dtype, value.dims);
  if (tensor.dtype != value.dtype || tensor.dims != value.dims) {
    invalid("output ", quote(port.name), ": the result is ", sdk::type_text(value.dtype, value.dims),
            ", but the tensor given for it is ", sdk::type_text(tensor.dtype, tensor.dims));
  }
  return tensor;
}

// Those that no plugin wrote in place: constants, shapes, inputs, control flow's, and a value's second appearance.
void Execution::copy_remaining_outputs() {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const ValueId id = plan_.graph().outputs[i].value;
    const Tensor& whole = places_[id].whole;
    if (is_container(values_[id].dtype) || (!outputs_[i] && whole.owner.use_count() == 1)) {
      outputs_[i] = whole;
      continue;
    }
    const std::byte* source = tensor_of(id).data;
    Tensor& target = model_output(i);
    if (target.data != source) std::copy_n(source, target.bytes(), target.data);
    target.own_text();
  }
}

}  // namespace tenon::core
