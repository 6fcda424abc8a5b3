#include "runtime/execution.hpp"

#include <utility>

#include "base/progress.hpp"
#include "base/silence.hpp"
#include "base/text.hpp"
#include "graph/inference.hpp"

namespace tenon::core {

PlanExecution::PlanExecution(const Plan& plan, BodyRunner* bodies)
    : plan_(plan),
      bodies_(bodies),
      has_worker_(std::ranges::any_of(plan.stages(),
                                      [](const Stage& each) { return each.device && each.device->is_isolated; })),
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

void PlanExecution::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  inputs_ = inputs;
  outputs_ = outputs;
  cancel_ = CancelScope::current();
  options_ = options;
  texts_.release();
  try {
    Progress progress(Activity::kRunning, plan_.graph().nodes.size());
    for (size_t i = 0; i < inputs.size(); ++i) take_input(i, *inputs[i]);
    for (size_t i = 0; i < states_.size(); ++i) {
      throw_if_cancelled();
      const Stage& stage = plan_.stages()[i];
      if (const Node& first = plan_.graph().nodes[stage.partition.begin]; first.is_control()) {
        run_control_stage(first, states_[i]);
      } else {
        const int64_t start = options_.profile != nullptr ? options_.host->setup().now() : 0;
        for (const ValueId id : stage.watched) watch(id);
        if (stale_) bind(stage, states_[i]);
        if (stage.device) run_stage(stage, states_[i], start);
      }
      progress.reach(stage.partition.end);
    }
    stale_ = false;
    copy_remaining_outputs();
    release_held();
  } catch (...) {
    stale_ = true;
    release_held();
    throw;
  }
}

void PlanExecution::take_input(size_t index, const Tensor& input) {
  const Port& port = plan_.graph().inputs[index];
  if (is_container(values_[port.value].dtype)) return hold(port.value, input);
  set_shape(port.value, input.dims);
  places_[port.value].operand.data = input.data;
  places_[port.value].on_device = input.on_device;
  if (input.on_device != nullptr)
    with_context([&] { return "input " + quote(port.name); }, [&] { input.on_device->require_alive(); });
}

void PlanExecution::set_shape(ValueId id, DimsView dims) {
  Value& value = values_[id];
  if (value.ranked && std::ranges::equal(value.dims, dims)) return;
  with_context([&] { return quote(value.name); }, [&] { plan_.routed().limits.check_tensor(value.dtype, dims); });
  value.ranked = true;
  value.dims.assign(dims);
  stale_ = true;
}

void PlanExecution::hold(ValueId id, Tensor whole) {
  if (!is_container(values_[id].dtype)) set_shape(id, whole.dims);
  places_[id].operand.data = whole.data;
  places_[id].on_device = whole.on_device;
  places_[id].whole = std::move(whole);
  held_.push_back(id);
}

void PlanExecution::release_held() {
  for (const ValueId id : held_) {
    Place& place = places_[id];
    Tensor whole = std::exchange(place.whole, {});
    if (place.keeps_spare && whole.owner.use_count() == 1 && !is_container(whole.dtype) &&
        whole.dtype != TENON_STRING && whole.on_device == nullptr)
      place.spare = std::move(whole);
  }
  held_.clear();
  control_inputs_.clear();
  control_outputs_.clear();
}

void PlanExecution::run_control_stage(const Node& node, StageState& state) {
  RunOptions options = options_.derived(node.outputs.empty() ? 0 : node.outputs.back());
  options.keep_on_device = kept_results(node);
  // A body that leaves its results on a device takes its inputs from there. The host reads conditions and counts.
  const size_t first_left_in_place = options.keep_on_device.empty() ? SIZE_MAX : node.op == "If" ? 1 : 2;
  control_inputs_.clear();
  for (const ValueId id : node.inputs) {
    const bool is_left = control_inputs_.size() >= first_left_in_place;
    Tensor& input = control_inputs_.emplace_back(id != kNoValue ? tensor_of(id) : Tensor());
    if (input.on_device != nullptr && !is_left)
      input = {input.dtype, input.dims, static_cast<std::byte*>(host_data(id))};
    // A deferred node's graph has the constants themselves.
    if (!input.is_aligned() && !node.deferred) input = Tensor::copy_of(input.dtype, input.dims, input.data);
  }
  const auto has_entry = [&](ValueId id) { return id != kNoValue || !node.deferred; };
  control_outputs_.clear();
  for (const ValueId id : node.outputs) {
    if (has_entry(id)) control_outputs_.push_back(id != kNoValue ? std::exchange(places_[id].spare, {}) : Tensor());
  }
  run_control(node, control_inputs_, control_outputs_, *bodies_, options, state.memo);
  auto next = control_outputs_.begin();
  for (const ValueId id : node.outputs) {
    if (id != kNoValue) {
      hold(id, std::move(*next));
      places_[id].keeps_spare = node.deferred || node.op == "If";
    }
    if (has_entry(id)) ++next;
  }
  control_inputs_.clear();
}

void PlanExecution::watch(ValueId id) {
  Value& value = values_[id];
  const auto* data = static_cast<const std::byte*>(host_data(id));
  const size_t bytes = sdk::byte_count(value.dtype, value.dims);
  if (!stale_ && std::equal(data, data + bytes, static_cast<const std::byte*>(value.contents()))) return;
  std::copy_n(data, bytes, static_cast<std::byte*>(value.hold()));
  stale_ = true;
}

void PlanExecution::bind(const Stage& stage, StageState& state) {
  for (size_t i = stage.partition.begin; i < stage.partition.end; ++i) {
    const Node& node = plan_.graph().nodes[i];
    infer_bound(node, values_);
    for (const ValueId id : node.outputs) {
      if (id == kNoValue || stage.dynamic) continue;
      with_context([&] { return node.label(); },
                   [&] { plan_.routed().limits.check_tensor(values_[id].dtype, values_[id].dims); });
    }
  }
  if (!stage.device) return;

  const sdk::GraphView graph(stage.graph->abi());
  state.runs = 0;
  state.shapes.clear();
  state.contents.clear();
  for (const ValueId id : stage.host_ids) {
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

void PlanExecution::run_stage(const Stage& stage, StageState& state, int64_t start) {
  state.inputs.clear();
  state.outputs.clear();
  for (const ValueId id : stage.inputs) state.inputs.push_back(input_operand(stage, id));
  for (const ValueId id : stage.partition.outputs)
    state.outputs.push_back(stage.dynamic ? tenon_operand{} : place_output(stage, id));
  running_ = &stage;
  allocated_.assign(stage.dynamic ? state.outputs.size() : 0, false);
  spans_.clear();

  const tenon_run_control control = this->control();
  const int64_t first_start = options_.profile != nullptr ? options_.host->setup().now() : 0;
  const SilenceLimit limit(silence_limit(stage, state));
  const Clock::time_point sent = stage.device->is_isolated ? Clock::now() : Clock::time_point();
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
  // The first run's time may be mostly compiling. After that, a slow run is forgotten slowly.
  if (stage.device->is_isolated)
    state.usual_time = std::max(Clock::now() - sent, ++state.runs > 2 ? state.usual_time * 9 / 10 : Clock::duration());
  if (options_.profile == nullptr) return;
  const double seconds = static_cast<double>(options_.host->setup().now() - start) / 1e9;
  if (spans_.empty()) {
    for (size_t node = 0; node < stage.origins.size(); ++node) note_time(node, 0);
  }
  options_.profile->add(
      {concat("partition ", &stage - plan_.stages().data() + 1), "", stage.device->label(), start, seconds}, spans_,
      first_start);
}

Milliseconds PlanExecution::silence_limit(const Stage& stage, const StageState& state) const {
  // Data decides how long a dynamic stage takes.
  if (state.runs == 0 || stage.dynamic) return options_.silence_with_new_shapes;
  const auto usual = std::max(kLeastSilence, std::chrono::ceil<Milliseconds>(kSilenceFactor * state.usual_time));
  const bool has_bound = state.runs == 1 && options_.silence_with_new_shapes != Milliseconds(0);
  return has_bound ? std::min(usual, options_.silence_with_new_shapes) : usual;
}

tenon_run_control PlanExecution::control() {
  const auto note_time = [](void* context, size_t node, double seconds) {
    sdk::catch_all([&] { static_cast<PlanExecution*>(context)->note_time(node, seconds); },
                   [](tenon_status, const char*) {});
  };
  return {
      .struct_size = sizeof(tenon_run_control),
      .context = this,
      .is_cancelled = [](void* context) -> int32_t {
        return CancelScope::is_set(static_cast<PlanExecution*>(context)->cancel_) ? 1 : 0;
      },
      .allocate_output =
          [](void* context, size_t index, const tenon_shape* shape, void** out_data) {
            auto& self = *static_cast<PlanExecution*>(context);
            return sdk::catch_all(
                [&] { *out_data = self.allocate_dynamic(index, shape); },
                [&](tenon_status, const char*) { self.allocation_error_ = std::current_exception(); });
          },
      .note_progress =
          [](void* context, size_t node) {
            if (static_cast<PlanExecution*>(context)->options_.is_outermost) Progress::advance(node + 1);
          },
      .note_time = options_.profile != nullptr ? +note_time : nullptr,
      .allocate_text =
          [](void* context, size_t bytes) {
            char* text = nullptr;
            sdk::catch_all(
                [&] { text = static_cast<char*>(static_cast<PlanExecution*>(context)->texts_.allocate(bytes + 1, 1)); },
                [](tenon_status, const char*) {});
            return text;
          },
  };
}

void PlanExecution::note_time(size_t node, double seconds) {
  if (node >= running_->origins.size() || !(seconds >= 0 && seconds < 1e6)) return;
  const Placement& placement = plan_.placements()[running_->origins[node]];
  spans_.push_back({placement.name, placement.op, running_->device->label(), 0, seconds});
}

void* PlanExecution::allocate_dynamic(size_t index, const tenon_shape* shape) {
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
  void* data = place_output(*running_, id).data;
  allocated_[index] = true;
  return data;
}

}  // namespace tenon::core
