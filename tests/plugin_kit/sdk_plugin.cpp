// A plugin on the SDK, for tests to build with other compilers. It has Neg, also as a custom op, and uses its C++
// library's strings and exceptions.
#include "tenon/sdk/extensions.hpp"
#include "tenon/sdk/plugin.hpp"

namespace {

using namespace tenon;

struct Execution final : sdk::Execution {
  explicit Execution(sdk::GraphView view) : graph(view) {}

  void bind(const tenon_bind_args& args) override {
    count = sdk::element_count(sdk::dims_of(args.shapes[graph.outputs()[0]]));
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    control.throw_if_cancelled();
    const auto* x = static_cast<const float*>(inputs[0].data);
    std::transform(x, x + count, static_cast<float*>(outputs[0].data), std::negate());
  }

  sdk::GraphView graph;
  int64_t count = 0;
};

struct Program final : sdk::Program {
  explicit Program(sdk::GraphView view) : graph(view) {
    if (graph.node_count() != 1) sdk::unsupported("it runs one node at a time");
  }
  std::unique_ptr<sdk::Execution> create_execution() const override { return std::make_unique<Execution>(graph); }

  sdk::GraphView graph;
};

struct Device final : sdk::Device {
  std::string why_not(sdk::GraphView graph, sdk::NodeView node) const override {
    const tenon_node& abi = *node.abi();
    const std::string name = sdk::concat(abi.domain, abi.op, abi.version);
    const bool is_neg = name == "Neg13" || name == "testMinus1";
    return is_neg && graph.dtype(abi.inputs[0]) == TENON_F32 && !graph.is_constant(abi.inputs[0]) ? ""
                                                                                                  : "it only has Neg";
  }
  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override { return std::make_unique<Program>(graph); }
};

struct Backend final : sdk::Backend {
  static constexpr const char* kVersion = "1";
  static constexpr int32_t kDefaultPriority = 50;

  static constexpr const char* kOpDefinitions =
      "ops: [{name: Minus, domain: test, version: 1, doc: Neg., inputs: {x: f32}, outputs: {y: {type: f32, shape: "
      "x}}}]";

  explicit Backend(sdk::Services /*services*/) {}

  const void* get_extension(std::string_view name, uint32_t revision) noexcept override {
    return sdk::offer_custom_ops<Backend>(name, revision);
  }

  std::vector<sdk::DeviceInfo> list_devices() override { return {{"0", {{"device_type", "accelerator"}}}}; }
  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) override {
    if (!args.options.empty()) throw std::runtime_error("thrown within the plugin");
    return std::make_unique<Device>();
  }
};

}  // namespace

TENON_DEFINE_PLUGIN(Backend)
