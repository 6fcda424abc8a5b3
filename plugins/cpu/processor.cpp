#include "processor.hpp"

#include <array>

#include "kernels/extensions.hpp"
#include "system.hpp"

#if defined(TENON_X86)
#include <xmmintrin.h>
#endif

namespace tenon::cpu {
namespace {

#if defined(TENON_X86)
// Four letters to a register, padded with spaces or NULs.
std::string letters(std::span<const unsigned> registers) {
  std::string text(reinterpret_cast<const char*>(registers.data()), registers.size_bytes());
  text.resize(std::min(text.find('\0'), text.size()));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

void add_identity(sdk::Properties& facts) {
  const auto maker = cpuid(0);
  const std::string vendor = letters(std::array{maker[1], maker[3], maker[2]});
  facts["vendor"] = vendor == "GenuineIntel" ? "intel" : vendor == "AuthenticAMD" ? "amd" : vendor;
  const auto parts = std::array{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)};
  const std::string name = letters(std::bit_cast<std::array<unsigned, 12>>(parts));
  if (!name.empty()) facts["device_name"] = name;
}
#else
void add_identity(sdk::Properties& /*facts*/) {}
#endif

#if defined(TENON_X86)
constexpr uint64_t kFlushBits = 0x8040;
uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t kFlushBits = 1 << 24;
uint64_t float_mode() {
  uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr uint64_t kFlushBits = 0;
uint64_t float_mode() { return 0; }
void set_float_mode(uint64_t /*mode*/) {}
#endif

}  // namespace

FlushedDenormals::FlushedDenormals(bool is_wanted)
    : before_(is_wanted ? float_mode() : kFlushBits), changed_((before_ & kFlushBits) != kFlushBits) {
  if (changed_) set_float_mode(before_ | kFlushBits);
}

FlushedDenormals::~FlushedDenormals() {
  if (changed_) set_float_mode(before_);
}

int64_t find_cache_bytes() {
  // Virtual machines tell all sorts of things.
  if (const int64_t size = reported_cache_bytes(); size >= 128 << 10) return std::min<int64_t>(size, 2 << 20);
  return 512 << 10;
}

sdk::Properties processor_facts() {
  sdk::Properties facts{{"device_name", "CPU"}};
  add_identity(facts);
  if (const int64_t bytes = reported_memory_bytes(); bytes > 0) facts["memory_mb"] = sdk::concat(bytes >> 20);
  return facts;
}

}  // namespace tenon::cpu
