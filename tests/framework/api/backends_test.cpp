#include <future>

#include "support/apps.hpp"
#include "support/fake_backend.hpp"

namespace tenon::test {
namespace {

std::string reason_of(const Host& host, const std::string& backend) {
  for (const tenon_device_report& device : host.devices()) {
    if (device.backend == backend) return device.reason;
  }
  return "no row";
}

std::string winner_for(const Host& host) {
  const Session session(host, unary_model("Neg"));
  EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(-1));
  return backends_of(session);
}

TEST(AppBackends, RankByTheirPriorityUnlessTheConfigSaysOtherwise) {
  const auto with = [](int32_t priority, const std::string& yaml) {
    return Host(cpu_config(yaml).add_backend("mine", *fake_plugin(), priority));
  };
  EXPECT_EQ(winner_for(with(50, "")), "mine");
  EXPECT_EQ(winner_for(with(-50, "")), "cpu");
  EXPECT_EQ(winner_for(with(50, "backends: {mine: {priority: -50}}")), "cpu");
  EXPECT_EQ(fact(with(50, "").devices()[0], "device_type"), "discrete_gpu");
}

TEST(AppBackends, TheNextWinsWhenAnInitialiserFails) {
  const Host host(cpu_config()
                      .add_backend("first", *fake_plugin(), 60, [] { throw std::runtime_error("no licence"); })
                      .add_backend("second", *fake_plugin(), 50, [] {}));
  EXPECT_EQ(winner_for(host), "second");
  EXPECT_THAT(reason_of(host, "first"), HasSubstr("no licence"));
}

TEST(AppBackends, OthersServeWhileAnInitialiserIsSlow) {
  std::promise<void> go;
  const auto wait = [gone = go.get_future().share()] { gone.wait(); };
  const Host host(cpu_config("startup_wait_ms: 0").add_backend("slow", *fake_plugin(), 50, wait));
  const Session session(host, unary_model("Neg"));
  EXPECT_EQ(backends_of(session), "cpu");
  go.set_value();
  EXPECT_TRUE(soon([&] { return backends_of(session) == "slow"; }));
  EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(-1));
}

TEST(AppBackends, AnInitialiserThatHangsIsGivenUpOn) {
  std::promise<void> go;
  auto held = std::make_shared<int>();
  const std::weak_ptr<int> watched = held;
  {
    const Host host(cpu_config("probe_timeout_ms: 200")
                        .add_backend("stuck", *fake_plugin(), 50,
                                     [gone = go.get_future().share(), held = std::move(held)] { gone.wait(); }));
    EXPECT_EQ(winner_for(host), "cpu");
    EXPECT_THAT(reason_of(host, "stuck"), HasSubstr("probe_timeout_ms"));
  }
  EXPECT_FALSE(watched.expired());
  go.set_value();
  EXPECT_TRUE(soon([&] { return watched.expired(); }));
}

TEST(AppBackends, BadOnesAreNamed) {
  EXPECT_THAT(error_of([] { Config().add_backend("a:b", *fake_plugin(), 1); }), HasSubstr("a:b"));
  EXPECT_THAT(error_of([] { Config().add_backend("a", *fake_plugin(), 1).add_backend("a", *fake_plugin(), 1); }),
              HasSubstr("\"a\""));
  const tenon_plugin empty{.struct_size = sizeof(tenon_plugin), .abi_version = TENON_ABI_VERSION};
  EXPECT_THAT(reason_of(Host(cpu_config().add_backend("empty", empty, 50)), "empty"), HasSubstr("list_devices"));
}

TEST(Lending, BadContextsAndBuffersAreNamed) {
  const Host host(cpu_config().add_backend("mine", *fake_plugin(), 50).lend_context("mine", tenon_opencl_handles{}));
  EXPECT_THAT(reason_of(host, "mine"), HasSubstr("context"));
  EXPECT_EQ(winner_for(host), "cpu");
  const auto error = [&](const char* backend, uint64_t handle, uint64_t bytes) {
    return error_of([&] { host.borrow_buffer(backend, TENON_F32, {2}, handle, bytes); });
  };
  EXPECT_THAT(error("cpu", 1, 8), HasSubstr("no context has been lent to \"cpu\""));
  EXPECT_THAT(error("mine", 0, 8), HasSubstr("NULL"));
  EXPECT_THAT(error("mine", 1, 7), HasSubstr("f32[2] needs 8 bytes, and the buffer has 7"));
  EXPECT_THAT(error_of([] { Config().lend_context("vulkan", tenon_vulkan_handles{}, {.lock = [] {}}); }),
              HasSubstr("unlock"));
}

TEST(Switching, ASessionMovesWhenTold) {
  Config config = cpu_config();
  config.add_backend("mine", *fake_plugin(), 50).add_backend("off", *fake_plugin(), 60);
  const Session session(Host(config.set("backends.off.enabled=false")), unary_model("Neg"));
  for (const std::string backend : {"cpu", "mine:gpu", "cpu", ""}) {
    session.use_backend(backend);
    EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(-1));
    EXPECT_EQ(backends_of(session), backend == "cpu" ? "cpu" : "mine");
  }
  EXPECT_EQ(status_of([&] { session.use_backend("off"); }), TENON_NOT_FOUND);
  EXPECT_THAT(error_of([&] { session.use_backend("off"); }), HasSubstr("enabled is false"));
  EXPECT_EQ(backends_of(session), "mine");
}

TEST(Switching, AHostMovesWhateverNamedNoBackend) {
  const Host host(cpu_config().add_backend("mine", *fake_plugin(), 50));
  const Session free(host, unary_model("Neg"));
  const Session tied(host, unary_model("Neg"), {.backend = "mine"});
  const Scope op = Scope::eager(host);
  EXPECT_EQ(op("Neg", {floats({1})}).device(), "mine:gpu");
  host.use_backend("cpu");
  EXPECT_EQ(op("Neg", {floats({1})}).device(), "");
  free.settle();
  tied.settle();
  EXPECT_EQ(backends_of(free), "cpu");
  EXPECT_EQ(backends_of(tied), "mine");
  EXPECT_EQ(winner_for(host), "cpu");
  EXPECT_EQ(status_of([&] { host.use_backend("nobody"); }), TENON_NOT_FOUND);
  host.use_backend("");
  free.settle();
  EXPECT_EQ(backends_of(free), "mine");
}

TEST(Switching, AFallbackIsAnEventAndALogLine) {
  const auto lines = std::make_shared<std::pair<std::mutex, std::string>>();
  const auto log = [lines](tenon_log_level /*level*/, const std::string& text) {
    const std::lock_guard lock(lines->first);
    lines->second += text;
  };
  const Host host(cpu_config().add_backend("mine", *fake_plugin(), 50, [] { throw std::runtime_error("no licence"); }),
                  {log});
  EXPECT_EQ(winner_for(host), "cpu");
  std::optional<Event> event = host.next_event(20000);
  while (event && event->kind != TENON_EVENT_DEVICE_FAILED) event = host.next_event(20000);
  ASSERT_TRUE(event);
  EXPECT_EQ(event->backend, "mine");
  EXPECT_TRUE(soon([&] {
    const std::lock_guard lock(lines->first);
    return lines->second.find("no licence") != std::string::npos;
  }));
}

}  // namespace
}  // namespace tenon::test
