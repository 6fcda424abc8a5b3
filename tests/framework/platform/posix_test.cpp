// What Linux tells of the machine in its files.
#include "platform/machine.hpp"
#include "platform/processors.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

// Four cores with two processors each.
class UsualThreads : public testing::Test {
 protected:
  UsualThreads() {
    for (int i = 0; i < 8; ++i) {
      write("sys/devices/system/cpu/cpu" + std::to_string(i) + "/topology/thread_siblings_list",
            std::to_string(i % 4) + "," + std::to_string(i % 4 + 4) + "\n");
    }
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_.path() / name).parent_path());
    root_.write(name, text);
  }

  size_t count(const std::vector<int>& processors = {0, 1, 2, 3, 4, 5, 6, 7}) const {
    return core::usual_thread_count(processors, root_.path());
  }

 private:
  TemporaryFolder root_;
};

TEST_F(UsualThreads, AreOneForEachCoreThatTheProcessMayUse) {
  EXPECT_EQ(count(), 4);
  EXPECT_EQ(count({0, 1, 4}), 2);
  EXPECT_EQ(count({0, 20, 21}), 3);
}

TEST_F(UsualThreads, KeepWithinTheQuotaOfEveryEnclosingGroup) {
  write("proc/self/cgroup", "0::/user/app:1\n");
  write("sys/fs/cgroup/user/app:1/cpu.max", "max 100000\n");
  EXPECT_EQ(count(), 4);
  write("sys/fs/cgroup/user/cpu.max", "350000 100000\n");
  EXPECT_EQ(count(), 3);
  write("sys/fs/cgroup/user/app:1/cpu.max", "20000 100000\n");
  EXPECT_EQ(count(), 1);
}

TEST_F(UsualThreads, ReadTheFirstVersionOfGroupsToo) {
  write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/not/mounted\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(count(), 4);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(count(), 2);
}

TEST(Machine, ItsMakerModelAndBatteryAreRead) {
  const TemporaryFolder root;
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root.path() / "sys/class" / name).parent_path());
    root.write("sys/class/" + name, text);
  };
  write("dmi/id/sys_vendor", "Dell Inc.\n");
  for (const std::string supply : {"power_supply/mouse/", "power_supply/BAT0/"}) write(supply + "type", "Battery\n");
  write("power_supply/mouse/scope", "Device\n");
  write("power_supply/mouse/status", "Discharging\n");
  write("power_supply/BAT0/status", "Charging\n");
  EXPECT_EQ(core::machine_facts(root.path()).at("on_battery"), "false");
  write("power_supply/BAT0/status", "Discharging\n");
  const auto facts = core::machine_facts(root.path());
  EXPECT_EQ(facts.at("on_battery"), "true");
  EXPECT_EQ(facts.at("machine_vendor"), "Dell Inc.");
  EXPECT_FALSE(facts.contains("machine_model"));
}

}  // namespace
}  // namespace tenon::test
