#include "plan/recorder.hpp"

namespace tenon::gpu {
namespace {

// Whole vectors, and never nothing, so that any storage can be bound.
uint64_t storage_bytes(ElementType type, DimsView dims) {
  return std::max<uint64_t>(sdk::round_up<uint64_t>(type.bytes(dims), 16), 16);
}

}  // namespace

void Recorder::clear() {
  recording_.storages.clear();
  recording_.launches.clear();
  recording_.tables.clear();
  recording_.ports.clear();
  untuned_.clear();
  chosen_.clear();
  generation_ = tuner_ != nullptr ? tuner_->generation() : 0;
}

Tensor Recorder::add(Storage::Kind kind, ElementType type, DimsView dims) {
  const uint64_t bytes = storage_bytes(type, dims);
  if (bytes > limits().buffer_bytes || element_count(dims) > INT32_MAX) {
    sdk::unsupported(sdk::type_text(type.dtype, dims), " is more than the ", limits().buffer_bytes,
                     " bytes of one buffer");
  }
  recording_.storages.push_back({kind, {.bytes = bytes}});
  return {recording_.storages.size() - 1, type, 0, dims, sdk::dense_strides(dims)};
}

Tensor Recorder::allocate(ElementType type, DimsView dims, DimsView order) {
  Tensor tensor = add(Storage::Kind::kTemporary, type, dims);
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) {
    tensor.strides[static_cast<size_t>(order[i])] = stride;
    stride *= dims[static_cast<size_t>(order[i])];
  }
  return tensor;
}

Tensor Recorder::constant(const Constant& constant) {
  if (!constant) return {};
  recording_.storages.push_back({Storage::Kind::kWeight, constant.weight->region});
  return {recording_.storages.size() - 1, constant.type, 0, constant.dims, sdk::dense_strides(constant.dims)};
}

uint64_t Recorder::add_to_tables(std::span<const std::byte> bytes, uint64_t alignment) {
  std::vector<std::byte>& tables = recording_.tables;
  const uint64_t offset = sdk::round_up<uint64_t>(tables.size(), alignment);
  tables.resize(offset + std::max<size_t>(sdk::round_up<size_t>(bytes.size(), 16), 16));
  std::ranges::copy(bytes, tables.data() + offset);
  return offset;
}

Tensor Recorder::table(tenon_dtype dtype, DimsView dims, const void* elements) {
  Tensor tensor = add(Storage::Kind::kTable, dtype, dims);
  recording_.storages.back().region.offset =
      add_to_tables({static_cast<const std::byte*>(elements), sdk::byte_count(dtype, dims)}, limits().alignment);
  return tensor;
}

Tensor Recorder::add_input(tenon_dtype dtype, DimsView dims) {
  Tensor tensor = add(Storage::Kind::kInput, dtype, dims);
  recording_.ports.push_back({tensor.storage, 0, sdk::byte_count(dtype, dims)});
  return tensor;
}

void Recorder::add_output(const Tensor& tensor) {
  recording_.storages[tensor.storage].kind = Storage::Kind::kOutput;
  recording_.ports.push_back({tensor.storage, 0, tensor.type.bytes(tensor.dims)});
}

bool Recorder::is_fit_for_output(const Tensor& tensor) const {
  const Storage& storage = recording_.storages[tensor.storage];
  return storage.kind == Storage::Kind::kTemporary && storage.region.bytes == storage_bytes(tensor.type, tensor.dims) &&
         !tensor.type.is_half && tensor.offset == 0 && tensor.has_strides(sdk::dense_strides(tensor.dims));
}

void Recorder::add(RecordedLaunch launch, std::span<const Field> binding_fields, std::span<const BoundTensor> bindings,
                   std::span<const Field> constant_fields, std::span<const std::byte> constants,
                   std::span<const std::byte> parameters) {
  if (launch.groups == 0) return;
  if (launch.groups > INT32_MAX) sdk::unsupported(launch.groups, " groups are too many");
  Kernel& kernel = launch.kernel;
  kernel.binding_count = static_cast<uint32_t>(kFirstOwnBinding + bindings.size());
  kernel.constant_count = static_cast<uint32_t>(constant_fields.size());
  kernel.is_specialized = launch.flops >= limits().least_specialized_flops;
  for (const auto& [number, is_hint] : constant_fields) {
    if (!is_hint || kernel.is_specialized) kernel.constants.at(number) = sdk::load<int32_t>(constants.data(), number);
  }
  if (kernel.group_size() > limits().group_size)
    sdk::unsupported("the device's groups are too small for ", kernel.variant);
  for (size_t i = 0; i < bindings.size(); ++i) {
    launch.uses.push_back({bindings[i].storage, binding_fields[i].is_marked});
    launch.may_report |= binding_fields[i].is_marked && bindings[i].is_half;
  }
  launch.parameter_offset = add_to_tables(constants, limits().alignment);
  launch.parameter_bytes = add_to_tables(parameters, 16) + parameters.size() - launch.parameter_offset;
  recording_.launches.push_back(launch);
}

size_t Recorder::choose(TuningProblem problem) {
  if (tuner_ == nullptr || !gpu_.options().tunes) return 0;
  const auto [remembered, tried] = tuner_->choice(problem.key);
  const size_t candidate = remembered < problem.candidate_count ? remembered : 0;
  if (tried < problem.candidate_count) {
    untuned_.push_back(std::move(problem));
    chosen_.push_back(candidate);
  }
  return candidate;
}

bool Recorder::is_outdated() {
  if (untuned_.empty() || generation_ == tuner_->generation()) return false;
  generation_ = tuner_->generation();
  return !std::ranges::equal(untuned_, chosen_, {},
                             [&](const TuningProblem& problem) { return tuner_->choice(problem.key).candidate; });
}

}  // namespace tenon::gpu
