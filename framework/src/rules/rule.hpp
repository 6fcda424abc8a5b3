// Compatibility rules: facts in, a verdict out.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace tenon::core {

using Facts = std::map<std::string, std::string>;

struct Condition {
  enum class Kind { kAll, kAny, kNot, kEqual, kMin, kMax, kBelow, kMatches, kHas, kExists, kMissing };

  Kind kind = Kind::kAll;
  std::string fact;  // empty where it joins tests of several facts
  std::string value;
  std::vector<Condition> parts;

  bool operator==(const Condition&) const = default;
};

// What a rule's `then` says, and what several add up to.
struct Effects {
  std::optional<bool> deny;
  int64_t adjust = 0;
  std::set<std::string> disable_ops;
  std::set<std::string> disable_features;
  Facts options;
  Facts set;

  bool operator==(const Effects&) const = default;
};

struct Rule {
  std::string id;
  Condition when;
  Effects then;
  std::string reason;
  std::vector<Rule> children;  // tried only where this one matched

  bool operator==(const Rule&) const = default;
};

struct Verdict {
  Effects effects;
  std::vector<std::string> matched;
  std::string denial;  // why, if it is denied
};

Verdict apply_rules(std::span<const Rule> rules, std::span<const std::string> disabled_ids, Facts facts);

// In lower case, with no outer spaces, and with _ for each space and -.
std::string canonical_text(std::string_view text);

// The parts of a number or a version, such as 3.10 or 0x10DE, without trailing zeros.
std::optional<std::vector<uint64_t>> parse_version(std::string_view text);

}  // namespace tenon::core
