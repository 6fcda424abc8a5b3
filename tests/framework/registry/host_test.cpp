#include "support/hosts.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;
using core::DeviceStatus;

core::DeviceReport report_of(const core::HostSetup& setup, const std::string& backend) {
  const core::DeviceListPtr device_list = core::Host(setup).wait_for({core::DeviceQuery::Coverage::kAll});
  EXPECT_FALSE(device_list->devices.empty()) << "one plugin's failure must not touch the others";
  const auto found = std::ranges::find(device_list->reports, backend, &core::DeviceReport::backend);
  return found != device_list->reports.end() ? *found : core::DeviceReport{.reason = "no report"};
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
  fs::copy_file(build_path("tests/example/" + plugin_file("example")), folder.path() / plugin_file("cpu"));
  EXPECT_EQ(report_of(searching(folder.path()), "cpu").facts.at("device_name"), "Example");
}

TEST(Host, OtherFilesAreIgnored) {
  const TemporaryFolder folder;
  for (const std::string& name :
       {plugin_file("a") + ".1", plugin_file(""), "x" + plugin_file("c"), std::string("libtenon_b.txt")})
    folder.write(name, "x");
  fs::create_directory(folder.path() / plugin_file("d"));
  EXPECT_EQ(core::Host(searching(folder.path())).device_list()->reports.size(),
            core::Host(cpu_setup()).device_list()->reports.size());
}

TEST(Host, ABrokenFileGetsARowWithItsCause) {
  const TemporaryFolder folder;
  fs::copy(build_path("tests/broken"), folder.path());
  const std::string cpu = core::read_file(build_path("lib/tenon/plugins/" + plugin_file("cpu")));
  const auto changed = [](std::string bytes, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = bytes.find(from, at)) != std::string::npos;) bytes.replace(at, to.size(), to);
    return bytes;
  };
  folder.write(plugin_file("text"), "hello");
  folder.write(plugin_file("cut"), cpu.substr(0, 20000));
  std::map<std::string, std::string> causes{{"text", "not a shared library"},
                                            {"cut", "truncated"},
                                            {"foreign", "another architecture"},
                                            {"needy", "xyz"},
                                            {"no_entry", "does not export tenon_plugin_entry"},
                                            {"missing_symbol", "undefined symbol: function_of_a_"},
                                            {"refuses_host", "can't work with this host"}};
  if (kIsWindows) {
    const std::string dependent = core::read_file(folder.path() / plugin_file("missing_symbol"));
    folder.write(plugin_file("foreign"),
                 std::string(cpu).replace(cpu.find("PE\0\0", 0, 4) + 4, 2, "\x4c\x01"));  // 32-bit x86
    folder.write(plugin_file("needy"), changed(dependent, "newer_driver.dll", "xyz"));
    folder.write(plugin_file("missing_symbol"), changed(dependent, "function_of_a_newer", "function_of_a_later"));
  } else {
    folder.write(plugin_file("foreign"), std::string(cpu).replace(18, 1, "\x08"));  // ELF's number for MIPS
    folder.write(plugin_file("needy"), changed(cpu, "libc.so", "libxyz"));
    fs::create_symlink("nowhere", folder.path() / plugin_file("link"));
    causes["link"] = "No such file";
  }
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
  fs::copy_file(build_path("tests/example/" + plugin_file("example")), folder.path() / plugin_file("unopened"));
  const auto is_mapped = [] { return has_loaded(plugin_file("unopened")); };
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

TEST(FileCache, TwoBuildsKeepTheirEntriesSideBySide) {
  const TemporaryFolder folder;
  core::FileCache(folder.path(), "build 1").put("key", "one");
  core::FileCache(folder.path(), "build 2").put("key", "two");
  EXPECT_EQ(core::FileCache(folder.path(), "build 1").get("key"), "one");
  EXPECT_EQ(core::FileCache(folder.path(), "build 2").get("key"), "two");
}

TEST(FileCache, MakingRoomAndClearingSpareTheUsersFiles) {
  const TemporaryFolder folder;
  const fs::path users = folder.write("12345.bin", std::string(5000, 'x'));
  const core::FileCache cache(folder.path(), "build", 2500);
  cache.put("key", "data");
  EXPECT_EQ(cache.get("key"), "data");
  core::FileCache::clear(folder.path());
  EXPECT_EQ(cache.get("key"), std::nullopt);
  EXPECT_TRUE(fs::exists(users));
}

// Windows locks a library that is in use.
#if !defined(_WIN32)
TEST(Host, CodeThatIsLoadedKeepsItsBuildWhenItsFileIsReplaced) {
  const TemporaryFolder folder;
  const std::string old = core::read_file(build_path("tests/example/" + plugin_file("example")));
  const fs::path file = folder.write(plugin_file("mine"), old);
  const auto fingerprint = [&](const std::string& isolation) {
    core::Host host(searching(folder.path(), "backends: {mine: {isolation: " + isolation + "}}"));
    return host.ready_device({"mine"})->fingerprint;
  };
  const std::string before = fingerprint("none");
  EXPECT_EQ(fingerprint("process"), before);
  fs::rename(folder.write("update", old + "new"), file);
  EXPECT_EQ(fingerprint("none"), before);
  EXPECT_NE(fingerprint("process"), before);
}
#endif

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
