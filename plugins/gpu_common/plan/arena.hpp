// The memory of an execution. It is kept from bind to bind, and only grows.
#pragma once

#include "plan/recorder.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::gpu {

class GrowingBuffer {
 public:
  GrowingBuffer(Gpu& gpu, Use use, Budget budget) : gpu_(&gpu), use_(use), budget_(budget) {}

  // It loses its contents if it has to grow. NULL if it has never been asked for anything.
  Memory* reserve(uint64_t bytes);

 private:
  Gpu* gpu_;
  Use use_;
  Budget budget_;
  Allocation memory_;
  uint64_t capacity_ = 0;
};

// Lets temporaries whose lifetimes don't overlap share memory.
class Arena {
 public:
  Arena(Gpu& gpu, Budget budget) : gpu_(gpu), budget_(budget) {}

  // Fills in the region of each temporary that a launch uses.
  void place(Recording& recording);

 private:
  struct Temporary {
    sdk::Block block;
    size_t storage = 0;
  };

  void find_lifetimes(const Recording& recording);

  Gpu& gpu_;
  Budget budget_;
  std::vector<GrowingBuffer> pools_;
  std::vector<Temporary> temporaries_;
  std::vector<sdk::Block> blocks_;
  sdk::MemoryPlanner planner_;
};

}  // namespace tenon::gpu
