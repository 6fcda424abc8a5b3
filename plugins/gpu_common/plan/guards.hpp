// For testing kernels: every temporary starts full of NaNs, and is followed by words that no kernel may change.
#pragma once

#include "plan/replay.hpp"

namespace tenon::gpu {

class Guards {
 public:
  // Call it when all else is recorded. Temporaries then share no memory, and each has a port for its guard.
  void add_to(Recorder& recorder);

  // Adds the locations of those ports. No other is then bound where it lies.
  void locate(std::vector<Location>& locations);

  // Throws if a guard has changed.
  void check() const;

 private:
  static constexpr size_t kWords = 256;

  struct Guard {
    uint64_t tensor_bytes = 0;
    std::array<int32_t, kWords> words{};
  };

  std::vector<Guard> guards_;
};

}  // namespace tenon::gpu
