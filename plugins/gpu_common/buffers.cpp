#include "buffers.hpp"

#include "chain.hpp"

namespace tenon::gpu {
namespace {

using Kind = Storage::Kind;

constexpr size_t kMostSpares = 32;
constexpr uint64_t kMostSpareBytes = uint64_t{16} << 20;
constexpr uint64_t kMostStagedBytes = uint64_t{16} << 20;

// Calls `body(commands, staging, offset)` for each piece of `bytes`.
template <class Body>
void stage(Gpu& gpu, uint64_t bytes, Use use, const Body& body) {
  const uint64_t piece = std::min({bytes, kMostStagedBytes, gpu.limits().allocation_bytes});
  if (piece == 0) return;
  const Allocation memory = gpu.allocate_uncounted(piece, use);
  const std::unique_ptr<Commands> commands = gpu.driver().create_commands();
  for (uint64_t at = 0; at < bytes; at += piece)
    body(*commands, Region{memory.get(), 0, std::min(piece, bytes - at)}, at);
}

// One submission with no dispatch, which only moves staged bytes between the host and the device.
Script bare_script(const Region& upload, const Region& download) { return {{{}}, upload, download}; }

Dims packed_dims(tenon_dtype dtype, DimsView dims) {
  return {static_cast<int64_t>(ceil_div<size_t>(sdk::byte_count(dtype, dims), 4))};
}

void repack(Recorder& recorder, const Tensor& from, const Tensor& to, bool packs) {
  const Tensor& narrow = packs ? from : to;
  Launch launch(variant("repack"));
  launch.inputs[0] = from.storage;
  launch.result = to.storage;
  launch.set(1, {to.count()});
  launch.set(OWN, {4 / static_cast<int64_t>(sdk::dtype_size(narrow.dtype)), sdk::dtype_bits(narrow.dtype),
                   sdk::is_signed(narrow.dtype) ? 1 : 0, packs ? 1 : 0, narrow.count()});
  launch.cover_elements(2 * kFlopsPerAccess);
  recorder.launch(launch);
}

}  // namespace

Allocation SpareBuffers::take(uint64_t bytes) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(spares_, bytes, &std::pair<uint64_t, Allocation>::first);
    if (found != spares_.end()) {
      Allocation memory = std::move(found->second);
      spares_.erase(found);
      return memory;
    }
    spares_.reserve(kMostSpares + 1);
    if (gpu_.allocated_bytes() + bytes > gpu_.limits().memory_bytes / 2) spares_.clear();
  }
  return gpu_.allocate_uncounted(bytes, Use::kDevice);
}

void SpareBuffers::give_back(uint64_t bytes, Allocation memory) noexcept {
  if (bytes > kMostSpareBytes) return;
  const std::lock_guard lock(mutex_);
  spares_.emplace_back(bytes, std::move(memory));
  uint64_t total = 0;
  for (const auto& spare : spares_) total += spare.first;
  while (spares_.size() > kMostSpares || total > kMostSpareBytes) {
    total -= spares_.front().first;
    spares_.erase(spares_.begin());
  }
}

GpuBuffer::GpuBuffer(SpareBuffers& spares, uint64_t bytes)
    : gpu_(spares.gpu()),
      spares_(&spares),
      bytes_(sdk::round_up<uint64_t>(std::max<uint64_t>(bytes, 1), 256)),
      memory_(spares.take(bytes_)) {}

GpuBuffer::GpuBuffer(Gpu& gpu, const tenon_native_buffer& native)
    : gpu_(gpu), bytes_(native.bytes), offset_(native.offset), memory_(gpu.driver().borrow(native)) {}

GpuBuffer::~GpuBuffer() {
  if (spares_ != nullptr) spares_->give_back(bytes_, std::move(memory_));
}

void GpuBuffer::upload(const void* data, size_t bytes) {
  stage(gpu_, bytes, Use::kUpload, [&](Commands& commands, const Region& staging, uint64_t at) {
    staging.memory->write(0, staging.bytes, [&](std::byte* to) {
      std::copy_n(static_cast<const std::byte*>(data) + at, staging.bytes, to);
    });
    commands.record(bare_script(staging, {}));
    commands.run(0, {}, std::array{Copy{staging, {memory_.get(), offset_ + at, staging.bytes}}});
  });
}

void GpuBuffer::download(void* data, size_t bytes) {
  stage(gpu_, bytes, Use::kDownload, [&](Commands& commands, const Region& staging, uint64_t at) {
    commands.record(bare_script({}, staging));
    commands.run(0, std::array{Copy{{memory_.get(), offset_ + at, staging.bytes}, staging}}, {});
    staging.memory->read(staging.bytes, [&](const std::byte* from) {
      std::copy_n(from, staging.bytes, static_cast<std::byte*>(data) + at);
    });
  });
}

std::pair<Tensor, Tensor> input_from_buffer(Recorder& recorder, tenon_dtype dtype, DimsView dims) {
  if (sdk::dtype_size(dtype) >= 4) {
    const Tensor tensor = recorder.input(dtype, dims, Kind::kExchange);
    return {tensor, tensor};
  }
  const Tensor packed = recorder.input(TENON_I32, packed_dims(dtype, dims), Kind::kExchange);
  const Tensor wide = recorder.allocate(dtype, dims);
  repack(recorder, packed, wide, false);
  return {packed, wide};
}

Tensor placed_output(Recorder& recorder, const Tensor& tensor, Kind kind) {
  if (recorder.try_to_place(tensor, kind)) return tensor;
  Tensor dense = recorder.allocate(tensor.dtype, tensor.dims);
  recorder.try_to_place(dense, kind);
  copy(recorder, tensor, dense);
  return dense;
}

Tensor output_for_buffer(Recorder& recorder, const Tensor& tensor) {
  if (sdk::dtype_size(tensor.dtype) >= 4) return placed_output(recorder, tensor, Kind::kExchange);
  const Tensor dense = placed_output(recorder, tensor, Kind::kArena);
  Tensor packed = recorder.input(TENON_I32, packed_dims(tensor.dtype, tensor.dims), Kind::kExchange);
  repack(recorder, dense, packed, true);
  return packed;
}

}  // namespace tenon::gpu
