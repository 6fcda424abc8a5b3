// An app may round another way, flush denormals, or trap on overflow. None of that may reach Tenon's arithmetic.
#pragma once

#include <cstdint>

namespace tenon::core {

// While it lives, this thread has the usual mode.
class UsualFloatMode {
 public:
  UsualFloatMode() noexcept;
  UsualFloatMode(const UsualFloatMode&) = delete;
  UsualFloatMode& operator=(const UsualFloatMode&) = delete;
  ~UsualFloatMode();

 private:
  uint64_t before_;
};

}  // namespace tenon::core
