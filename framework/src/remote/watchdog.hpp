// Decides when a worker has been silent about one call for too long.
#pragma once

#include "base/silence.hpp"
#include "remote/protocol.hpp"

namespace tenon::core {

class Watchdog {
 public:
  // A run has `signals`: its progress then restarts the time-out, and this thread's SilenceLimit may shorten that.
  Watchdog(Milliseconds timeout, std::shared_ptr<const RunSignals> signals)
      : timeout_(timeout), run_timeout_(timeout), signals_(std::move(signals)) {
    if (SilenceLimit::current() > Milliseconds(0)) run_timeout_ = std::min(timeout, SilenceLimit::current());
  }

  // The time-out that applied at the last look.
  Milliseconds timeout() const { return signals_ && is_binding_ == 0 ? run_timeout_ : timeout_; }

  // Look every kCancelCheck.
  bool has_run_out() {
    if (signals_) {
      const std::pair now(signals_->progress.load(), signals_->is_binding.load());
      if (now != std::pair(progress_, is_binding_)) silence_ = {};
      std::tie(progress_, is_binding_) = now;
    }
    return silence_.look() > timeout();
  }

 private:
  Milliseconds timeout_;
  Milliseconds run_timeout_;
  std::shared_ptr<const RunSignals> signals_;
  uint32_t progress_ = 0;
  uint32_t is_binding_ = 0;
  WatchedTime silence_;
};

}  // namespace tenon::core
