#include "support/apps.hpp"
#include "tenon/ops.hpp"

namespace tenon::test {
namespace {

using testing::ElementsAre;
using F32 = Typed<TENON_F32>;
using I64 = Typed<TENON_I64>;

template <class A, class B>
constexpr bool kCanAdd = requires(ops::Ops ops, A a, B b) { ops.math.add(a, b); };
static_assert(kCanAdd<F32, F32> && kCanAdd<F32, Tensor> && kCanAdd<Tensor, I64>);
static_assert(!kCanAdd<F32, I64> && !kCanAdd<Typed<TENON_BOOL>, Typed<TENON_BOOL>>);

class TypedOps : public testing::Test {
 protected:
  const Host host{cpu_config()};
  const ops::Ops ops{Scope::eager(host)};
  const F32 matrix = Tensor({2, 2}, std::vector<float>{1, 4, 3, 2});
  const Tensor image{{1, 1, 2, 2}, std::vector<float>{1, 4, 3, 2}};
};

TEST_F(TypedOps, ResultsKeepTheirTypeAtEachEndpoint) {
  const std::same_as<F32> auto result = ops.nn.relu(ops.math.sub(matrix, Tensor::scalar(2.0F)));
  EXPECT_THAT(values_of<float>(result), ElementsAre(0, 2, 1, 0));
  EXPECT_THAT(values_of<float>(ops.math.mat_mul(matrix, matrix)), ElementsAre(13, 12, 9, 16));
  EXPECT_THAT(values_of<float>(ops::linalg::mat_mul(ops.scope, matrix, matrix)), ElementsAre(13, 12, 9, 16));
}

TEST_F(TypedOps, OptionalInputsAndAttributesOfEachKind) {
  EXPECT_THAT(values_of<float>(ops.math.clip(matrix, {.max = Tensor::scalar(2.0F)})), ElementsAre(1, 2, 2, 2));
  EXPECT_THAT(values_of<float>(ops.linalg.gemm(matrix, matrix, {.alpha = 0.5F, .trans_b = true})),
              ElementsAre(8.5, 5.5, 5.5, 6.5));
  const Tensor sums =
      ops.nn.conv(image, image, {.b = Tensor::list<float>({1}), .auto_pad = "VALID", .strides = {2, 2}});
  EXPECT_THAT(values_of<float>(sums), ElementsAre(31));
  EXPECT_THAT(ops.text.string_normalizer(Tensor::of_strings({2}, {"a", "b"}), {.stopwords = {"a"}}).strings(),
              ElementsAre("b"));
}

TEST_F(TypedOps, AnAttributeDecidesTheType) {
  const std::same_as<I64> auto cast = ops.array.cast<TENON_I64>(matrix);
  const std::same_as<F32> auto usual = ops.array.eye_like(matrix);
  const std::same_as<I64> auto chosen = ops.array.eye_like<TENON_I64>(matrix);
  EXPECT_THAT(values_of<int64_t>(cast), ElementsAre(1, 4, 3, 2));
  EXPECT_THAT(values_of<float>(usual), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(values_of<int64_t>(chosen), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(values_of<float>(ops.array.constant_of_shape(integers({2}), Tensor::list<float>({7}))),
              ElementsAre(7, 7));
}

TEST_F(TypedOps, ListsGoInAndComeOut) {
  const std::vector<Tensor> parts = ops.array.split(ops.array.concat({integers({1}), integers({2, 3, 4})}, 0), 2);
  EXPECT_THAT(values_of<int64_t>(ops.math.max(parts)), ElementsAre(3, 4));
}

TEST_F(TypedOps, SeveralOutputsHaveNamesAndOptionalOnesAreAskedFor) {
  const auto [values, indices] = ops.array.top_k(matrix, integers({1}));
  EXPECT_THAT(values_of<float>(values), ElementsAre(4, 3));
  EXPECT_THAT(values_of<int64_t>(indices), ElementsAre(1, 0));
  EXPECT_THAT(values_of<float>(ops.nn.max_pool(image, {2, 2})), ElementsAre(4));
  EXPECT_THAT(values_of<int64_t>(ops.nn.max_pool_all(image, {2, 2}).indices), ElementsAre(1));
}

TEST_F(TypedOps, RecordAGraph) {
  const Scope graph = Scope::graph();
  const Tensor y = ops::Ops(graph.within("layer")).math.neg(graph.input("x", TENON_F32));
  EXPECT_THAT(values_of<float>(Session(host, graph.build({{"y", y}})).run({{"x", matrix}})[0]),
              ElementsAre(-1, -4, -3, -2));
}

TEST_F(TypedOps, APlainTensorOfAnotherTypeIsRefusedAtRunTime) {
  EXPECT_THAT([&] { ops.math.add(matrix, integers({1})); },
              testing::ThrowsMessage<Error>(testing::StrEq("expected a tensor of f32, got i64")));
}

}  // namespace
}  // namespace tenon::test
