// Tenon's lines on their way to the app's logger, which may go before Tenon's threads do.
#pragma once

#include <atomic>
#include <mutex>

#include "shared/errors.hpp"

namespace tenon::ort {

class Log {
 public:
  using Sink = std::function<void(OrtLoggingLevel, const std::string&)>;

  Log(Sink sink, int least_level) : sink_(std::move(sink)), least_level_(least_level) {}

  bool wants(int level) const { return level >= least_level_; }
  int least_level() const { return least_level_; }
  void set_least_level(int level) { least_level_ = level; }

  // Tenon's levels have ONNX Runtime's numbers.
  void write(int level, const std::string& text) {
    if (!wants(level)) return;
    const std::lock_guard lock(mutex_);
    if (sink_) sink_(static_cast<OrtLoggingLevel>(level), text);
  }

  // The sink is never called once this has returned.
  void close() {
    const std::lock_guard lock(mutex_);
    sink_ = nullptr;
  }

 private:
  std::mutex mutex_;
  Sink sink_;
  std::atomic<int> least_level_;
};

}  // namespace tenon::ort
