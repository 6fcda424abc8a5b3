// Seeded graphs, spread over devices at random.
#include <cmath>

#include "routing/grouping.hpp"
#include "support/hosts.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

const std::vector<std::string> kOps{"Neg", "Abs", "Relu", "Add", "Sub", "Max", "Reshape"};

struct RandomModel {
  std::shared_ptr<const core::Model> model;
  std::vector<float> expected;  // for an input of one -3
};

RandomModel random_model(std::mt19937& random) {
  OnnxBuilder b;
  std::vector names{b.input("x", {-1})};
  std::vector<float> values{-3};
  for (int i = 0; i < 16; ++i) {
    const size_t op = random() % kOps.size();
    const size_t left = random() % names.size();
    const size_t right = random() % names.size();
    const float x = values[left];
    const float y = values[right];
    std::vector inputs{names[left]};
    if (op >= 3) inputs.push_back(kOps[op] == "Reshape" ? b.op("Shape", {names[right]}) : names[right]);
    names.push_back(b.op(kOps[op], inputs));
    values.push_back(std::array{-x, std::abs(x), std::max(x, 0.0F), x + y, x - y, std::max(x, y), x}[op]);
  }
  return {load_model(b.finish({names.end() - 8, names.end()})), {values.end() - 8, values.end()}};
}

TEST(RandomRoutes, EveryPartitioningIsAcyclicAndGivesTheSameAnswer) {
  const TemporaryFolder folder;
  for (const std::string name : {"a", "b"})
    std::filesystem::copy_file(build_path("lib/tenon/plugins/" + plugin_file("cpu")),
                               folder.path() / plugin_file(name));
  std::mt19937 random(5);
  size_t most_partitions = 0;
  for (int round = 0; round < 12; ++round) {
    std::string routes = "min_offload_flops: 0\nbackends: {a: {isolation: none}}\nroutes:";
    for (const std::string& op : kOps)
      routes += "\n- {ops: " + op + ", backend: " + std::array{"a", "b", "cpu"}[random() % 3] + "}";
    core::HostSetup setup = cpu_setup(routes);
    setup.plugin_folders.push_back(folder.path());
    const auto host = std::make_shared<core::Host>(setup);
    for (int repeat = 0; repeat < 20; ++repeat) {
      const RandomModel made = random_model(random);
      core::Session session(host, made.model, {});
      const core::Tensor x = core::Tensor::copy_of(TENON_F32, core::Dims{1}, std::array{-3.0F}.data());
      std::vector<core::Tensor> outputs(made.expected.size());
      session.run(std::array{&x}, outputs);
      for (size_t i = 0; i < outputs.size(); ++i) ASSERT_EQ(sdk::load<float>(outputs[i].data, 0), made.expected[i]);

      const core::RoutingSummary routing = session.routing();
      std::map<size_t, size_t> partition_of;
      for (size_t i = 0; i < routing.partitions.size(); ++i) {
        for (const size_t node : routing.partitions[i].nodes) ASSERT_TRUE(partition_of.emplace(node, i).second);
      }
      for (const auto& [ends, bytes] : routing.edges) {
        if (partition_of.contains(ends.first) && partition_of.contains(ends.second))
          ASSERT_LE(partition_of[ends.first], partition_of[ends.second]);
      }
      most_partitions = std::max(most_partitions, routing.partitions.size());
    }
  }
  EXPECT_GE(most_partitions, 5);
}

TEST(Grouping, BranchesThatAlternateBetweenDevicesCrossOnce) {
  OnnxBuilder b;
  const auto x = b.input("x", {-1});
  std::vector<OnnxBuilder::Name> ends(3);
  for (auto& end : ends) end = b.op("Exp", {b.op("Neg", {x})});
  const std::vector<size_t> devices{1, 0, 1, 0, 1, 0};
  EXPECT_THAT(core::grouped_order(load_model(b.finish(ends))->graph(), devices), ElementsAre(0, 2, 4, 1, 3, 5));
}

}  // namespace
}  // namespace tenon::test
