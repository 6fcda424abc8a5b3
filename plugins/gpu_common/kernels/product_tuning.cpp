#include "kernels/product_tuning.hpp"

#include <chrono>
#include <cmath>

#include "plan/replay.hpp"

namespace tenon::gpu {
namespace {

// A smaller product takes about as long as its dispatch, whatever the tile.
constexpr double kWorthTuningFlops = 1e7;

// Of each tensor in a timing.
constexpr int64_t kMostElements = int64_t{8} << 20;

// The next of 1, 2, 3, 4, 6, 8, 12, 16 and so on.
int64_t rounded(int64_t count) {
  const int64_t above = power_of_two_from(count);
  return count > 2 && count <= above / 4 * 3 ? above / 4 * 3 : above;
}

uint64_t class_of(const Limits& limits, const Product& product, const ProductSizes& sizes) {
  const Epilogue& epilogue = product.epilogue;
  Dims facts{sizes.batches, sizes.rows, sizes.vectors, sizes.steps, epilogue.activation.op, epilogue.other_role};
  facts.push_back(product.coding.format);
  for (const bool fact : {product.allows_bytes && limits.integer_dots == IntegerDots::kNative, product.type.is_half,
                          product.allows_matrices && !limits.matrices.empty(), limits.is_cpu})
    facts.push_back(fact ? 1 : 0);
  for (const Tensor* each : {&product.a, &product.b, &product.scale, &epilogue.bias, &epilogue.other})
    facts.push_back(format_of(*each));
  for (const sdk::WindowAxis& axis : product.geometry.window)
    facts.append(Dims{axis.kernel, axis.stride, axis.dilation, axis.pad_before});
  return std::hash<std::string>()(sdk::concat(DimsView(facts)));
}

// A dense product of one batch axis, whose factors are patterns of eighths.
class Sample {
 public:
  Sample(Gpu& gpu, const Product& like) : gpu_(gpu), like_(like), sizes_(like.sizes()), window_(like.geometry.window) {
    images_ = sizes_.rows / pixels();
    const double most_flops = gpu.limits().is_cpu ? 2e8 : gpu.limits().is_discrete ? 4e9 : 1e9;
    while ((sizes_.flops() > most_flops || largest() > kMostElements) && shrink()) sizes_.rows = images_ * pixels();
    if (largest() > kMostElements) sdk::unsupported("it is too large to time");
    // A submission costs as much as a small layer.
    repeats_ = std::clamp(static_cast<int>(most_flops / 4 / sizes_.flops()), 1, 32);
  }

  double measure(const Tiling& guess, const Tiling& candidate) {
    constexpr int kTurns = 3;
    std::array sides{Side(*this, guess), Side(*this, candidate)};
    if (!agree(sides[0].result(), sides[1].result(), guess.has_bytes() || candidate.has_bytes())) {
      gpu_.services().log(TENON_LOG_WARNING, sdk::concat(candidate.name, " gives wrong answers here, and is not used"));
      return HUGE_VAL;
    }
    const std::lock_guard alone(gpu_.timing_mutex());
    std::array least{HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < 2 * kTurns && !(turn >= 2 && least[1] > 2 * least[0]); ++turn)
      least.at(turn % 2) = std::min(least.at(turn % 2), sides.at(turn % 2).run());
    gpu_.services().log(
        TENON_LOG_INFO,
        sdk::concat("tuned ", sizes_.rows, " by ", 4 * sizes_.steps, " by ", 4 * sizes_.vectors, ": ", candidate.name,
                    " takes ", std::round(100 * least[1] / least[0]), "% of the time of ", guess.name));
    return least[1] / least[0];
  }

 private:
  class Side {
   public:
    Side(Sample& sample, const Tiling& tiling) : gpu_(sample.gpu_), recorder_(gpu_), replay_(gpu_, Budget::kUncounted) {
      const Product product = sample.product(recorder_);
      for (int i = 0; i < sample.repeats_; ++i) result_ = multiply(recorder_, product, tiling);
      recorder_.add_output(result_);
      const uint64_t bytes = result_.type.bytes(result_.dims);
      memory_ = gpu_.allocate(sdk::round_up<uint64_t>(bytes, 16), Use::kDevice, Budget::kUncounted);
      location_ = {nullptr, {memory_.get(), 0, bytes}, true};
      replay_.load(recorder_);
      run();
    }

    double run() {
      const auto start = std::chrono::steady_clock::now();
      replay_.run({&location_, 1});
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    std::vector<float> result() const {
      std::vector<std::byte> bytes(location_.region.bytes);
      gpu_.download(location_.region, bytes.data());
      std::vector<float> reals(static_cast<size_t>(result_.count()));
      for (size_t i = 0; i < reals.size(); ++i)
        reals[i] = result_.type.is_half ? sdk::convert<float>(sdk::load<sdk::F16>(bytes.data(), i))
                                        : sdk::load<float>(bytes.data(), i);
      return reals;
    }

   private:
    Gpu& gpu_;
    Recorder recorder_;
    Allocation memory_;
    Replay replay_;
    Tensor result_;
    Location location_;
  };

  // The sums are exact, so only an activation can differ, in its last bits; unless a side has rounded A to bytes.
  static bool agree(const std::vector<float>& expected, const std::vector<float>& actual, bool is_rounded) {
    const float noise =
        is_rounded ? 2e-2F * std::abs(std::ranges::max(expected, {}, [](float x) { return std::abs(x); })) : 0;
    return std::ranges::equal(
        expected, actual, [&](float a, float b) { return std::abs(a - b) <= 2e-3F * (std::abs(a) + 1e-2F) + noise; });
  }

  int64_t pixels(int64_t sdk::WindowAxis::*side = &sdk::WindowAxis::output) const {
    int64_t count = 1;
    for (const sdk::WindowAxis& axis : window_) count *= axis.*side;
    return count;
  }

  int64_t channels() const { return sdk::round_up<int64_t>(like_.channels, 4); }

  int64_t largest() const {
    return sizes_.batches * std::max({images_ * pixels(&sdk::WindowAxis::input) * channels(),
                                      16 * sizes_.steps * sizes_.vectors, 4 * sizes_.rows * sizes_.vectors});
  }

  // Halves the longer side, so that the rest still fills the device.
  bool shrink() {
    int64_t* size = sizes_.batches > 1                 ? &sizes_.batches
                    : 4 * sizes_.vectors > sizes_.rows ? &sizes_.vectors
                                                       : &images_;
    for (sdk::WindowAxis& axis : window_) {
      if (*size == 1) size = &axis.output;
    }
    if (*size == 1) return false;
    *size = ceil_div<int64_t>(*size, 2);
    for (sdk::WindowAxis& axis : window_) axis.input = std::min(axis.input, axis.output * axis.stride + axis.extent());
    return true;
  }

  WeightPtr pattern(ElementType type) {
    constexpr size_t kPeriod = 4099;
    // Any bits will do for codes.
    const tenon_dtype stored = type.is_half ? TENON_F16 : type.dtype == TENON_U32 ? TENON_F32 : type.dtype;
    WeightPtr& made = patterns_[stored];
    if (made) return made;
    std::vector<std::byte> bytes(sdk::round_up<uint64_t>(type.bytes(Dims{std::max<int64_t>(largest(), kPeriod)}), 16));
    for (size_t i = 0; i < kPeriod; ++i)
      sdk::store_as(stored, bytes.data(), i, (static_cast<double>(i * i % kPeriod % 7) - 3) / 8);
    const size_t period = type.bytes(Dims{kPeriod});
    for (size_t done = period; done < bytes.size(); done += period)
      std::memcpy(&bytes[done], bytes.data(), std::min(period, bytes.size() - done));
    const Allocation memory = gpu_.allocate(bytes.size(), Use::kDevice, Budget::kUncounted);
    made = std::make_shared<Weight>(Weight{memory, {memory.get(), 0, bytes.size()}});
    gpu_.upload(made->region, bytes.data());
    return made;
  }

  Product product(Recorder& recorder) {
    const auto filled = [&](const Tensor& like, const Dims& dims) {
      return like ? recorder.constant({pattern(like.type), like.type, dims}) : Tensor();
    };
    Dims images{sizes_.batches, images_};
    for (const sdk::WindowAxis& axis : window_) images.push_back(axis.input);
    images.push_back(channels());
    const Tensor a = filled(like_.a, images);
    const Dims dims{sizes_.batches, sizes_.rows, 4 * sizes_.vectors};
    const Epilogue& epilogue = like_.epilogue;
    return {.dims = dims,
            .type = like_.type,
            .a = {a.storage, a.type, 0, {dims[0]}, {a.strides[0]}},
            .geometry = {window_, DimsView(a.strides).subspan(1, window_.size() + 1)},
            .channels = channels(),
            .scale = filled(like_.scale, {1, channels()}),
            .b = filled(like_.b, {dims[0], 4 * sizes_.steps, dims[2]}),
            .coding = {like_.coding.format & CODES_BITS, like_.coding.block_shift, filled(like_.coding.table, {})},
            .epilogue = {filled(epilogue.bias, {1, 1, dims[2]}), filled(epilogue.other, dims), epilogue.other_role,
                         epilogue.activation},
            .allows_matrices = like_.allows_matrices,
            .allows_bytes = like_.allows_bytes};
  }

  Gpu& gpu_;
  const Product& like_;
  ProductSizes sizes_;
  sdk::Window window_;
  int64_t images_ = 1;
  int repeats_ = 1;
  std::map<tenon_dtype, WeightPtr> patterns_;
};

}  // namespace

Tiling choose_tiling(Recorder& recorder, const Product& product) {
  const ProductSizes exact = product.sizes();
  const ProductSizes sizes{rounded(exact.batches), rounded(exact.rows), rounded(exact.vectors), rounded(exact.steps)};
  const std::vector<Tiling> tilings = likely_tilings(recorder.limits(), sizes, product.roundings());
  if (exact.flops() < kWorthTuningFlops) return tilings[0];
  const auto measure = [&gpu = recorder.gpu(), product, tilings](size_t candidate) {
    return Sample(gpu, product).measure(tilings[0], tilings[candidate]);
  };
  return tilings[recorder.choose(
      {class_of(recorder.limits(), product, sizes), exact.flops(), tilings.size(), measure})];
}

}  // namespace tenon::gpu
