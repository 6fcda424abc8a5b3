// libFuzzer's entry points. With TENON_FUZZ_SEEDS set, the program adds its target's seeds to that folder, and ends.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>

#include "fuzz/target.hpp"

namespace tenon::fuzz {
namespace {

Target chosen;
size_t good_inputs = 0;

}  // namespace

const std::filesystem::path& scratch_folder() {
  static const auto* const folder = new std::filesystem::path(std::filesystem::temp_directory_path() /
                                                              ("tenon-fuzz-" + std::to_string(std::random_device()())));
  std::filesystem::create_directories(*folder);
  return *folder;
}

std::string scratch_file(const char* name, std::string_view bytes) {
  const std::filesystem::path file = scratch_folder() / name;
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file.string();
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("TENON_FUZZ_TARGET");
  const std::vector<Target> all = targets();
  const auto found = std::ranges::find(all, name != nullptr ? name : "", &Target::name);
  if (found == all.end()) {
    std::cerr << "TENON_FUZZ_TARGET names no target of this program\n";
    std::exit(2);
  }
  chosen = *found;
  if (const char* folder = std::getenv("TENON_FUZZ_SEEDS")) {
    for (int number = 0;
         const std::string& seed : chosen.seeds != nullptr ? chosen.seeds() : std::vector<std::string>())
      std::ofstream(std::filesystem::path(folder) / ("own-" + std::to_string(++number)), std::ios::binary) << seed;
    std::exit(0);
  }
  return std::atexit([] {
    std::filesystem::remove_all(scratch_folder());
    std::cerr << "good inputs: " << good_inputs << '\n';
  });
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  good_inputs += chosen.run({reinterpret_cast<const char*>(data), size}) ? 1 : 0;
  return 0;
}

}  // namespace tenon::fuzz
