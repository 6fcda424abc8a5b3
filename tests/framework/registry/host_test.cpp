#include "support/hosts.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;
using core::DeviceStatus;

core::DeviceReport report_of(const core::HostSetup& setup, const std::string& backend) {
  const core::RosterPtr roster = core::Host(setup).wait_for({core::Wish::Reach::kAll});
  EXPECT_FALSE(roster->devices.empty()) << "one plugin's failure must not touch the others";
  const auto found = std::ranges::find(roster->reports, backend, &core::DeviceReport::backend);
  return found != roster->reports.end() ? *found : core::DeviceReport{.reason = "no report"};
}

core::HostSetup searching(const fs::path& folder, const std::string& yaml = "") {
  core::HostSetup setup = cpu_setup(yaml);
  setup.plugin_folders.insert(setup.plugin_folders.begin(), folder);
  return setup;
}

std::string reason_with(const tenon_plugin& table) {
  core::HostSetup setup = cpu_setup();
  setup.linked_plugins = {{"fake", &table}};
  return report_of(setup, "fake").reason;
}

TEST(Host, AnEarlierFolderShadowsALaterOne) {
  const TemporaryFolder folder;
  fs::copy_file(build_path("tests/example/libtenon_example.so"), folder.path() / "libtenon_cpu.so");
  EXPECT_EQ(report_of(searching(folder.path()), "cpu").facts.at("device_name"), "Example");
}

TEST(Host, OtherFilesAreIgnored) {
  const TemporaryFolder folder;
  for (const char* name : {"libtenon_a.so.1", "libtenon_b.txt", "libother.so", "libtenon_.so", "tenon_c.so"})
    folder.write(name, "x");
  fs::create_directory(folder.path() / "libtenon_d.so");
  EXPECT_EQ(core::Host(searching(folder.path())).roster()->reports.size(),
            core::Host(cpu_setup()).roster()->reports.size());
}

TEST(Host, ABrokenFileGetsARowWithItsCause) {
  const TemporaryFolder folder;
  fs::copy(build_path("tests/broken"), folder.path());
  folder.write("libtenon_text.so", "hello");
  folder.write("libtenon_cut.so", core::read_file(build_path("lib/tenon/plugins/libtenon_cpu.so")).substr(0, 20000));
  std::string foreign = core::read_file(build_path("tests/example/libtenon_example.so"));
  foreign[18] = 8;  // ELF's number for MIPS
  folder.write("libtenon_foreign.so", foreign);
  std::string needy = core::read_file(build_path("lib/tenon/plugins/libtenon_cpu.so"));
  folder.write("libtenon_needy.so", needy.replace(needy.find("libhwy.so"), 6, "libxyz"));
  fs::create_symlink("nowhere", folder.path() / "libtenon_link.so");
  const std::map<std::string, std::string> causes{{"text", "not a shared library"},
                                                  {"cut", "truncated"},
                                                  {"foreign", "another architecture"},
                                                  {"needy", "libxyz.so"},
                                                  {"link", "No such file"},
                                                  {"no_entry", "does not export tenon_plugin_entry"},
                                                  {"missing_symbol", "undefined symbol: function_of_a_newer_driver"},
                                                  {"refuses_host", "can't work with this host"}};
  for (const auto& [name, cause] : causes) {
    for (const char* isolation : {"none", "process"}) {
      const core::DeviceReport report = report_of(
          searching(folder.path(), sdk::concat("backends: {", name, ": {isolation: ", isolation, "}}")), name);
      EXPECT_EQ(report.status, DeviceStatus::kFailed);
      EXPECT_THAT(report.reason, HasSubstr(cause));
      EXPECT_THAT(report.reason, testing::Not(HasSubstr("Bad file descriptor")));
    }
  }
}

TEST(Host, OnlyAnEnabledPluginWithNoIsolationIsOpenedInTheApp) {
  const TemporaryFolder folder;
  fs::copy_file(build_path("tests/example/libtenon_example.so"), folder.path() / "libtenon_unopened.so");
  const auto is_mapped = [] {
    return core::read_file("/proc/self/maps").find("libtenon_unopened") != std::string::npos;
  };
  EXPECT_EQ(report_of(searching(folder.path(), "backends: {unopened: {enabled: no}}"), "unopened").status,
            DeviceStatus::kDisabled);
  EXPECT_FALSE(is_mapped());
  EXPECT_EQ(report_of(searching(folder.path()), "unopened").status, DeviceStatus::kReady);
  EXPECT_FALSE(is_mapped());
  EXPECT_EQ(report_of(searching(folder.path(), "backends: {unopened: {isolation: none}}"), "unopened").status,
            DeviceStatus::kReady);
  EXPECT_TRUE(is_mapped());
}

TEST(Host, AFaultyTableIsRefused) {
  tenon_plugin table = *fake_plugin();
  table.abi_version += 0x10000;
  EXPECT_THAT(reason_with(table), HasSubstr("ABI version 2"));
  table = *fake_plugin();
  table.bind = nullptr;
  EXPECT_THAT(reason_with(table), HasSubstr("only some of prepare"));
  table = *fake_plugin();
  table.list_devices = [](tenon_backend*, const tenon_device_sink*, tenon_message*) -> tenon_status {
    return TENON_OK;
  };
  EXPECT_EQ(reason_with(table), "the plugin found no device");
  table.list_devices = [](tenon_backend*, const tenon_device_sink*, tenon_message*) { return -7; };
  EXPECT_THAT(reason_with(table), HasSubstr("status -7"));
}

TEST(Host, FieldsBeyondAnOlderTableCountAsAbsent) {
  tenon_plugin table = *fake_plugin();
  table.upload = nullptr;
  EXPECT_THAT(reason_with(table), HasSubstr("only some of create_buffer"));
  table.struct_size = offsetof(tenon_plugin, create_buffer);
  EXPECT_EQ(reason_with(table), "");
}

TEST(Host, AMisspeltBackendIsWarnedOf) {
  core::HostSetup setup = cpu_setup("backends: {cpuu: {priority: 1}}");
  std::vector<std::string> lines;
  setup.log = [&](tenon_log_level, const std::string& line) { lines.push_back(line); };
  const core::Host host(setup);
  EXPECT_THAT(lines, ElementsAre(HasSubstr("did you mean \"cpu\"?")));
}

TEST(Host, APluginFindsWhatItCachedBefore) {
  const TemporaryFolder folder;
  core::HostSetup setup = cpu_setup();
  setup.config.cache_dir = folder.path();
  setup.linked_plugins = {{"fake", fake_plugin()}};
  const core::Host cold(setup);
  EXPECT_EQ(fake_counts().cache_hits, 0);
  const core::Host warm(setup);
  EXPECT_EQ(fake_counts().cache_hits, 1);
}

TEST(FileCache, TheEntryThatWasUsedLongestAgoMakesRoom) {
  const TemporaryFolder folder;
  const core::FileCache cache(folder.path(), "build", 2500);
  const std::string data(1000, 'x');
  cache.put("used", data);
  cache.put("idle", data);
  for (const auto& entry : fs::directory_iterator(folder.path()))
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  EXPECT_EQ(cache.get("used"), data);
  cache.put("new", data);
  cache.put("too large", data + data + data);
  EXPECT_EQ(cache.get("used"), data);
  EXPECT_EQ(cache.get("new"), data);
  EXPECT_EQ(cache.get("idle"), std::nullopt);
  EXPECT_EQ(cache.get("too large"), std::nullopt);
}

TEST(FileCache, AnEntryIsWholeAndFromTheSameBuildOrMissing) {
  const TemporaryFolder folder;
  const core::FileCache cache(folder.path(), "build 1");
  const std::string data("bin\0ary", 7);
  cache.put("key", data);
  EXPECT_EQ(cache.get("key"), data);
  EXPECT_EQ(cache.get("other"), std::nullopt);
  EXPECT_EQ(core::FileCache(folder.path(), "build 2").get("key"), std::nullopt);
  const fs::path file = fs::directory_iterator(folder.path())->path();
  for (auto size = fs::file_size(file); size-- > 0;) {
    fs::resize_file(file, size);
    EXPECT_EQ(cache.get("key"), std::nullopt);
  }
}

}  // namespace
}  // namespace tenon::test
