// All that a GPU API has to supply: memory, compiled kernels, and a way to record dispatches and run them again and
// again. Calls may come from several threads, though each Commands is used by one at a time.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "tenon/abi/native.h"
#include "tenon/sdk/plugin.hpp"

namespace tenon::gpu {

// A cooperative matrix of f16 with `rows` by `depth`, times one with `depth` by `columns`, is added to one of f32.
struct MatrixShape {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t depth = 0;
};

// Every kernel has these, and then its own.
enum : size_t { kParameterBinding, kStatusBinding, kFirstOwnBinding };
inline constexpr size_t kMostBindings = 14;

// Whether kernels can multiply words of four bytes, and whether the device has an instruction for it.
enum class IntegerDots { kNone, kEmulated, kNative };

struct Limits {
  uint64_t buffer_bytes = 0;      // that a kernel can see at once
  uint64_t allocation_bytes = 0;  // of one Memory
  uint64_t memory_bytes = 0;      // of all together
  uint64_t alignment = 0;         // of a Region that is bound
  int64_t group_count = 0;
  int64_t group_size = 0;
  int64_t shared_bytes = 0;  // of a group
  int64_t compute_units = 0;
  double least_specialized_flops = 0;  // of a dispatch that is worth compiling a kernel for its hints
  bool is_cpu = false;
  bool is_discrete = false;
  bool has_subgroups = false;
  std::vector<MatrixShape> matrices{};  // the largest first
  int64_t subgroup_size = 0;            // in a kernel that has matrices
  size_t binding_count = kMostBindings;
  IntegerDots integer_dots = IntegerDots::kNone;
};

// The host can write kUpload memory and read kDownload memory. Whether it can reach kDevice memory is up to the driver.
enum class Use { kDevice, kUpload, kDownload };

class Memory : public sdk::Pinned {
 public:
  // Unlike its address, this is never used again.
  uint64_t id() const { return id_; }

  virtual bool host_can_write() const = 0;
  virtual bool host_can_read() const = 0;

  // Otherwise it can only be copied from and to.
  virtual bool is_bindable() const { return true; }

 private:
  static inline std::atomic<uint64_t> last_id_{0};
  uint64_t id_ = ++last_id_;
};

struct Region {
  Memory* memory = nullptr;
  uint64_t offset = 0;
  uint64_t bytes = 0;

  Region part(uint64_t start, uint64_t size) const { return {memory, offset + start, size}; }
  bool overlaps(const Region& other) const {
    return memory == other.memory && offset < other.offset + other.bytes && other.offset < offset + bytes;
  }
};

inline constexpr size_t kMostConstants = 32;

// What is compiled. kernels/README.md describes its parts.
struct Kernel {
  std::string_view variant;
  uint32_t binding_count = 0;
  uint32_t constant_count = 0;
  std::array<int32_t, kMostConstants> constants{};  // its hints are 0 unless it is specialised
  bool is_specialized = false;

  int32_t group_size() const { return constants[0]; }
  auto operator<=>(const Kernel&) const = default;
};

struct Binding {
  Region region;
  bool is_written = false;
};

struct Dispatch {
  const Kernel* kernel = nullptr;
  std::span<const Binding> bindings;
  int32_t first_group = 0;
  int32_t node = 0;  // for errors
  uint32_t groups = 0;
  bool waits = false;  // for all the dispatches before it
};

// Of `from.bytes`, at any alignment.
struct Copy {
  Region from;
  Region to;
};

// Its parts run one after another, and after all that was submitted before.
struct Submission {
  std::span<const Copy> before;
  std::span<const Dispatch> dispatches;
  std::span<const Copy> after;
};

// Between the host's own memory and a region that the host can reach.
struct HostCopy {
  Region region;
  std::byte* host = nullptr;
};

// Submissions are made and waited for in their order, and no more than this are under way.
inline constexpr size_t kMostUnderWay = 2;

class Commands : public sdk::Pinned {
 public:
  // Replaces what was recorded before. The kernels have been compiled. Only a device that can_time() is asked to.
  virtual void record(std::span<const Submission> submissions, bool is_timed) = 0;

  // Returns at once. The lists, and the memory that they name, stay as they are until it has been waited for.
  virtual void submit(size_t submission, std::span<const HostCopy> uploads, std::span<const HostCopy> downloads) = 0;
  virtual void wait(size_t submission) = 0;

  // Waits for all that is under way, and drops its results.
  virtual void drain() noexcept = 0;

  // How long each dispatch of a timed submission took, in seconds, once it has been waited for.
  virtual std::vector<double> times(size_t submission) = 0;
};

class Driver : public sdk::Pinned {
 public:
  virtual std::unique_ptr<Memory> allocate(uint64_t bytes, Use use) = 0;

  // A whole buffer of the app's.
  virtual std::unique_ptr<Memory> borrow(const tenon_native_buffer& native) = 0;

  // Whole pages of the host's, which outlive the result. Empty if the driver can't reach them.
  virtual std::unique_ptr<Memory> import(void* /*data*/, uint64_t /*bytes*/, bool /*is_writable*/) { return nullptr; }

  // Whether kernels are kept away from kUpload and kDownload memory, since it lies across a bus.
  virtual bool needs_staging() const = 0;

  virtual bool has_compiled(const Kernel& kernel) = 0;
  virtual void compile(const Kernel& kernel) = 0;

  // Called after a batch of compilations.
  virtual void save_compiled() {}

  virtual bool can_time() const = 0;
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
