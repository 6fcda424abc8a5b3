#include "support/checks.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/image.hpp"
#include "tenon/sdk/indexing.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/sdk/numbers.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::test {
namespace {

TEST(MemoryPlanner, BlocksThatLiveTogetherNeverOverlap) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<sdk::Block> blocks;
    const size_t steps = round < 2 ? 800 : 30;  // long enough for the planner to shorten its searches
    for (size_t step = 0; step < steps; step += random() % 2)
      blocks.push_back({step, step + random() % (round < 2 ? steps : 6), random() % 4 * (random() % 900)});
    const size_t total = sdk::MemoryPlanner().plan(blocks);
    for (const sdk::Block& a : blocks) {
      ASSERT_LE(a.offset + a.bytes, total);
      ASSERT_EQ(a.offset % sdk::kAlignment, 0U);
      for (const sdk::Block& b : blocks) {
        if (&a == &b || a.last < b.first || b.last < a.first) continue;
        ASSERT_GE(std::max(a.offset, b.offset), std::min(a.offset + a.bytes, b.offset + b.bytes));
      }
    }
  }
}

TEST(MemoryPlanner, AChainNeedsTwoBlocks) {
  std::vector<sdk::Block> blocks;
  for (size_t step = 0; step < 10; ++step) blocks.push_back({step, step + 1, 640});
  EXPECT_EQ(sdk::MemoryPlanner().plan(blocks), 1280U);
  blocks.insert(blocks.begin(), 5000, {0, 10, 64});
  EXPECT_EQ(sdk::MemoryPlanner().plan(blocks), 5000 * 64 + 1280U);
}

TEST(SmallVector, ActsAsAVectorAcrossItsInlineLimit) {
  std::mt19937 random(2);
  sdk::SmallVector<int, 4> small;
  std::vector<int> plain;
  for (int step = 0; step < 2000; ++step) {
    const size_t size = random() % 9;
    small.resize(size, step);
    plain.resize(size, step);
    ASSERT_TRUE(std::ranges::equal(small, plain));
  }
}

TEST(Half, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(sdk::F16::from(1 + 0x1p-11).bits, 0x3c00);
  EXPECT_EQ(sdk::F16::from(1 + 3 * 0x1p-11).bits, 0x3c02);
  EXPECT_EQ(sdk::F16::from(65519.0).bits, 0x7bff);
  EXPECT_EQ(sdk::F16::from(-65520.0).bits, 0xfc00);
  EXPECT_EQ(sdk::F16::from(0x1p-24).bits, 1);
  for (uint32_t bits = 0; bits <= 0x7f80; ++bits) {
    ASSERT_EQ(sdk::BF16{static_cast<uint16_t>(bits)}.to_float(), std::bit_cast<float>(bits << 16));
  }
}

TEST(Arithmetic, NothingTraps) {
  EXPECT_EQ(sdk::scalar::divide<int64_t>(INT64_MIN, -1), INT64_MIN);
  EXPECT_EQ(sdk::scalar::modulo<int32_t>(INT32_MIN, -1), 0);
  EXPECT_EQ(error_of([] { sdk::scalar::divide(7, 0); }), "integer division by zero");
  EXPECT_EQ(sdk::convert<int32_t>(1e30F), INT32_MAX);
}

TEST(Promotion, AgreesWithNumPy) {
  const std::array<std::array<tenon_dtype, 3>, 9> cases{{{TENON_BOOL, TENON_U8, TENON_U8},
                                                         {TENON_U8, TENON_I8, TENON_I16},
                                                         {TENON_U32, TENON_I8, TENON_I64},
                                                         {TENON_U64, TENON_I8, TENON_F64},
                                                         {TENON_I8, TENON_F16, TENON_F16},
                                                         {TENON_I16, TENON_F16, TENON_F32},
                                                         {TENON_I32, TENON_F32, TENON_F64},
                                                         {TENON_F32, TENON_C64, TENON_C64},
                                                         {TENON_F64, TENON_C64, TENON_C128}}};
  for (const auto& [a, b, both] : cases) {
    EXPECT_EQ(sdk::promote(a, b), both);
    EXPECT_EQ(sdk::promote(b, a), both);
  }
}

TEST(Utf8, ReadsEachLengthAndNamesTheElementThatIsBad) {
  const std::string text = "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80";
  EXPECT_EQ(sdk::decode_utf8(sdk::string_of(text), 0), U"a\u00e9\u20ac\U0001f600");
  EXPECT_EQ(sdk::encode_utf8(U"a\u00e9\u20ac\U0001f600"), text);
  // Cut short, overlong, a surrogate, beyond Unicode, and a stray continuation.
  for (const char* bad : {"a\xe2\x82", "a\xc0\xaf", "a\xed\xa0\x80", "a\xf4\x90\x80\x80", "a\x80"})
    EXPECT_EQ(error_of([&] { sdk::decode_utf8(sdk::string_of(bad), 7); }), "element 7 is not UTF-8, at byte 1");
}

TEST(SpaceToBatch, GivesEachPlaceInABlockABatch) {
  EXPECT_EQ(sdk::space_to_batch(sdk::Dims{5, 4, 9, 7}, sdk::Dims{2, 3}).result, (sdk::Dims{30, 2, 3, 7}));
  EXPECT_EQ(sdk::batch_to_space(sdk::Dims{30, 2, 3, 7}, sdk::Dims{2, 3}).result, (sdk::Dims{5, 4, 9, 7}));
  EXPECT_THROW(sdk::space_to_batch(sdk::Dims{1, 5}, sdk::Dims{2}), sdk::Error);
}

TEST(IndexTuples, CountFromTheEndAndAreChecked) {
  const sdk::Dims data{2, 3, 4, 5};
  const sdk::Dims indices{2, 6, 2};
  const sdk::IndexTuples tuples = sdk::index_tuples(data, indices, 1);
  EXPECT_EQ(tuples.shape(), (sdk::Dims{2, 6, 5}));
  EXPECT_EQ(tuples.slice_number([](size_t k) { return k == 0 ? 1 : -1; }), 7);
  EXPECT_THROW(tuples.slice_number([](size_t) { return 3; }), sdk::Error);
}

TEST(ParseNumber, TakesAWholeDecimalRealWithEachCppLibrary) {
  EXPECT_EQ(sdk::parse_number<double>("-1.5e-3"), -1.5e-3);
  EXPECT_EQ(sdk::parse_number<double>(std::string_view(".25,", 3)), 0.25);
  EXPECT_EQ(sdk::parse_number<double>("5e-324"), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(sdk::parse_number<double>("-INF"), -std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(sdk::parse_number<double>("NaN").value_or(0)));
  for (const char* text : {"", " 1", "1 ", "+1", "1,5", "0x10", "1e", "1e999", "1e-999", "-"})
    EXPECT_EQ(sdk::parse_number<double>(text), std::nullopt) << text;
}

TEST(Guard, CutsALongMessageToFit) {
  std::array<char, 8> text{};
  tenon_message message{text.data(), text.size()};
  EXPECT_EQ(sdk::guard(&message, [] { sdk::unsupported("much too long"); }), TENON_UNSUPPORTED);
  EXPECT_STREQ(text.data(), "much to");
}

}  // namespace
}  // namespace tenon::test
