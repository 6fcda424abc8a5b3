#include "support/fake_backend.hpp"

#include <cmath>
#include <memory>

#include "tenon/sdk/plugin.hpp"

namespace tenon::test {
namespace {

struct FakeBuffer final : sdk::Buffer {
  explicit FakeBuffer(uint64_t bytes) : elements(bytes / sizeof(float)) { ++fake_counts().buffers; }
  void upload(const void* data, size_t bytes) override { std::memcpy(elements.data(), data, bytes); }
  void download(void* data, size_t bytes) override { std::memcpy(data, elements.data(), bytes); }
  std::vector<float> elements;
};

float* elements_of(const tenon_operand& operand) {
  auto* buffer = dynamic_cast<FakeBuffer*>(sdk::Buffer::of(operand));
  return buffer != nullptr ? buffer->elements.data() : static_cast<float*>(operand.data);
}

class FakeExecution final : public sdk::Execution {
 public:
  FakeExecution(sdk::GraphView graph, std::string fail)
      : graph_(graph), fail_(std::move(fail)), values_(graph.value_count()) {
    ++fake_counts().executions;
  }

  void bind(const tenon_bind_args& args) override {
    ++fake_counts().binds;
    for (size_t i = 0; i < args.value_count; ++i) {
      values_[i].resize(static_cast<size_t>(sdk::element_count(sdk::dims_of(args.shapes[i]))));
      if (fail_ == "bind" || (fail_ == "large" && values_[i].size() > 4))
        sdk::fail(TENON_OUT_OF_MEMORY, "the fake is full");
    }
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl /*control*/) override {
    inputs_ = inputs;
    outputs_ = outputs;
  }

  void wait() override {
    if (fail_ == "run") sdk::fail(TENON_DEVICE_LOST, "the fake is gone");
    for (size_t i = 0; i < graph_.inputs().size(); ++i) {
      std::vector<float>& value = values_[graph_.inputs()[i]];
      std::copy_n(elements_of(inputs_[i]), value.size(), value.begin());
    }
    for (size_t i = 0; i < graph_.node_count(); ++i) {
      const sdk::NodeView node = graph_.node(i);
      std::ranges::transform(values_[node.input(0)], values_[node.output()].begin(), [&](float x) {
        if (node.op() == "Exp") return std::exp(x);
        return node.op() == "Neg" ? -x : x;
      });
    }
    for (size_t i = 0; i < graph_.outputs().size(); ++i)
      std::ranges::copy(values_[graph_.outputs()[i]], elements_of(outputs_[i]));
  }

 private:
  sdk::GraphView graph_;
  std::string fail_;
  std::vector<std::vector<float>> values_;
  const tenon_operand* inputs_ = nullptr;
  const tenon_operand* outputs_ = nullptr;
};

struct FakeProgram final : sdk::Program {
  FakeProgram(sdk::GraphView given, std::string fails) : graph(given), fail(std::move(fails)) {}
  std::unique_ptr<sdk::Execution> create_execution() const override {
    return std::make_unique<FakeExecution>(graph, fail);
  }
  sdk::GraphView graph;
  std::string fail;
};

struct FakeDevice final : sdk::Device {
  explicit FakeDevice(std::string fails) : fail(std::move(fails)) {}

  std::string why_not(sdk::GraphView graph, sdk::NodeView node) const override {
    ++fake_counts().questions;
    const bool known = node.op() == "Neg" || node.op() == "Exp" || node.op() == "Reshape";
    return known && graph.dtype(node.output()) == TENON_F32 && !graph.is_constant(node.input(0)) ? "" : "not faked";
  }

  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override {
    ++fake_counts().prepares;
    if (fail == "prepare") sdk::unsupported("the fake's compiler failed");
    return std::make_unique<FakeProgram>(graph, fail);
  }

  std::unique_ptr<sdk::Buffer> create_buffer(uint64_t bytes) override { return std::make_unique<FakeBuffer>(bytes); }

  std::string fail;
};

struct FakeBackend final : sdk::Backend {
  static constexpr const char* kVersion = "1";
  static constexpr int32_t kDefaultPriority = 20;
  static constexpr bool kHasBuffers = true;

  explicit FakeBackend(sdk::Services services) {
    if (services.cache_get("kernel") == "compiled") ++fake_counts().cache_hits;
    services.cache_put("kernel", "compiled");
  }

  std::vector<sdk::DeviceInfo> list_devices() override { return {{"gpu", {{"device_type", "discrete_gpu"}}}}; }

  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) override {
    return std::make_unique<FakeDevice>(args.options.contains("fail") ? args.options.at("fail") : "");
  }
};

}  // namespace

FakeCounts& fake_counts() {
  static FakeCounts counts;
  return counts;
}

const tenon_plugin* fake_plugin() {
  static const tenon_plugin table = sdk::plugin_table<FakeBackend>();
  std::construct_at(&fake_counts());
  return &table;
}

}  // namespace tenon::test
