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
  // The last is the baseline, which can't be masked.
  return **std::find_if(available.begin(), available.end() - 1, [&](const Kernels* kernels) {
    return wanted != args.options.end() ? wanted->second == kernels->isa : args.allows(kernels->isa);
  });
}

class CpuDevice final : public sdk::Device {
 public:
  CpuDevice(sdk::Services services, const Kernels& kernels)
      : context_(services, kernels, packings_), table_(make_op_table()) {}

  std::string why_not(GraphView graph, NodeView node) const override {
    const auto op = table_.find(node.full_op());
    if (op == table_.end()) return "there is no kernel for this op";
    if (op->second.version != node.version()) return sdk::concat("version ", node.version(), " is not supported");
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
    facts["compute_units"] = sdk::concat(services_.worker_count());
    facts["features"] = isa_list();
    return {{"0", facts}};
  }

  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) override {
    return std::make_unique<CpuDevice>(services_, choose_kernels(args));
  }

  const void* get_extension(std::string_view name, uint32_t revision) noexcept override {
    return options_.offer(name, revision);
  }

 private:
  sdk::Services services_;
  sdk::OptionTable options_{
      {{TENON_FLAG_CHOICE, "isa", "The instruction set of the kernels; by default the best.", nullptr, isa_list()}}};
};

}  // namespace
}  // namespace tenon::cpu

TENON_DEFINE_PLUGIN(tenon::cpu::CpuBackend)
