#include "routing/workload.hpp"

#include <bit>

#include "base/text.hpp"
#include "routing/cost.hpp"

namespace tenon::core {
namespace {

uint64_t with_size(uint64_t size_class, DimsView dims) {
  const auto elements = static_cast<uint64_t>(std::max<int64_t>(sdk::element_count(dims), 1));
  const auto power_of_four = static_cast<uint64_t>(std::bit_width(elements - 1) + 1) / 2;
  return (size_class + power_of_four + 1) * 0x9e3779b97f4a7c15;
}

// Far enough apart that no size makes up the difference.
uint64_t first_class(const Workload& workload) {
  return workload.input_device ? 3000 : workload.is_small ? 2000 : 1000;
}

bool is_zero(const Tensor& tensor) {
  return std::all_of(tensor.data, tensor.data + tensor.bytes(), [](std::byte each) { return each == std::byte{0}; });
}

}  // namespace

Workload Classifier::classify(InputList inputs, DevicePtr input_device) {
  Workload workload{.input_device = std::move(input_device)};
  const int64_t size = element_total(inputs);
  if (min_offload_flops_ > 0 && !workload.input_device && size < smallest_large_) {
    workload.is_small = size <= largest_small_ || Costs(graph_, inputs).total_flops() < min_offload_flops_;
    if (workload.is_small) largest_small_ = std::max<int64_t>(size, largest_small_);
    if (!workload.is_small) smallest_large_ = std::min<int64_t>(size, smallest_large_);
  }
  workload.size_class = first_class(workload);
  if (!tells_sizes_) return workload;
  for (const Tensor* input : inputs) workload.size_class = with_size(workload.size_class, input->dims);
  return workload;
}

Workload Classifier::anticipate() const {
  if (!has_fixed_inputs(graph_)) return {tells_sizes_ ? Workload::kUnknownClass : first_class({})};
  Workload workload{.flops = Costs(graph_, {}).total_flops()};
  workload.is_small = workload.flops < min_offload_flops_;
  workload.size_class = first_class(workload);
  if (!tells_sizes_) return workload;
  for (const Port& input : graph_.inputs)
    workload.size_class = with_size(workload.size_class, graph_.values[input.value].dims);
  return workload;
}

int64_t element_total(InputList tensors) {
  int64_t total = 0;
  for (const Tensor* tensor : tensors) total += sdk::element_count(tensor->dims);
  return total;
}

bool is_varied(const Tensor& tensor) {
  if (is_container(tensor.dtype) || tensor.dtype == TENON_STRING) return true;
  const size_t size = sdk::dtype_size(tensor.dtype);
  return tensor.bytes() > size && std::memcmp(tensor.data, tensor.data + size, tensor.bytes() - size) != 0;
}

uint64_t blank_digest(InputList inputs) {
  // Beside larger inputs, one this short is a length or a setting.
  constexpr int64_t kMostOfASetting = 8;
  const auto is_data = [](const Tensor* input) {
    return is_container(input->dtype) || sdk::element_count(input->dims) > kMostOfASetting;
  };
  const bool has_data = std::ranges::any_of(inputs, is_data);
  uint64_t digest = 0;
  for (const Tensor* input : inputs) {
    const int64_t count = sdk::element_count(input->dims);
    if (has_data && !is_data(input)) continue;
    if (is_varied(*input) || (count == 1 && !is_zero(*input))) return 0;
    const size_t bytes = count != 0 ? sdk::dtype_size(input->dtype) : 0;
    digest = (31 * digest + checksum({reinterpret_cast<const char*>(input->data), bytes})) | 1;
  }
  return digest;
}

}  // namespace tenon::core
