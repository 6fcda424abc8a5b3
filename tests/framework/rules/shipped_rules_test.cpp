// The shipped rules on realistic devices and machines. Facts are as each driver reports them.
#include "base/text.hpp"
#include "registry/ranking.hpp"
#include "rules/lint.hpp"
#include "support/checks.hpp"

namespace tenon::test {
namespace {

// "ID;name=value;...", where a later value of a fact wins.
core::DeviceReport device(const std::string& text) {
  const std::vector<std::string> parts = core::split(text, ';');
  core::DeviceReport report{.id = parts[0], .facts = {{"os", "linux"}}};
  for (const std::string& part : std::span(parts).subspan(1))
    report.facts[part.substr(0, part.find('='))] = part.substr(part.find('=') + 1);
  report.backend = report.facts["backend"];
  return report;
}

const std::string kVulkan = ";backend=vulkan";
const std::string kOpenCl = ";backend=opencl";
const std::string kCard = ";device_type=discrete_gpu;memory_mb=8192";
const std::string kBuiltIn = ";device_type=integrated_gpu;memory_mb=16000";
const std::string kWindows = ";os=windows";
const std::string kMatrices = ";features=fp16 cooperative_matrix";

const std::string kCpu = "cpu;backend=cpu;device_type=cpu;memory_mb=32000";
const std::string kRtx =
    "rtx" + kVulkan + kCard + ";vendor=nvidia;driver_name=nvidia_proprietary;driver_version=570.86.16.0;uuid=aa11";
const std::string kRtxCl =
    "rtx-cl" + kOpenCl + kCard + ";vendor=nvidia;driver_name=NVIDIA CUDA;driver_version=570.86;uuid=AA11";
const std::string kIris = "iris" + kVulkan + kBuiltIn +
                          ";vendor=intel;driver_name=intel_open_source_mesa;driver_version=24.2.8;device_id=39497;"
                          "device_name=Intel(R) Xe Graphics (TGL GT2)";
const std::string kIrisWin = kIris + kWindows + ";driver_name=intel_proprietary_windows;driver_version=101.6314";
const std::string kIrisCl =
    "iris-cl" + kOpenCl + kBuiltIn + ";vendor=intel;driver_name=Intel(R) OpenCL Graphics;driver_version=24.39";
const std::string kRadv = "radv" + kVulkan + kCard +
                          ";vendor=amd;driver_name=mesa_radv;device_id=29772;compute_units=96;device_name=AMD Radeon "
                          "RX 7900 XTX (RADV NAVI31)";
const std::string kLavapipe = "lavapipe" + kVulkan + ";device_type=cpu;device_name=llvmpipe (LLVM 15.0.6, 256 bits)";
const std::string kPocl = "pocl" + kOpenCl + ";device_type=cpu;driver_name=Portable Computing Language";
const std::string kAdreno = "adreno" + kVulkan + kBuiltIn + kWindows +
                            ";vendor=qualcomm;driver_name=qualcomm_proprietary;driver_version=512.827.0";
const std::string kBasic =
    "basic" + kVulkan + kBuiltIn + kWindows + ";vendor_id=5140;device_id=140;device_name=Microsoft Basic Render Driver";

std::string named(const std::string& id, const std::string& text) { return id + text.substr(text.find(';')); }

void each_rule(const std::vector<core::Rule>& rules, const std::function<void(const core::Rule&)>& visit) {
  for (const core::Rule& rule : rules) {
    visit(rule);
    each_rule(rule.children, visit);
  }
}

// A device that the rule matches, and the change that makes it a near miss.
std::map<std::string, std::pair<std::string, std::string>> examples() {
  return {
      {"discrete-gpu", {kRtx, kBuiltIn}},
      {"software-gpu", {kPocl, kCard}},
      {"windows-no-driver", {kBasic, ";device_id=705"}},
      {"vulkan-amdvlk", {kRadv + ";driver_name=amd_open_source", ";driver_name=mesa_radv"}},
      {"vulkan-amd-proprietary-linux", {kRadv + ";driver_name=amd_proprietary", kWindows}},
      {"vulkan-nvk", {kRtx + ";driver_name=mesa_nvk", ";driver_name=nvidia_proprietary"}},
      {"vulkan-dozen", {kRtx + ";driver_name=mesa_dozen", ";driver_name=mesa_venus"}},
      {"opencl-on-d3d12", {kIrisCl + kWindows + ";driver_name=OpenCLOn12", ";os=linux"}},
      {"vulkan-intel-windows-unreliable", {kIrisWin + ";driver_version=101.2110", ";driver_version=101.2111"}},
      {"vulkan-nvidia-lost-completions", {kRtx + ";driver_version=545.29.6.0", ";driver_version=550.0.0.0"}},
      {"vulkan-intel-gen7",
       {kIris + ";device_name=Intel(R) HD Graphics 4400 (HSW GT2)",
        ";device_name=Intel(R) HD Graphics 5500 (BDW GT2)"}},
      {"vulkan-mali-midgard",
       {"mali" + kVulkan + ";driver_name=arm_proprietary;device_id=0x8602000", ";device_id=0x70930000"}},
      {"opencl-abandoned-drivers", {kRtxCl + ";driver_name=Clover", ";driver_name=rusticl"}},
      {"opencl-apple-cpu", {kPocl + ";driver_name=Apple", kBuiltIn}},
      {"matrices-intel-before-xe2", {kIris + kMatrices + ";device_id=0x56a0", ";device_id=0xe20b"}},
      {"matrices-amd-before-rdna3",
       {kRadv + kMatrices + ";driver_name=amd_proprietary;device_id=0x731f", ";device_id=0x15bf"}},
      {"matrices-qualcomm", {kAdreno + kMatrices, ";features=fp16"}},
      {"amd-small-gpu-watchdog", {kRadv + ";compute_units=31", ";compute_units=32"}},
      {"amd-small-gpu-watchdog-rdna", {kRadv + ";compute_units=2", ";compute_units=12"}},
      {"amd-small-gpu-watchdog-gcn",
       {kRadv + ";compute_units=16;device_name=Radeon RX 560 Series", ";device_name=Radeon RX 6500 XT"}},
  };
}

TEST(ShippedRules, EachHasAReasonASourceADeviceThatItMatchesAndANearOneThatItDoesNot) {
  const core::Config config = core::shipped_config({});
  const auto fires = [&](const std::string& id, const std::string& text) {
    core::DeviceReport report = device(text);
    core::apply_config(report, config);
    return std::ranges::count(report.rules, id, &core::FiredRule::id) != 0;
  };
  auto unused = examples();
  each_rule(config.rules, [&](const core::Rule& rule) {
    SCOPED_TRACE(rule.id);
    EXPECT_FALSE(rule.reason.empty() || rule.source.empty());
    const auto example = unused.extract(rule.id);
    ASSERT_TRUE(example);
    EXPECT_TRUE(fires(rule.id, example.mapped().first));
    EXPECT_FALSE(fires(rule.id, example.mapped().first + example.mapped().second));
  });
  EXPECT_THAT(unused, IsEmpty());
  EXPECT_THAT(core::lint_rules(config.rules, {}), IsEmpty());
}

struct Machine {
  const char* what;
  std::vector<std::string> devices;  // beside the CPU
  const char* order;                 // of those that may be used
};

std::vector<Machine> machines() {
  const std::string amdvlk = named("amdvlk", kRadv + ";driver_name=amd_open_source");
  const std::string dozen = named("dozen", kRtx + ";driver_name=mesa_dozen;driver_version=24.0.5");
  return {
      {"no GPU", {}, "cpu"},
      {"a server with software drivers", {kLavapipe, kPocl}, "cpu lavapipe pocl"},
      {"a Linux ultrabook", {kIris, kIrisCl, kLavapipe}, "iris iris-cl cpu lavapipe"},
      {"a hybrid Linux laptop", {kIris, kRtx, kRtxCl, kIrisCl}, "rtx rtx-cl iris iris-cl cpu"},
      {"a hybrid Windows laptop", {kIrisWin, kRtx + kWindows}, "rtx iris cpu"},
      {"a card with OpenCL only", {kIris, kRtxCl}, "rtx-cl iris cpu"},
      {"an old NVIDIA driver on Linux", {kIris, kRtx + ";driver_version=535.183.1.0", kRtxCl}, "rtx-cl rtx iris cpu"},
      {"the same on Windows", {kRtx + kWindows + ";driver_version=537.58", kRtxCl + kWindows}, "rtx rtx-cl cpu"},
      {"a very old Intel driver", {kIrisWin + ";driver_version=100.9466", kIrisCl + kWindows}, "iris-cl cpu"},
      {"a slightly old Intel driver", {kIrisWin + ";driver_version=101.2125", kIrisCl + kWindows}, "iris iris-cl cpu"},
      {"two cards", {kRtx, kRadv + ";memory_mb=24576"}, "radv rtx cpu"},
      {"twin cards", {named("bus1", kRtx), named("bus2", kRtx + ";uuid=bb22")}, "bus1 bus2 cpu"},
      {"three AMD drivers",
       {kRadv, amdvlk, named("amdpro", kRadv + ";driver_name=amd_proprietary")},
       "radv amdvlk amdpro cpu"},
      {"NVK beside NVIDIA's driver",
       {named("nvk", kRtx + ";driver_name=mesa_nvk;driver_version=25.0.7"), kRtx},
       "rtx nvk cpu"},
      {"WSL", {dozen, kLavapipe}, "dozen cpu lavapipe"},
      {"Windows with the compatibility pack",
       {dozen + kWindows, kRtx + kWindows, kRtxCl + kWindows + ";driver_name=OpenCLOn12"},
       "rtx dozen cpu"},
      {"a Windows VM with no driver", {kBasic}, "cpu"},
      {"a Linux VM that shares a GPU",
       {"venus" + kVulkan + ";device_type=virtual_gpu;driver_name=mesa_venus", kLavapipe},
       "venus cpu lavapipe"},
      {"a browser's software GPU", {"swift" + kVulkan + kBuiltIn + ";device_name=SwiftShader Device"}, "cpu swift"},
      {"a Haswell laptop",
       {kIris + ";device_name=Intel(R) HD Graphics 4400 (HSW GT2)", kIrisCl + ";driver_name=Intel Gen OCL Driver"},
       "cpu iris"},
      {"a Radeon with Clover", {kRadv, named("clover", kRtxCl + ";vendor=amd;driver_name=Clover")}, "radv cpu"},
      {"a Snapdragon laptop", {kAdreno}, "adreno cpu"},
      {"the same before its update", {kAdreno + ";driver_version=512.780.0"}, "adreno cpu"},
      {"a desktop with Intel's oneAPI",
       {"fpga" + kOpenCl + ";device_type=accelerator;vendor=intel;device_name=Intel(R) FPGA Emulation Device"},
       "cpu fpga"},
      {"an Intel Mac",
       {"molten" + kVulkan + kCard + ";os=macos;driver_name=moltenvk", kPocl + ";os=macos;driver_name=Apple"},
       "molten cpu"},
  };
}

TEST(ShippedRules, EachMachineRanksAsAPersonWouldChooseInEveryOrderOfEnumeration) {
  const core::Config config = core::shipped_config({});
  for (Machine machine : machines()) {
    machine.devices.push_back(kCpu);
    std::ranges::sort(machine.devices);
    do {
      std::vector<core::DeviceReport> reports;
      std::ranges::transform(machine.devices, std::back_inserter(reports), device);
      core::rank_devices(reports, config);
      std::vector<std::string> ready;
      for (const core::DeviceReport& report : reports) {
        if (report.status == core::DeviceStatus::kReady) ready.push_back(report.id);
      }
      ASSERT_EQ(core::join(ready, " "), machine.order) << machine.what;
    } while (std::ranges::next_permutation(machine.devices).found);
  }
}

TEST(ShippedRules, OneCardUnderTwoDriversIsKnownAsOne) {
  std::vector reports{device(kRtxCl), device(kRtx), device(kIris + ";uuid=0000"), device(kLavapipe + ";uuid=0000")};
  core::rank_devices(reports, core::shipped_config({}));
  std::vector<std::string> same;
  std::ranges::transform(reports, std::back_inserter(same), &core::DeviceReport::same_as);
  EXPECT_THAT(same, ElementsAre("", "vulkan:rtx", "", ""));
}

TEST(ShippedRules, TwoGpusWithOneDriverAreTwoWhateverTheirUuid) {
  const std::string molten = kVulkan + kCard + ";driver_name=moltenvk;uuid=aa11";
  std::vector reports{device("first" + molten), device("second" + molten), device(kRtxCl)};
  core::rank_devices(reports, core::shipped_config({}));
  for (const core::DeviceReport& report : reports) EXPECT_EQ(report.same_as, "") << report.id;
}

TEST(ShippedRules, TheyCanBeReplacedOneByOneOrAllAtOnce) {
  const auto priority = [](const char* yaml) {
    core::Config config = core::shipped_config({});
    config.apply_text("rules: [{id: own, then: {adjust: 100}}]", "first", {});
    config.apply_text(yaml, "second", {});
    core::DeviceReport report = device(kRtx);
    core::apply_config(report, config);
    return report.priority;
  };
  EXPECT_EQ(priority(""), 145);
  EXPECT_EQ(priority("rules: [{id: Discrete-GPU, then: {adjust: 1}}]"), 131);
  EXPECT_EQ(priority("shipped_rules: []"), 130);
  EXPECT_EQ(priority("shipped_rules: [{id: other, then: {adjust: 2}}]"), 132);
  EXPECT_THAT(error_of([&] { priority("rules: [{id: own}]"); }), HasSubstr("second:1:14: there is already a rule"));
}

}  // namespace
}  // namespace tenon::test
