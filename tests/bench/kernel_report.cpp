// Compiles the kernels that the first Vulkan device would get for usual layers, and tabulates what its compiler says of
// them. Nothing runs. It fails if a product or an attention spills, or a matrix kernel has no matrix instruction.
#include <iomanip>
#include <iostream>

#include "device.hpp"
#include "kernels/attention.hpp"
#include "kernels/lines.hpp"
#include "kernels/product.hpp"

namespace tenon::gpu {
namespace {

// What each of Mesa's compilers calls these.
constexpr auto kRegisters = std::to_array<std::string_view>({"VGPRs", "Number of GPRs", "GPRs", "Registers used"});
constexpr auto kSpills = std::to_array<std::string_view>({"Spilled VGPRs", "Spills to memory", "Spills", "STP Count"});
constexpr auto kScratch = std::to_array<std::string_view>({"Scratch size", "SLM size", "Scratch", "STP Count"});
constexpr auto kOccupancy =
    std::to_array<std::string_view>({"Subgroups per SIMD", "Max warps/SM", "Threads", "Max Waves Per Core"});
constexpr auto kMatrixInstructions = std::to_array<std::string_view>({"v_wmma", "hmma"});

constexpr tenon_services kNoServices{
    .struct_size = sizeof(tenon_services),
    .worker_count = 1,
    .get_extension = [](void*, const char*, uint32_t) -> const void* { return nullptr; }};

struct Statistics {
  uint64_t registers = 0;
  uint64_t spills = 0;
  uint64_t scratch = 0;  // bytes of arrays that never were in registers, and of spills
  uint64_t occupancy = 0;
  size_t matrix_instructions = 0;
};

class Compiler {
 public:
  explicit Compiler(const vulkan::PhysicalDevice& physical)
      : device_(vulkan::create_device(physical, std::array{VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME},
                                      &features_)),
        pipelines_(device_.get(), physical, sdk::Services(&kNoServices)) {}

  Statistics compile(const Kernel& kernel) const {
    const auto pipeline = pipelines_.create(kernel, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                                        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR);
    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                                 pipeline.get()};
    std::vector all(100, VkPipelineExecutableStatisticKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    ask<PFN_vkGetPipelineExecutableStatisticsKHR>("vkGetPipelineExecutableStatisticsKHR", executable, all);
    const auto value = [&](std::span<const std::string_view> names) {
      const auto found =
          std::ranges::find_first_of(all, names, {}, [](auto& each) { return std::string_view(each.name); });
      if (found != all.end()) return found->value.u64;
      std::string known;
      for (const auto& each : all) known += sdk::concat(each.name, "; ");
      sdk::unsupported("the driver has no statistic like ", names[0], ", only: ", known);
    };
    Statistics result{value(kRegisters), value(kSpills), value(kScratch), value(kOccupancy)};
    const std::string code = assembly_of(executable);
    for (const std::string_view name : kMatrixInstructions) {
      for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1))
        ++result.matrix_instructions;
    }
    return result;
  }

 private:
  template <class Function, class Entry>
  void ask(const char* name, const VkPipelineExecutableInfoKHR& executable, std::vector<Entry>& entries) const {
    auto count = static_cast<uint32_t>(entries.size());
    const auto function = reinterpret_cast<Function>(vkGetDeviceProcAddr(device_.get(), name));
    vulkan::check(function(device_.get(), &executable, &count, entries.data()), name);
    entries.resize(count);
  }

  // The last form that the driver shows.
  std::string assembly_of(const VkPipelineExecutableInfoKHR& executable) const {
    using Form = VkPipelineExecutableInternalRepresentationKHR;
    std::vector forms(10, Form{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
    const auto fill = [&] {
      ask<PFN_vkGetPipelineExecutableInternalRepresentationsKHR>("vkGetPipelineExecutableInternalRepresentationsKHR",
                                                                 executable, forms);
    };
    fill();
    if (forms.empty()) return "";
    std::string text(forms.back().dataSize, '\0');
    forms.back().pData = text.data();
    fill();
    return text;
  }

  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, nullptr, VK_TRUE};
  vulkan::OwnedDevice device_;
  vulkan::Pipelines pipelines_;
};

class Report {
 public:
  explicit Report(const vulkan::PhysicalDevice& physical)
      : compiler_(physical), gpu_(physical.adapter, {}, sdk::Services(&kNoServices), nullptr), recorder_(gpu_) {}

  bool print() {
    print_row("KERNEL", "LAYER", "REGISTERS", "SPILLS", "SCRATCH", "OCCUPANCY", "MATRIX OPS");
    for (const bool is_half : {false, true}) {
      type_ = ElementType::real(is_half);
      for (const Tiling& tiling : suitable_tilings(gpu_.limits(), {is_half, true})) {
        add_coded_product(tiling);
        if (tiling.has_bytes()) continue;
        add_product(tiling, "dense", {});
        add_product(tiling, "3x3", same_window());
      }
      for (const int64_t size : {32, 64, 128}) {
        for (const int64_t queries : {1, 512}) add_attention(queries, size);
      }
      add_others();
    }
    return is_sound_;
  }

 private:
  static constexpr int64_t kSide = 56;
  static constexpr int64_t kChannels = 256;

  static sdk::Window same_window() {
    return sdk::Window(2, {.input = kSide, .output = kSide, .kernel = 3, .pad_before = 1, .pad_after = 1});
  }

  static Geometry geometry_of(const sdk::Window& window) {
    return window.empty() ? Geometry::of_rows(kChannels)
                          : Geometry{window, {kSide * kSide * kChannels, kSide * kChannels, kChannels}};
  }

  Tensor tensor(const Dims& dims) { return recorder_.allocate(type_, dims); }

  // With a bias, a residual and an activation.
  void add_product(const Tiling& tiling, const char* layer, const sdk::Window& window) {
    const Dims dims{kSide * kSide, kChannels};
    const Geometry geometry = geometry_of(window);
    const Tensor a = tensor(dims);
    multiply(
        recorder_,
        {.dims = dims,
         .type = type_,
         .a = {a.storage, a.type},
         .geometry = geometry,
         .channels = kChannels,
         .b = tensor({geometry.taps() * kChannels, kChannels}),
         .epilogue = {tensor({1, kChannels}), tensor(dims), OTHER_RESIDUAL, {window.empty() ? OP_GELU : OP_SWISH, 1}},
         .allows_matrices = type_.is_half},
        tiling);
    add_rows(layer, tiling.name);
  }

  void add_coded_product(const Tiling& tiling) {
    const Dims dims{kSide * kSide, kChannels};
    const Tensor a = tensor(dims);
    multiply(recorder_,
             {.dims = dims,
              .type = type_,
              .a = {a.storage, a.type},
              .geometry = geometry_of({}),
              .channels = kChannels,
              .b = recorder_.allocate(TENON_U32, Dims{kChannels / 8, kChannels}),
              .coding = {4 | CODES_HAVE_ZEROS, 3, tensor({kChannels, kChannels})},
              .epilogue = {.other = tensor(dims)}},
             tiling);
    add_rows("4 bits", tiling.name);
  }

  void add_attention(int64_t queries, int64_t size) {
    const Dims keys{8, 512, size};
    attend(recorder_,
           {.q = tensor({8, queries, size}),
            .k = tensor(keys),
            .v = tensor(keys),
            .scale = recorder_.allocate(TENON_F32, {}),
            .mask = tensor({8, queries, 512}),
            .allows_matrices = type_.is_half},
           tensor({8, queries, size}));
    add_rows(sdk::concat(queries, " by ", size));
  }

  void add_others() {
    const Tensor x = tensor({kSide * kSide, kChannels});
    slide_window(recorder_, {.x = x, .geometry = geometry_of(same_window()), .weights = tensor({1, 9, kChannels})},
                 tensor(x.dims));
    add_rows("depthwise 3x3");
    const sdk::AxisSet last = sdk::axis_set(Dims{1}, 2);
    normalize(recorder_, {LINES_STANDARDIZE, x, last, type_, tensor(x.dims), tensor({kChannels}), tensor({kChannels})});
    add_rows("layer norm");
    normalize(recorder_, {LINES_SOFTMAX, x, last, type_});
    add_rows("softmax");
    Chain(recorder_, x.dims).then(OP_MUL, TENON_F32, x, tensor(x.dims)).finish(type_);
    add_rows("multiply");
  }

  void add_rows(const std::string& layer, std::string_view tile = {}) {
    for (const RecordedLaunch& launch : recorder_.recording().launches) {
      const std::string_view variant = launch.kernel.variant;
      const Statistics found = compiler_.compile(launch.kernel);
      print_row(tile.empty() || !variant.starts_with("product") ? variant : tile,
                (type_.is_half ? "f16 " : "f32 ") + layer, found.registers, found.spills, found.scratch,
                found.occupancy, found.matrix_instructions);
      is_sound_ &=
          found.spills + found.scratch == 0 || !(variant.starts_with("product") || variant.starts_with("attention"));
      is_sound_ &= found.matrix_instructions != 0 || !variant.ends_with("_matrix");
    }
    recorder_.clear();
  }

  static void print_row(std::string_view kernel, std::string_view layer, const auto&... numbers) {
    std::cout << std::left << std::setw(24) << kernel << std::setw(18) << layer << std::right;
    ((std::cout << std::setw(11) << numbers), ...);
    std::cout << std::endl;
  }

  Compiler compiler_;
  Gpu gpu_;
  Recorder recorder_;
  ElementType type_;
  bool is_sound_ = true;
};

bool report() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  vulkan::check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  uint32_t count = 1;
  VkPhysicalDevice device = VK_NULL_HANDLE;
  if (vkEnumeratePhysicalDevices(instance, &count, &device) < VK_SUCCESS || count == 0)
    sdk::invalid("there is no device");
  const vulkan::PhysicalDevice physical = vulkan::describe(instance, device);
  const sdk::Properties& facts = physical.adapter.info.facts;
  std::cout << '\n' << facts.at("device_name") << ", " << facts.at("driver_info") << '\n';
  return Report(physical).print();
}

}  // namespace
}  // namespace tenon::gpu

int main() {
  bool is_sound = false;
  tenon::sdk::catch_all([&] { is_sound = tenon::gpu::report(); },
                        [](tenon_status, const char* text) { std::cerr << text << '\n'; });
  if (!is_sound)
    std::cerr << "Not every product and attention kernel is free of spills, and uses the matrices it has.\n";
  return is_sound ? 0 : 1;
}
