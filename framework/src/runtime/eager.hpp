// Runs single ops. Each is a graph of one node, which is kept prepared for the next call like it.
#pragma once

#include <list>
#include <unordered_map>

#include "runtime/recording.hpp"
#include "runtime/runner.hpp"

namespace tenon::core {

class KeyWriter;

// Any number of threads may call it at once.
class Eager {
 public:
  Eager(std::shared_ptr<Host> host, const SessionOptions& options);

  // `key` tells the call from any other, but for the types and shapes of `inputs`, which are those that are present.
  // `describe` is only called for one that isn't prepared.
  void run(KeyWriter& key, const std::function<OpCall()>& describe, std::span<const Tensor* const> inputs,
           std::span<Tensor> outputs, const AppOptions& given);

 private:
  struct Op {
    std::string key;
    Graph graph;
    std::optional<Deployment> deployment;
  };
  using OpPtr = std::shared_ptr<Op>;

  OpPtr find(std::string_view key);
  OpPtr prepare(std::string_view key, OpCall call);
  void note_large(const OpPtr& op);
  void forget_all();

  std::shared_ptr<Host> host_;
  RoutingRequest routing_request_;
  size_t concurrency_;
  Runner runner_;

  std::mutex mutex_;
  std::list<OpPtr> ops_;  // the latest to run first
  std::unordered_map<std::string_view, std::list<OpPtr>::iterator> by_key_;
  std::list<std::weak_ptr<Op>> large_;  // those that may keep much scratch memory
  std::atomic<bool> is_outdated_{false};
  std::shared_ptr<void> subscription_;  // last, so that it ends first
};

// The bytes of a key, which stay on the stack if they are few.
class KeyWriter {
 public:
  void add_bytes(const void* data, size_t bytes) {
    if (spilled_.empty() && bytes <= local_.size() - size_) {
      std::copy_n(static_cast<const char*>(data), bytes, local_.data() + size_);
      size_ += bytes;
      return;
    }
    spilled_.append(local_.data(), std::exchange(size_, 0)).append(static_cast<const char*>(data), bytes);
  }

  void add_number(int64_t number) { add_bytes(&number, sizeof(number)); }

  void add_list(const void* data, size_t bytes) {
    add_number(static_cast<int64_t>(bytes));
    add_bytes(data, bytes);
  }

  void add_text(std::string_view text) { add_list(text.data(), text.size()); }

  std::string_view bytes() const { return spilled_.empty() ? std::string_view(local_.data(), size_) : spilled_; }

 private:
  std::array<char, 512> local_{};
  size_t size_ = 0;
  std::string spilled_;
};

}  // namespace tenon::core
