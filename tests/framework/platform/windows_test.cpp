// The habits of Windows.
#include "platform/windows.hpp"

#include "platform/folders.hpp"
#include "platform/library.hpp"
#include "platform/machine.hpp"
#include "platform/system.hpp"
#include "support/hosts.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;

TEST(Windows, APluginsOwnDllIsFoundBesideItAndNeverInTheWorkingDirectory) {
  const TemporaryFolder plugins;
  const TemporaryFolder working;
  const fs::path plugin = plugins.path() / "tenon_missing_symbol.dll";
  const fs::path driver = build_path("tests/broken/newer_driver.dll");
  fs::copy(build_path("tests/broken") / plugin.filename(), plugin);
  fs::copy(driver, working.path());
  const fs::path before = fs::current_path();
  fs::current_path(working.path());
  const auto load = [&] { core::load_function(plugin, "tenon_plugin_entry"); };
  EXPECT_THAT(error_of(load), HasSubstr("it needs newer_driver.dll"));
  fs::current_path(before);
  fs::copy(driver, plugins.path());
  EXPECT_EQ(error_of(load), "no error");
}

TEST(Windows, ALockedFileIsNamedAndKeepsItsContents) {
  const TemporaryFolder folder;
  const fs::path file = folder.write("model.onnx", "old");
  {
    const core::Handle lock =
        core::own(::CreateFileW(file.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr), "lock it");
    EXPECT_THAT(error_of([&] { core::read_file(file); }), HasSubstr("model.onnx: can't open it: It is locked"));
    EXPECT_THAT(error_of([&] { core::write_file_atomically(file, {"new"}); }), HasSubstr("model.onnx: can't write it"));
  }
  EXPECT_EQ(core::read_file(file), "old");
  EXPECT_THAT(core::list_folder(folder.path()).entries, ElementsAre(file));
}

TEST(Windows, BackslashesInYamlAreKept) {
  core::Config config = core::shipped_config({});
  config.apply_text("cache_dir: C:\\Users\\Zoë\\new\nplugin_dirs: ['D:\\a b\\tenon', sub\\x]", "test", "E:\\app");
  EXPECT_EQ(config.cache_dir, fs::path(L"C:\\Users\\Zoë\\new"));
  EXPECT_THAT(config.plugin_dirs, ElementsAre(fs::path("D:\\a b\\tenon"), fs::path("E:\\app\\sub\\x")));
}

TEST(Windows, ListsOfPathsHaveSemicolons) {
  set_variable("TENON_TEST_LIST", L"C:\\a;;\"D:\\模型\"");
  EXPECT_THAT(core::environment_path_list("TENON_TEST_LIST"), ElementsAre(fs::path("C:\\a"), fs::path(L"D:\\模型")));
}

TEST(Windows, TheMachineAndTheUserAreKnown) {
  EXPECT_EQ(core::machine_facts().at("os"), "windows");
  EXPECT_THAT(core::machine_facts().at("os_version"), testing::ContainsRegex("^\\d+\\.\\d+\\.\\d+$"));
  EXPECT_EQ(core::user_config_folder().filename(), "Roaming");
  EXPECT_EQ(core::user_cache_folder().filename(), "Local");
}

TEST(Windows, APluginsNameMayBeInAnyCase) { EXPECT_EQ(core::plugin_name_of("C:\\x\\TENON_Fast.DLL"), "Fast"); }

}  // namespace
}  // namespace tenon::test
