// The part of PlanExecution that finds memory for values, and moves them between the host and devices.
#include "base/text.hpp"
#include "runtime/execution.hpp"
#include "runtime/in_place.hpp"

namespace tenon::core {

// Borrowed, unless it is held whole.
Tensor PlanExecution::tensor_of(ValueId id) {
  const Value& value = values_[id];
  const Place& place = places_[id];
  if (place.whole) return place.whole;
  const void* data = value.constant || value.on_host ? value.contents() : place.operand.data;
  return {value.dtype, value.dims, static_cast<std::byte*>(const_cast<void*>(data)), nullptr,
          data == nullptr ? place.on_device : nullptr};
}

void* PlanExecution::host_data(ValueId id) {
  Place& place = places_[id];
  if (place.on_device != nullptr && place.operand.data == nullptr) {
    void* data = host_room(id);
    place.on_device->download(data);
    place.operand.data = data;
  }
  return place.operand.data;
}

void* PlanExecution::host_room(ValueId id) {
  Place& place = places_[id];
  const size_t bytes = sdk::byte_count(values_[id].dtype, values_[id].dims);
  if (bytes > place.room && options_.host != nullptr) {
    if (!place.charge) place.charge = std::make_unique<Charge>(options_.host->own_memory());
    place.charge->resize(bytes);
    place.room = bytes;
  }
  if (has_worker_ && values_[id].dtype != TENON_STRING && (!place.shared || place.shared->used() != bytes)) {
    place.shared = nullptr;
    place.shared = SharedBlock::take(bytes);
  }
  if (place.shared) {
    place.memory = {};
    return place.shared->data();
  }
  place.memory.reserve(bytes);
  return place.memory.data();
}

tenon_operand PlanExecution::input_operand(const Stage& stage, ValueId id) {
  const Place& place = places_[id];
  if (place.on_device == nullptr) return place.operand;
  if (DeviceBuffer::of(*place.on_device).is_on(stage.link))
    return {DeviceBuffer::of(*place.on_device).buffer(), nullptr};
  return {nullptr, host_data(id)};
}

tenon_operand PlanExecution::place_output(const Stage& stage, ValueId id) {
  Place& place = places_[id];
  if (place.model_output) {
    const Tensor& target = model_output(*place.model_output, stage.dynamic ? nullptr : &stage);
    const bool is_direct =
        target.on_device == nullptr || (DeviceBuffer::of(*target.on_device).is_on(stage.link) && !stage.dynamic);
    place.on_device = is_direct ? target.on_device : nullptr;
    place.operand.data = is_direct ? target.data : host_room(id);
    return input_operand(stage, id);
  }
  if (!plan_.stays_on_device(id)) return place.operand = {nullptr, host_room(id)};
  const size_t bytes = sdk::byte_count(values_[id].dtype, values_[id].dims);
  if (bytes > place.room) {
    const tenon_plugin& steps = stage.link->steps();
    place = {};
    auto charge = std::make_unique<Charge>(
        options_.host != nullptr ? options_.host->ledger().account(stage.device->label()) : nullptr);
    charge->resize(bytes);
    plan_.on_device(stage, [&] {
      place.buffer = create_in_plugin(steps.release_buffer, steps.create_buffer, stage.link->handle(), bytes);
    });
    place.room = bytes;
    place.charge = std::move(charge);
    place.operand.buffer = place.buffer.get();
  }
  return place.operand;
}

bool PlanExecution::is_kept(size_t output) const {
  return output < options_.keep_on_device.size() && options_.keep_on_device[output] != 0;
}

// For each output of an If or a Loop, whether it is to stay on its device. Empty if none is.
std::span<const int32_t> PlanExecution::kept_results(const Node& node) {
  if (options_.keep_on_device.empty() || node.deferred || (node.op != "If" && node.op != "Loop")) return {};
  kept_results_.clear();
  for (const ValueId id : node.outputs)
    kept_results_.push_back(id != kNoValue && is_kept(places_[id].model_output.value_or(SIZE_MAX)) ? 1 : 0);
  return std::ranges::count(kept_results_, 1) != 0 ? kept_results_ : std::span<const int32_t>();
}

// NULL unless the app and the plugin both allow it, and the input is where the result belongs.
const Tensor* PlanExecution::input_to_append_to(size_t output, const Stage* stage) {
  const size_t input = options_.replaced_inputs.empty() ? kNoInput : options_.replaced_inputs[output];
  if (input == kNoInput || stage == nullptr) return nullptr;
  if (appendable_inputs_.empty()) appendable_inputs_ = appendable_inputs(plan_);
  const Tensor& tensor = *inputs_[input];
  const Value& result = values_[plan_.graph().outputs[output].value];
  // What is kept for a worker moves into memory that the worker reaches.
  const auto is_reached = [&] { return !stage->device->is_isolated || SharedBlock::find(tensor.data, tensor.bytes()); };
  const bool is_there = tensor.on_device != nullptr ? DeviceBuffer::of(*tensor.on_device).is_on(stage->link)
                                                    : !is_kept(output) || (!stage->link->has_buffers() && is_reached());
  const bool fits = is_there && tensor.dtype == result.dtype && tensor.dims == result.dims;
  return fits && appendable_inputs_[output] == input ? &tensor : nullptr;
}

// `stage` is about to write it, and can do so in a buffer if it has those.
Tensor& PlanExecution::model_output(size_t index, const Stage* stage) {
  const Port& port = plan_.graph().outputs[index];
  const Value& value = values_[port.value];
  Tensor& tensor = outputs_[index];
  const auto name = [&] { return "output " + quote(port.name); };
  if (tensor.dtype == value.dtype && tensor.dims == value.dims) {
    if (tensor.on_device != nullptr) with_context(name, [&] { tensor.on_device->require_alive(); });
    return tensor;
  }
  if (tensor && options_.is_outermost) {
    invalid(name(), ": the result is ", sdk::type_text(value.dtype, value.dims), ", but the tensor given for it is ",
            sdk::type_text(tensor.dtype, tensor.dims));
  }
  if (const Tensor* input = input_to_append_to(index, stage)) return tensor = *input;
  if (is_kept(index) && stage != nullptr && stage->link->has_buffers() && fits_a_buffer(value.dtype, value.dims)) {
    Host& host = *options_.host;
    plan_.on_device(
        *stage, [&] { tensor = DeviceBuffer::allocate(host, stage->device, stage->link, value.dtype, value.dims); });
  } else {
    const auto account = options_.is_outermost ? options_.host->own_memory() : nullptr;
    with_context(name, [&] { tensor = allocate_shared(Sharing::kWithWorkers, value.dtype, value.dims, account); });
  }
  return tensor;
}

// Those that no plugin wrote in place: constants, shapes, inputs, control flow's, and a value's second appearance.
void PlanExecution::copy_remaining_outputs() {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const ValueId id = plan_.graph().outputs[i].value;
    const Place& place = places_[id];
    Tensor& output = outputs_[i];
    const bool is_given = output && options_.is_outermost;
    if ((is_container(values_[id].dtype) && !is_given) ||
        (!output && (options_.is_outermost || place.whole.on_device != nullptr) &&
         place.whole.owner.use_count() == 1)) {
      output = place.whole;
      if (options_.is_outermost && output.on_device == nullptr) output.count_in(options_.host->own_memory());
      continue;
    }
    if (output.data == nullptr || output.data != place.operand.data) {
      const Tensor& target = model_output(i);
      copy_elements(tensor_of(id), target);
    }
    output.own_text();
  }
}

}  // namespace tenon::core
