#include "resources/shared_blocks.hpp"

#include <bit>
#include <list>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "platform/fork.hpp"
#include "tenon/sdk/shape.hpp"

namespace tenon::core {
namespace {

constexpr size_t kMostBytes = size_t{1} << 30;

// Of the blocks that no tensor has, while some worker is open and while none is.
constexpr size_t kMostIdleBytes = size_t{256} << 20;
constexpr size_t kMostIdleBytesAlone = size_t{16} << 20;

// There are eight sizes for each doubling, all in whole pages of any system.
size_t size_class(size_t bytes) {
  return sdk::round_up(bytes, std::max(std::bit_floor(bytes) / 8, SharedBlock::kLeastBytes));
}

void ignore(tenon_status /*status*/, const char* /*text*/) {}

}  // namespace

// process_mutex() guards it and the blocks' own fields, but is never held while memory is committed or a lender called.
class BlockPool {
 public:
  // It is never destroyed, since the app may exit while tensors are alive.
  static BlockPool& get() {
    static auto* const pool = new BlockPool;
    return *pool;
  }

  std::shared_ptr<SharedBlock> take(size_t bytes) {
    const auto lease = std::make_shared<Lease>();
    std::unique_lock lock(process_mutex());
    auto block = std::ranges::find_if(idle_, [&](const SharedBlock& each) {
      return !each.is_withdrawn_ && each.memory_.size() == size_class(bytes);
    });
    Blocks made;
    if (block == idle_.end()) {
      const size_t most = SharedMemory::most_at_once();
      if (taken_.size() >= most) return nullptr;
      const uint64_t id = ++last_id_;
      const size_t most_idle = most - taken_.size() - 1;
      lock.unlock();
      trim(most_idle);
      block = made.emplace(made.end(), id, size_class(bytes));
      lock.lock();
    }
    std::shared_ptr<SharedBlock> shared(lease, &*block);
    by_address_[block->data()] = shared;
    block->used_ = bytes;
    taken_.splice(taken_.end(), made.empty() ? idle_ : made, block);
    lease->block = block;
    call_before_fork([]() noexcept { get().withdraw_all(); });
    return shared;
  }

  std::shared_ptr<SharedBlock> find(const std::byte* data, size_t bytes) {
    std::shared_ptr<SharedBlock> block;  // outlives the lock, since it may be the last owner
    const std::lock_guard lock(process_mutex());
    const auto after = by_address_.upper_bound(data);
    if (after != by_address_.begin()) block = std::prev(after)->second.lock();
    const bool holds = block && std::less_equal<>()(data + bytes, block->data() + block->used_);
    return holds && !block->is_withdrawn_ ? block : std::shared_ptr<SharedBlock>();
  }

  void add(const std::shared_ptr<BlockLender>& lender) {
    const std::lock_guard lock(process_mutex());
    std::erase_if(lenders_, [](const Lender& each) { return !each.is_live(); });
    lenders_.push_back({lender});
  }

  void count_keepers(int change) noexcept {
    {
      const std::lock_guard lock(process_mutex());
      keepers_ += change;
    }
    trim(SIZE_MAX);
  }

  // Needs the lock.
  bool has_lenders() const { return std::ranges::any_of(lenders_, &Lender::is_live); }

  // Frees the idle blocks that are withdrawn or too many.
  void trim(size_t most_blocks) noexcept {
    Blocks freed;
    std::vector<Lender> lenders;
    {
      const std::lock_guard lock(process_mutex());
      size_t room = keepers_ == 0 ? 0 : has_lenders() ? kMostIdleBytes : kMostIdleBytesAlone;
      for (auto next = idle_.begin(); next != idle_.end();) {
        const auto block = next++;
        if (block->is_withdrawn_ || block->memory_.size() > room || most_blocks == 0) {
          freed.splice(freed.end(), idle_, block);
        } else {
          room -= block->memory_.size();
          --most_blocks;
        }
      }
      if (!freed.empty()) sdk::catch_all([&] { lenders = lenders_; }, ignore);
    }
    for (const Lender& each : lenders) {
      const std::shared_ptr<BlockLender> lender = each.is_live() ? each.lender.lock() : nullptr;
      if (!lender) continue;
      for (const SharedBlock& block : freed) lender->forget(block.id_);
    }
  }

 private:
  using Blocks = std::list<SharedBlock>;

  struct Lease {
    Lease() = default;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      if (block) get().give_back(*block);
    }

    std::optional<Blocks::iterator> block;
  };

  struct Lender {
    std::weak_ptr<BlockLender> lender;
    ForkMark origin{};

    bool is_live() const { return !lender.expired() && !origin.is_inherited(); }
  };

  void give_back(Blocks::iterator block) noexcept {
    {
      const std::lock_guard lock(process_mutex());
      by_address_.erase(block->data());
      idle_.splice(idle_.begin(), taken_, block);
    }
    trim(SIZE_MAX);
  }

  // Otherwise a child would write into its parent's tensors, and see them change.
  void withdraw_all() noexcept {
    for (SharedBlock& block : taken_) {
      if (!std::exchange(block.is_withdrawn_, true)) block.memory_.make_private();
    }
    for (SharedBlock& block : idle_) block.is_withdrawn_ = true;
  }

  uint64_t last_id_ = 0;
  int keepers_ = 0;
  Blocks taken_;
  Blocks idle_;  // the latest first
  std::map<const std::byte*, std::weak_ptr<SharedBlock>, std::less<>> by_address_;
  std::vector<Lender> lenders_;
};

std::shared_ptr<SharedBlock> SharedBlock::take(size_t bytes) {
  std::shared_ptr<SharedBlock> block;
  if (SharedMemory::kCanBeMadePrivate && bytes >= kLeastBytes && bytes <= kMostBytes)
    sdk::catch_all([&] { block = BlockPool::get().take(bytes); }, ignore);
  return block;
}

std::shared_ptr<SharedBlock> SharedBlock::find(const void* data, size_t bytes) {
  return bytes >= kLeastBytes ? BlockPool::get().find(static_cast<const std::byte*>(data), bytes) : nullptr;
}

std::shared_ptr<const void> SharedBlock::keep_idle() {
  BlockPool::get().count_keepers(1);
  return {&BlockPool::get(), [](BlockPool* pool) { pool->count_keepers(-1); }};
}

void SharedBlock::withdraw(Use use) noexcept {
  {
    const std::lock_guard lock(process_mutex());
    const bool was_shared = !std::exchange(is_withdrawn_, true);
    if (use == Use::kOutput) return memory_.start_afresh();
    if (was_shared) memory_.make_private();
  }
  // A private page still shows what the worker writes, until this process has written to it.
  constexpr size_t kLeastPage = 4096;
  volatile std::byte* const bytes = data();
  for (size_t i = 0; use == Use::kInputAndOutput && i < used_; i += kLeastPage)
    bytes[i] = static_cast<std::byte>(bytes[i]);
}

Tensor allocate_shared(Sharing sharing, tenon_dtype dtype, DimsView dims, const AccountPtr& account) {
  const size_t bytes = sdk::byte_count(dtype, dims);
  const auto has_workers = [&pool = BlockPool::get()] {
    const std::lock_guard lock(process_mutex());
    return pool.has_lenders();
  };
  if (bytes >= SharedBlock::kLeastBytes && dtype != TENON_STRING && (sharing == Sharing::kAlways || has_workers())) {
    const auto both = std::make_shared<std::pair<Charge, std::shared_ptr<SharedBlock>>>(
        std::piecewise_construct, std::tuple(account, bytes), std::tuple());
    both->second = SharedBlock::take(bytes);
    if (both->second) return {dtype, dims, both->second->data(), both};
  }
  return Tensor::allocate(dtype, dims, account);
}

void BlockLender::add(const std::shared_ptr<BlockLender>& lender) { BlockPool::get().add(lender); }

void BlockLender::note_one_gone() noexcept { BlockPool::get().trim(SIZE_MAX); }

}  // namespace tenon::core
