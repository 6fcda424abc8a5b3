#include "recorder.hpp"

#include "tenon/sdk/strides.hpp"

namespace tenon::gpu {

void Launch::walk(DimsView dims, std::initializer_list<Track> tracks) {
  constexpr size_t kTracks = 5;
  std::array<DimsView, kTracks> strides;
  size_t count = 0;
  for (const Track& track : tracks) {
    set(WALK_START + count, {track.offset});
    strides.at(count++) = track.strides;
  }
  const auto axes = sdk::loop_axes<kTracks>(dims, strides);
  if (axes.size() > MOST_WALK_AXES) sdk::unsupported("more than ", MOST_WALK_AXES, " axes don't merge");
  for (size_t i = 0; i < axes.size(); ++i) {
    const auto& [size, steps] = axes[axes.size() - 1 - i];
    set(WALK_AXES + i * WALK_AXIS_WORDS, {size, steps[0], steps[1], steps[2], steps[3], steps[4]});
  }
  set(1, {element_count(dims)});
  kernel.constants[1] = static_cast<int32_t>(axes.size());
}

void Launch::set(size_t first, std::initializer_list<int64_t> values) {
  for (const int64_t value : values) {
    if (value < INT32_MIN || value > INT32_MAX) sdk::unsupported("a size of ", value, " needs more than 32 bits");
    parameters.at(first++) = static_cast<int32_t>(value);
  }
}

void Launch::cover_elements(double flops_each) {
  groups = ceil_div<int64_t>(parameters[1], kernel.variant->number("GROUP"));
  flops = flops_each * parameters[1];
}

void Recorder::clear() {
  storages_.clear();
  launches_.clear();
  tables_.clear();
}

Tensor Recorder::add(Storage::Kind kind, tenon_dtype dtype, DimsView dims) {
  // Whole vectors, and never nothing, so that any storage can be bound.
  const uint64_t bytes = std::max<uint64_t>(sdk::round_up<uint64_t>(device_bytes(dtype, dims), 16), 16);
  if (bytes > gpu_.limits().buffer_bytes) {
    sdk::unsupported(sdk::type_text(dtype, dims), " is more than the ", gpu_.limits().buffer_bytes,
                     " bytes of one buffer");
  }
  storages_.push_back({kind, {.bytes = bytes}, tables_.size()});
  return {storages_.size() - 1, dtype, 0, dims, sdk::dense_strides(dims)};
}

Tensor Recorder::allocate(tenon_dtype dtype, DimsView dims, DimsView order) {
  Tensor tensor = add(Storage::Kind::kArena, dtype, dims);
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) {
    tensor.strides[static_cast<size_t>(order[i])] = stride;
    stride *= dims[static_cast<size_t>(order[i])];
  }
  return tensor;
}

Tensor Recorder::constant(const Constant& constant) {
  storages_.push_back({Storage::Kind::kConstant, constant.region});
  return {storages_.size() - 1, constant.dtype, 0, constant.dims, sdk::dense_strides(constant.dims)};
}

Tensor Recorder::table(tenon_dtype dtype, DimsView dims, const void* elements) {
  Tensor tensor = add(Storage::Kind::kTable, dtype, dims);
  const size_t first = tables_.size();
  tables_.resize(first + sdk::round_up(storages_.back().region.bytes, gpu_.limits().alignment) / 4);
  to_device_form(dtype, tensor.count(), elements, reinterpret_cast<std::byte*>(tables_.data() + first));
  return tensor;
}

bool Recorder::try_to_place(const Tensor& tensor, Storage::Kind kind) {
  Storage& storage = storages_[tensor.storage];
  const bool is_whole = storage.region.bytes <= device_bytes(tensor.dtype, tensor.dims) + 16;
  if (storage.kind != Storage::Kind::kArena || !is_whole || tensor.offset != 0 ||
      !tensor.has_strides(sdk::dense_strides(tensor.dims))) {
    return false;
  }
  storage.kind = kind;
  return true;
}

// A launch is cut where it has more groups than the device takes, or more work than one submission should.
void Recorder::launch(const Launch& launch) {
  if (launch.groups == 0) return;
  const Variant& variant = *launch.kernel.variant;
  if (variant.number("GROUP") > gpu_.limits().group_size)
    sdk::unsupported("the device's groups are too small for ", variant.name);
  const double flops_each = std::max(launch.flops / static_cast<double>(launch.groups), 1.0);
  const auto most = std::clamp<int64_t>(static_cast<int64_t>(gpu_.options().submission_flops / flops_each), 1,
                                        gpu_.limits().group_count);
  for (int64_t first = 0; first < launch.groups; first += most) {
    Launch& part = launches_.emplace_back(launch);
    part.groups = std::min(most, launch.groups - first);
    part.flops = flops_each * static_cast<double>(part.groups);
    part.set(0, {first});
    part.set(2, {static_cast<int64_t>(node_)});
  }
}

}  // namespace tenon::gpu
