// What holds for files and channels on every system.
#include <thread>

#include "platform/file_store.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "remote/message_socket.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

using core::Path;

TEST(Files, ALongPathWithAnyLettersWorks) {
  const TemporaryFolder root;
  const Path top = root.path() / core::path_from_utf8("Größe 模型 🙂");
  Path folder = top;
  for (int i = 0; i < 8; ++i) folder /= std::string(50, 'd');
  core::make_folders(folder);
  const Path file = folder / core::path_from_utf8("ß.bin");
  for (const std::string text : {"first", "the\r\nsecond\x1a"}) {
    core::write_file_atomically(file, {text, "!"});
    EXPECT_EQ(core::read_file(file), text + "!");
    EXPECT_EQ(core::FileStore().add(file, core::FileAccess::kMap), text + "!");
    EXPECT_EQ(core::file_status(file).value_or(core::FileStatus()).bytes, text.size() + 1);
  }
  EXPECT_THAT(core::list_folder(folder).entries, ElementsAre(file));
  EXPECT_EQ(core::real_path(folder / "missing" / ".." / file.filename()), core::real_path(file));
  EXPECT_THAT(error_of([&] { core::read_file(top / "none"); }),
              testing::AllOf(HasSubstr("模型 🙂"), HasSubstr("No such file")));
  EXPECT_THAT(error_of([&] { core::read_file(folder); }), HasSubstr("Is a directory"));
  core::remove_file(file);
  EXPECT_THAT(core::list_folder(folder).entries, IsEmpty());
}

TEST(Files, AFileWrittenNowSaysSo) {
  const TemporaryFolder root;
  const auto written = core::file_status(root.write("a", "")).value_or(core::FileStatus()).written;
  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - written), std::chrono::hours(1));
}

TEST(Files, WithoutACommitNothingIsLeft) {
  const TemporaryFolder root;
  core::PendingFile(root.path() / "a", core::Readers::kUser).write("part");
  EXPECT_THAT(core::list_folder(root.path()).entries, IsEmpty());
}

TEST(Files, OnlyTenonsOwnOldPendingFilesAreSweptAway) {
  const TemporaryFolder root;
  core::PendingFile left(root.path() / "a", core::Readers::kUser);
  const Path old = left.finish();
  const Path users = root.write(".tenon-notes.tmp", "mine");
  for (const Path& file : {old, users})
    std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::hours(25));
  core::PendingFile busy(root.path() / "a", core::Readers::kUser);
  core::PendingFile::sweep(root.path());
  EXPECT_THAT(core::list_folder(root.path()).entries, testing::UnorderedElementsAre(users, busy.finish()));
}

TEST(Files, ContentIsToldByEveryByteAndByNothingElse) {
  const TemporaryFolder root;
  std::minstd_rand random(3);
  for (const size_t size : {1, 65535, 65536, 200'000}) {
    std::string bytes(size, 'x');
    const std::string id = core::content_id(root.write("a", bytes));
    EXPECT_EQ(core::content_id(root.write("b", bytes)), id);
    EXPECT_NE(core::content_id(root.write("b", bytes + 'x')), id);
    bytes[random() % size] = 'y';
    EXPECT_NE(core::content_id(root.write("b", bytes)), id);
  }
}

TEST(Files, AStampTellsTwoFilesOfOneSizeAndDateApart) {
  const TemporaryFolder root;
  const Path file = root.write("driver", "old");
  const Path update = root.write("update", "new");
  std::filesystem::last_write_time(update, std::filesystem::last_write_time(file));
  const std::string before = core::file_stamp(file);
  EXPECT_EQ(core::file_stamp(file), before);
  std::filesystem::rename(update, file);
  EXPECT_NE(core::file_stamp(file), before);
}

TEST(Files, APathMayStartWithTheHomeOrAVariable) {
  const TemporaryFolder root;
  set_variable("TENON_TEST_PLACE", root.path());
  for (const char* text : {"$TENON_TEST_PLACE/x", "${TENON_TEST_PLACE}/x", "%TENON_TEST_PLACE%\\x"})
    EXPECT_EQ(core::expand_path(text), root.path() / "x") << text;
  EXPECT_EQ(core::expand_path("~"), core::environment_path(kIsWindows ? "USERPROFILE" : "HOME"));
  for (const char* text : {"", "./~/x", "a/~", "~x", "100%/x", "$"}) EXPECT_EQ(core::expand_path(text), Path(text));
  EXPECT_THAT(error_of([] { core::expand_path("$TENON_TEST_NOTHING/x"); }),
              HasSubstr("TENON_TEST_NOTHING, which isn't set"));
}

TEST(Channel, AMessageLongerThanItsBuffersComesBackWhole) {
  const auto wait = [](const core::Channel& channel, core::Channel::For what) {
    channel.wait(what, core::Milliseconds(100));
  };
  std::string sent(3'000'001, '\0');
  std::ranges::generate(sent, [random = std::minstd_rand(5)]() mutable { return static_cast<char>(random()); });
  auto ends = core::Channel::make_pair();
  core::MessageSocket host(std::move(ends.first));
  const std::jthread echo([&] {
    core::MessageSocket worker(std::move(ends.second));
    const auto received = worker.receive(wait, {}, UINT32_MAX).read<std::string>();
    core::encode(worker.begin(), received);
    worker.send(wait);
    worker.receive(wait, {}, 0);
  });
  core::encode(host.begin(), sent);
  host.send(wait);
  EXPECT_TRUE(host.receive(wait, {}, UINT32_MAX).read<std::string>() == sent);
  host.begin();
  host.send(wait);
  EXPECT_THROW(host.receive(wait, {}, 0), core::ChannelClosed);
}

}  // namespace
}  // namespace tenon::test
