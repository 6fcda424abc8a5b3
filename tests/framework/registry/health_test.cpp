#include "registry/feature_masking.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

constexpr int64_t kMinute = 60'000;
constexpr int64_t kHour = 60 * kMinute;

TEST(Backoff, EachCrashIsAvoidedForLongerUpToADay) {
  const core::Config config = core::shipped_config({});
  core::Backoff backoff;
  for (const int64_t minutes : {1, 4, 16, 64, 256, 1024, 1440, 1440}) {
    backoff.back_off(config, 0);
    EXPECT_TRUE(backoff.is_active(config, minutes * kMinute - 1));
    EXPECT_FALSE(backoff.is_active(config, minutes * kMinute));
  }
  EXPECT_FALSE(backoff.is_active(config, -kHour)) << "the clock was put back";
  core::Config patient = config;
  patient.probe_timeout_ms *= 2;
  EXPECT_FALSE(backoff.is_active(patient, 0));
}

TEST(Backoff, ARecordWithWildNumbersCostsADayAtMost) {
  const core::Config config = core::shipped_config({});
  core::Backoff crashes{INT64_MAX, INT64_MAX};
  core::Backoff losses = crashes;
  crashes.back_off(config, 0);
  losses.count_loss(config, "", 0);
  EXPECT_EQ(crashes.until, 24 * kHour);
  EXPECT_EQ(losses.until, 24 * kHour);
}

TEST(Backoff, OnlyLossesInCloseSuccessionQuarantine) {
  const core::Config config = core::shipped_config({});
  for (const int64_t gap : {kMinute, 2 * kHour}) {
    core::Backoff losses;
    for (int64_t loss = 1; loss <= 3; ++loss) {
      losses.count_loss(config, "", 100 * kHour + loss * gap);
      EXPECT_EQ(losses.is_active(config, 100 * kHour + loss * gap), loss == 3 && gap == kMinute);
    }
  }
}

TEST(Trial, ADeviceThatIsWrongOnlyOnceFailsAndOneThatStumblesOncePasses) {
  for (const bool is_wrong : {true, false}) {
    int attempts = 0;
    const core::TestResult result = core::try_features({"a", "b"}, [&](const auto& /*masked*/) {
      if (attempts++ != 0) return;
      if (is_wrong) throw core::WrongAnswer("wrong");
      core::fail(TENON_DEVICE_LOST, "lost");
    });
    EXPECT_EQ(result.passed, !is_wrong);
    EXPECT_THAT(result.failed_features, IsEmpty());
  }
}

}  // namespace
}  // namespace tenon::test
