#include "rules/rule.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

using Kind = Condition::Kind;

bool glob_matches(std::string_view pattern, std::string_view text) {
  // After a mismatch, only the last * needs to take one more letter.
  size_t star = std::string_view::npos;
  size_t resume = 0;
  size_t p = 0;
  for (size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = ++p;
      resume = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (star != std::string_view::npos) {
      p = star;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

// Intel's own number is the last two parts, and NVIDIA's the last five digits. Others' have no such relation.
std::optional<Version> vendors_version_of(const std::optional<Version>& version, std::string_view text) {
  if (!version || version->size() < 3 || std::ranges::count(text, '.') != 3) return std::nullopt;
  Version parts = *version;
  parts.resize(4);
  if (parts[0] < 10 || parts[0] > 99 || (parts[1] != 0 && (parts[1] < 18 || parts[1] > 21)) || parts[3] > 9999)
    return std::nullopt;
  if (parts[2] >= 100 && parts[2] < 110) return parse_version(concat(parts[2], '.', parts[3]));
  if (parts[2] < 13 || parts[2] > 19) return std::nullopt;
  return parse_version(concat(parts[2] % 10 * 100 + parts[3] / 100, '.', parts[3] % 100));
}

bool compares(const Condition& test, const Comparable& fact) {
  if (!fact.version || !test.value.version) return test.kind == Kind::kEqual && fact.text == test.value.text;
  // A driver may report either form of its version, and a rule may give either.
  const auto is_vendors = [](const Comparable& each) { return !each.version->empty() && each.version->front() >= 100; };
  const auto comparable = [&](const Comparable& own, const Comparable& other) -> const Version& {
    return own.vendors_version && is_vendors(other) ? *own.vendors_version : *own.version;
  };
  const auto order = comparable(fact, test.value) <=> comparable(test.value, fact);
  switch (test.kind) {
    case Kind::kMin: return order >= 0;
    case Kind::kMax: return order <= 0;
    case Kind::kBelow: return order < 0;
    default: return order == 0;
  }
}

struct Evaluation {
  const std::set<std::string>& disabled_ids;
  std::map<std::string, Comparable> facts;
  Verdict verdict;

  void apply(std::span<const Rule> rules) {
    for (const Rule& rule : rules) {
      if (!rule.when.holds(facts) || disabled_ids.contains(canonical_text(rule.id))) continue;
      add(verdict.fired.emplace_back(static_cast<const FiredRule&>(rule)));
      apply(rule.children);
    }
  }

  void add(const FiredRule& rule) {
    Effects& total = verdict.effects;
    const Effects& then = rule.then;
    if (then.deny) {
      total.deny = then.deny;
      verdict.denial =
          *then.deny ? concat("denied by rule ", rule.id, rule.reason.empty() ? "" : ": ", rule.reason) : "";
    }
    total.adjust += then.adjust;
    total.disable_ops.insert(then.disable_ops.begin(), then.disable_ops.end());
    total.disable_features.insert(then.disable_features.begin(), then.disable_features.end());
    for (const auto& [name, value] : then.options) total.options[name] = value;
    for (const auto& [name, value] : then.flags) total.flags[name] = value;
    for (const auto& [name, value] : then.set) facts[name] = Comparable::of(total.set[name] = value);
  }
};

}  // namespace

Comparable Comparable::of(std::string_view given) {
  Comparable value{canonical_text(given), parse_version(given)};
  for (const std::string& word : split(given, ' ')) value.words.push_back(canonical_text(word));
  value.vendors_version = vendors_version_of(value.version, given);
  return value;
}

bool Condition::holds(const std::map<std::string, Comparable>& facts) const {
  const auto part_holds = [&](const Condition& part) { return part.holds(facts); };
  if (kind == Kind::kAll) return std::ranges::all_of(parts, part_holds);
  if (kind == Kind::kAny) return std::ranges::any_of(parts, part_holds);
  const auto found = facts.find(fact);
  if (found == facts.end()) return kind == Kind::kMissing;
  switch (kind) {
    case Kind::kMissing: return false;
    case Kind::kExists: return true;
    case Kind::kNot: return !part_holds(parts[0]);
    case Kind::kMatches: return glob_matches(value.text, found->second.text);
    case Kind::kHas: return std::ranges::count(found->second.words, value.text) != 0;
    default: return compares(*this, found->second);
  }
}

Verdict apply_rules(std::span<const Rule> rules, const std::set<std::string>& disabled_ids, const Facts& facts) {
  Evaluation evaluation{disabled_ids};
  for (const auto& [name, value] : facts) evaluation.facts[canonical_text(name)] = Comparable::of(value);
  evaluation.apply(rules);
  return std::move(evaluation.verdict);
}

std::string canonical_text(std::string_view text) {
  std::string result = to_lower(trim(text));
  std::ranges::replace_if(
      result, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return result;
}

std::optional<Version> parse_version(std::string_view text) {
  std::vector<uint64_t> parts;
  for (const std::string& part : split(to_lower(trim(text)), '.')) {
    const bool is_hex = part.starts_with("0x");
    const char* const end = part.data() + part.size();
    const auto read = std::from_chars(part.data() + (is_hex ? 2 : 0), end, parts.emplace_back(), is_hex ? 16 : 10);
    if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  }
  if (parts.empty()) return std::nullopt;
  while (!parts.empty() && parts.back() == 0) parts.pop_back();
  return parts;
}

}  // namespace tenon::core
