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

constexpr int kPasses = 4;
constexpr int kRounds = 3;
constexpr size_t kLine = 8;

// One word of each cache line is enough to bring it in.
template <size_t kStreams>
void read_through(std::span<const uint64_t> words) {
  const size_t stretch = words.size() / kStreams / kLine * kLine;
  uint64_t sum = 0;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (size_t i = 0; i < stretch; i += kLine) {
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
  // How many places a core best reads from in turn depends on its prefetcher, and on how far apart they lie.
  for (const auto read : {read_through<1>, read_through<2>, read_through<3>, read_through<4>, read_through<7>}) {
    for (int round = 0; round < kRounds; ++round) {
      const auto start = std::chrono::steady_clock::now();
      std::vector<std::thread> readers;
      for (size_t i = 0; i < threads; ++i) readers.emplace_back(read, std::span(words).subspan(i * share, share));
      for (std::thread& reader : readers) reader.join();
      least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  std::printf("%.1f\n", 8e-9 * kPasses * static_cast<double>(words.size()) / least);
}
