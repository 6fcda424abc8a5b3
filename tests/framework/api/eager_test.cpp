#include "support/apps.hpp"
#include "support/fake_backend.hpp"

namespace tenon::test {
namespace {

TEST(Eager, RunsOpsByName) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const Tensor x({2, 3}, std::vector<float>{1, -2, 3, -4, 5, -6});
  EXPECT_THAT(values_of(op("Add", {x, Tensor::scalar(1.0F)})), ElementsAre(2, -1, 4, -3, 6, -5));
  EXPECT_THAT(values_of(op("Transpose", {x}, {{"perm", {1, 0}}})), ElementsAre(1, -4, -2, 5, 3, -6));
  EXPECT_THAT(values_of(op("LeakyRelu", {x}, {{"alpha", 2}})), ElementsAre(1, -4, 3, -8, 5, -12));
  EXPECT_THAT(values_of(op("Clip", {x, Tensor(), Tensor::scalar(2.0F)})), ElementsAre(1, -2, 2, -4, 2, -6));
  EXPECT_THAT(values_of(op("Clip", {x, Tensor::scalar(2.0F)})), ElementsAre(2, 2, 3, 2, 5, 2));
  EXPECT_THAT(values_of<int64_t>(op("Shape", {x})), ElementsAre(2, 3));
  EXPECT_THAT(values_of(op("ConstantOfShape", {integers({2})}, {{"value", floats({7})}})), ElementsAre(7, 7));
  const std::vector<Tensor> top = op.apply("TopK", {x, integers({1})}, 2);
  EXPECT_THAT(values_of(top[0]), ElementsAre(3, 5));
  EXPECT_THAT(values_of<int64_t>(top[1]), ElementsAre(2, 1));
  const Tensor words = Tensor::of_strings({2}, {"gr\u00fc", ""});
  EXPECT_THAT(op("StringConcat", {words, words}).strings(), ElementsAre("gr\u00fcgr\u00fc", ""));
}

TEST(Eager, APreparedOpServesOnlyCallsThatMeanTheSame) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const Tensor x({2, 2}, std::vector<float>{1, 2, 3, 4});
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(values_of(op("ReduceSum", {x, integers({0})})), ElementsAre(4, 6));
    EXPECT_THAT(values_of(op("ReduceSum", {x, integers({1})})), ElementsAre(3, 7));
    EXPECT_THAT(op("ReduceSum", {x, integers({1})}, {{"keepdims", 0}}).dims(), ElementsAre(2));
    EXPECT_THAT(op("Reshape", {x, integers({1, 4})}).dims(), ElementsAre(1, 4));
    EXPECT_THAT(op("Reshape", {x, integers({4, 1})}).dims(), ElementsAre(4, 1));
    EXPECT_THAT(op("NonZero", {floats({0, 1})}).dims(), ElementsAre(1, 1));
    EXPECT_THAT(op("NonZero", {floats({1, 1})}).dims(), ElementsAre(1, 2));
    EXPECT_THAT(values_of(op("MatMul", {x, x})), ElementsAre(7, 10, 15, 22));
    EXPECT_THAT(values_of(op("MatMul", {x, op("Neg", {x})})), ElementsAre(-7, -10, -15, -22));
  }
}

TEST(Eager, MoreShapesThanItKeepsStayRight) {
  const Scope op = Scope::eager(Host(cpu_config()));
  std::minstd_rand random(1);  // NOLINT(cert-*)
  for (int i = 0; i < 1500; ++i) {
    std::vector<float> x(random() % 700);
    std::iota(x.begin(), x.end(), static_cast<float>(i));
    const Tensor y = op("Neg", {floats(x)});
    for (float& each : x) each = -each;
    ASSERT_EQ(values_of(y), x);
  }
}

TEST(Eager, RandomOpsDifferFromCallToCall) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const auto draw = [&] { return values_of(op("RandomUniform", {}, {{"shape", {8}}})); };
  EXPECT_NE(draw(), draw());
}

TEST(Eager, AResultIsNoViewOfAnInput) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const Tensor x = floats({1, 2});
  const std::array results{op("Identity", {x}), op("Reshape", {x, integers({2})}),
                           op("SequenceAt", {op("SequenceConstruct", {x}), Tensor::scalar<int64_t>(0)})};
  const Tensor sequence = op("SequenceConstruct", {x});
  x.elements<float>()[0] = 9;
  for (const Tensor& each : results) EXPECT_THAT(values_of(each), ElementsAre(1, 2));
  EXPECT_THAT(values_of(op("ConcatFromSequence", {sequence}, {{"axis", 0}})), ElementsAre(1, 2));
}

TEST(Eager, HasSequencesOptionalsAndBodies) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const Tensor sequence = op("SequenceInsert", {op("SequenceConstruct", {floats({1})}), floats({2, 3})});
  EXPECT_EQ(sequence.dtype(), TENON_F32 | TENON_SEQUENCE);
  EXPECT_THAT(error_of([&] { sequence.bytes(); }), HasSubstr("sequence"));
  const auto map = [&](const Model& body) { return op("SequenceMap", {sequence}, {{"body", body}}); };
  EXPECT_THAT(error_of([&] { map(unary_model("Neg")); }), HasSubstr("is f32[?], and would get f32[...]"));
  const Scope body = Scope::graph();
  const Tensor negated = map(body.build({{"", body("Neg", {body.input("x", TENON_F32)})}}));
  EXPECT_THAT(values_of(op("ConcatFromSequence", {negated}, {{"axis", 0}})), ElementsAre(-1, -2, -3));
  const Tensor maybe = op("Optional", {floats({4})});
  EXPECT_TRUE(op("OptionalHasElement", {maybe}).elements<bool>()[0]);
  EXPECT_THAT(values_of(op("OptionalGetElement", {maybe})), ElementsAre(4));
}

TEST(Eager, ResultsStayOnTheWinnerAndOtherOpsFallBack) {
  const Host host(cpu_config().add_backend("fake", *fake_plugin(), 50));
  const Scope op = Scope::eager(host);
  const Tensor kept = op("Neg", {floats({1, -2})});
  const Tensor again = op("Neg", {kept});
  EXPECT_EQ(kept.device(), "fake:gpu");
  EXPECT_EQ(host.memory_use("fake").tensors, 2U);
  const int prepares = fake_counts().prepares;
  EXPECT_THAT(values_of(op("Neg", {again})), ElementsAre(-1, 2));
  EXPECT_EQ(fake_counts().prepares, prepares);

  const Tensor elsewhere = op("Abs", {again});
  EXPECT_EQ(elsewhere.device(), "");
  EXPECT_THAT(values_of(elsewhere), ElementsAre(1, 2));
  EXPECT_THAT(kept.elements<float>(), ElementsAre(-1, 2));
  EXPECT_EQ(kept.device(), "");
  EXPECT_EQ(status_of([&] { Scope::eager(host, {"fake", true})("Abs", {again}); }), TENON_UNSUPPORTED);
}

TEST(Eager, BadCallsAreNamed) {
  const Scope op = Scope::eager(Host(cpu_config()));
  const Tensor x = floats({1, 2});
  const auto error = [&](const std::string& name, const std::vector<Tensor>& inputs, const Attributes& more = {}) {
    return error_of([&] { op(name, inputs, more); });
  };
  EXPECT_THAT(error("Rleu", {x}), HasSubstr(R"(there is no op "Rleu"; did you mean "Relu"?)"));
  EXPECT_THAT(error("Add", {x}), HasSubstr("input \"B\""));
  EXPECT_THAT(error("Add", {x, integers({1})}), HasSubstr("i64"));
  EXPECT_THAT(error("Add", {x, floats({1, 2, 3})}), HasSubstr("[3]"));
  EXPECT_THAT(error("Softmax", {x}, {{"axes", 0}}), HasSubstr("\"axes\""));
  EXPECT_THAT(error("Softmax", {x}, {{"axis", "last"}}), HasSubstr("\"axis\""));
  EXPECT_THAT(error("Softmax", {x}, {{"axis", 0}, {"axis", 0}}), HasSubstr("given twice"));
  EXPECT_THAT(error("Gather", {x, integers({2})}), HasSubstr("index 2"));
  EXPECT_THAT(error("Neg", {Scope::graph().input("x", TENON_F32)}), HasSubstr("graph"));
  EXPECT_THAT(error("\xff", {x}), HasSubstr("UTF-8"));
  EXPECT_THAT(error_of([&] { op.apply("Neg", {x}, 2); }), HasSubstr("output"));
  EXPECT_THAT(error_of([&] { op.input("x", TENON_F32); }), HasSubstr("eager"));
  std::array outputs{floats({0})};
  EXPECT_THAT(error_of([&] { op.apply_into("Neg", {x}, outputs); }), HasSubstr("f32[1]"));
  outputs[0] = floats({0, 0});
  op.apply_into("Neg", {x}, outputs);
  EXPECT_THAT(values_of(outputs[0]), ElementsAre(-1, -2));
}

}  // namespace
}  // namespace tenon::test
