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

// Small whole numbers, so that every kernel's sums are exact. Rows of A repeat, which keeps the check short.
constexpr int64_t kPeriod = 7;
float left_at(int64_t row, int64_t step) { return static_cast<float>((row + 3 * step) % kPeriod - 2); }
float right_at(int64_t step, int64_t column) { return static_cast<float>((step * step + 5 * column) % 11 - 4); }

template <class T>
Tensor filled(Recorder& recorder, ConstantPool& pool, int64_t rows, float (*at)(int64_t, int64_t)) {
  const auto fill = [&](std::byte* to) {
    for (int64_t i = 0; i < rows * kSide; ++i)
      sdk::store_as(sizeof(T) == 2 ? TENON_F16 : TENON_F32, to, static_cast<size_t>(i), at(i / kSide, i % kSide));
  };
  return recorder.constant(pool.add(TENON_F32, Dims{rows, kSide}, fill, sizeof(T) == 2));
}

bool is_right(const std::byte* result, int64_t rows) {
  for (int64_t i = 0; i < kPeriod * kSide; ++i) {
    float sum = 0;
    for (int64_t step = 0; step < kSide; ++step) sum += left_at(i / kSide, step) * right_at(step, i % kSide);
    for (int64_t at = i; at < rows * kSide; at += kPeriod * kSide) {
      if (sdk::load<float>(result, static_cast<size_t>(at)) != sum) return false;
    }
  }
  return true;
}

double seconds_for(Gpu& gpu, const Variant& kernel, int64_t rows) {
  Recorder recorder(gpu);
  ConstantPool constants(gpu);
  const bool half = kernel.number("MATRICES") != 0;
  const Tensor a = filled<float>(recorder, constants, rows, left_at);
  const Tensor b = (half ? filled<sdk::F16> : filled<float>)(recorder, constants, kSide, right_at);
  const Product product{.dims = a.dims,
                        .a = {a.storage, a.dtype},
                        .geometry = Geometry::of_rows(rows, kSide),
                        .channels = kSide,
                        .b = b,
                        .b_is_half = half};
  const Tensor result = multiply(recorder, product, &kernel);
  // Only the smallest product is checked. The larger ones set the rate, which a download would spoil.
  const bool checks = rows == kLeastRows && recorder.try_to_place(result);
  Player player(gpu);
  player.load(recorder);
  // The first run may compile, or wake the device.
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < player.submission_count(); ++i) player.run(i);
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  if (checks) {
    player.download([&](const std::byte* memory) {
      if (is_right(memory + Player::offset_of(recorder, result), rows)) return;
      gpu.services().log(TENON_LOG_WARNING, sdk::concat(kernel.name, " gives wrong answers here, and is not used"));
      sdk::unsupported("wrong answers");
    });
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
      if (kernel.number("MATRICES") != 0 && !gpu.limits().has_matrices) continue;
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
  const auto is_general = [](const ProductRate& rate) { return rate.variant->number("MATRICES") == 0; };
  if (std::ranges::none_of(usable, is_general)) sdk::unsupported("the device can run none of the product kernels");
  return usable;
}

}  // namespace tenon::gpu
