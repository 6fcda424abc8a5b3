#include "registry/ranking.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

const core::Facts kDevice{{"vendor", "intel"},
                          {"vendor_id", "32902"},
                          {"driver_version", "3.10"},
                          {"features", "fp16 subgroups"},
                          {"device_name", " Intel(R) UHD-620"}};

core::Verdict verdict(const std::string& yaml) {
  core::Config config;
  config.apply_text(yaml, "rules.yaml", {});
  return core::apply_rules(config.rules, config.disable_rules, kDevice);
}

bool matches(const std::string& when) { return !verdict("rules: [{id: a, when: {" + when + "}}]").fired.empty(); }

TEST(Rules, TheseMatch) {
  for (const char* when :
       {"", "vendor: INTEL", "vendor: [amd, intel]", "vendor_id: 0x8086", "driver_version: 3.10.0",
        "driver_version: {min: 3.2, max: 3.10, below: 3.10.1}", "device_name: {matches: '*uhd 6?0'}",
        "device_name: intel(r)_uhd_620", "features: {has: Subgroups}", "vendor: {not: [amd, arm]}",
        "vendor: {exists: true}", "novel: {exists: false}", "any: [{vendor: amd}, {vendor_id: 32902}]"}) {
    EXPECT_TRUE(matches(when)) << when;
  }
}

TEST(Rules, TheseDoNot) {
  for (const char* when :
       {"vendor: amd", "vendor: intel, vendor_id: 1", "driver_version: 3.1", "driver_version: {below: 3.10}",
        "device_name: {matches: 'uhd*'}", "features: {has: fp}", "vendor: {min: 1}", "vendor: []", "novel: {not: 1}",
        "novel: {below: 9}", "vendor: {exists: false}", "any: [{vendor: amd}]"}) {
    EXPECT_FALSE(matches(when)) << when;
  }
}

TEST(Rules, EffectsAddUpInOrder) {
  const core::Verdict result = verdict(R"(
    disable_rules: [Off]
    rules:
      - {id: first, then: {deny: true, adjust: 5, disable_features: [a], options: {x: 1}, set: {old: yes}}}
      - {id: 'off', then: {adjust: 100}, rules: [{id: its-child}]}
      - {id: other, when: {vendor: amd}, rules: [{id: unreached}]}
      - id: parent
        when: {old: yes}
        rules: [{id: child, then: {deny: false, adjust: -7, disable_features: [b], options: {x: 2}}}])");
  std::vector<std::string> ids;
  std::ranges::transform(result.fired, std::back_inserter(ids), &core::FiredRule::id);
  EXPECT_THAT(ids, ElementsAre("first", "parent", "child"));
  EXPECT_EQ(result.denial, "");
  EXPECT_EQ(result.effects.adjust, -2);
  EXPECT_THAT(result.effects.disable_features, ElementsAre("a", "b"));
  EXPECT_EQ(result.effects.options.at("x"), "2");
}

TEST(Rules, AMistakeGetsItsPlaceAndCause) {
  EXPECT_THAT(error_of([] { matches("os: {belwo: 1}"); }), HasSubstr("did you mean \"below\"?"));
  EXPECT_THAT(error_of([] { matches("os: {min: 1.x}"); }),
              HasSubstr("rules.yaml:1:34: \"1.x\" is no number or version"));
  EXPECT_THAT(error_of([] { matches("os: {min: }"); }), HasSubstr("the test of os is empty"));
  EXPECT_THAT(error_of([] { verdict("rules: [{id: a, rules: [{id: A}]}]"); }), HasSubstr("already a rule \"A\""));
}

}  // namespace
}  // namespace tenon::test
