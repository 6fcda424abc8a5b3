// The host extensions that only a worker offers, and the blocks of the host's memory that one of them tells of.
#pragma once

#include <memory>
#include <string_view>

#include "platform/shared_memory.hpp"
#include "tenon/abi/ext/blocks.h"

namespace tenon::worker {

const void* find_extension(std::string_view name, uint32_t revision);

// Tensors of the app's. A stray write by the plugin or its driver ends the worker, and leaves them as they were.
class Block : public tenon_host_block {
 public:
  static std::shared_ptr<Block> map(const core::Handle& handle, bool is_output);

  // Use map().
  Block(const core::Handle& handle, bool is_output);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  // Around each run that has an operand in it. An output can be written in between, and while the plugin retains it.
  void begin_run();
  void end_run() noexcept;

  static const tenon_host_block* retain(const void* operand);
  static void release(const tenon_host_block* block);

 private:
  core::SharedMemory memory_;
  bool is_output_;
  bool is_writable_;
};

}  // namespace tenon::worker
