// One device, and what its programs share.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "driver.hpp"
#include "tenon/sdk/extensions.hpp"

namespace tenon::gpu {

// What a plugin knows of a device without opening it.
struct Adapter {
  sdk::DeviceInfo info;
  Limits limits;

  // Tells this device and driver from any other, for the cache.
  std::string cache_key() const;
};

using OpenDriver = std::function<std::unique_ptr<Driver>(const sdk::OpenArgs& args)>;

struct Options {
  bool half_weights = false;
  bool guards = false;
  const Variant* product = nullptr;  // in place of tuning
  double submission_flops = 0;
};

std::vector<sdk::Option> declared_options();

// Gives its bytes back to the budget.
using Allocation = std::shared_ptr<Memory>;

struct ProductRate {
  const Variant* variant;
  double flops_per_second;
};

class Gpu {
 public:
  // Checks the options. The driver is only opened when it is first needed, so a device that loses costs nothing.
  Gpu(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services, OpenDriver open);

  const Limits& limits() const { return limits_; }
  const Options& options() const { return options_; }
  const sdk::Services& services() const { return services_; }
  const std::string& cache_key() const { return cache_key_; }

  Driver& driver();
  Allocation allocate(uint64_t bytes, Use use);

  // The same, but the app's budget has no say.
  Allocation allocate_uncounted(uint64_t bytes, Use use);

  uint64_t allocated_bytes() const { return allocated_; }

  // Tunes on first use.
  const std::vector<ProductRate>& product_rates();

 private:
  void set_option(const std::string& name, const std::string& value);

  Limits limits_;
  Options options_;
  sdk::Services services_;
  std::string cache_key_;
  sdk::OpenArgs args_;
  OpenDriver open_;
  std::atomic<uint64_t> allocated_{0};

  std::mutex driver_mutex_;
  std::unique_ptr<Driver> driver_;
  std::mutex rates_mutex_;
  std::atomic<std::thread::id> tuner_{};
  std::vector<ProductRate> rates_;
};

}  // namespace tenon::gpu
