// One device, and what its programs share.
#pragma once

#include <functional>
#include <mutex>
#include <shared_mutex>

#include "device/options.hpp"

namespace tenon::gpu {

// What a plugin knows of a device without opening it.
struct Adapter {
  sdk::DeviceInfo info;
  Limits limits;

  // Tells this device and driver from any other, for the cache.
  std::string cache_key() const;
};

using OpenDriver = std::function<std::unique_ptr<Driver>(const sdk::OpenArgs& args)>;

// Gives its bytes back to the budget.
using Allocation = std::shared_ptr<Memory>;

// Whether the app's budget has a say in an allocation. The device's own always has.
enum class Budget { kCounted, kUncounted };

class Gpu {
 public:
  // Checks the options. The driver is only opened when it is first needed, so a device that loses costs nothing.
  Gpu(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open);

  const Limits& limits() const { return limits_; }
  const Options& options() const { return options_; }
  const sdk::Services& services() const { return services_; }
  const std::string& cache_key() const { return cache_key_; }

  Driver& driver();
  Allocation allocate(uint64_t bytes, Use use, Budget budget);
  uint64_t allocated_bytes() const { return allocated_; }

  // Compiles those that are new, side by side.
  void compile(std::vector<Kernel> kernels);

  // These return when the bytes have arrived. The region may be of any memory.
  void upload(const Region& to, const void* from);
  void download(const Region& from, void* to);

  // Runs share it. Whoever times a kernel has it alone.
  std::shared_mutex& timing_mutex() { return timing_mutex_; }

 private:
  struct Staging {
    Allocation memory;
    uint64_t bytes = 0;
  };

  Allocation allocate_within_limits(uint64_t bytes, Use use);
  void transfer(const Region& region, std::byte* host, Use use);

  Limits limits_;
  Options options_;
  sdk::Services services_;
  std::string cache_key_;
  sdk::OpenArgs args_;
  OpenDriver open_;
  std::atomic<uint64_t> allocated_{0};
  std::shared_mutex timing_mutex_;

  std::mutex driver_mutex_;
  std::unique_ptr<Driver> driver_;

  std::mutex transfer_mutex_;
  Staging upload_staging_;
  Staging download_staging_;
  std::unique_ptr<Commands> transfer_commands_;
};

}  // namespace tenon::gpu
