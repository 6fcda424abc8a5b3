#include "platform/float_mode.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace tenon::core {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr uint64_t kUsual = 0x1f80;
constexpr uint64_t kFlags = 0x3f;
uint64_t mode() { return _mm_getcsr(); }
void set_mode(uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
constexpr uint64_t kUsual = 0;
constexpr uint64_t kFlags = 0;
uint64_t mode() {
  uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_mode(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
constexpr uint64_t kUsual = FE_TONEAREST;
constexpr uint64_t kFlags = 0;
uint64_t mode() { return static_cast<uint64_t>(std::fegetround()); }
void set_mode(uint64_t bits) { std::fesetround(static_cast<int>(bits)); }
#endif

}  // namespace

UsualFloatMode::UsualFloatMode() noexcept : before_(mode()) {
  if ((before_ & ~kFlags) != kUsual) set_mode(kUsual);
}

UsualFloatMode::~UsualFloatMode() {
  if (mode() != before_) set_mode(before_);
}

}  // namespace tenon::core
