// Seeded models, each on a device with a seeded fault, under default settings. TENON_TEST_FAULTS says how many.
#include <future>

#include "faults/gpu_rig.hpp"
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

constexpr int64_t kFewRows = 80;
constexpr int64_t kManyRows = 330;

using Random = std::minstd_rand;

template <class T>
T any_of(Random& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

struct Chain {
  Model model;
  std::vector<std::string> ops;  // those whose first input grows with the rows
};

// One product among a few other layers. Indexes are only computed from the input itself, where no tie is near.
Chain make_chain(Random& random) {
  const Scope graph = Scope::graph();
  const Tensor x = graph.input("x", TENON_F32, {TENON_UNKNOWN, kWidth});
  Chain chain;
  const auto op = [&](const std::string& name, const std::vector<Tensor>& inputs, const Attributes& attributes = {}) {
    chain.ops.push_back(name);
    return graph(name, inputs, attributes);
  };
  const auto row = [&] { return noise({kWidth}, random()); };
  Tensor y = x;
  const auto layers = 3 + random() % 4;
  for (uint32_t layer = 0, product = random() % layers; layer < layers; ++layer) {
    switch (layer == product ? 99 : random() % 10) {
      case 0: y = op(any_of<std::string>(random, {"Add", "Sub", "Mul"}), {y, row()}); break;
      case 1: y = op(any_of<std::string>(random, {"Add", "Sub", "Mul"}), {y, x}); break;
      case 2: y = op(any_of<std::string>(random, {"Tanh", "Erf", "Sin", "Neg", "LeakyRelu"}), {y}); break;
      case 3: y = op("Sqrt", {op("Abs", {y})}); break;
      case 4: y = op("LayerNormalization", {y, row()}); break;
      case 5: y = op("Sub", {y, op("ReduceMax", {y, integers({1})})}); break;
      case 6: y = op("Transpose", {op("Transpose", {y})}); break;
      case 7: y = op("CumSum", {y, Tensor({}, std::vector<int64_t>{1})}); break;
      case 8: y = op("Add", {op("GatherElements", {y, op("ArgMax", {x}, {{"axis", 1}})}, {{"axis", 1}}), y}); break;
      case 9: y = op("Softmax", {op("Tanh", {y})}); break;
      default: y = op("MatMul", {y, noise({kWidth, kWidth}, random())});
    }
  }
  chain.model = graph.build({{"y", y}});
  return chain;
}

struct Tally {
  int faults = 0;  // that struck
  std::vector<std::string> wrong;
  std::map<std::string, int> by_mode;
  int runs_on_the_gpu = 0;
};

class Campaign {
 public:
  explicit Campaign(std::string yaml) : yaml_(std::move(yaml)) {
    for (uint32_t seed = 0; seed < 4; ++seed) {
      few_.push_back(noise({kFewRows, kWidth}, seed));
      many_.push_back(noise({kManyRows, kWidth}, seed));
    }
  }

  // Wrong values are there from the start. A crash or a hang may begin at any run, also once the model is earned.
  void plant_one(uint32_t seed, bool may_hang) {
    Random random(seed * 7919 + 1);
    random.discard(3);
    const Chain chain = make_chain(random);
    const bool is_loss = random() % 4 == 0;
    std::string mode = is_loss ? any_of<std::string>(random, {"crash", "exit", "lost"})
                               : any_of<std::string>(random, {"scale", "drop", "nan", "spikes", "reject"});
    if (is_loss && may_hang && random() % 8 == 0) mode = "hang";
    const std::string orders =
        mode + ' ' + any_of(random, chain.ops) + (random() % 2 == 0 ? "" : " " + std::to_string(2 * kFewRows * kWidth));
    const std::string label = "seed " + std::to_string(seed) + ", " + orders + ": ";
    std::vector<Tensor> inputs{Tensor({kFewRows, kWidth}, std::vector<float>(kFewRows * kWidth))};
    for (const auto* pool : {&few_, &few_, &few_, &many_, &many_, &many_, &few_})
      inputs.push_back(any_of(random, *pool));
    const size_t onset = is_loss ? random() % inputs.size() : 0;

    if (!host_) host_ = rig_.host(yaml_);
    rig_.plant("");
    const Session oracle(cpu_, chain.model);
    const Session session(*host_, chain.model);
    for (size_t i = random() % 2; i < inputs.size(); ++i) {
      if (i == std::max<size_t>(onset, 1) || (i == 0 && onset == 0)) rig_.plant(orders);
      const Inputs feeds{{"x", inputs[i]}};
      std::string problem;
      const std::string error =
          error_of([&] { problem = agree(session.run(feeds), oracle.run(feeds)) ? "" : "a wrong answer"; });
      if (error != "no error") problem = error;
      if (!problem.empty()) tally.wrong.push_back(label + problem);
      tally.runs_on_the_gpu += backends_of(session) == "gpu" ? 1 : 0;
      // Only a trial in the background waits out run_timeout_ms for a hang, and this test needn't.
      if (random() % 4 != 0 || i + 1 == inputs.size()) settle(session, mode == "hang");
    }
    if (rig_.calls("fault") == 0) return;
    ++tally.faults;
    ++tally.by_mode[mode];
    // Or the device would soon be quarantined, and meet no more faults.
    if (is_loss) host_.reset();
  }

  Tally tally;

 private:
  void settle(const Session& session, bool may_hang) const {
    while (status_of([&] { session.settle(20); }) != TENON_OK && !(may_hang && rig_.calls("fault") != 0)) {
    }
  }

  std::string yaml_;
  GpuRig rig_;
  Host cpu_{cpu_config("threads: 1")};
  std::optional<Host> host_;
  std::vector<Tensor> few_;
  std::vector<Tensor> many_;
};

TEST(SeededFaults, NoneGivesAWrongAnswerUnderDefaultSettings) {
  const char* wanted = std::getenv("TENON_TEST_FAULTS");  // NOLINT(concurrency-mt-unsafe)
  const int count = wanted != nullptr ? std::stoi(wanted) : 80;
  const int threads = count > 1000 ? 10 : 4;  // a hang is mostly waiting
  std::vector<std::future<Tally>> parts;
  parts.reserve(static_cast<size_t>(threads));
  for (int first = 0; first < threads; ++first) {
    parts.push_back(std::async(std::launch::async, [=] {
      Campaign campaign("");
      for (int seed = first; campaign.tally.faults * threads < count && seed < 4 * count; seed += threads)
        campaign.plant_one(static_cast<uint32_t>(seed), true);
      return campaign.tally;
    }));
  }
  Tally all;
  for (std::future<Tally>& part : parts) {
    const Tally tally = part.get();
    EXPECT_THAT(tally.wrong, IsEmpty());
    all.faults += tally.faults;
    all.runs_on_the_gpu += tally.runs_on_the_gpu;
    for (const auto& [mode, struck] : tally.by_mode) all.by_mode[mode] += struck;
  }
  std::cout << testing::PrintToString(all.by_mode) << ", and " << all.runs_on_the_gpu << " runs on the device\n";
  EXPECT_GE(all.faults, count);
  EXPECT_GT(all.runs_on_the_gpu, count / 2);
}

TEST(SeededFaults, ManyGiveWrongAnswersWithNoCheck) {
  Campaign campaign("{verify: none, policy: priority}");
  for (uint32_t seed = 0; seed < 8; ++seed) campaign.plant_one(seed, false);
  EXPECT_GT(campaign.tally.wrong.size(), 8U);
}

}  // namespace
}  // namespace tenon::test
