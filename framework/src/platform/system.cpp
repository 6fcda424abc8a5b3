#include "platform/system.hpp"

#include <chrono>

#include "base/error.hpp"
#include "base/text.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace tenon::core {

const char* os_name() {
#if defined(_WIN32)
  return "windows";
#elif defined(__APPLE__)
  return "macos";
#else
  return "linux";
#endif
}

const char* architecture_name() {
#if defined(__x86_64__) || defined(_M_X64)
  return "x86_64";
#elif defined(__aarch64__) || defined(_M_ARM64)
  return "arm64";
#else
  return "other";
#endif
}

Path expand_path(std::string_view text) {
  const std::string_view first = text.substr(0, text.find_first_of("/\\"));
  const bool is_windows = std::string_view(os_name()) == "windows";
  std::string_view name;
  if (first == "~") {
    name = is_windows ? "USERPROFILE" : "HOME";
  } else if (first.starts_with("${") && first.ends_with('}')) {
    name = first.substr(2, first.size() - 3);
  } else if (first.size() > 2 && first.starts_with('%') && first.ends_with('%')) {
    name = first.substr(1, first.size() - 2);
  } else if (first.starts_with('$')) {
    name = first.substr(1);
  }
  if (name.empty()) return path_from_utf8(text);
  const Path start = environment_path(std::string(name).c_str());
  if (start.empty())
    invalid(quote(text), " needs the variable ", name, ", which isn't set; for a folder of that name, write ./", first);
  const std::string_view rest = text.substr(std::min(first.size() + 1, text.size()));
  return rest.empty() ? start : (start / "").concat(path_from_utf8(rest).native());
}

int64_t monotonic_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void relax_processor() {
#if defined(__x86_64__) || defined(_M_X64)
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace tenon::core
