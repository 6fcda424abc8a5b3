#include "registry/ranking.hpp"

#include "support/checks.hpp"

namespace tenon::test {
namespace {

using core::DeviceReport;

DeviceReport device(const char* backend, const char* id, int priority, const char* type, const char* memory) {
  return {.backend = backend,
          .id = id,
          .default_priority = priority,
          .facts = {{"device_type", type}, {"memory_mb", memory}}};
}

TEST(Ranking, GoesByPriorityThenTypeThenMemoryThenIdWhateverTheOrderFound) {
  core::Config config;
  config.apply_text("backends: {raised: {priority: 50}, off: {enabled: false}}", "test", {});
  std::vector<DeviceReport> reports{
      device("raised", "1st", 0, "cpu", "1"),
      device("gpu", "2nd", 30, "discrete_gpu", "10000"),
      device("gpu", "3rd", 30, "discrete_gpu", "9000"),
      device("gpu", "4th", 30, "discrete_gpu", "9000"),
      device("gpu", "0-fifth", 30, "integrated_gpu", "64000"),
      device("gpu", "0-sixth", 30, "novel", "nan"),
      device("cpu", "7th", -5, "cpu", ""),
      device("off", "8th", 99, "discrete_gpu", "1"),
  };
  std::mt19937 random(3);
  for (int round = 0; round < 20; ++round) {
    std::ranges::shuffle(reports, random);
    core::rank_devices(reports, config);
    std::string order;
    for (const DeviceReport& report : reports) order += report.id + " ";
    ASSERT_EQ(order, "1st 2nd 3rd 4th 0-fifth 0-sixth 7th 8th ");
  }
  EXPECT_EQ(reports.front().priority, 50);
  EXPECT_EQ(reports.back().status, core::DeviceStatus::kDisabled);
}

TEST(Ranking, IsATotalOrder) {
  std::mt19937 random(11);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::map<std::string, DeviceReport> all;
  while (all.size() < 24) {
    const DeviceReport made = device(pick({"a", "b", "c"}), pick({"0", "1", "2", "3", "4", "5", "10", "x", "X"}),
                                     static_cast<int>(random() % 2), pick({"cpu", "Discrete GPU", "novel", ""}),
                                     pick({"8", "8.0", "nan", "-1", "inf", ""}));
    all[made.label()] = made;
  }
  for (const auto& [first, a] : all) {
    for (const auto& [second, b] : all) {
      ASSERT_EQ(core::outranks(a, b) != core::outranks(b, a), first != second);
      for (const auto& [third, c] : all)
        ASSERT_TRUE(!core::outranks(a, b) || !core::outranks(b, c) || core::outranks(a, c));
    }
  }
}

}  // namespace
}  // namespace tenon::test
