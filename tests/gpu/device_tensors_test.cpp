// Tensors that stay on a GPU.
#include "gpu/gpu_config.hpp"

namespace tenon::test {
namespace {

class DeviceTensors : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  static Host make_host() {
    const auto& [name, manner] = GetParam();
    Config config = gpu_config(name);
    if (manner != "in_a_worker") config.set("backends." + name + ".isolation=none");
    if (manner == "as_a_card") config.add_text("rules: [{id: card, then: {disable_features: [unified_memory]}}]");
    return Host(config);
  }

  // Each is reversed on the device. An odd count leaves the last word of a narrow type part full.
  template <class T>
  void expect_reversed(std::vector<T> values) const {
    const Tensor up = host.upload(Tensor::list(values), backend);
    const Tensor reversed = op("Slice", {up, integers({-1}), integers({-99}), integers({0}), integers({-1})});
    EXPECT_EQ(reversed.device().starts_with(backend), !values.empty());
    EXPECT_EQ(values_of<T>(up), values);
    std::ranges::reverse(values);
    EXPECT_EQ(values_of<T>(reversed), values);
  }

  const std::string backend = std::get<0>(GetParam());
  const Host host = make_host();
  const Scope op = Scope::eager(host, {backend, true});
};

TEST_P(DeviceTensors, FeedEagerOpsAndSessions) {
  const Tensor x({2, 2}, std::vector<float>{1, 2, 3, -4});
  Tensor y = op("Relu", {op("MatMul", {x, op("Transpose", {x})})});
  EXPECT_THAT(values_of(y), ElementsAre(5, 0, 0, 25));
  const Session session(host, product_model(2), {backend, true});
  for (int i = 0; i < 3; ++i) y = session.run({{"x", y}}, {.keep_on_device = {"y"}})[0];
  EXPECT_THAT(y.device(), testing::StartsWith(backend));
  EXPECT_EQ(host.memory_use(backend).tensors, 1U);
  EXPECT_THAT(values_of(Scope::eager(host, {"cpu", true})("Neg", {y})), ElementsAre(-20, -20, -100, -100));
  EXPECT_THAT(y.elements<float>(), ElementsAre(20, 20, 100, 100));
  EXPECT_EQ(host.memory_use(backend).tensors, 0U);
}

TEST_P(DeviceTensors, HoldEveryWidth) {
  expect_reversed<int8_t>({-128, 127, -1, 0, 5});
  expect_reversed<uint8_t>({255, 128, 1});
  expect_reversed<int16_t>({-32768, 300, -2});
  expect_reversed<uint16_t>({65535, 1, 2});
  expect_reversed<int64_t>({INT64_MIN, int64_t{1} << 40, -3});
  expect_reversed<float>({});
  const Tensor bytes = host.upload(Tensor::list<int8_t>({-3, 100, 0}), backend);
  const Tensor halves = op("Cast", {bytes}, {{"to", int{TENON_F16}}});
  EXPECT_THAT(values_of(op("Cast", {halves}, {{"to", int{TENON_F32}}})), ElementsAre(-3, 100, 0));
  EXPECT_THAT(op("Less", {bytes, Tensor::scalar<int8_t>(1)}).elements<bool>(), ElementsAre(true, false, true));
}

TEST_P(DeviceTensors, MayDecideAShape) {
  const Tensor shape = op("Add", {host.upload(integers({1, 0}), backend), integers({1, 1})});
  EXPECT_THAT(op("Reshape", {floats({1, 2}), shape}).dims(), ElementsAre(2, 1));
}

TEST_P(DeviceTensors, MayBeLargerThanTheStagingMemory) {
  std::vector<int32_t> values(5'000'001);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i);
  EXPECT_TRUE(values_of<int32_t>(host.upload(Tensor::list(values), backend)) == values);
}

INSTANTIATE_TEST_SUITE_P(Gpu, DeviceTensors,
                         testing::Combine(testing::Values("vulkan", "opencl"),
                                          testing::Values("in_a_worker", "in_process", "as_a_card")),
                         [](const auto& each) { return std::get<0>(each.param) + "_" + std::get<1>(each.param); });

}  // namespace
}  // namespace tenon::test
