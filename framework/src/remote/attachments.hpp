// The blocks of shared memory that one worker has mapped. A block is mapped once for reading and once for writing.
#pragma once

#include "remote/worker.hpp"
#include "resources/shared_blocks.hpp"

namespace tenon::core {

class Attachments {
 public:
  // `worker` must outlive it.
  Attachments(Worker& worker, Milliseconds timeout);
  Attachments(const Attachments&) = delete;
  Attachments& operator=(const Attachments&) = delete;
  ~Attachments();

  // The worker's id for the block. It is 0 while another thread is having it mapped.
  ObjectId attach(const SharedBlock& block, bool is_output) const;

 private:
  struct Table;

  Worker& worker_;
  Milliseconds timeout_;
  std::shared_ptr<Table> table_;  // the pool shares it for a moment, when a block goes
};

}  // namespace tenon::core
