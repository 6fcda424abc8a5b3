#include "device/gpu.hpp"

#include <bit>

#include "tenon/sdk/charge.hpp"

namespace tenon::gpu {

std::string Adapter::cache_key() const {
  std::string key = info.id;
  for (const char* name : {"device_name", "driver_name", "driver_version", "driver_info"}) {
    if (const auto fact = info.facts.find(name); fact != info.facts.end()) key += ' ' + fact->second;
  }
  return key;
}

Gpu::Gpu(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open)
    : limits_(adapter.limits),
      options_(read_options(args, limits_)),
      services_(services),
      cache_key_(adapter.cache_key()),
      args_(args),
      open_(std::move(open)) {}

Driver& Gpu::driver() {
  const std::lock_guard lock(driver_mutex_);
  try {
    if (!driver_) driver_ = open_(args_);
  } catch (const sdk::Error& error) {
    sdk::fail(error.status() == TENON_OUT_OF_MEMORY ? TENON_OUT_OF_MEMORY : TENON_DEVICE_LOST,
              "can't open the device: ", error.what());
  }
  return *driver_;
}

Allocation Gpu::allocate(uint64_t bytes, Use use, Budget budget) {
  if (budget == Budget::kUncounted) return allocate_within_limits(bytes, use);
  struct Counted {
    Counted(sdk::Services services, const char* id) : charge(services, id) {}
    sdk::Charge charge;
    Allocation memory;
  };
  const auto counted = std::make_shared<Counted>(services_, args_.id.c_str());
  counted->charge.set(bytes);
  counted->memory = allocate_within_limits(bytes, use);
  return {counted, counted->memory.get()};
}

Allocation Gpu::allocate_within_limits(uint64_t bytes, Use use) {
  if (bytes > limits_.allocation_bytes) {
    sdk::fail(TENON_OUT_OF_MEMORY, bytes, " bytes are more than the ", limits_.allocation_bytes, " of one allocation");
  }
  // Many drivers would page or overcommit rather than say no.
  if (allocated_ + bytes > limits_.memory_bytes) {
    sdk::fail(TENON_OUT_OF_MEMORY, bytes, " more bytes would pass the device's budget of ", limits_.memory_bytes);
  }
  std::unique_ptr<Memory> memory = driver().allocate(bytes, use);
  allocated_ += bytes;
  return {memory.release(), [this, bytes](const Memory* gone) {
            delete gone;
            allocated_ -= bytes;
          }};
}

void Gpu::compile(std::vector<Kernel> kernels) {
  constexpr double kCyclesToCompile = 1e8;
  Driver& own = driver();
  std::ranges::sort(kernels);
  kernels.erase(std::ranges::unique(kernels).begin(), kernels.end());
  std::erase_if(kernels, [&](const Kernel& kernel) { return own.has_compiled(kernel); });
  if (kernels.empty()) return;
  services_.parallel_for(std::ssize(kernels), kCyclesToCompile, [&](int64_t begin, int64_t end, size_t /*worker*/) {
    for (int64_t i = begin; i < end; ++i) own.compile(kernels[static_cast<size_t>(i)]);
  });
  own.save_compiled();
}

void Gpu::upload(const Region& to, const void* from) {
  transfer(to, static_cast<std::byte*>(const_cast<void*>(from)), Use::kUpload);
}

void Gpu::download(const Region& from, void* to) { transfer(from, static_cast<std::byte*>(to), Use::kDownload); }

void Gpu::transfer(const Region& region, std::byte* host, Use use) {
  constexpr uint64_t kLeastStaged = uint64_t{1} << 20;
  constexpr uint64_t kMostStaged = uint64_t{16} << 20;
  if (region.bytes == 0) return;
  const bool uploads = use == Use::kUpload;
  const bool is_direct = uploads ? region.memory->host_can_write() : region.memory->host_can_read();
  const std::lock_guard lock(transfer_mutex_);
  if (!transfer_commands_) transfer_commands_ = driver().create_commands();
  Staging& staging = uploads ? upload_staging_ : download_staging_;
  const uint64_t wanted = std::min({std::clamp(std::bit_ceil(region.bytes), kLeastStaged, kMostStaged),
                                    limits_.allocation_bytes, limits_.memory_bytes / 8 + 1});
  if (!is_direct && staging.bytes < wanted) {
    staging = {};
    staging = {allocate_within_limits(wanted, use), wanted};
  }
  const uint64_t most = is_direct ? region.bytes : staging.bytes;
  for (uint64_t done = 0; done < region.bytes; done += most) {
    const Region piece = region.part(done, std::min(most, region.bytes - done));
    const std::array near{HostCopy{is_direct ? piece : Region{staging.memory.get(), 0, piece.bytes}, host + done}};
    const std::array far{uploads ? Copy{near[0].region, piece} : Copy{piece, near[0].region}};
    transfer_commands_->record(std::array{Submission{std::span(far).first(is_direct ? 0 : 1)}}, false);
    try {
      transfer_commands_->submit(0, std::span(near).first(uploads ? 1 : 0), std::span(near).first(uploads ? 0 : 1));
      transfer_commands_->wait(0);
    } catch (...) {
      transfer_commands_->drain();
      throw;
    }
  }
}

}  // namespace tenon::gpu
