#include "rules/lint.hpp"

#include "config/config.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

std::vector<std::string> lint(const std::string& rules) {
  core::Config config;
  config.apply_text("rules: [" + rules + "]", "my.yaml", {});
  return core::lint_rules(config.rules, {"edition"});
}

TEST(Lint, TheseCanNeverMatch) {
  for (const std::string when :
       {"when: {driver_version: {min: 3.10, below: 3.2}}", "when: {memory_mb: {min: 5, below: 5}}",
        "when: {device_type: gpu}", "when: {arch: x64}", "when: {vendor: []}", "when: {any: []}",
        "when: {vendor: {exists: false, min: 1}}", "when: {memory_mb: {below: 0}}",
        "when: {os: linux, any: [{os: windows}, {vendor: amd, os: macos}]}",
        "when: {vendor: amd}, rules: [{id: b, when: {vendor: {not: [amd, arm]}}}]"}) {
    EXPECT_THAT(lint("{id: a, " + when + "}"),
                ElementsAre(testing::AllOf(testing::StartsWith("my.yaml:1:"), HasSubstr("can never match"))))
        << when;
  }
}

TEST(Lint, TheseAreFine) {
  for (const std::string when :
       {"when: {}", "when: {driver_version: {min: 3.2, below: 3.10, not: 3.2}}", "when: {memory_mb: {min: 5, max: 5}}",
        "when: {device_type: [gpu, Discrete GPU]}", "when: {vendor: {not: amd}}", "when: {edition: {exists: false}}",
        "when: {device_name: {matches: '*x*', not: x}}", "when: {os: linux, any: [{os: windows}, {vendor: amd}]}",
        "when: {vendor: amd}, then: {set: {vendor: ati, old: 1}}, rules: [{id: b, when: {vendor: ati, old: 1}}]"}) {
    EXPECT_THAT(lint("{id: a, " + when + "}"), IsEmpty()) << when;
  }
}

TEST(Lint, AFactMustBeSuppliedBeforeItIsTested) {
  EXPECT_THAT(lint("{id: a, when: {vendr: amd}}"), ElementsAre(HasSubstr("did you mean \"vendor\"?")));
  EXPECT_THAT(lint("{id: a, when: {old: 1}}, {id: b, then: {set: {old: 1}}}"),
              ElementsAre(HasSubstr("nobody supplies")));
}

}  // namespace
}  // namespace tenon::test
