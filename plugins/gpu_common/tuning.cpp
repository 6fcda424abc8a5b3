#include "tuning.hpp"

#include <chrono>

#include "constants.hpp"
#include "player.hpp"
#include "product.hpp"

namespace tenon::gpu {
namespace {

constexpr int64_t kSide = 256;
constexpr int64_t kLeastRows = 256;
constexpr int64_t kMostRows = 65536;
constexpr double kEnoughSeconds = 0.002;

double seconds_for(Gpu& gpu, const Variant& kernel, int64_t rows) {
  Recorder recorder(gpu);
  ConstantPool constants(gpu);
  const auto ones = [&](const Dims& dims) {
    return recorder.constant(constants.add(
        TENON_F32, dims, [&](std::byte* to) { std::fill_n(reinterpret_cast<float*>(to), element_count(dims), 1.0F); }));
  };
  const Tensor a = ones({rows, kSide});
  const Tensor b = ones({kSide, kSide});
  const Product product{
      .dims = a.dims, .a = {a.storage, a.dtype}, .geometry = Geometry::of_rows(rows, kSide), .channels = kSide, .b = b};
  multiply(recorder, product, &kernel);
  Player player(gpu);
  player.load(recorder);
  // The first run may compile, or wake the device.
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    player.run([] {});
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

// The product grows until it takes long enough to time, and so fills even a large device.
double rate_of(Gpu& gpu, const Variant& kernel) {
  double rate = 0;
  try {
    for (int64_t rows = kLeastRows; rows <= kMostRows; rows *= 4) {
      const double seconds = seconds_for(gpu, kernel, rows);
      rate = static_cast<double>(2 * rows * kSide * kSide) / seconds;
      if (seconds >= kEnoughSeconds) break;
    }
  } catch (const sdk::Error& error) {
    if (error.status() != TENON_UNSUPPORTED && (error.status() != TENON_OUT_OF_MEMORY || rate == 0)) throw;
  }
  return rate;
}

}  // namespace

std::vector<ProductRate> tune_products(Gpu& gpu) {
  const std::string key = "products " + gpu.cache_key();
  std::vector<double> rates(variants().size());
  const size_t bytes = rates.size() * sizeof(double);
  if (const auto saved = gpu.services().cache_get(key); saved && saved->size() == bytes) {
    std::memcpy(rates.data(), saved->data(), bytes);
  } else {
    for (size_t i = 0; i < rates.size(); ++i) {
      const Variant& kernel = variants()[i];
      // A CPU's shared memory is its ordinary cache, and its barriers are slow to compile and to run.
      if (kernel.number("ACROSS") == 0 || (kernel.number("STEPS") != 0 && gpu.limits().is_cpu)) continue;
      rates[i] = rate_of(gpu, kernel);
      gpu.services().log(TENON_LOG_INFO,
                         sdk::concat("tuned ", kernel.name, ": ", std::round(rates[i] / 1e8) / 10, " GFLOP/s"));
    }
    gpu.services().cache_put(key, {reinterpret_cast<const char*>(rates.data()), bytes});
  }
  std::vector<ProductRate> usable;
  for (size_t i = 0; i < rates.size(); ++i) {
    if (rates[i] > 0) usable.push_back({&variants()[i], rates[i]});
  }
  if (usable.empty()) sdk::unsupported("the device can run none of the product kernels");
  return usable;
}

}  // namespace tenon::gpu
