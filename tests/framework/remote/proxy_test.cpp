// The parts of the protocol that no model reaches.
#include "remote/watchdog.hpp"
#include "support/hosts.hpp"

namespace tenon::test {
namespace {

TEST(Proxy, ABufferKeepsItsBytesAndACrashInATransferIsALoss) {
  for (const std::string call : {"upload", "download"}) {
    const TemporaryFolder folder;
    std::filesystem::copy(build_path("tests/faults/" + plugin_file("fault")), folder.path());
    core::HostSetup setup = cpu_setup();
    setup.plugin_folders = {folder.path()};
    core::Host host(setup);
    const core::LinkPtr link = host.connect(host.wait_for({})->devices.at(0));
    const tenon_plugin& steps = link->steps();
    const std::string sent(1 << 20, 'x');
    std::string received(sent.size(), '\0');
    const auto buffer = core::create_in_plugin(steps.release_buffer, steps.create_buffer, link->handle(), sent.size());
    const auto round_trip = [&] {
      core::call_plugin(steps.upload, buffer.get(), sent.data(), sent.size());
      core::call_plugin(steps.download, buffer.get(), received.data(), received.size());
    };
    round_trip();
    EXPECT_TRUE(received == sent);
    folder.write(plugin_file("fault") + ".fault", "crash " + call);
    EXPECT_EQ(error_of(round_trip), crashed_while(call + "ing"));
  }
}

TEST(Watchdog, APauseOfTheAppCountsForLittle) {
  using namespace std::chrono_literals;
  core::WatchedTime time;
  auto now = core::Clock::now();
  const auto start = time.look(now);
  for (int i = 0; i < 100; ++i) time.look(now += 10ms);
  EXPECT_EQ(time.look(now) - start, 1s);
  EXPECT_LT(time.look(now + 8h) - start, 2s);
}

TEST(Watchdog, ASilenceLimitShortensARunButNotItsBindOrAnyOtherCall) {
  using namespace std::chrono_literals;
  const auto signals = std::make_shared<core::RunSignals>();
  EXPECT_EQ(core::Watchdog(1h, signals).timeout(), 1h);
  const core::SilenceLimit limit(1ms);
  EXPECT_EQ(core::Watchdog(1h, nullptr).timeout(), 1h);
  core::Watchdog watchdog(1h, signals);
  const auto runs_out = [&] {
    watchdog.has_run_out();
    std::this_thread::sleep_for(2ms);
    return watchdog.has_run_out();
  };
  signals->is_binding = 1;
  EXPECT_FALSE(runs_out());
  signals->is_binding = 0;
  EXPECT_TRUE(runs_out());
}

TEST(Codec, ADamagedMessageIsReadOrRefusedButNeverOverrun) {
  const core::Listing listing{
      .build = "b", .devices = {{"0", "driver", {{"a", "1"}, {"b", "2"}}}}, .failures = {{"x", 5, "why"}}};
  const std::string whole = core::encoded(listing);
  EXPECT_EQ(core::Decoder(whole).read<core::Listing>().devices.at(0).facts, listing.devices[0].facts);
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THROW(core::Decoder(whole.substr(0, size)).read<core::Listing>(), core::Malformed);
  size_t refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = '\xff';
    refused += error_of([&] { core::Decoder(damaged).read<core::Listing>(); }) == "a message is malformed" ? 1 : 0;
  }
  EXPECT_GT(refused, whole.size() / 2);
}

}  // namespace
}  // namespace tenon::test
