// A plugin that behaves as a GPU's does: it has memory of its own, and a run only finishes when it is waited for.
// It runs Neg, Exp and Reshape on f32. Its option `fail` is prepare, bind, run or large (binding over 4 elements).
#pragma once

#include <atomic>

#include "tenon/abi/plugin.h"

namespace tenon::test {

struct FakeCounts {
  std::atomic<int> questions{0};
  std::atomic<int> prepares{0};
  std::atomic<int> executions{0};
  std::atomic<int> binds{0};
  std::atomic<int> buffers{0};
  std::atomic<int> cache_hits{0};
};

// Zeroes the counts.
const tenon_plugin* fake_plugin();

FakeCounts& fake_counts();

}  // namespace tenon::test
