// What holds for files and channels on every system.
#include <thread>

#include "platform/folders.hpp"
#include "remote/lane.hpp"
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
    EXPECT_EQ(core::MappedFile(file).bytes(), text + "!");
    EXPECT_EQ(core::file_status(file).value_or(core::FileStatus()).bytes, text.size() + 1);
  }
  EXPECT_THAT(core::list_folder(folder).entries, ElementsAre(file));
  EXPECT_EQ(core::real_path(folder / "missing" / ".." / file.filename()), core::real_path(file));
  EXPECT_THAT(error_of([&] { core::read_file(top / "none"); }),
              testing::AllOf(HasSubstr("模型 🙂"), HasSubstr("No such file")));
  EXPECT_THAT(error_of([&] { core::read_file(folder); }), HasSubstr("Is a directory"));
  core::remove_tree(top);
  EXPECT_THAT(core::list_folder(root.path()).entries, IsEmpty());
}

TEST(Files, AFileWrittenNowSaysSo) {
  const TemporaryFolder root;
  const auto written = core::file_status(root.write("a", "")).value_or(core::FileStatus()).written;
  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - written), std::chrono::hours(1));
}

TEST(Files, WithoutACommitNothingIsLeft) {
  const TemporaryFolder root;
  core::PendingFile(root.path() / "a").write("part");
  EXPECT_THAT(core::list_folder(root.path()).entries, IsEmpty());
}

TEST(Channel, AMessageLongerThanItsBuffersComesBackWhole) {
  const auto wait = [](const core::Channel& channel, core::Channel::For what) {
    channel.wait(what, core::Milliseconds(100));
  };
  std::string sent(3'000'001, '\0');
  std::ranges::generate(sent, [random = std::minstd_rand(5)]() mutable { return static_cast<char>(random()); });
  auto ends = core::Channel::make_pair();
  core::Lane host(std::move(ends.first));
  const std::jthread echo([&] {
    core::Lane worker(std::move(ends.second));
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
  EXPECT_THROW(host.receive(wait, {}, 0), core::LaneClosed);
}

}  // namespace
}  // namespace tenon::test
