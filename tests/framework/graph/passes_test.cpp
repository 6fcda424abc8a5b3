// Which nodes remain for the devices. tests/conformance checks that they give the right numbers.
#include "support/hosts.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

std::vector<std::string> remaining(const std::string& model) {
  core::Host host(cpu_setup());
  return places(core::preview_routing(host, *load_model(model), {}));
}

std::string gelu(float root) {
  OnnxBuilder b;
  const auto x = b.input("x", {-1});
  const auto gate = b.op("Add", {b.op("Erf", {b.op("Div", {x, b.floats({}, {root})})}), b.floats({}, {1})});
  return b.finish({b.op("Mul", {b.op("Mul", {x, gate}), b.floats({}, {0.5F})})});
}

TEST(Passes, ASpelledOutGeluIsRecognised) {
  EXPECT_THAT(remaining(gelu(1.4142135F)), ElementsAre("Gelu@cpu"));
  EXPECT_EQ(remaining(gelu(1.41F)).size(), 5U);
}

TEST(Passes, ASpelledOutLayerNormalizationIsRecognised) {
  OnnxBuilder b;
  const auto mean = [&](const std::string& value) { return b.op("ReduceMean", {value}, {{"axes", {-1}}}); };
  const auto x = b.input("x", {-1, 2});
  const auto centred = b.op("Sub", {x, mean(x)});
  const auto variance = b.op("Add", {mean(b.op("Pow", {centred, b.floats({}, {2})})), b.floats({}, {1e-5F})});
  const auto scaled = b.op("Mul", {b.op("Div", {centred, b.op("Sqrt", {variance})}), b.floats({2}, {1, 2})});
  EXPECT_THAT(remaining(b.finish({b.op("Add", {scaled, b.floats({2}, {3, 4})})})),
              ElementsAre("LayerNormalization@cpu"));
}

TEST(Passes, SpelledOutRmsAndGroupNormalizationsAreRecognised) {
  OnnxBuilder b;
  const auto x = b.input("x", {-1, 4, -1});
  const auto grouped = b.op("Reshape", {x, b.integers({3}, {0, 2, -1})});
  const auto plain = b.op("InstanceNormalization", {grouped, b.floats({2}, {1, 1}), b.floats({2}, {0, 0})});
  const auto scaled = b.op("Mul", {b.op("Reshape", {plain, b.op("Shape", {x})}), b.floats({4, 1}, {1, 2, 3, 4})});
  const auto y = b.input("y", {-1, 2});
  const auto mean = b.op("ReduceMean", {b.op("Mul", {y, y})}, {{"axes", {-1}}});
  const auto factor = b.op("Reciprocal", {b.op("Sqrt", {b.op("Add", {mean, b.floats({}, {1e-5F})})})});
  EXPECT_THAT(remaining(b.finish({b.op("Add", {scaled, b.floats({4, 1}, {5, 6, 7, 8})}),
                                  b.op("Mul", {b.floats({2}, {1, 2}), b.op("Mul", {y, factor})})})),
              ElementsAre("GroupNormalization@cpu", "RMSNormalization@cpu"));
}

TEST(Passes, ShapeArithmeticNeverReachesADevice) {
  OnnxBuilder b;
  const auto x = b.input("x", {-1, 6});
  const auto rows = b.op("Mul", {b.op("Gather", {b.op("Shape", {x}), b.integers({1}, {0})}), b.integers({}, {2})});
  const auto y = b.op("Reshape", {x, b.op("Concat", {rows, b.integers({1}, {3})}, {{"axis", {0}}})});
  EXPECT_THAT(remaining(b.finish({y})), ElementsAre("Reshape@cpu"));
  EXPECT_EQ(load_model(b.finish({y}))->graph().outputs[0].type_text(), "f32[?,3]");
}

TEST(Passes, ConstantsFoldUnlessTheyWouldGrowLarge) {
  for (const int64_t rows : {10, 100000}) {
    OnnxBuilder b;
    const auto weights = b.op("Expand", {b.op("Exp", {b.floats({1, 2}, {1, 2})}), b.integers({2}, {rows, 2})});
    b.op("Neg", {b.input("x", {-1, rows})});  // nothing reads this
    const std::vector<std::string> nodes = remaining(b.finish({b.op("MatMul", {b.op("Identity", {"x"}), weights})}));
    EXPECT_EQ(nodes, (rows == 10 ? std::vector<std::string>{"MatMul@cpu"}
                                 : std::vector<std::string>{"Expand@cpu", "MatMul@cpu"}));
  }
}

}  // namespace
}  // namespace tenon::test
