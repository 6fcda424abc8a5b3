// Bytes that count in the app's reports and against its budget, for as long as this lives.
#pragma once

#include "tenon/abi/ext/memory.h"
#include "tenon/sdk/services.hpp"

namespace tenon::sdk {

class Charge {
 public:
  // `device_id` outlives it.
  Charge(Services services, const char* device_id)
      : context_(services.abi()->context),
        table_(services.extension<tenon_memory>(TENON_MEMORY_EXTENSION, TENON_MEMORY_REVISION)),
        device_id_(device_id) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { clear(); }

  // Replaces what it had. If the budget has no room, it is left with nothing, and throws.
  void set(uint64_t bytes) {
    clear();
    if (table_ == nullptr) return;
    std::array<char, 256> text{};
    tenon_message message{text.data(), text.size()};
    if (const tenon_status status = table_->take(context_, device_id_, bytes, &message); status != TENON_OK)
      fail(status, text.data());
    bytes_ = bytes;
  }

  void clear() {
    if (bytes_ != 0) table_->give_back(context_, device_id_, bytes_);
    bytes_ = 0;
  }

 private:
  void* context_;
  const tenon_memory* table_;
  const char* device_id_;
  uint64_t bytes_ = 0;
};

// Calls `allocate(wanted)`, or if that is over the budget `allocate(least)`. Returns the size that it got.
template <class Allocate>
uint64_t allocate_within_budget(uint64_t least, uint64_t wanted, const Allocate& allocate) {
  try {
    allocate(wanted);
    return wanted;
  } catch (const Error& error) {
    if (error.status() != TENON_OVER_BUDGET || wanted == least) throw;
  }
  allocate(least);
  return least;
}

}  // namespace tenon::sdk
