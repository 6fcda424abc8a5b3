#include "support/apps.hpp"

namespace tenon::test {
namespace {

std::vector<std::string> node_names(const Session& session) {
  std::vector<std::string> names;
  for (const tenon_node_report& node : session.nodes()) names.emplace_back(node.name);
  return names;
}

TEST(Graph, KnowsShapesAsItGrows) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {TENON_UNKNOWN, 3});
  const Tensor y = op("MatMul", {x, Tensor(TENON_F32, {3, 5})});
  EXPECT_THAT(y.dims(), ElementsAre(TENON_UNKNOWN, 5));
  EXPECT_EQ(op("ArgMax", {y}).dtype(), TENON_I64);
  EXPECT_THAT(error_of([&] { y.bytes(); }), HasSubstr("graph"));
  const Model model = op.build({{"", y}});
  EXPECT_STREQ(model.outputs().at(0).name, "MatMul");
  EXPECT_STREQ(model.inputs().at(0).name, "x");
}

TEST(Graph, ScopesNameItsNodes) {
  const Scope op = Scope::graph();
  const Scope block = op.within("block");
  Tensor y = block("Neg", {block("Neg", {op.input("x", TENON_F32, {2})})});
  y = op.within("block").within("inner")("Abs", {y}, {}, {.name = "size"});
  const Session session(Host(cpu_config()), op.build({{"y", y}}));
  EXPECT_THAT(node_names(session), ElementsAre("block/Neg", "block/Neg_1", "block_1/inner/size"));
  EXPECT_THAT(values_of(session.run({{"x", floats({-1, 2})}}).named("y")), ElementsAre(1, 2));
}

TEST(Graph, AModelsFreeSizesCanBeFixed) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {TENON_UNKNOWN, TENON_UNKNOWN});
  const Model model = op.build({{"y", op("MatMul", {x, Tensor(TENON_F32, {3, 5})})}});
  const Model fixed = model.with_shapes({{"x", {7, TENON_UNKNOWN}}});
  EXPECT_THAT(detail::dims_of(fixed.outputs()[0].shape), ElementsAre(7, 5));
  EXPECT_THAT(detail::dims_of(model.outputs()[0].shape), ElementsAre(TENON_UNKNOWN, 5));
  EXPECT_THAT(error_of([&] { fixed.with_shapes({{"x", {8, 3}}}); }), HasSubstr("can't be [8,3]"));
  EXPECT_THAT(error_of([&] { model.with_shapes({{"x", {7, 4}}}); }), HasSubstr("MatMul"));
  EXPECT_THAT(error_of([&] { model.with_shapes({{"z", {}}}); }), HasSubstr("no input \"z\""));
}

TEST(Graph, APrefixGivesWhatItsNodesPassOn) {
  const Scope op = Scope::graph();
  const Tensor kept = op("Abs", {op.input("x", TENON_F32, {2})});
  const Model model = op.build({{"y", op("Add", {op("Neg", {op("Sqrt", {kept})}, {}, {.name = "minus"}), kept})}});
  ASSERT_EQ(model.node_count(), 4U);
  EXPECT_EQ(model.node_op(2) + ' ' + model.node_name(2), "Neg minus");
  const Outputs outputs = Session(Host(cpu_config()), model.prefix(3)).run({{"x", floats({-4, 9})}});
  ASSERT_EQ(outputs.size(), 2U);
  EXPECT_THAT(values_of(outputs[0]), ElementsAre(4, 9));
  EXPECT_THAT(values_of(outputs[1]), ElementsAre(-2, -3));
  EXPECT_THAT(error_of([&] { model.prefix(5); }), HasSubstr("has 4 nodes"));
  EXPECT_THAT(error_of([&] { model.node_op(4); }), HasSubstr("past"));
}

TEST(Graph, IsOptimisedAsAModelIs) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {1, 2});
  const Tensor weights = op("Neg", {Tensor({2, 2}, std::vector<float>{1, -2, 3, -4})});
  op("Exp", {x});
  const Session session(Host(cpu_config()), op.build({{"y", op("Relu", {op("MatMul", {x, weights})})}}));
  const Profile profile;
  EXPECT_THAT(values_of(session.run({{"x", Tensor({1, 2}, std::vector<float>{1, 1})}}, {.profile = profile})[0]),
              ElementsAre(0, 6));
  EXPECT_THAT(node_names(session), ElementsAre("MatMul", "Relu"));
  EXPECT_EQ(profile.timings().size(), 1U) << "the two are one kernel";
}

TEST(Graph, AConstantIsCopied) {
  const Scope op = Scope::graph();
  const Tensor constant = floats({1});
  const Tensor y = op("Add", {op.input("x", TENON_F32, {1}), constant});
  constant.elements<float>()[0] = 100;
  EXPECT_THAT(values_of(Session(Host(cpu_config()), op.build({{"y", y}})).run({{"x", floats({1})}})[0]),
              ElementsAre(2));
}

// Nothing reads the Gather, which fails for an index that is out of range.
TEST(Graph, AControlDependencyRunsFirst) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {2});
  const Tensor check = op("Gather", {x, op.input("index", TENON_I64, {1})});
  const Host host(cpu_config());
  const auto inputs = [](int64_t index) { return Inputs{{"x", floats({1, 2})}, {"index", integers({index})}}; };
  EXPECT_THAT(values_of(Session(host, op.build({{"y", op("Neg", {x})}})).run(inputs(5))[0]), ElementsAre(-1, -2));

  for (const auto& [name, input] : {std::pair("Neg", x), {"Neg", floats({1, 2})}, {"Shape", x}}) {
    const Session session(host, op.build({{"y", op.after({check})(name, {input})}}));
    EXPECT_THAT(error_of([&] { session.run(inputs(5)); }), HasSubstr("index 5")) << name;
    EXPECT_EQ(error_of([&] { session.run(inputs(1)); }), "no error");
  }
  const Session session(host, op.build({{"y", op.after({check})("Neg", {x})}}));
  const Profile profile;
  EXPECT_THAT(values_of(session.run(inputs(0), {.profile = profile})[0]), ElementsAre(-1, -2));
  const std::string trace = profile.trace();
  EXPECT_LT(trace.find("Gather"), trace.find("Neg"));
}

TEST(Graph, ABodyReadsTheOuterScope) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {2});
  const Scope loop = op.body();
  loop.input("round", TENON_I64, {});
  const Tensor go_on = loop.input("go_on", TENON_BOOL, {});
  const Tensor sum = loop("Add", {loop.input("sum", TENON_F32, {2}), x});
  const Tensor total = op("Loop", {op.input("rounds", TENON_I64, {}), Tensor(), x},
                          {{"body", loop.build({{"go_on", go_on}, {"sum", sum}})}});
  const Scope yes = op.body();
  const Tensor y =
      op("If", {op.input("negate", TENON_BOOL, {})},
         {{"then_branch", yes.build({{"", yes("Neg", {total})}})}, {"else_branch", op.body().build({{"", total}})}});
  const Session session(Host(cpu_config()), op.build({{"y", y}}));
  const auto run = [&](int64_t rounds, bool negate) {
    return values_of(session.run(
        {{"x", floats({1, 2})}, {"rounds", Tensor::scalar(rounds)}, {"negate", Tensor::scalar(negate)}})[0]);
  };
  EXPECT_THAT(run(3, false), ElementsAre(4, 8));
  EXPECT_THAT(run(1, true), ElementsAre(-2, -4));
}

TEST(Graph, ABadCallIsNamedAndChangesNothing) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {2});
  EXPECT_THAT(error_of([&] { op.input("x", TENON_F32); }), HasSubstr("already an input \"x\""));
  EXPECT_THAT(error_of([&] { op.input("z", TENON_F32, {-2}); }), HasSubstr("negative"));
  EXPECT_THAT(error_of([&] { op.input("z", 77); }), HasSubstr("77"));
  EXPECT_THAT(error_of([&] { op.within("a")("Add", {x, floats({1, 2, 3})}); }), HasSubstr("a/Add"));
  EXPECT_THAT(error_of([&] { Scope::graph()("Neg", {x}); }), HasSubstr("another graph"));
  EXPECT_THAT(error_of([&] { op.build({}); }), HasSubstr("no outputs"));
  EXPECT_THAT(error_of([&] { op.build({{"y", x}, {"y", x}}); }), HasSubstr("two outputs"));
  const Session session(Host(cpu_config()), op.build({{"y", op("Neg", {x})}}));
  EXPECT_THAT(error_of([&] { session.run({{"x", x}}); }), HasSubstr("graph"));
  EXPECT_THAT(values_of(session.run({{"x", floats({1, 2})}})[0]), ElementsAre(-1, -2));
}

// Both are checked against a plain loop.
TEST(Graph, RandomProgramsAgreeWithEagerOnes) {
  using Values = std::vector<float>;
  const std::array<std::pair<const char*, float (*)(float, float)>, 4> kinds{
      {{"Add", [](float a, float b) { return a + b; }},
       {"Sub", [](float a, float b) { return a - b; }},
       {"Max", [](float a, float b) { return std::max(a, b); }},
       {"Min", [](float a, float b) { return std::min(a, b); }}}};
  const Host host(cpu_config());
  const Scope eager = Scope::eager(host);
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    const Scope graph = Scope::graph();
    std::vector<Values> plain{{1, -2, 3}, {5, 0, -7}};
    std::vector<Tensor> now{floats(plain[0]), floats(plain[1])};
    std::vector<Tensor> later{graph.input("x", TENON_F32, {TENON_UNKNOWN}), now[1]};
    for (int step = 0; step < 10; ++step) {
      const auto& [name, compute] = kinds.at(random() % kinds.size());
      const size_t a = random() % plain.size();
      const size_t b = random() % plain.size();
      Values result(3);
      std::ranges::transform(plain[a], plain[b], result.begin(), compute);
      plain.push_back(result);
      now.push_back(eager(name, {now[a], now[b]}));
      const Scope view = random() % 4 == 0 ? graph.after({later[random() % later.size()]}) : graph;
      later.push_back(view(name, {later[a], later[b]}));
    }
    EXPECT_EQ(values_of(now.back()), plain.back()) << seed;
    EXPECT_EQ(values_of(Session(host, graph.build({{"y", later.back()}})).run({{"x", now[0]}})[0]), plain.back())
        << seed;
  }
}

}  // namespace
}  // namespace tenon::test
