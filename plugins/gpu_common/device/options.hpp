// What a config can set. docs/gpu.md describes each option.
#pragma once

#include "device/driver.hpp"
#include "tenon/sdk/extensions.hpp"

namespace tenon::gpu {

struct Options {
  bool allows_halves = true;    // where a model declares them
  bool prefers_halves = false;  // in any model
  bool guards = false;
  bool tunes = true;
  bool waits_for_tuning = false;
  std::string product;                          // the tile of every product, in place of tuning
  std::optional<double> most_submission_flops;  // whatever has been measured
};

// `products` has the names of the tiles, with spaces between.
std::vector<sdk::Option> declared_options(const std::string& products);

// Lowers `limits` to what the options and the masked features leave.
Options read_options(const sdk::OpenArgs& args, Limits& limits);

}  // namespace tenon::gpu
