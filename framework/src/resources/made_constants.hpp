// Memory for large constants that the host makes itself. A worker maps them as it does a model's file, with no copy.
#pragma once

#include "resources/tensor.hpp"

namespace tenon::core {

class FileStore;

// Moves constants that are seldom read, as weights are once a device has packed them, into a file with no name. The
// system can then drop their pages. One thread may use it at a time, and what it gives may outlive it.
class SpillFile {
 public:
  // The tensor itself if it is small, is in a file already, or can't be written.
  Tensor spill(Tensor tensor);

 private:
  std::shared_ptr<FileStore> store_;
  size_t offered_bytes_ = 0;
};

// Gives memory to tensors that have only a type and a shape. With `for_workers` it is one block, which lasts as long as
// any of them.
void allocate_constants(std::span<Tensor> tensors, const AccountPtr& account, bool for_workers);

}  // namespace tenon::core
