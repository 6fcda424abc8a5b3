// Pooled shared memory for tensors, which a worker maps once and then reaches with no copy.
//
// One pool serves the process, since an app makes its tensors apart from any host. Each block takes a descriptor, so
// there are only so many. A tensor that gets none lies on the heap, and is copied.
#pragma once

#include <memory>

#include "platform/shared_memory.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

class SharedBlock {
 public:
  // Copying less is quicker than mapping it.
  static constexpr size_t kLeastBytes = size_t{64} << 10;

  // With any contents. Empty if the size doesn't suit, or the pool has none left.
  static std::shared_ptr<SharedBlock> take(size_t bytes);

  // The one that holds all these bytes, unless it has been withdrawn.
  static std::shared_ptr<SharedBlock> find(const void* data, size_t bytes);

  // Blocks that no tensor has are only kept for reuse while some result of this lives.
  static std::shared_ptr<const void> keep_idle();

  SharedBlock(uint64_t id, size_t bytes) : id_(id), memory_(bytes) { memory_.commit(); }

  // Unlike its address, this is never used again.
  uint64_t id() const { return id_; }
  std::byte* data() const { return memory_.data(); }
  size_t used() const { return used_; }
  RawHandle handle() const { return memory_.handle(); }

  // Whether a worker may write these bytes, since the block holds nothing else and can be taken back from it.
  bool suits_output(const void* data, size_t bytes) const {
    return SharedMemory::kCanStartAfresh && data == memory_.data() && bytes == used_;
  }

  // For a worker that may still be using it. The block serves its tensor as ordinary memory from now on. One that
  // is only an output loses its contents.
  enum class Use { kInput, kOutput, kInputAndOutput };
  void withdraw(Use use) noexcept;

 private:
  friend class BlockPool;

  uint64_t id_;
  SharedMemory memory_;
  size_t used_ = 0;
  bool is_withdrawn_ = false;
};

// Like Tensor::allocate, for a tensor that a worker may read or write. It gets a block if it can: always, or while some
// worker is open.
enum class Sharing { kAlways, kWithWorkers };
Tensor allocate_shared(Sharing sharing, tenon_dtype dtype, DimsView dims, const AccountPtr& account = nullptr);

// Whoever has lent blocks to a worker.
class BlockLender {
 public:
  BlockLender() = default;
  BlockLender(const BlockLender&) = delete;
  BlockLender& operator=(const BlockLender&) = delete;
  virtual ~BlockLender() = default;

  static void add(const std::shared_ptr<BlockLender>& lender);

  // Frees most idle blocks if none is left.
  static void note_one_gone() noexcept;

  // The block has gone. Any thread may call it.
  virtual void forget(uint64_t block) noexcept = 0;
};

}  // namespace tenon::core
