// Runs that give optional inputs, or ask for only some outputs.
#include "support/apps.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

std::vector<std::string> ops_of(const Session& session) {
  std::vector<std::string> ops;
  for (const tenon_node_report& node : session.nodes()) ops.emplace_back(node.op);
  return ops;
}

// Reshape(x * -c0, c1), where c0 and c1 are inputs with initializers.
Model with_optional_inputs() {
  OnnxBuilder b;
  const auto factors = b.input(b.floats({2}, {1, 2}), {-1});
  const auto shape = b.input(b.integers({2}, {1, -1}), {2}, TENON_I64);
  const std::string bytes =
      b.finish({b.op("Reshape", {b.op("Mul", {b.input("x", {-1}), b.op("Neg", {factors})}), shape})});
  return Model(std::as_bytes(std::span(bytes)));
}

TEST(OptionalInputs, AreConstantsUnlessTheyAreGiven) {
  const Model model = with_optional_inputs();
  ASSERT_EQ(model.inputs().size(), 1U);
  ASSERT_EQ(model.optional_inputs().size(), 2U);
  EXPECT_STREQ(model.optional_inputs()[1].name, "c1");
  const Session session(Host(cpu_config()), model);
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(values_of(session.run({{"x", floats({3, 4})}})[0]), ElementsAre(-3, -8));
    EXPECT_THAT(ops_of(session), ElementsAre("Mul", "Reshape"));

    EXPECT_THAT(values_of(session.run({{"x", floats({3, 4, 5})}, {"c0", floats({1, 10, 100})}})[0]),
                ElementsAre(-3, -40, -500));
    EXPECT_THAT(ops_of(session), ElementsAre("Neg", "Mul", "Reshape"));

    const Tensor column = session.run({{"x", floats({3, 4})}, {"c1", integers({2, 1})}})[0];
    EXPECT_THAT(column.dims(), ElementsAre(2, 1));
    EXPECT_THAT(values_of(column), ElementsAre(-3, -8));
  }
}

TEST(OptionalInputs, AreCheckedLikeTheOthers) {
  const Session session(Host(cpu_config()), with_optional_inputs());
  const auto error = [&](const Inputs& inputs) { return error_of([&] { session.run(inputs); }); };
  EXPECT_THAT(error({{"x", floats({3, 4})}, {"c0", integers({1, 2})}}), HasSubstr("input \"c0\": expected f32[n]"));
  EXPECT_THAT(error({{"c0", floats({3, 4})}}), HasSubstr("missing input \"x\""));
  EXPECT_THAT(error({{"x", floats({3, 4})}, {"c00", floats({3, 4})}}), HasSubstr("did you mean \"c0\"?"));
}

TEST(WantedOutputs, SpareWhatOnlyTheOthersNeed) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {TENON_UNKNOWN});
  const Tensor minus = op("Neg", {x});
  const Session session(Host(cpu_config()), op.build({{"tenth", op("Gather", {x, integers({9})})},
                                                      {"minus", minus},
                                                      {"size", op("Abs", {minus})},
                                                      {"square", op("Mul", {x, x})}}));
  const Inputs inputs{{"x", floats({1, -2})}};
  EXPECT_THAT(error_of([&] { session.run(inputs); }), HasSubstr("out of range"));
  const Outputs some = session.run(inputs, {.outputs = {"square", "size"}});
  EXPECT_FALSE(some.named("tenth") || some.named("minus"));
  EXPECT_THAT(values_of(some.named("size")), ElementsAre(1, 2));
  EXPECT_THAT(values_of(some.named("square")), ElementsAre(1, 4));
  EXPECT_THAT(ops_of(session), testing::UnorderedElementsAre("Neg", "Abs", "Mul"));

  // More choices than a session keeps, with a tensor of the app's for each output.
  const std::array<std::string, 4> names{"tenth", "minus", "size", "square"};
  for (unsigned choice = 1; choice < 32; ++choice) {
    RunOptions options;
    for (size_t i = 0; i < names.size(); ++i) {
      if ((choice >> i & 1) != 0) options.outputs.push_back(names.at(i));
    }
    const std::vector<float> sevens(10, 7);
    std::array outputs{floats({7}), floats(sevens), floats(sevens), floats(sevens)};
    session.run_into({{"x", floats(std::vector<float>(10, 3))}}, outputs, options);
    for (size_t i = 0; i < names.size(); ++i) {
      const bool is_wanted = options.outputs.empty() || (choice >> i & 1) != 0;
      EXPECT_EQ(values_of(outputs.at(i))[0], is_wanted ? (std::array{3, -3, 3, 9}.at(i)) : 7) << choice;
    }
  }
}

TEST(WantedOutputs, ShareTheWeightsOfTheWholeModel) {
  const Scope op = Scope::graph();
  const Tensor product =
      op("MatMul", {op.input("x", TENON_F32, {1, 512}), Tensor({512, 512}, std::vector<float>(1 << 18, 1))});
  const Host host(cpu_config());
  const Session session(host, op.build({{"y", product}, {"z", op("Exp", {op.input("w", TENON_F32, {1})})}}));
  const Inputs inputs{{"x", Tensor({1, 512}, std::vector<float>(512, 1))}, {"w", floats({0})}};
  EXPECT_EQ(values_of(session.run(inputs, {.outputs = {"y"}})[0])[0], 512);
  EXPECT_GT(host.memory_use().peak_bytes, 1 << 20);
  EXPECT_LT(host.memory_use().peak_bytes, 2 << 20);
}

TEST(WantedOutputs, CannotBeNone) {
  const Session session(Host(cpu_config()), unary_model("Neg"));
  const Tensor x = floats({1});
  const tenon_input input{"x", x.get()};
  const int32_t wanted = 0;
  const tenon_run_options options{.struct_size = sizeof(options), .wanted_outputs = &wanted};
  tenon_tensor* output = nullptr;
  EXPECT_EQ(tenon_session_run(session.get(), &input, 1, &output, 1, &options, nullptr), TENON_INVALID);
}

TEST(ScalarInputs, TakeAnyTensorOfOneElement) {
  const Scope op = Scope::graph();
  const Session session(Host(cpu_config()), op.build({{"y", op("Neg", {op.input("x", TENON_F32, {})})}}));
  for (const Tensor& x : {floats({5}), Tensor({1, 1}, std::vector<float>{5})}) {
    const Tensor y = session.run({{"x", x}})[0];
    EXPECT_THAT(y.dims(), IsEmpty());
    EXPECT_THAT(values_of(y), ElementsAre(-5));
  }
  EXPECT_THAT(error_of([&] { session.run({{"x", floats({5, 6})}}); }), HasSubstr("expected f32[], got f32[2]"));
}

}  // namespace
}  // namespace tenon::test
