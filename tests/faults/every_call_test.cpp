// Each kind of fault, at each call of the ABI: before the device has been tested, and after it has passed.
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

const std::vector<std::string> kFallible{"create_backend",   "list_devices", "open_device",   "supports", "prepare",
                                         "create_execution", "bind",         "create_buffer", "run",      "wait"};
const std::vector<std::string> kOthers{
    "load",           "entry",          "get_extension", "release_buffer", "release_execution", "release_program",
    "release_device", "release_backend"};

class EveryCall : public Rig, public testing::WithParamInterface<const char*> {
 protected:
  void check(const std::string& call, bool is_warm) {
    const std::string mode = GetParam();
    SCOPED_TRACE(mode + " at " + call + (is_warm ? ", warm" : ", cold"));
    const std::string limits = mode == "hang" ? "{probe_timeout_ms: 600, run_timeout_ms: 600}" : "";
    plant("");
    std::filesystem::remove_all(folder_.path() / "cache");
    if (is_warm) ASSERT_EQ(row_of(host()).status, TENON_DEVICE_READY);
    plant(mode + ' ' + call);
    {
      const Host own = host(limits);
      const Session session(own, negation());
      for (int seed = 0; seed < 3; ++seed) EXPECT_TRUE(answers_rightly(session, seed));
      const bool is_harmless = mode == "leak" || mode == "print";
      if (is_harmless || !call.starts_with("release"))
        EXPECT_EQ(backends_of(session).starts_with("cpu") || backends_of(session) == "bad cpu", !is_harmless);
    }
    // A worker that is slow to release things is not waited for.
    if (!call.starts_with("release")) EXPECT_GT(calls(call + " faulted"), 0);
  }
};

TEST_P(EveryCall, EndsInTheRightAnswer) {
  const std::string mode = GetParam();
  std::vector<std::string> all = kFallible;
  if (mode != "lost" && mode != "full" && mode != "fail" && mode != "cancel")
    all.insert(all.end(), kOthers.begin(), kOthers.end());
  for (const std::string& call : all) {
    for (const bool is_warm : {false, true}) check(call, is_warm);
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, EveryCall,
                         testing::Values("crash", "exit", "hang", "leak", "print", "garble", "lost", "full", "fail",
                                         "cancel"),
                         [](const auto& mode) { return std::string(mode.param); });

}  // namespace
}  // namespace tenon::test
