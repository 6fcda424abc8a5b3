// All that a GPU API has to supply: memory, and a way to record dispatches and run them again and again.
// Calls may come from several threads, though each Memory and Commands is used by one at a time.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "tenon/abi/native.h"
#include "tenon/sdk/plugin.hpp"
#include "variants.hpp"

namespace tenon::gpu {

struct Limits {
  uint64_t buffer_bytes = 0;      // that a kernel can see at once
  uint64_t allocation_bytes = 0;  // of one Memory
  uint64_t memory_bytes = 0;      // of all together
  uint64_t alignment = 0;         // of a Region
  int64_t group_count = 0;
  int64_t group_size = 0;
  int64_t compute_units = 0;
  bool is_cpu = false;
  bool is_discrete = false;
  bool has_subgroups = false;
  bool has_matrices = false;
};

// Where a device has memory of its own, the last two have a twin on the host, which Commands copy from or to.
enum class Use { kDevice, kUpload, kDownload };

class Memory : public sdk::Pinned {
 public:
  // Neither may be called while commands that use the range are running. Only kDownload memory is read.
  virtual void write(uint64_t offset, uint64_t bytes, const std::function<void(std::byte*)>& fill) = 0;
  virtual void read(uint64_t bytes, const std::function<void(const std::byte*)>& take) = 0;
};

struct Region {
  Memory* memory = nullptr;
  uint64_t offset = 0;
  uint64_t bytes = 0;

  bool overlaps(const Region& other) const {
    return memory == other.memory && offset < other.offset + other.bytes && other.offset < offset + bytes;
  }
};

inline constexpr size_t kParameterWords = 256;
inline constexpr size_t kHints = 8;

struct Kernel {
  const Variant* variant = nullptr;
  std::array<int32_t, 1 + kHints> constants{};  // BAKED, then the hints

  auto operator<=>(const Kernel&) const = default;
};

// In the order of their bindings. The parameters are followed by the hints.
enum Binding : size_t { kParameters, kInput0, kResult = kInput0 + 4, kStatus, kBindings };

struct Dispatch {
  Kernel kernel;
  std::array<Region, kBindings> regions;
  uint32_t groups = 0;
  bool waits = false;  // for all the dispatches before it
};

struct Script {
  std::vector<std::span<const Dispatch>> submissions;  // at least one
  Region upload;                                       // these start at the start of their memory
  Region download;
  bool is_timed = false;  // by the device itself; only if its Commands can_time()
};

// Of `from.bytes`, at any alignment.
struct Copy {
  Region from;
  Region to;
};

class Commands : public sdk::Pinned {
 public:
  // Compiles the kernels that are new, and replaces what was recorded before.
  virtual void record(const Script& script) = 0;

  // Returns when that submission, and the copies before and after it, have finished. They are run in order.
  virtual void run(size_t submission, std::span<const Copy> before, std::span<const Copy> after) = 0;

  virtual bool can_time() const = 0;

  // How long each dispatch of a timed script took, in seconds, in the submission that has just run.
  virtual std::vector<double> times(size_t submission) = 0;
};

class Driver : public sdk::Pinned {
 public:
  virtual std::unique_ptr<Memory> allocate(uint64_t bytes, Use use) = 0;

  // A whole buffer of the app's, which is only ever copied from and to.
  virtual std::unique_ptr<Memory> borrow(const tenon_native_buffer& native) = 0;

  virtual std::unique_ptr<Commands> create_commands() = 0;
};

// While it lives, this thread has a queue that the app has lent. `lent` may be NULL.
class QueueLock : public sdk::Pinned {
 public:
  explicit QueueLock(const tenon_native_context* lent)
      : lent_(lent != nullptr && lent->lock != nullptr ? lent : nullptr) {
    if (lent_ != nullptr) lent_->lock(lent_->context);
  }
  ~QueueLock() override {
    if (lent_ != nullptr) lent_->unlock(lent_->context);
  }

 private:
  const tenon_native_context* lent_;
};

}  // namespace tenon::gpu
