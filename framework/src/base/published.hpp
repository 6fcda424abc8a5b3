// A shared pointer that readers copy without ever waiting, as an audio thread must.
#pragma once

#include <atomic>
#include <memory>
#include <thread>

namespace tenon::core {

template <class T>
class Published {
 public:
  Published() = default;
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;
  ~Published() { delete current_.load(); }

  std::shared_ptr<T> get() const {
    ++readers_;
    const std::shared_ptr<T>* current = current_;
    std::shared_ptr<T> copy = current != nullptr ? *current : nullptr;
    --readers_;
    return copy;
  }

  // Returns the one before.
  std::shared_ptr<T> exchange(std::shared_ptr<T> next) {
    const std::unique_ptr<std::shared_ptr<T>> before(current_.exchange(new std::shared_ptr<T>(std::move(next))));
    while (readers_ != 0) std::this_thread::yield();
    return before ? *before : nullptr;
  }

 private:
  std::atomic<std::shared_ptr<T>*> current_{nullptr};
  mutable std::atomic<int> readers_{0};
};

}  // namespace tenon::core
