#include "remote/attachments.hpp"

namespace tenon::core {

struct Attachments::Table final : BlockLender {
  void forget(uint64_t block) noexcept override {
    const std::lock_guard lock(mutex);
    for (const bool is_output : {false, true}) {
      if (const auto entry = ids.extract({block, is_output})) worker->release(entry.mapped());
    }
  }

  Worker* worker = nullptr;
  std::mutex mutex;
  std::map<std::pair<uint64_t, bool>, ObjectId> ids;
};

Attachments::Attachments(Worker& worker, Milliseconds timeout)
    : worker_(worker), timeout_(timeout), table_(std::make_shared<Table>()) {
  table_->worker = &worker;
  BlockLender::add(table_);
}

Attachments::~Attachments() {
  {
    const std::lock_guard lock(table_->mutex);
    table_->ids.clear();
  }
  table_.reset();
  BlockLender::note_one_gone();
}

ObjectId Attachments::attach(const SharedBlock& block, bool is_output) const {
  const std::pair key(block.id(), is_output);
  std::unique_lock lock(table_->mutex);
  if (const auto [entry, is_new] = table_->ids.try_emplace(key, 0); !is_new) return entry->second;
  lock.unlock();
  const ObjectId id = worker_.new_id();
  const auto write = [&](std::string& message) {
    encode(message, id);
    encode(message, is_output);
  };
  try {
    worker_.call({Call::kAttach, "running", timeout_, std::array{block.handle()}, std::array{id}}, write,
                 [](Decoder& /*reply*/) {});
  } catch (...) {
    worker_.release(id);
    lock.lock();
    table_->ids.erase(key);
    throw;
  }
  lock.lock();
  return table_->ids[key] = id;
}

}  // namespace tenon::core
