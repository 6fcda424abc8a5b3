#include "config/config.hpp"

#include "support/checks.hpp"

namespace tenon::test {
namespace {

using core::Config;

Config read(std::string_view yaml) {
  Config config = core::shipped_config({});
  config.apply_text(yaml, "tenon.yaml", "/app");
  return config;
}

constexpr std::string_view kClean =
    "threads: 10\nbackends:\n  cpu: {priority: 40, enabled: true}\n  extra: {priority: 40, enabled: false}\n";

std::string utf16(std::string_view mark, bool big_endian) {
  std::string bytes(mark);
  for (const char letter : kClean) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

TEST(Config, ACleanFileIsRead) {
  const Config config = read(kClean);
  EXPECT_EQ(config.threads, 10);
  EXPECT_EQ(config.backend("cpu").priority, 40);
  EXPECT_EQ(config.backend("cpu").isolation, "none");
  EXPECT_FALSE(config.backend("extra").enabled);
  EXPECT_EQ(config.backend("vulkan").priority, 30);
}

TEST(Config, AFileAsPeopleSaveItMeansTheSame) {
  const std::vector<std::string> files{
      "\xEF\xBB\xBF" + std::string(kClean),
      "# caf\xE9 \x93quoted\x94\n" + std::string(kClean),
      "---\n" + std::string(kClean) + "...\n",
      std::string(kClean) + "plugin_dirs:\nroutes:\nrules:\npolicy:\n",
      "threads:\u00A010\nbackends:\n\u00A0 cpu: {priority: 40}\n  extra: {priority: 40, enabled: false}",
      utf16("\xFF\xFE", false),
      utf16("\xFE\xFF", true),
      utf16("", false),
      "threads: 010\r\nbackends:\r\n  cpu: {priority: '40', enabled: Yes}\r\n  extra: {priority: \"40\", enabled: "
      "OFF}\r\n",
      "Threads: 1e1\nBACKENDS:\n  CPU: {Priority: 0x28, Isolation: None}\n  Extra: {priority: +40, enabled: 'no'}",
      "threads: 10\nbackends:\n  cpu: &usual {priority: 40, enabled: true}\n  extra: {enabled: false, <<: *usual}",
      "{\n\t\"threads\": 10,\n\t\"backends\": "
      "{\"cpu\":{\"priority\":40},\"extra\":{\"priority\":40,\"enabled\":false}}\n}",
  };
  for (const std::string& file : files) {
    SCOPED_TRACE(file);
    EXPECT_TRUE(read(file) == read(kClean));
  }
  EXPECT_TRUE(read("# nothing\n") == read(""));
}

TEST(Config, AMistakeGetsItsPlaceAndCause) {
  const std::vector<std::array<const char*, 3>> cases{
      {"backends:\n  vulkan:\n    priorty: 3",
       "tenon.yaml:3:5: ", R"(unknown key "priorty" under backends.vulkan; did you mean "priority"?)"},
      {"threads: 1\nthreads: 2", "tenon.yaml:2:1: ", "duplicate key"},
      {"threads: 1\nThreads: 2", "tenon.yaml:2:1: ", "duplicate key"},
      {"backends:\n\tcpu: {priority: 1}", "tenon.yaml:2:1: ", "tab"},
      {"threads: many", "tenon.yaml:1:10: ", "whole number"},
      {"threads: 1.5", "tenon.yaml:1:10: ", "whole number"},
      {"threads: -1", "tenon.yaml:1:10: ", "0"},
      {"backends: [cpu]", "tenon.yaml:1:11: ", "list"},
      {"backends: {cpu: {enabled: maybe}}", "tenon.yaml:1:27: ", "true or false"},
      {"policy: fastets", "tenon.yaml:1:9: ", "did you mean \"fastest\"?"},
      {"routes: [{ops: [Sofmax], backend: cpu}]", "tenon.yaml:1:17: ", "did you mean \"Softmax\"?"},
      {"routes: [{ops: [Softmax]}]", "tenon.yaml:1:10: ", "backend"},
      {"version: 2\nnew_key: 1", "tenon.yaml:1:10: ", "version 2"},
      {R"(plugin_dirs: ["C:\new"])", "tenon.yaml:1:15: ", "single quotes"},
      {"cache_dir: \"open\nthreads: 1\n", "tenon.yaml:1:", "quote"},
      {"threads: 1\n---\nthreads: 2", "tenon.yaml:", "document"},
      {"  threads: 1\npolicy: priority", "tenon.yaml:2:", ""},
      {"plugin_dirs: &a [*a]", "tenon.yaml:1:", "alias"},
      {",", "tenon.yaml:1:", ""},
  };
  for (const auto& [yaml, place, cause] : cases) {
    EXPECT_THAT(error_of([text = yaml] { read(text); }), testing::AllOf(testing::StartsWith(place), HasSubstr(cause)))
        << yaml;
  }
}

TEST(Config, MapsMergeAndListsReplace) {
  Config config = read("plugin_dirs: [a, /b]\ndisable_rules: [x]\nbackends: {cpu: {options: {one: 1.10}}}");
  EXPECT_THAT(config.plugin_dirs, ElementsAre("/app/a", "/b"));
  config.apply_text("plugin_dirs: [../c]\ndisable_rules: [y]", "user.yaml", "/home/config");
  config.apply_setting("backends.cpu.options.two=x");
  EXPECT_THAT(config.plugin_dirs, ElementsAre("/home/c"));
  EXPECT_THAT(config.disable_rules, ElementsAre("x", "y"));
  EXPECT_THAT(config.backend("cpu").options, ElementsAre(testing::Pair("one", "1.10"), testing::Pair("two", "x")));
  EXPECT_EQ(config.backend("cpu").priority, 10);
}

TEST(Config, ABadSettingIsNamed) {
  EXPECT_THAT(error_of([] { Config().apply_setting("thread=2"); }),
              testing::AllOf(HasSubstr("setting \"thread=2\""), HasSubstr("did you mean \"threads\"?")));
}

TEST(Config, AFileBesideTheLibraryIsALayer) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "tenon");
  folder.write("tenon/tenon.yaml", "threads: 3");
  EXPECT_EQ(core::shipped_config(folder.path()).threads, 3);
}

}  // namespace
}  // namespace tenon::test
