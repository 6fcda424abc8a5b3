// Tensors that a worker reaches where they lie.
#include <sys/wait.h>
#include <unistd.h>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

constexpr int64_t kCount = 100'000;
constexpr uint64_t kBytes = kCount * sizeof(float);

#if defined(TENON_PLAIN_POSIX)
constexpr bool kAreShared = false;  // as on macOS, a worker gets copies
#else
constexpr bool kAreShared = true;
#endif

Model negating() {
  const Scope graph = Scope::graph();
  return graph.build({{"y", graph("Neg", {graph.input("x", TENON_F32, {kCount})})}});
}

Tensor filled(float value) {
  Tensor tensor(TENON_F32, {kCount});
  std::ranges::fill(tensor.elements<float>(), value);
  return tensor;
}

bool is_all(const Tensor& tensor, float value) {
  return std::ranges::all_of(tensor.elements<float>(), [=](float each) { return each == value; });
}

class SharedTensors : public Rig {
 protected:
  // The worker gets the host's own operands, since nothing is tried first.
  Host own_host() const { return host("verify: none"); }
};

TEST_F(SharedTensors, NothingIsStagedUnlessTheMemoryIsTheApps) {
  const Host own = own_host();
  const Session session(own, negating(), {"bad", true});
  const Tensor x = filled(0);
  for (const float value : {1.0F, 2.0F, 3.0F}) {
    std::ranges::fill(x.elements<float>(), value);
    EXPECT_TRUE(is_all(session.run({{"x", x}})[0], -value));
  }
  EXPECT_EQ(own.memory_use("bad").peak_bytes < kBytes, kAreShared);
  std::vector<float> apps(kCount, 4);
  EXPECT_TRUE(is_all(session.run({{"x", Tensor::borrow({kCount}, std::span(apps))}})[0], -4));
  EXPECT_GE(own.memory_use("bad").peak_bytes, kBytes);
}

TEST_F(SharedTensors, MoreOfThemThanThePoolHasAreStillRight) {
  const Session session(own_host(), negating(), {"bad", true});
  const size_t handles = count_handles();
  std::vector<Tensor> results{filled(1)};
  while (results.size() < 300) results.push_back(session.run({{"x", results.back()}})[0]);
  for (size_t i = 0; i < results.size(); ++i) ASSERT_TRUE(is_all(results[i], i % 2 == 0 ? 1 : -1)) << i;
  EXPECT_LT(count_handles(), handles + 270);
}

TEST_F(SharedTensors, PartsOfOneAreInputAndOutput) {
  const Session session(own_host(), negating(), {"bad", true});
  const Tensor whole(TENON_F32, {3 * kCount});
  const auto part = [&](size_t index) {
    return Tensor::borrow({kCount}, whole.elements<float>().subspan(index * kCount, kCount));
  };
  filled(5).copy_to(part(1));
  std::array outputs{part(0)};
  session.run_into({{"x", part(1)}}, outputs);
  EXPECT_TRUE(is_all(part(0), -5) && is_all(part(1), 5) && is_all(part(2), 0));
}

TEST_F(SharedTensors, AStrayWriteEndsTheWorkerAndChangesNothing) {
  for (const std::string fault : {"scribble run", "relapse run"}) {
    plant("");
    const Host own = host("verify: none", TENON_SCAN_RETEST);
    const Session session(own, negating(), {"bad"});
    const Tensor x = filled(1);
    const Tensor earlier = session.run({{"x", x}})[0];
    plant(fault);
    const Tensor later = session.run({{"x", x}})[0];
    EXPECT_TRUE(is_all(x, 1) && is_all(earlier, -1)) << fault;
    if (!kAreShared) continue;  // the plugin has spoilt only its own copy, which is for a trial to find
    EXPECT_TRUE(is_all(later, -1)) << fault;
    EXPECT_EQ(events_of(own, TENON_EVENT_DEVICE_LOST).size(), 1U) << fault;
  }
}

TEST_F(SharedTensors, AnAbandonedRunCanNoLongerWriteItsOutput) {
  const Session session(own_host(), negating(), {"bad", true});
  const Tensor x = filled(1);
  std::array outputs{filled(0)};
  plant("slow run");
  const Cancel cancel;
  const std::jthread canceller([&] {
    soon([&] { return calls("run faulted") != 0; });
    cancel.request();
  });
  // On a busy machine the run may have ended first.
  status_of([&] { session.run_into({{"x", x}}, outputs, {.cancel = cancel}); });
  filled(7).copy_to(outputs[0]);
  EXPECT_TRUE(is_all(session.run({{"x", x}})[0], -1));
  EXPECT_TRUE(is_all(outputs[0], 7));
  filled(2).copy_to(x);
  session.run_into({{"x", x}}, outputs);
  EXPECT_TRUE(is_all(outputs[0], -2));
}

TEST_F(SharedTensors, AForkGivesEachSideItsOwn) {
  const Session session(own_host(), negating(), {"bad", true});
  const Tensor x = filled(1);
  const Tensor y = session.run({{"x", x}})[0];
  session.run({{"x", x}});
  const std::filesystem::path go = folder_.path() / "go";
  const pid_t child = ::fork();
  if (child == 0) {
    const bool is_unchanged = soon([&] { return exists(go); }) && is_all(x, 1);
    for (const Tensor& each : {x, y, filled(8), filled(8)}) std::ranges::fill(each.elements<float>(), 9);
    ::_exit(is_unchanged ? 0 : 1);
  }
  std::ranges::fill(x.elements<float>(), 2);
  const Tensor later = session.run({{"x", x}})[0];
  folder_.write("go", "");
  int status = -1;
  EXPECT_EQ(::waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(is_all(x, 2) && is_all(y, -1) && is_all(later, -2));
}

}  // namespace
}  // namespace tenon::test
