// The CPU backend, and its one device.
#include "processor.hpp"
#include "program.hpp"
#include "tenon/sdk/extensions.hpp"

namespace tenon::cpu {
namespace {

std::string isa_list() {
  std::string list;
  for (const Kernels* kernels : available_kernels()) list += sdk::concat(list.empty() ? "" : " ", kernels->isa);
  return list;
}

const Kernels& choose_kernels(const sdk::OpenArgs& args) {
  const std::vector<const Kernels*> available = available_kernels();
  const auto wanted = args.options.find("isa");
  // The last is the baseline, which can't be masked. Masking a set masks its variant with VNNI too.
  return **std::find_if(available.begin(), available.end() - 1, [&](const Kernels* kernels) {
    const std::string isa = kernels->isa;
    if (wanted != args.options.end()) return wanted->second == isa;
    return args.allows(isa) && args.allows(isa.substr(0, isa.find("vnni")));
  });
}

Settings settings_of(const sdk::OpenArgs& args) {
  const auto is = [&](const char* option, std::string_view value) {
    const auto given = args.options.find(option);
    return given != args.options.end() && given->second == value;
  };
  const Kernels& kernels = choose_kernels(args);
  return {.kernels = &kernels,
          .cache_bytes = find_cache_bytes(),
          .uses_bf16 = is("precision", "bf16") && kernels.multiply_bf16 != nullptr,
          .uses_winograd = !is("convolution", "direct"),
          .flushes_denormals = !is("denormals", "keep")};
}

class CpuDevice final : public sdk::Device {
 public:
  CpuDevice(sdk::Services services, const Settings& settings)
      : packings_(services), context_(services, settings, packings_), table_(make_op_table()) {}

  std::string why_not(GraphView graph, NodeView node) const override {
    const auto op = table_.find(node.full_op());
    if (op == table_.end()) return "there is no kernel for this op";
    if (node.version() < op->second.version || node.version() > op->second.later_version)
      return sdk::concat("version ", node.version(), " is not supported");
    return op->second.why_not(graph, node);
  }

  std::unique_ptr<sdk::Program> prepare(GraphView graph) override { return build_program(graph, table_, context_); }

 private:
  Packings packings_;
  Context context_;
  OpTable table_;
};

class CpuBackend final : public sdk::Backend {
 public:
  static constexpr const char* kVersion = TENON_CPU_VERSION;
  static constexpr int32_t kDefaultPriority = 10;

  explicit CpuBackend(sdk::Services services) : services_(services) {}

  std::vector<sdk::DeviceInfo> list_devices() override {
    sdk::Properties facts = processor_facts();
    facts["device_type"] = "cpu";
    facts["is_reference"] = "true";
    facts["compute_units"] = sdk::concat(services_.worker_count());
    facts["features"] = isa_list();
    return {{kDeviceId, facts}};
  }

  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) override {
    return std::make_unique<CpuDevice>(services_, settings_of(args));
  }

  const void* get_extension(std::string_view name, uint32_t revision) noexcept override {
    const void* options = options_.offer(name, revision);
    return options != nullptr ? options : sdk::offer_in_place<shared_input>(name, revision);
  }

 private:
  sdk::Services services_;
  sdk::OptionTable options_{
      {{TENON_FLAG_CHOICE, "isa", "The instruction set of the kernels; by default the best.", nullptr, isa_list()},
       {TENON_FLAG_CHOICE, "precision", "What the factors of products are rounded to, where the processor can.", "f32",
        "f32 bf16"},
       {TENON_FLAG_CHOICE, "convolution", "Whether 3x3 convolutions may use Winograd's method.", "fastest",
        "fastest direct"},
       {TENON_FLAG_CHOICE, "denormals", "Whether products between learned layers take numbers below 1.2e-38 as zero.",
        "flush", "flush keep"}}};
};

}  // namespace
}  // namespace tenon::cpu

TENON_DEFINE_PLUGIN(tenon::cpu::CpuBackend)
