#include "processor.hpp"

#include <unistd.h>

#include <array>

#if defined(__x86_64__)
#include <cpuid.h>
#include <xmmintrin.h>
#endif

namespace tenon::cpu {
namespace {

#if defined(__x86_64__)
std::array<unsigned, 4> cpuid(unsigned leaf) {
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  __get_cpuid(leaf, &a, &b, &c, &d);
  return {a, b, c, d};
}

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

#if defined(__x86_64__)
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
#if defined(_SC_LEVEL2_CACHE_SIZE)
  // Virtual machines tell all sorts of things.
  if (const int64_t size = sysconf(_SC_LEVEL2_CACHE_SIZE); size >= 128 << 10) return std::min<int64_t>(size, 2 << 20);
#endif
  return 512 << 10;
}

sdk::Properties processor_facts() {
  sdk::Properties facts{{"device_name", "CPU"}};
  add_identity(facts);
  const int64_t pages = sysconf(_SC_PHYS_PAGES);
  if (pages > 0) facts["memory_mb"] = sdk::concat(pages * sysconf(_SC_PAGESIZE) >> 20);
  return facts;
}

}  // namespace tenon::cpu
