// Filters a photo of 24 megapixels within a memory budget, in the largest tiles that fit.
#include <cstring>
#include <iostream>
#include <tenon/tenon.hpp>

using tenon::Tensor;

constexpr int64_t kWidth = 6000;
constexpr int64_t kHeight = 4000;
constexpr int64_t kMargin = 1;  // how far the model looks around a pixel
constexpr uint64_t kBudgetMb = 32;

using Photo = std::vector<uint8_t>;  // rows of RGB

// Each pixel becomes the mean of the nine around it.
tenon::Model blur() {
  const tenon::Scope op = tenon::Scope::graph();
  Tensor x = op.input("pixels", TENON_U8, {1, TENON_UNKNOWN, TENON_UNKNOWN, 3});
  x = op("Transpose", {op("Cast", {x}, {{"to", int{TENON_F32}}})}, {{"perm", {0, 3, 1, 2}}});
  x = op("Round", {op("Conv", {x, Tensor({3, 1, 3, 3}, std::vector<float>(27, 1.0F / 9))}, {{"group", 3}})});
  return op.build({{"blurred", op("Cast", {op("Transpose", {x}, {{"perm", {0, 2, 3, 1}}})}, {{"to", int{TENON_U8}}})}});
}

// Beyond an edge, the edge's pixels repeat.
const uint8_t* pixel(const Photo& photo, int64_t x, int64_t y) {
  return photo.data() + 3 * (std::clamp<int64_t>(y, 0, kHeight - 1) * kWidth + std::clamp<int64_t>(x, 0, kWidth - 1));
}

void filter_in_tiles(const tenon::Session& session, int64_t side, const Photo& photo, Photo& result) {
  // All tiles have one shape, so scratch memory and these two tensors are allocated once.
  const int64_t padded = side + 2 * kMargin;
  const tenon::Inputs inputs{{"pixels", Tensor(TENON_U8, {1, padded, padded, 3})}};
  std::array outputs{Tensor(TENON_U8, {1, side, side, 3})};
  for (int64_t top = 0; top < kHeight; top += side) {
    for (int64_t left = 0; left < kWidth; left += side) {
      uint8_t* in = inputs.at("pixels").elements<uint8_t>().data();
      for (int64_t y = top - kMargin; y < top + side + kMargin; ++y) {
        for (int64_t x = left - kMargin; x < left + side + kMargin; ++x, in += 3)
          std::memcpy(in, pixel(photo, x, y), 3);
      }
      session.run_into(inputs, outputs);
      const uint8_t* out = outputs[0].elements<uint8_t>().data();
      for (int64_t y = top; y < std::min(top + side, kHeight); ++y, out += 3 * side)
        std::copy_n(out, 3 * std::min(side, kWidth - left), result.data() + 3 * (y * kWidth + left));
    }
  }
}

// Compares a diagonal, which crosses the seams, with a plain loop.
bool is_blurred(const Photo& photo, const Photo& result) {
  for (int64_t x = 0; x < kWidth; ++x) {
    int sum = 0;
    for (int near = 0; near < 9; ++near) sum += *pixel(photo, x + near % 3 - 1, x % kHeight + near / 3 - 1);
    if (*pixel(result, x, x % kHeight) != (sum + 4) / 9) return false;
  }
  return true;
}

int main() try {
  Photo photo(3 * kWidth * kHeight);
  uint32_t noise = 1;
  for (uint8_t& each : photo) each = (noise = noise * 1664525 + 1013904223) >> 24;
  Photo result(photo.size());

  const tenon::Host host(tenon::Config().set("memory_budget_mb=" + std::to_string(kBudgetMb)));
  const tenon::Session session(host, blur());
  for (int64_t side = 2000;; side /= 2) {
    try {
      filter_in_tiles(session, side, photo, result);
      std::cout << "Tiles of " << side << " took " << (host.memory_use().peak_bytes >> 20) << " MB at most\n";
      break;
    } catch (const tenon::Error& error) {
      if (error.status() != TENON_OVER_BUDGET || side < 64) throw;
      std::cout << "Tiles of " << side << " are too large: " << error.what() << '\n';
    }
  }
  return is_blurred(photo, result) && host.memory_use().peak_bytes <= kBudgetMb << 20 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
