// Rules as people type them: each works as it was meant, or gets a message that names the cause.
#include "config/config.hpp"
#include "rules/doubts.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

const std::map<std::string, core::Facts> kDevices{
    {"rtx",
     {{"vendor", "nvidia"},
      {"vendor_id", "4318"},
      {"device_name", "NVIDIA GeForce RTX 3050"},
      {"driver_version", "566.36.0.0"},
      {"features", "fp16 subgroups"},
      {"machine_vendor", "Micro-Star International Co., Ltd."}}},
    {"iris", {{"vendor", "intel"}, {"device_name", "Intel(R) Iris(R) Xe Graphics"}, {"driver_version", "101.4502"}}},
    {"iris-cl", {{"vendor", "intel"}, {"driver_version", "31.0.101.4502"}}},
    {"pipe", {{"vendor", "mesa"}, {"device_name", "llvmpipe (LLVM 15.0.6, 256 bits)"}}}};

// `when` is one line of a block.
core::Config config_with(const std::string& when) {
  core::Config config;
  config.apply_text("rules:\n- id: mine\n  when:\n    " + when + "\n  then: {deny: true}\nthreads: 7", "my.yaml", {});
  EXPECT_EQ(config.threads, 7);
  return config;
}

std::string denied_by(const std::string& when) {
  const core::Config config = config_with(when);
  std::string names;
  for (const auto& [name, facts] : kDevices) {
    if (!core::apply_rules(config.rules, {}, facts).denial.empty()) names += (names.empty() ? "" : " ") + name;
  }
  return names;
}

std::vector<std::string> doubts_of(const std::string& when) {
  std::vector<core::Facts> devices;
  devices.reserve(kDevices.size());
  for (const auto& [name, facts] : kDevices) devices.push_back(facts);
  return core::doubt_values(config_with(when).rules, {"vulkan", "opencl"}, devices);
}

TEST(TypedRules, TheseWorkAsMeant) {
  for (const auto& [when, names] : std::vector<std::pair<std::string, std::string>>{
           {"device_name: NVIDIA\u00A0GeForce\u00A0RTX 3050", "rtx"},
           {"device_name: {matches: '*Xe\u00A0Graphics'}", "iris"},
           {"vendor: “nvidia”", "rtx"},
           {"“vendor”: „nvidia“", "rtx"},
           {"vendor: [‘mesa’, «nvidia»]", "pipe rtx"},
           {"device_name: {matches: “*RTX*”}", "rtx"},
           {"vendor: intel, nvidia", "iris iris-cl rtx"},
           {"vendor: “mesa”,“nvidia”,", "pipe rtx"},
           {"vendor: {not: 'intel, nvidia'}", "pipe"},
           {"vendor_id: 0x8086,0x10de", "rtx"},
           {"device_name: llvmpipe (LLVM 15.0.6, 256 bits)", "pipe"},
           {"machine_vendor: Micro-Star International Co., Ltd.", "rtx"},
           {"device_name: GeForce*", "rtx"},
           {"device_name: llvm*, Iris*", "iris pipe"},
           {"device_name: RTX 30?0", "rtx"},
           {"device_name: Force*", ""},
           {"device_name: {matches: GeForce*}", ""},
           {"features: subgroups", "rtx"},
           {"backend: metal", ""},
           {"driver_version: 31.0.101.4502", "iris iris-cl"},
           {"driver_version: {below: 32.0.101.5000}", "iris iris-cl"},
           {"driver_version: {min: 31.0.101.4000, below: 31.0.101.4502}", ""},
           {"driver_version: {min: 101.4502, below: 101.5000}", "iris iris-cl"},
           {"driver_version: 32.0.15.6636", "rtx"},
           {"driver_version: {min: 32.0.15.5599, max: 32.0.15.6636}", "rtx"},
           {"driver_version: {min: 32.0.15.7216}", ""}}) {
    EXPECT_EQ(denied_by(when), names) << when;
    EXPECT_THAT(doubts_of(when), IsEmpty()) << when;
  }
}

TEST(TypedRules, TheseOpenAndGetTheirCause) {
  for (const auto& [when, cause] : std::vector<std::pair<std::string, std::string>>{
           {"vendor: NVIDIA Corporation", "write nvidia"},
           {"vendor: intel or nvidia", "write [intel, nvidia]"},
           {"vendor: amd|arm", "write [amd, arm]"},
           {"vendor: nvida", "did you mean \"nvidia\"?"},
           {"vendor: “nvidia", "curly quote"},
           {"vendor: nvidia\u200B", "invisible"},
           {"device_name: Intel® Iris® Xe Graphics", "retype it in ASCII"},
           {"backend: vulkan.", "did you mean \"vulkan\"?"},
           {"backend: vulkan | opencl", "go in brackets"},
           {"device_name: RTX 3050", "only a part of \"nvidia_geforce_rtx_3050\""},
           {"device_name: {matches: '*RTX*, *GTX*'}", "several patterns"},
           {"features: {has: 'fp16, subgroups'}", "several words"},
           {"vendor_id: 10DE", "write 0x10de"},
           {"vendor_id: 8086", "write 0x8086"},
           {"memory_mb: 4 GB", "no plain number"},
           {"driver_version: {below: 32.0.12033.1030}", "as Windows shows it"},
           {"driver_version: {below: 32.0.101}", "as Windows shows it"}}) {
    EXPECT_THAT(doubts_of(when),
                ElementsAre(testing::AllOf(testing::StartsWith("my.yaml:2:7: rule \"mine\""), HasSubstr(cause))))
        << when;
  }
}

TEST(TypedRules, WhatIsNoRuleAtAllIsRefusedWithItsMend) {
  EXPECT_THAT(error_of([] { config_with("{vendor: intel, nvidia}"); }), HasSubstr("go in brackets"));
  EXPECT_THAT(error_of([] { config_with("device_name: *RTX*"); }), HasSubstr("starts with * or & needs quotes"));
  EXPECT_THAT(error_of([] { core::Config().apply_text("```yaml\nthreads: 1\n```", "my.yaml", {}); }),
              HasSubstr("Markdown"));
  EXPECT_THAT(error_of([] { config_with("driver_version: 566,36"); }), HasSubstr("is no number or version"));
}

TEST(TypedRules, FeaturesToDisableMayLackTheirBrackets) {
  core::Config config;
  config.apply_text("rules:\n- id: a\n  then:\n    disable_features: fp16, subgroups", "my.yaml", {});
  EXPECT_THAT(config.rules.at(0).then.disable_features, ElementsAre("fp16", "subgroups"));
}

TEST(TypedRules, TheShippedOnesRaiseNoDoubt) {
  EXPECT_THAT(core::doubt_values(core::shipped_config({}).rules, {"vulkan", "opencl"}), IsEmpty());
}

}  // namespace
}  // namespace tenon::test
