// A damaged file gives an error or a result, and never a crash. The sanitizer builds make this strict.
#include "formats/npy.hpp"
#include "support/hosts.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

std::string sample_model() {
  OnnxBuilder b;
  const auto x = b.input("x", {1, 2, 3, 3});
  const auto conv =
      b.op("Conv", {x, b.floats({2, 2, 1, 1}, {1, 2, 3, 4}), b.floats({2}, {1, 2})}, {{"pads", {1, 0, 0, 1}}});
  const auto pool = b.op("MaxPool", {b.op("Relu", {conv})}, {{"kernel_shape", {2, 2}}});
  const auto turned = b.op("Transpose", {b.op("Concat", {pool, x}, {{"axis", {1}}})}, {{"perm", {0, 2, 3, 1}}});
  const auto flat = b.op("Reshape", {turned, b.integers({2}, {-1, 4})});
  const auto picked = b.op("Gather", {flat, b.integers({2}, {8, 0})}, {{"axis", {0}}});
  const auto product = b.op("MatMul", {picked, b.floats({4, 1}, {1, 2, 3, 4})});
  return b.finish({b.op("ReduceMean", {product}, {{"axes", {0}}}), b.op("Softmax", {flat})});
}

// Returns false for an error of ours. Any other exception fails the test.
bool runs(const std::shared_ptr<core::Host>& host, std::string_view bytes) {
  try {
    const auto model = load_model(bytes);
    const std::array<float, 18> elements{};
    const auto x = core::Tensor::copy_of(TENON_F32, core::Dims{1, 2, 3, 3}, elements.data());
    std::vector<core::Tensor> outputs(model->graph().outputs.size());
    core::Session(host, model, {}).run(std::vector(model->graph().inputs.size(), &x), outputs);
    return true;
  } catch (const core::Error&) {
    return false;
  }
}

TEST(DamagedFiles, AModelCutShortIsRefused) {
  const auto host = std::make_shared<core::Host>(cpu_setup());
  const std::string whole = sample_model();
  ASSERT_TRUE(runs(host, whole));
  for (size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(runs(host, whole.substr(0, size))) << size;
}

TEST(DamagedFiles, AModelWithChangedBytesNeverCrashes) {
  const auto host = std::make_shared<core::Host>(cpu_setup());
  const std::string whole = sample_model();
  int refused = 0;
  int ran = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    for (const int change : {1, 2, 3, 4, 8, 0x20, 0x7f, 0x80}) {
      std::string bytes = whole;
      bytes[at] = static_cast<char>(bytes[at] ^ change);
      ++(runs(host, bytes) ? ran : refused);
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_GT(ran, 100);
}

TEST(DamagedFiles, AnNpyFileMustHoldWhatItsHeaderPromises) {
  const std::string whole = core::encode_npy(core::Tensor::vector(core::Dims{1, 2, 3})).header + std::string(24, '\0');
  EXPECT_EQ(core::read_npy(whole).dims, core::Dims{3});
  for (size_t size = 6; size < whole.size(); ++size) EXPECT_THROW(core::read_npy(whole.substr(0, size)), core::Error);
}

}  // namespace
}  // namespace tenon::test
