// How much memory a host uses in each place, and the budget for all of them together.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace tenon::core {

class Ledger;

struct MemoryUse {
  int64_t tensors = 0;
  int64_t tensor_bytes = 0;
  int64_t bytes = 0;
  int64_t peak_bytes = 0;
};

[[noreturn]] void fail_over_budget(int64_t bytes, int64_t room);

// One place. Any thread may use it, and none waits.
class Account {
 public:
  explicit Account(Ledger& ledger) : ledger_(ledger) {}

  // Throws TENON_OVER_BUDGET.
  void take(int64_t bytes);

  // Whatever the budget.
  void add(int64_t bytes);

  void count_tensors(int64_t count, int64_t bytes);
  int64_t room() const;

 private:
  friend class Ledger;

  Ledger& ledger_;
  std::atomic<int64_t> tensors_{0};
  std::atomic<int64_t> tensor_bytes_{0};
  std::atomic<int64_t> bytes_{0};
  std::atomic<int64_t> peak_{0};
};

// It keeps the ledger alive. Where it is empty, nothing is counted.
using AccountPtr = std::shared_ptr<Account>;

class Ledger : public std::enable_shared_from_this<Ledger> {
 public:
  static constexpr const char* kHostMemory = "host";

  // While one lives, account() gives this thread nothing.
  class Exemption {
   public:
    Exemption() { ++exemptions_; }
    Exemption(const Exemption&) = delete;
    Exemption& operator=(const Exemption&) = delete;
    ~Exemption() { --exemptions_; }
  };

  // 0 for none.
  void set_budget(int64_t bytes) { budget_ = bytes != 0 ? bytes : INT64_MAX; }

  AccountPtr account(const std::string& place);
  MemoryUse use_in(const std::function<bool(const std::string& place)>& is_wanted) const;
  MemoryUse total_use() const;
  void reset_peaks();

 private:
  friend class Account;

  static inline thread_local int exemptions_ = 0;

  mutable std::mutex mutex_;
  std::map<std::string, Account> accounts_;
  std::atomic<int64_t> budget_{INT64_MAX};
  std::atomic<int64_t> bytes_{0};
  std::atomic<int64_t> peak_{0};
};

// Bytes in an account, for as long as it lives.
class Charge {
 public:
  explicit Charge(AccountPtr account = nullptr) : account_(std::move(account)) {}

  // For a tensor.
  Charge(AccountPtr account, size_t bytes);

  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge();

  // If the budget has no room, it throws and keeps what it had.
  void resize(size_t bytes);

  // For what a worker has done already.
  void add(int64_t bytes);

  int64_t room() const { return account_ ? account_->room() : INT64_MAX; }

 private:
  AccountPtr account_;
  int64_t bytes_ = 0;
  bool is_tensor_ = false;
};

}  // namespace tenon::core
