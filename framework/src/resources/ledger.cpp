#include "resources/ledger.hpp"

#include "base/error.hpp"

namespace tenon::core {
namespace {

void raise(std::atomic<int64_t>& peak, int64_t level) {
  for (int64_t seen = peak; seen < level && !peak.compare_exchange_weak(seen, level);) {
  }
}

}  // namespace

void fail_over_budget(int64_t bytes, int64_t room) {
  fail(TENON_OVER_BUDGET, "it needs ", bytes, " more bytes, and memory_budget_mb leaves ", std::max<int64_t>(room, 0));
}

void Account::take(int64_t bytes) {
  int64_t before = ledger_.bytes_;
  do {
    if (const int64_t left = ledger_.budget_ - before; bytes > left) fail_over_budget(bytes, left);
  } while (!ledger_.bytes_.compare_exchange_weak(before, before + bytes));
  raise(ledger_.peak_, before + bytes);
  raise(peak_, bytes_ += bytes);
}

void Account::add(int64_t bytes) {
  raise(ledger_.peak_, ledger_.bytes_ += bytes);
  raise(peak_, bytes_ += bytes);
}

void Account::count_tensors(int64_t count, int64_t bytes) {
  tensors_ += count;
  tensor_bytes_ += bytes;
}

int64_t Account::room() const { return ledger_.budget_ - ledger_.bytes_; }

AccountPtr Ledger::account(const std::string& place) {
  if (exemptions_ != 0) return nullptr;
  const std::lock_guard lock(mutex_);
  return {shared_from_this(), &accounts_.try_emplace(place, *this).first->second};
}

MemoryUse Ledger::use_in(const std::function<bool(const std::string&)>& is_wanted) const {
  MemoryUse use;
  const std::lock_guard lock(mutex_);
  for (const auto& [place, account] : accounts_) {
    if (!is_wanted(place)) continue;
    use.tensors += account.tensors_;
    use.tensor_bytes += account.tensor_bytes_;
    use.bytes += account.bytes_;
    use.peak_bytes += account.peak_;
  }
  return use;
}

MemoryUse Ledger::total_use() const {
  MemoryUse use = use_in([](const std::string& /*place*/) { return true; });
  use.peak_bytes = peak_;
  return use;
}

void Ledger::reset_peaks() {
  const std::lock_guard lock(mutex_);
  for (auto& [place, account] : accounts_) account.peak_ = account.bytes_.load();
  peak_ = bytes_.load();
}

Charge::Charge(AccountPtr account, size_t bytes) : account_(std::move(account)), is_tensor_(true) {
  resize(bytes);
  if (account_) account_->count_tensors(1, bytes_);
}

Charge::~Charge() {
  if (account_ && is_tensor_) account_->count_tensors(-1, -bytes_);
  add(-bytes_);
}

void Charge::resize(size_t bytes) {
  const int64_t change = static_cast<int64_t>(bytes) - bytes_;
  if (change <= 0) return add(change);
  if (account_) account_->take(change);
  bytes_ += change;
}

void Charge::add(int64_t bytes) {
  bytes = std::max(bytes, -bytes_);
  if (account_ && bytes != 0) account_->add(bytes);
  bytes_ += bytes;
}

}  // namespace tenon::core
