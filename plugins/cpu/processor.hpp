// Facts about this machine's processor and memory.
#pragma once

#include "tenon/sdk/plugin.hpp"

namespace tenon::cpu {

// device_name, vendor and memory_mb, as far as the system tells them.
sdk::Properties processor_facts();

// The bytes of one core's second-level cache. A common size stands in where the system doesn't tell.
int64_t find_cache_bytes();

// While one of these lives, this thread reads and writes denormals as zero. They take some processors 100 times as
// long.
class FlushedDenormals {
 public:
  explicit FlushedDenormals(bool is_wanted);
  FlushedDenormals(const FlushedDenormals&) = delete;
  FlushedDenormals& operator=(const FlushedDenormals&) = delete;
  ~FlushedDenormals();

 private:
  uint64_t before_;
  bool changed_;
};

}  // namespace tenon::cpu
