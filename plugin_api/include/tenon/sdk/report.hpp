// Tells the host's log how long a piece of work took, and how much memory it holds.
#pragma once

#include <chrono>

#include "tenon/sdk/services.hpp"

namespace tenon::sdk {

// "1.5 MB"
inline std::string bytes_text(uint64_t bytes) {
  const bool is_large = bytes >= 1 << 20;
  const uint64_t tenths = bytes * 10 >> (is_large ? 20 : 10);
  return concat(tenths / 10, '.', tenths % 10, is_large ? " MB" : " KB");
}

class Report {
 public:
  // The clock starts here.
  Report(Services services, std::string work) : services_(services), text_(std::move(work)) {}

  void add_memory(std::string_view use, uint64_t bytes) { memory_ += concat("; ", bytes_text(bytes), " of ", use); }

  // Logs, for debugging, a line such as "preparing 49 nodes took 2100 microseconds; 44.6 MB of weights".
  void finish() const {
    const auto time = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start_);
    services_.log(TENON_LOG_DEBUG, concat(text_, " took ", time.count(), " microseconds", memory_));
  }

 private:
  Services services_;
  std::string text_;
  std::string memory_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace tenon::sdk
