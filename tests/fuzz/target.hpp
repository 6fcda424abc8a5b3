// What a fuzzing program defines.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::fuzz {

struct Target {
  std::string_view name;  // TENON_FUZZ_TARGET picks it

  // It may throw the project's own errors. It returns true if the input was good to the end.
  bool (*run)(std::string_view input) = nullptr;

  std::vector<std::string> (*seeds)() = nullptr;  // for a format that seeds.py can't write
};

std::vector<Target> targets();
std::vector<Target> input_targets();  // a part of fuzz_api's

// A folder of this process's own, and a file in it.
const std::filesystem::path& scratch_folder();
std::string scratch_file(const char* name, std::string_view bytes);

}  // namespace tenon::fuzz
