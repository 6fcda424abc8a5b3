#include "api/run_call.hpp"

namespace tenon::core {
namespace {

bool overlap(const Tensor& a, const Tensor& b) {
  if (a.on_device != nullptr && b.on_device != nullptr) return a.on_device->overlaps(*b.on_device);
  const std::less<> before;
  return a.data != nullptr && b.data != nullptr &&
         before(std::max(a.data, b.data, before), std::min(a.data + a.bytes(), b.data + b.bytes(), before));
}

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
  away_.reserve(inputs_.size());
  inputs_[index] =
      &away_.emplace_back(with_context([&] { return name_(false, index); }, [&] { return tensor.elements(); }));
}

void RunCall::drop_axes(size_t index) {
  if (away_.empty() || inputs_[index] != &away_.back()) {
    away_.reserve(inputs_.size());
    inputs_[index] = &away_.emplace_back(*inputs_[index]);
  }
  away_.back().dims.clear();
}

void RunCall::keep_on_device_by_default() {
  if (!options_.keep_on_device.empty()) return;
  kept_.assign(outputs_.size(), 1);
  options_.keep_on_device = kept_;
}

// A run may write an output before it has read an input, and may start again on another device.
void RunCall::check_overlaps() const {
  for (size_t i = 0; i < results_.size(); ++i) {
    for (size_t k = 0; k < inputs_.size(); ++k) {
      if (overlap(results_[i], *inputs_[k])) invalid(name_(true, i), " shares memory with ", name_(false, k));
    }
    for (size_t k = 0; k < i; ++k) {
      if (overlap(results_[i], results_[k])) invalid(name_(true, i), " shares memory with ", name_(true, k));
    }
  }
}

void RunCall::hand_over() {
  std::pmr::vector<std::unique_ptr<tenon_tensor>> made(&memory_);
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i] == nullptr) made.push_back(std::make_unique<tenon_tensor>(std::move(results_[i])));
  }
  auto next = made.begin();
  for (tenon_tensor*& output : outputs_) {
    if (output == nullptr) output = (next++)->release();
  }
}

}  // namespace tenon::core
