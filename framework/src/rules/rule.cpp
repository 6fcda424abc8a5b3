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

bool compares(const Condition& test, const std::string& fact) {
  const auto given = parse_version(fact);
  const auto wanted = parse_version(test.value);
  if (!given || !wanted) return test.kind == Kind::kEqual && canonical_text(fact) == canonical_text(test.value);
  switch (test.kind) {
    case Kind::kMin: return *given >= *wanted;
    case Kind::kMax: return *given <= *wanted;
    case Kind::kBelow: return *given < *wanted;
    default: return *given == *wanted;
  }
}

bool holds(const Condition& test, const Facts& facts) {
  const auto part_holds = [&](const Condition& part) { return holds(part, facts); };
  if (test.kind == Kind::kAll) return std::ranges::all_of(test.parts, part_holds);
  if (test.kind == Kind::kAny) return std::ranges::any_of(test.parts, part_holds);
  const auto fact = facts.find(test.fact);
  if (fact == facts.end()) return test.kind == Kind::kMissing;
  switch (test.kind) {
    case Kind::kMissing: return false;
    case Kind::kExists: return true;
    case Kind::kNot: return !part_holds(test.parts[0]);
    case Kind::kMatches: return glob_matches(canonical_text(test.value), canonical_text(fact->second));
    case Kind::kHas:
      return std::ranges::count(split(fact->second, ' '), canonical_text(test.value), canonical_text) != 0;
    default: return compares(test, fact->second);
  }
}

void add_effects(const Rule& rule, Verdict& verdict, Facts& facts) {
  Effects& total = verdict.effects;
  const Effects& then = rule.then;
  if (then.deny) {
    total.deny = then.deny;
    verdict.denial = *then.deny ? concat("denied by rule ", rule.id, rule.reason.empty() ? "" : ": ", rule.reason) : "";
  }
  total.adjust += then.adjust;
  total.disable_ops.insert(then.disable_ops.begin(), then.disable_ops.end());
  total.disable_features.insert(then.disable_features.begin(), then.disable_features.end());
  for (const auto& [name, value] : then.options) total.options[name] = value;
  for (const auto& [name, value] : then.set) facts[name] = total.set[name] = value;
}

void apply_each(std::span<const Rule> rules, std::span<const std::string> disabled_ids, Facts& facts,
                Verdict& verdict) {
  for (const Rule& rule : rules) {
    if (std::ranges::count(disabled_ids, canonical_text(rule.id), canonical_text) != 0 || !holds(rule.when, facts))
      continue;
    verdict.matched.push_back(rule.id);
    add_effects(rule, verdict, facts);
    apply_each(rule.children, disabled_ids, facts, verdict);
  }
}

}  // namespace

Verdict apply_rules(std::span<const Rule> rules, std::span<const std::string> disabled_ids, Facts facts) {
  Verdict verdict;
  apply_each(rules, disabled_ids, facts, verdict);
  return verdict;
}

std::string canonical_text(std::string_view text) {
  std::string result = to_lower(trim(text));
  std::ranges::replace_if(
      result, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return result;
}

std::optional<std::vector<uint64_t>> parse_version(std::string_view text) {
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
