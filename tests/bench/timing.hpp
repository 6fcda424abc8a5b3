// What the benchmarks in C++ share. docs/performance.md describes the method.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>
#include <thread>
#include <vector>

namespace tenon::bench {

using Run = std::function<void()>;

inline constexpr const char* kNoGpus = "backends={vulkan: {enabled: no}, opencl: {enabled: no}}";

inline double microseconds_of(const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

inline std::array<double, 2> in_turns(const std::array<Run, 2>& runs, int rounds, int runs_per_turn,
                                      std::chrono::milliseconds pause = {}) {
  std::array<std::vector<double>, 2> times;
  for (int round = 0; round < 2 * rounds; ++round) {
    runs.at(round % 2)();
    for (int i = 0; i < runs_per_turn; ++i) {
      std::this_thread::sleep_for(pause);
      times.at(round % 2).push_back(microseconds_of(runs.at(round % 2)));
    }
  }
  return {median(times[0]), median(times[1])};
}

}  // namespace tenon::bench
