#include "rules/lint.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

using Kind = Condition::Kind;
using Conditions = std::vector<const Condition*>;

constexpr std::string_view kUsualFacts =
    "backend os os_version os_release arch machine_vendor machine_model on_battery device_type vendor vendor_id "
    "device_id device_name driver_name driver_version driver_info api_version memory_mb compute_units features uuid "
    "is_reference";

// Empty for a fact that may be anything.
std::vector<std::string> possible_values(const std::string& fact) {
  if (fact == "device_type") return {"discrete_gpu", "integrated_gpu", "virtual_gpu", "accelerator", "cpu"};
  if (fact == "os") return {"linux", "windows", "macos"};
  if (fact == "arch") return {"x86_64", "arm64", "other"};
  if (fact == "on_battery") return {"true", "false"};
  return {};
}

void collect_tests(const Condition& condition, Conditions& tests) {
  if (!condition.fact.empty()) tests.push_back(&condition);
  for (const Condition& part : condition.parts) collect_tests(part, tests);
}

// If any value of the fact passes the tests, one of these does. Nothing if that can't be promised.
std::optional<std::vector<Comparable>> telling_values(const Conditions& tests) {
  std::vector<Comparable> values;
  for (const std::string& value : possible_values(tests[0]->fact)) values.push_back(Comparable::of(value));
  if (!values.empty()) return values;
  values = {Comparable::of("0"), {"some other text"}};
  for (const Condition* test : tests) {
    if (test->kind == Kind::kMatches || test->kind == Kind::kHas) return std::nullopt;
    values.push_back(test->value);
    if (!test->value.version) continue;
    Version just_above = *test->value.version;
    just_above.resize(just_above.size() + 64);
    just_above.push_back(1);
    values.push_back({"", just_above});
  }
  return values;
}

bool can_all_hold(const Conditions& of_one_fact) {
  Conditions tests;
  for (const Condition* condition : of_one_fact) collect_tests(*condition, tests);
  const auto passes = [&](const std::map<std::string, Comparable>& facts) {
    return std::ranges::all_of(of_one_fact, [&](const Condition* each) { return each->holds(facts); });
  };
  const auto values = telling_values(tests);
  return !values || passes({}) || std::ranges::any_of(*values, [&](const Comparable& value) {
    return passes({{tests[0]->fact, value}});
  });
}

// Why `added` can't hold along with `known`, which it joins. It may miss a clash between two lists of choices.
std::string find_clash(const Condition& added, std::map<std::string, Conditions>& known) {
  Conditions tests;
  collect_tests(added, tests);
  if (!tests.empty() &&
      std::ranges::all_of(tests, [&](const Condition* test) { return test->fact == tests[0]->fact; })) {
    Conditions& all = known[tests[0]->fact];
    all.push_back(&added);
    return can_all_hold(all) ? "" : concat("no value of ", tests[0]->fact, " passes its tests");
  }
  std::string clash = added.kind == Kind::kAny ? "it has an empty list of choices" : "";
  for (const Condition& part : added.parts) {
    if (added.kind == Kind::kAny) {
      std::map<std::string, Conditions> branch = known;
      clash = find_clash(part, branch);
    } else {
      clash = find_clash(part, known);
    }
    if (clash.empty() == (added.kind == Kind::kAny)) break;
  }
  return clash;
}

struct Linter {
  std::set<std::string> supplied;
  std::set<std::string> derived;
  std::vector<std::string> findings;

  void check(const Rule& rule, std::map<std::string, Conditions> known) {
    const std::string start = concat(rule.origin.text, ": rule ", quote(rule.id));
    Conditions tests;
    collect_tests(rule.when, tests);
    std::set<std::string> unknown;
    for (const Condition* test : tests) {
      if (supplied.contains(test->fact) || !unknown.insert(test->fact).second) continue;
      findings.push_back(concat(start, " tests the fact ", quote(test->fact), ", which nobody supplies before it",
                                suggest(test->fact, {supplied.begin(), supplied.end()})));
    }
    // A rule may have changed such a fact since the parent tested it.
    for (const std::string& fact : derived) known.erase(fact);
    if (const std::string clash = find_clash(rule.when, known); !clash.empty())
      return findings.push_back(concat(start, " can never match: ", clash));
    for (const auto& [name, value] : rule.then.set) {
      supplied.insert(name);
      derived.insert(name);
    }
    for (const Rule& child : rule.children) check(child, known);
  }
};

}  // namespace

std::vector<std::string> lint_rules(std::span<const Rule> rules, std::set<std::string> more_facts) {
  Linter linter{std::move(more_facts)};
  for (const std::string& fact : split(kUsualFacts, ' ')) linter.supplied.insert(fact);
  for (const Rule& rule : rules) linter.check(rule, {});
  return linter.findings;
}

}  // namespace tenon::core
