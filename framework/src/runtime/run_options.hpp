// What a run takes along, into its bodies too.
#pragma once

#include "runtime/profile.hpp"

namespace tenon::core {

struct RunOptions {
  Profile* profile = nullptr;
  int64_t repeatable_seed = 0;  // see Graph
  int64_t fresh_seed = 0;

  // With seeds that have nothing to do with these, or with those for another `number`.
  RunOptions derived(uint64_t number) const {
    const auto mixed = [number](int64_t seed) {
      uint64_t bits = static_cast<uint64_t>(seed) + (number + 1) * 0x9e3779b97f4a7c15;
      bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
      bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
      return static_cast<int64_t>(bits ^ bits >> 31);
    };
    return {profile, mixed(repeatable_seed), mixed(fresh_seed)};
  }
};

}  // namespace tenon::core
