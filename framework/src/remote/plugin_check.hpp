// Has tenon-checker try a plugin in a process of its own, and says what happened, even if that process dies.
#pragma once

#include "base/codec.hpp"
#include "config/config.hpp"

namespace tenon::core {

// What the checker is sent.
struct CheckRequest {
  std::string name;
  std::string file;
  Facts options;
  std::string cache_folder;
  std::string library_folder;  // where the reference is
  uint64_t threads = 1;
  TENON_FIELDS(name, file, options, cache_folder, library_folder, threads)
};

// What it sends back, one after another. The last four kinds are findings.
struct CheckNote {
  enum class Kind : uint32_t { kCheck, kCase, kCall, kEnd, kPassed, kSkipped, kWarning, kFailed };

  Kind kind = Kind::kEnd;
  std::string text{};
  std::string mend{};    // what to do about it
  std::string device{};  // its id; empty for the whole plugin
  std::string check{};
  TENON_FIELDS(kind, text, mend, device, check)
};

struct PluginCheck {
  std::string name;
  std::vector<CheckNote> findings;

  bool has_passed() const { return std::ranges::count(findings, CheckNote::Kind::kFailed, &CheckNote::kind) == 0; }
};

PluginCheck check_plugin(const Config& config, const Path& file);

}  // namespace tenon::core
