// Prints the GB/s at which some threads together read a block of memory again and again. Usage: bandwidth THREADS BYTES
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int kPasses = 10;
constexpr size_t kLine = 8;
constexpr size_t kStreams = 4;

// One word of each cache line is enough to bring it in. A core gets more from a few places in turn than from one.
void read_through(std::span<const uint64_t> words) {
  uint64_t sum = 0;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (size_t i = 0, stretch = words.size() / kStreams; i < stretch; i += kLine) {
      for (size_t stream = 0; stream < kStreams; ++stream) sum += words[stream * stretch + i];
    }
    [[maybe_unused]] const volatile uint64_t kept = sum;
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const size_t threads = std::stoul(arguments[1]);
  std::vector<uint64_t> words(std::stoull(arguments[2]) / 8);
  std::iota(words.begin(), words.end(), 0);
  const size_t share = words.size() / threads;
  double least = 1e9;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> readers;
    for (size_t i = 0; i < threads; ++i) readers.emplace_back(read_through, std::span(words).subspan(i * share, share));
    for (std::thread& reader : readers) reader.join();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%.1f\n", 8e-9 * kPasses * static_cast<double>(words.size()) / least);
}
