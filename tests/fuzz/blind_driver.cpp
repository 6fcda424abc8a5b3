// Stands in for libFuzzer. Usage: PROGRAM -runs=N -seed=S FOLDER. It runs each file, and then N damaged copies.
#include <fstream>
#include <random>
#include <set>

#include "fuzz/target.hpp"

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::string_view kTelling("\x00\x01\x02\x7f\x80\xff-9[\n", 10);
  for (auto count = 1 + random() % 3; count > 0 && !bytes.empty(); --count) {
    const size_t at = random() % bytes.size();
    switch (random() % 8) {
      case 0: bytes.erase(at, 1 + random() % 8); break;
      case 1: bytes.insert(at, bytes.substr(random() % bytes.size(), 16)); break;
      case 2:
      case 3: bytes[at] = kTelling[random() % kTelling.size()]; break;
      default: bytes[at] = static_cast<char>(bytes[at] + static_cast<int>(random() % 7) - 3);
    }
  }
  return bytes;
}

// It is left behind by a crash.
void run(const std::string& bytes) {
  tenon::fuzz::scratch_file("last-input", bytes);
  LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

}  // namespace

int main(int argc, char** argv) {
  LLVMFuzzerInitialize(&argc, &argv);
  unsigned long runs = 0;
  std::mt19937 random;
  std::vector<std::string> seeds;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word.starts_with("-runs=")) runs = std::stoul(word.substr(6));
    if (word.starts_with("-seed=")) random.seed(std::stoul(word.substr(6)));
    if (word.starts_with('-')) continue;
    for (const std::filesystem::path& file :
         std::set<std::filesystem::path>(std::filesystem::directory_iterator(word), {})) {
      std::ifstream stream(file, std::ios::binary);
      run(seeds.emplace_back(std::istreambuf_iterator<char>(stream), std::istreambuf_iterator<char>()));
    }
  }
  for (; runs > 0; --runs) run(damaged(seeds.at(random() % seeds.size()), random));
}
