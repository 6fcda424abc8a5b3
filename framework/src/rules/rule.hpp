// Compatibility rules: facts in, a verdict out.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/origin.hpp"

namespace tenon::core {

using Facts = std::map<std::string, std::string>;
using Version = std::vector<uint64_t>;

// A fact or a rule's operand, in the forms in which it is compared.
struct Comparable {
  std::string text;
  std::optional<Version> version;
  std::vector<std::string> words;
  std::optional<Version> vendors_version;  // for a driver's version as Windows shows it, such as 32.0.101.5000

  static Comparable of(std::string_view given);
  bool operator==(const Comparable& other) const { return version ? version == other.version : text == other.text; }
};

struct Condition {
  enum class Kind { kAll, kAny, kNot, kEqual, kMin, kMax, kBelow, kMatches, kHas, kExists, kMissing };

  Kind kind = Kind::kAll;
  std::string fact;  // empty where it joins tests of several facts
  Comparable value;
  std::vector<Condition> parts;

  bool holds(const std::map<std::string, Comparable>& facts) const;
  bool operator==(const Condition&) const = default;
};

// What a rule's `then` says, and what several add up to.
struct Effects {
  std::optional<bool> deny;
  int64_t adjust = 0;
  std::set<std::string> disable_ops;
  std::set<std::string> disable_features;
  Facts options;
  Facts flags;
  Facts set;

  bool operator==(const Effects&) const = default;
};

// All of a rule that matters once it has matched.
struct FiredRule {
  std::string id;
  Origin origin;
  Effects then;
  std::string reason;
  std::string source;  // where its knowledge comes from

  bool operator==(const FiredRule&) const = default;
};

struct Rule : FiredRule {
  Condition when;
  std::vector<Rule> children;  // tried only where this one matched

  bool operator==(const Rule&) const = default;
};

struct Verdict {
  Effects effects;
  std::vector<FiredRule> fired;
  std::string denial;  // why, if it is denied
};

// `disabled_ids` are canonical.
Verdict apply_rules(std::span<const Rule> rules, const std::set<std::string>& disabled_ids, const Facts& facts);

// In lower case, with no outer spaces, and with _ for each space and -.
std::string canonical_text(std::string_view text);

// The parts of a number or a version, such as 3.10 or 0x10DE, without trailing zeros.
std::optional<Version> parse_version(std::string_view text);

}  // namespace tenon::core
