// What a run takes along, into its bodies too.
#pragma once

#include <memory>

#include "base/cancel.hpp"
#include "runtime/profile.hpp"

namespace tenon::core {

class Contributors;
class ExecutionPool;
class Host;

// By the serial number of their deployment.
using ReferencePlans = std::map<uint64_t, std::shared_ptr<ExecutionPool>>;

inline constexpr size_t kNoInput = SIZE_MAX;

struct RunOptions {
  Profile* profile = nullptr;
  int64_t repeatable_seed = 0;  // see Graph
  int64_t fresh_seed = 0;
  Host* host = nullptr;  // for the app's runs, whose memory counts. A profile needs it.

  // With this, the run and its bodies stay on the reference, and keep their plans here.
  ReferencePlans* on_reference = nullptr;

  Contributors* contributors = nullptr;  // is told where the run and its bodies go

  // How long a worker may be silent in a stage that hasn't run with these shapes. 0 leaves that to run_timeout_ms.
  Milliseconds silence_with_new_shapes{0};

  // The outputs are the app's. In another run, one that is given is only memory to use again if it fits.
  bool is_outermost = false;
  std::span<const int32_t> keep_on_device;  // empty, or by output

  // Empty, or by output: the input that the app will replace by it, or kNoInput. The result may then be that input
  // itself, appended to.
  std::span<const size_t> replaced_inputs;

  // For a body, with seeds that have nothing to do with these, or with those for another `number`.
  RunOptions derived(uint64_t number) const {
    const auto mixed = [number](int64_t seed) {
      uint64_t bits = static_cast<uint64_t>(seed) + (number + 1) * 0x9e3779b97f4a7c15;
      bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
      bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
      return static_cast<int64_t>(bits ^ bits >> 31);
    };
    return {profile, mixed(repeatable_seed), mixed(fresh_seed), host, on_reference, contributors};
  }
};

}  // namespace tenon::core
