#include "support/checks.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::test {
namespace {

TEST(MemoryPlanner, BlocksThatLiveTogetherNeverOverlap) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<sdk::Block> blocks;
    for (size_t step = 0; step < 30; step += random() % 2)
      blocks.push_back({step, step + random() % 6, random() % 4 * (random() % 900)});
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
  EXPECT_EQ(sdk::F16::from(65519).bits, 0x7bff);
  EXPECT_EQ(sdk::F16::from(-65520).bits, 0xfc00);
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

TEST(Guard, CutsALongMessageToFit) {
  std::array<char, 8> text{};
  tenon_message message{text.data(), text.size()};
  EXPECT_EQ(sdk::guard(&message, [] { sdk::unsupported("much too long"); }), TENON_UNSUPPORTED);
  EXPECT_STREQ(text.data(), "much to");
}

}  // namespace
}  // namespace tenon::test
