// Reads handwritten digits with a small CNN. Usage: tenon-digits FOLDER, where FOLDER is this file's.
#include <chrono>
#include <iomanip>
#include <iostream>
#include <string_view>

#include "tenon/tenon.hpp"

namespace {

constexpr size_t kSide = 8;
constexpr size_t kClasses = 10;
constexpr size_t kShown = 8;

void draw(std::span<const float> images) {
  constexpr std::string_view kInks = " .:*#";
  for (size_t y = 0; y < kSide; ++y) {
    for (size_t image = 0; image < kShown; ++image) {
      for (const float ink : images.subspan((image * kSide + y) * kSide, kSide)) {
        std::cout << kInks[static_cast<size_t>(ink * static_cast<float>(kInks.size() - 1) + 0.25F)];
      }
      std::cout << "  ";
    }
    std::cout << '\n';
  }
}

void classify(const std::string& folder) {
  const tenon::Host host;
  const tenon::Session session(host, tenon::Model(folder + "/digits.onnx"));
  const tenon::Tensor images = tenon::Tensor::load(folder + "/images.npy");
  const tenon::Tensor labels = tenon::Tensor::load(folder + "/labels.npy");

  const auto start = std::chrono::steady_clock::now();
  const tenon::Tensor probabilities = session.run({{"images", images}})[0];
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  draw(images.elements<float>());
  const std::span<const uint8_t> truth = labels.elements<uint8_t>();
  size_t right = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    const std::span<const float> row = probabilities.elements<float>().subspan(i * kClasses, kClasses);
    const auto best = std::ranges::max_element(row);
    right += best - row.begin() == truth[i] ? 1 : 0;
    if (i < kShown) std::cout << ' ' << best - row.begin() << std::setw(4) << static_cast<int>(*best * 100) << "%   ";
  }
  std::cout << "\n\nRead " << right << " of " << truth.size() << " digits correctly, in " << std::fixed
            << std::setprecision(1) << time.count() << " ms on " << session.nodes()[0].backend << ".\n";
}

}  // namespace

int main(int argc, char** argv) try {
  classify(argc > 1 ? argv[1] : ".");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
