// A cache that is both past and present, through trials, losses and cancellations.
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using InPlace = Rig;

constexpr int64_t kRows = 512;
constexpr int64_t kSize = 16;
constexpr float kUnused = -7;

// Queries of zero weigh all keys alike, so each result is the mean of the values so far. "count" is a state that no
// plugin can append to, and that a second try would raise twice.
Model decoder() {
  const Scope graph = Scope::graph();
  const Tensor token = graph.input("token", TENON_F32, {1, 1, kSize});
  const std::vector<Tensor> inputs{Tensor(TENON_F32, {1, 1, kSize}),
                                   token,
                                   token,
                                   graph.input("keys", TENON_F32, {1, 1, kRows, kSize}),
                                   graph.input("values", TENON_F32, {1, 1, kRows, kSize}),
                                   graph.input("last", TENON_I32, {1}),
                                   Tensor::scalar<int32_t>(kRows)};
  const auto results =
      graph.apply("com.microsoft.GroupQueryAttention", inputs, 3, {{"num_heads", 1}, {"kv_num_heads", 1}});
  const Tensor count = graph("Add", {graph.input("count", TENON_F32, {1}), floats({1})});
  // The Gather fails after the cache has been appended to, if "index" is out of range.
  const Tensor mean =
      graph("Gather", {graph("Reshape", {results[0], integers({-1})}), graph.input("index", TENON_I64, {1})});
  return graph.build({{"mean", mean}, {"new_keys", results[1]}, {"new_values", results[2]}, {"new_count", count}});
}

class Decoding {
 public:
  explicit Decoding(Session given) : session(std::move(given)) {}

  // Token n is n everywhere.
  void step(const RunOptions& options = {}, int64_t index = 0) {
    std::array<Tensor, 4> outputs{Tensor(), keys_, values_, count_};
    session.run_into({{"token", Tensor({1, 1, kSize}, std::vector(kSize, static_cast<float>(length_)))},
                      {"keys", keys_},
                      {"values", values_},
                      {"last", Tensor::list<int32_t>({length_})},
                      {"count", count_},
                      {"index", integers({index})}},
                     outputs, options);
    EXPECT_NEAR(outputs[0].elements<float>()[0], length_++ / 2.0, 1e-4);
    expect_whole();
  }

  // `may_have_more` allows for the row of a step that has failed.
  void expect_whole(bool may_have_more = false) const {
    EXPECT_THAT(values_of(count_), ElementsAre(length_));
    for (const Tensor& cache : {keys_, values_}) {
      const std::vector<float> rows = values_of(cache);
      for (int64_t i = 0; i < kRows * kSize; ++i) {
        const int64_t row = i / kSize;
        if (row != length_ || !may_have_more)
          ASSERT_EQ(rows[i], row < length_ ? static_cast<float>(row) : kUnused) << row;
      }
    }
  }

  void move_to(const Host& host, const std::string& backend) {
    for (Tensor* each : {&keys_, &values_, &count_}) *each = host.upload(*each, backend);
  }

  Session session;

 private:
  Tensor keys_{{1, 1, kRows, kSize}, std::vector(kRows* kSize, kUnused)};
  Tensor values_{{1, 1, kRows, kSize}, std::vector(kRows* kSize, kUnused)};
  Tensor count_ = floats({0});
  int32_t length_ = 0;
};

TEST_F(InPlace, TheHostMakesNoSecondCache) {
  constexpr uint64_t kCacheBytes = kRows * kSize * sizeof(float);
  for (const std::string backend : {"cpu", "bad"}) {
    const Host own = host();
    Decoding decoding(Session(own, decoder(), {.backend = backend, .strict = true}));
    for (int i = 0; i < 3; ++i) decoding.step();
    EXPECT_LT(own.memory_use("host").peak_bytes, kCacheBytes) << backend;
    EXPECT_LT(own.memory_use("cpu").peak_bytes, kCacheBytes) << backend;
  }
}

TEST_F(InPlace, AStepThatLosesItsDeviceIsTakenOnce) {
  for (const char* fault : {"crash run", "lost wait", "exit wait", "full bind"}) {
    plant("");
    Decoding decoding(Session(host("", TENON_SCAN_RETEST), decoder()));
    if (fault != std::string("full bind")) decoding.step();
    EXPECT_THAT(backends_of(decoding.session), HasSubstr("bad"));
    plant(fault);
    for (int i = 0; i < 2; ++i) decoding.step();
    EXPECT_THAT(backends_of(decoding.session), testing::Not(HasSubstr("bad"))) << fault;
  }
}

TEST_F(InPlace, ATrialChangesNothingWhetherItsDeviceIsRightOrWrong) {
  for (const std::string verify : {"background", "first_run"}) {
    for (const bool lies : {false, true}) {
      plant("");
      const Host own = host("verify: " + verify, TENON_SCAN_RETEST);
      own.devices();
      Decoding decoding(Session(own, decoder()));
      plant(lies ? "lie run" : "");
      for (int i = 0; i < 6; ++i) {
        decoding.step();
        if (i == 3) decoding.session.settle();
      }
      EXPECT_EQ(backends_of(decoding.session).find("bad") == std::string::npos, lies) << verify;
    }
  }
}

TEST_F(InPlace, AStepThatFailsOrIsCancelledCanBeRepeated) {
  for (const std::string backend : {"cpu", "bad"}) {
    plant("");
    Decoding decoding(Session(host(), decoder(), {.backend = backend}));
    decoding.step();
    EXPECT_EQ(status_of([&] { decoding.step({}, kSize); }), TENON_INVALID);
    decoding.expect_whole(backend == "cpu");
    decoding.step();

    plant("spin run");
    const Cancel cancel;
    const std::jthread canceller([&] {
      soon([&] { return backend == "cpu" || calls("run faulted") != 0; });
      cancel.request();
    });
    if (backend == "cpu") cancel.request();
    EXPECT_EQ(status_of([&] { decoding.step({.cancel = cancel}); }), TENON_CANCELLED);
    plant("");
    decoding.expect_whole();
    decoding.step();
  }
}

TEST_F(InPlace, ACacheOnADeviceIsReplacedThereOrIsKnownToBeLost) {
  const Host own = host();
  Decoding decoding(Session(own, decoder()));
  decoding.move_to(own, "bad");
  for (int i = 0; i < 2; ++i) decoding.step();
  plant("crash run");
  EXPECT_EQ(status_of([&] { decoding.step(); }), TENON_DATA_LOST);
}

}  // namespace
}  // namespace tenon::test
