#include "routing/partition.hpp"

#include "support/hosts.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

// Each partition's ops, and how many values leave it.
std::vector<std::string> cut(const std::string& bytes, std::vector<size_t> devices = {}) {
  const auto model = load_model(bytes);
  devices.resize(model->graph().nodes.size());
  std::vector<std::string> parts;
  for (const core::Partition& part : core::partition(model->graph(), devices)) {
    std::string& text = parts.emplace_back();
    for (size_t i = part.begin; i < part.end; ++i) text += model->graph().nodes[i].op + " ";
    text += std::to_string(part.outputs.size());
  }
  return parts;
}

TEST(Partition, EndsAtAChangeOfDevice) {
  OnnxBuilder b;
  const auto first = b.op("Neg", {b.input("x", {-1})});
  const auto model = b.finish({b.op("Add", {b.op("Abs", {b.op("Exp", {first})}), first})});
  EXPECT_THAT(cut(model), ElementsAre("Neg Exp Abs Add 1"));
  EXPECT_THAT(cut(model, {0, 0, 1, 0}), ElementsAre("Neg Exp 2", "Abs 1", "Add 1"));
}

TEST(Partition, ReadingAShapeNeverEndsOne) {
  OnnxBuilder b;
  const auto y = b.op("Exp", {b.input("x", {-1, -1})});
  EXPECT_THAT(cut(b.finish({b.op("Reshape", {y, b.op("Shape", {y})})}), {0, 7, 0}), ElementsAre("Exp Shape Reshape 1"));
}

TEST(Partition, EndsWhereAShapeNeedsComputedData) {
  OnnxBuilder b;
  const auto sizes = b.op("Abs", {b.input("sizes", {2}, TENON_I64)});
  EXPECT_THAT(cut(b.finish({b.op("Neg", {b.op("Reshape", {b.input("x", {-1}), sizes})})})),
              ElementsAre("Abs 1", "Reshape Neg 1"));
}

TEST(Partition, AnOpWhoseShapeDependsOnDataIsAlone) {
  OnnxBuilder b;
  const auto found = b.op("NonZero", {b.op("Relu", {b.input("x", {-1})})});
  EXPECT_THAT(cut(b.finish({b.op("Neg", {found})})), ElementsAre("Relu 1", "NonZero 1", "Neg 1"));
}

}  // namespace
}  // namespace tenon::test
