// These matter most under the sanitizers.
#include <any>

#include "support/apps.hpp"
#include "support/fake_backend.hpp"

namespace tenon::test {
namespace {

TEST(Lifetime, HandlesAreReleasedInEveryOrder) {
  std::array<size_t, 6> order{0, 1, 2, 3, 4, 5};
  const auto borrowed = std::make_shared<std::array<float, 2>>(std::array<float, 2>{1, 2});
  do {
    std::array<std::any, 6> handles;
    {
      const Config config = cpu_config("threads: 1").add_backend("fake", *fake_plugin(), 50);
      const Host host(config, {[borrowed](tenon_log_level, const std::string&) {}});
      const Model model = unary_model("Neg");
      const Session session(host, model);
      const Scope scope = Scope::eager(host);
      const Tensor x = Tensor::borrow({2}, *borrowed, [borrowed] {});
      const Tensor kept = scope("Neg", {session.run({{"x", x}}, {.keep_on_device = {"y"}})[0]});
      handles = {std::pair(config, x), host, model, session, scope, kept};
    }
    for (const size_t next : order) {
      if (next == 3) std::any_cast<Session>(handles[next]).run({{"x", floats({1})}});
      if (next == 4) std::any_cast<Scope>(handles[next])("Exp", {floats({1})});
      if (next == 5) ASSERT_THAT(values_of(std::any_cast<Tensor>(handles[next])), ElementsAre(1, 2));
      handles.at(next).reset();
    }
    ASSERT_EQ(borrowed.use_count(), 1);
  } while (std::ranges::next_permutation(order).found);
}

TEST(Lifetime, ListsAndResultsOutliveWhatMadeThem) {
  const auto [devices, nodes, timings, y, symbol] = [] {
    const Host host(cpu_config());
    const Session session(host, unary_model("Neg"));
    const Profile profile;
    const Tensor result = session.run({{"x", floats({1})}}, {.profile = profile})[0];
    return std::tuple(host.devices(), session.nodes(), profile.timings(), result,
                      Scope::graph().input("x", TENON_F32, {4}));
  }();
  EXPECT_STREQ(devices[0].backend, "cpu");
  EXPECT_THAT(devices.explain(), HasSubstr("cpu"));
  EXPECT_THAT(nodes.explain(), HasSubstr("Neg"));
  EXPECT_STREQ(timings[0].op, "Neg");
  EXPECT_THAT(values_of(y), ElementsAre(-1));
  EXPECT_THAT(symbol.dims(), ElementsAre(4));
}

void on_eight_threads(const std::function<void(int)>& body) {
  std::array<std::jthread, 8> threads;
  for (int i = 0; i < 8; ++i) threads.at(i) = std::jthread(body, i);
}

TEST(Threads, EightShareASessionAndAProfile) {
  for (const char* isolation : {"none", "process"}) {
    const Host host(cpu_config("threads: 2").set(std::string("backends.cpu.isolation=") + isolation));
    const Session session(host, product_model(128), {.max_concurrent_runs = 3});
    const Profile profile;
    on_eight_threads([&](int thread) {
      for (int64_t rows = 1; rows <= 40; ++rows) {
        const auto value = static_cast<float>(thread + rows);
        const Tensor x({rows, 128}, std::vector<float>(static_cast<size_t>(rows) * 128, value));
        const Tensor y = session.run({{"x", x}}, {.profile = rows % 2 == 0 ? std::optional(profile) : std::nullopt})[0];
        EXPECT_EQ(std::ranges::count(y.elements<float>(), 128 * value), rows * 128);
        if (rows % 8 == thread) session.trim(), session.nodes(), host.memory_use(), profile.timings();
      }
    });
    EXPECT_EQ(profile.timings()[0].runs, 160U);
  }
}

TEST(Threads, RunsGoOnWhileTheBackendSwitches) {
  const Host host(cpu_config().add_backend("fake", *fake_plugin(), 50));
  const Session session(host, unary_model("Neg"));
  const Scope op = Scope::eager(host);
  const Tensor shared = host.upload(floats({1, 2}));
  on_eight_threads([&](int thread) {
    for (int i = 0; i < 60; ++i) {
      if (thread == 0) session.use_backend(i % 2 == 0 ? "cpu" : "");
      if (thread == 1) host.use_backend(i % 2 == 0 ? "cpu" : "");
      if (thread == 2 && i == 30) shared.bytes();
      const Tensor y = session.run({{"x", shared}}, {.keep_on_device = {"y"}})[0];
      EXPECT_THAT(values_of(op("Neg", {y})), ElementsAre(1, 2));
    }
  });
}

TEST(Threads, EightRecordOneGraph) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {1});
  std::vector<Tensor> parts(8, x);
  on_eight_threads([&](int thread) {
    for (int i = 0; i < 20; ++i) parts[thread] = op.within("part")("Add", {parts[thread], x});
  });
  const Session session(Host(cpu_config()), op.build({{"y", op("Sum", parts)}}));
  EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(8 * 21));
}

}  // namespace
}  // namespace tenon::test
