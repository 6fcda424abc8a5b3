#include "api/run_call.hpp"

#include <ranges>

namespace tenon::core {
namespace {

// Where a tensor's elements lie.
struct Extent {
  explicit Extent(const Tensor& tensor)
      : on_device(tensor.on_device),
        begin(reinterpret_cast<uintptr_t>(tensor.data)),
        end(tensor.data != nullptr ? begin + tensor.bytes() : 0) {}

  bool overlaps(const Extent& other) const {
    if (on_device != nullptr && other.on_device != nullptr) return on_device->overlaps(*other.on_device);
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  bool operator==(const Extent&) const = default;

  const DeviceMemory* on_device;
  uintptr_t begin;
  uintptr_t end;
};

}  // namespace

// NOLINTNEXTLINE(*-member-init): filling the stack would cost every run
RunCall::RunCall(size_t input_count, std::span<tenon_tensor*> outputs, const tenon_run_options* options, Namer name)
    : outputs_(outputs), name_(std::move(name)) {
  const tenon_run_options given = read_options(options);
  options_ = {given.cancel != nullptr ? &given.cancel->requested : nullptr,
              given.profile != nullptr ? &required(given.profile, "the profile").profile : nullptr,
              {given.keep_on_device, given.keep_on_device != nullptr ? outputs.size() : 0}};
  inputs_.resize(input_count);
  results_.resize(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) continue;
    with_context([&] { return name_(true, i); },
                 [&] {
                   results_[i] = outputs[i]->elements();
                   if (results_[i].dtype == TENON_STRING) invalid("strings can't be written in place");
                   if (outputs[i]->is_read_only) invalid("the tensor is read-only");
                 });
  }
}

void RunCall::set_input(size_t index, const tenon_tensor& tensor) {
  inputs_[index] = &tensor.tensor;
  if (tensor.is_plain()) return;
  input_copies_.reserve(inputs_.size());
  inputs_[index] =
      &input_copies_.emplace_back(with_context([&] { return name_(false, index); }, [&] { return tensor.elements(); }));
}

void RunCall::drop_axes(size_t index) {
  if (input_copies_.empty() || inputs_[index] != &input_copies_.back()) {
    input_copies_.reserve(inputs_.size());
    inputs_[index] = &input_copies_.emplace_back(*inputs_[index]);
  }
  input_copies_.back().dims.clear();
}

void RunCall::keep_on_device_by_default() {
  if (!options_.keep_on_device.empty()) return;
  kept_.assign(outputs_.size(), 1);
  options_.keep_on_device = kept_;
}

// A run may write an output before it has read an input, and may start again on another device.
void RunCall::separate_operands() {
  const auto extents_of = [&](const auto& tensors) {
    std::pmr::vector<Extent> extents(&memory_);
    extents.reserve(tensors.size());
    for (const auto& tensor : tensors) extents.emplace_back(tensor);
    return extents;
  };
  if (std::ranges::none_of(results_, &Tensor::operator bool)) return;
  const Tensor absent;
  const auto inputs = extents_of(
      inputs_ | std::views::transform([&](const Tensor* each) -> auto& { return each != nullptr ? *each : absent; }));
  const auto outputs = extents_of(results_);
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      if (outputs[i].overlaps(outputs[k])) invalid(name_(true, i), " shares memory with ", name_(true, k));
    }
    for (size_t k = 0; k < inputs.size(); ++k) {
      if (!outputs[i].overlaps(inputs[k])) continue;
      if (outputs[i] != inputs[k]) invalid(name_(true, i), " shares a part of its memory with ", name_(false, k));
      set_aside(i, k);
    }
  }
}

void RunCall::set_aside(size_t output, size_t input) {
  set_aside_.reserve(results_.size());
  replaced_inputs_.resize(results_.size(), kNoInput);
  options_.replaced_inputs = replaced_inputs_;
  // Memory that is two inputs has a reader that the plan doesn't know of.
  const bool is_first = static_cast<bool>(std::exchange(results_[output], {}));
  replaced_inputs_[output] = is_first ? input : kNoInput;
  if (is_first) set_aside_.push_back(output);
}

// Nothing here heeds a cancellation, so a cache is never left half replaced.
void RunCall::fill_outputs_set_aside() {
  for (const size_t i : set_aside_) {
    const Tensor& given = outputs_[i]->tensor;
    if (results_[i].dtype == given.dtype && results_[i].dims == given.dims) continue;
    invalid(name_(true, i), ": the result is ", sdk::type_text(results_[i].dtype, results_[i].dims),
            ", but the tensor given for it is ", sdk::type_text(given.dtype, given.dims));
  }
  for (const size_t i : set_aside_)
    with_context([&] { return name_(true, i); }, [&] { copy_elements(results_[i], outputs_[i]->elements()); });
}

void RunCall::hand_over() {
  fill_outputs_set_aside();
  std::pmr::vector<std::unique_ptr<tenon_tensor>> made(&memory_);
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i] == nullptr)
      made.push_back(results_[i] ? std::make_unique<tenon_tensor>(std::move(results_[i])) : nullptr);
  }
  auto next = made.begin();
  for (tenon_tensor*& output : outputs_) {
    if (output == nullptr) output = (next++)->release();
  }
}

}  // namespace tenon::core
