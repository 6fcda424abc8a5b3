// Blocks of the host's that a driver reaches where they lie. Importing one is slow, so an execution keeps those of its
// last few runs.
#pragma once

#include <list>

#include "device/gpu.hpp"
#include "tenon/abi/ext/blocks.h"

namespace tenon::gpu {

class Imports {
 public:
  explicit Imports(Gpu& gpu)
      : gpu_(gpu), table_(gpu.services().extension<tenon_blocks>(TENON_BLOCKS_EXTENSION, TENON_BLOCKS_REVISION)) {}

  // Drops those that no recent run has used.
  void begin_run();

  // An operand's bytes, with whole vectors of 16 after its start. The region has no memory if it has to be staged.
  Region find(const void* data, uint64_t bytes, bool is_output);

 private:
  struct Import {
    std::shared_ptr<const tenon_host_block> block;
    std::unique_ptr<Memory> memory;  // empty if the driver declined
    uint64_t last_run = 0;
  };

  Gpu& gpu_;
  const tenon_blocks* table_;
  std::list<Import> imports_;
  uint64_t run_ = 0;
};

}  // namespace tenon::gpu
