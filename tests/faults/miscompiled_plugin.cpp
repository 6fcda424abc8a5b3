// The CPU plugin posing as a GPU, which runs a graph node by node and can go wrong at any op.
//
// At each run it reads the words MODE OP [LEAST] from the file beside it whose name ends in ".fault". The fault strikes
// nodes of that op, or with "any" of all, whose first input has at least LEAST elements. Each prepare, run and fault
// adds a line to the file that ends in ".calls".
//
// Modes that spoil the first output: scale, drop (leaves the latter half zero), nan, spikes, fused (scales, but only in
// a graph of several nodes) and round (honestly, in the last bits). Others: crash, exit, hang, lost, reject and slow.
#include <cmath>
#include <deque>
#include <fstream>
#include <thread>

#include "cpu_calls.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/sdk/plugin.hpp"

namespace {

using namespace tenon;
using namespace tenon::mischief;
using namespace std::chrono_literals;

struct Orders {
  Orders() { std::ifstream(own_file() += ".fault") >> mode >> op >> least; }

  std::string mode;
  std::string op;
  int64_t least = 0;
};

void note(const char* line) { std::ofstream(own_file() += ".calls", std::ios::app) << line << '\n'; }

double spoiled(const std::string& mode, double value, size_t index, size_t count) {
  if (mode == "scale" || mode == "fused") return value * 1.5 + static_cast<double>(index % 3);
  if (mode == "drop") return 2 * index >= count ? 0 : value;
  if (mode == "nan") return index % 11 == 0 ? NAN : value;
  if (mode == "spikes") return index % 37 == 0 ? value + (index % 2 == 0 ? 1000 : -1000) : value;
  return value * (index % 2 == 0 ? 1 + 3e-7 : 1 - 3e-7);
}

void strike(const std::string& mode, tenon_dtype dtype, void* data, size_t count) {
  note("fault");
  if (mode == "crash") crash();
  if (mode == "exit") std::_Exit(0);
  while (mode == "hang") std::this_thread::sleep_for(1h);
  if (mode == "lost") sdk::fail(TENON_DEVICE_LOST, "the planted loss");
  if (mode == "reject") sdk::fail(TENON_INVALID, "an index is out of range");
  if (mode == "slow") return std::this_thread::sleep_for(100ms);
  for (size_t i = 0; i < count && (sdk::is_float(dtype) || mode != "round"); ++i) {
    const double value = spoiled(mode, sdk::load_as<double>(dtype, data, i), i, count);
    sdk::store_as(dtype, data, i, sdk::is_float(dtype) || !std::isnan(value) ? value : -1e6);
  }
}

// One node as a graph of its own, with a value for each of its inputs and outputs.
struct Step {
  Step(sdk::Device& device, const tenon_graph& whole, const tenon_node& given) : node(given) {
    for (const uint32_t id : std::span(given.inputs, given.input_count)) inputs.push_back(add(whole, id, true));
    for (const uint32_t id : std::span(given.outputs, given.output_count)) outputs.push_back(add(whole, id, false));
    node.inputs = inputs.data();
    node.outputs = outputs.data();
    graph = {sizeof(tenon_graph), list.data(), list.size(), nodes.data(), 1,
             fed.data(),          fed.size(),  made.data(), made.size()};
    program = device.prepare(sdk::GraphView(&graph));
  }

  uint32_t add(const tenon_graph& whole, uint32_t id, bool is_input) {
    if (id == TENON_NO_VALUE) return id;
    const auto local = static_cast<uint32_t>(ids.size());
    ids.push_back(id);
    tenon_value& value = values.emplace_back(*whole.values[id]);
    if (is_input && value.kind == TENON_VALUE_COMPUTED) value.kind = TENON_VALUE_INPUT;
    if (value.kind == TENON_VALUE_INPUT) fed.push_back(local);
    if (!is_input) made.push_back(local);
    list.push_back(&value);
    return local;
  }

  tenon_node node;
  std::array<const tenon_node*, 1> nodes{&node};
  std::vector<uint32_t> ids;  // in the whole graph
  std::deque<tenon_value> values;
  std::vector<const tenon_value*> list;
  std::vector<uint32_t> inputs, outputs, fed, made;
  tenon_graph graph{};
  std::unique_ptr<sdk::Program> program;
};

struct Execution final : sdk::Execution {
  Execution(const std::deque<Step>& all, sdk::GraphView view) : steps(all), graph(view), memory(view.value_count()) {
    for (const Step& step : steps) states.push_back({step.program->create_execution()});
  }

  void bind(const tenon_bind_args& args) override {
    shapes = args.shapes;
    for (size_t i = 0; i < steps.size(); ++i) {
      State& state = states[i];
      state.shapes.clear();
      state.contents.clear();
      for (const uint32_t id : steps[i].ids) {
        state.shapes.push_back(args.shapes[id]);
        state.contents.push_back(args.contents[id]);
      }
      const tenon_bind_args bound{sizeof(tenon_bind_args), state.shapes.size(), state.shapes.data(),
                                  state.contents.data()};
      call_cpu(cpu().bind, *state.real, &bound);
    }
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    note("run");
    const Orders orders;
    std::vector<void*> places(graph.value_count());
    for (size_t i = 0; i < graph.inputs().size(); ++i) places[graph.inputs()[i]] = inputs[i].data;
    for (size_t i = 0; i < graph.outputs().size(); ++i) places[graph.outputs()[i]] = outputs[i].data;
    for (size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      const auto operands = [&](const std::vector<uint32_t>& locals) {
        std::vector<tenon_operand> list;
        for (const uint32_t local : locals) {
          const uint32_t id = step.ids[local];
          if (places[id] == nullptr) {
            memory[id].reserve(sdk::byte_count(graph.dtype(id), sdk::dims_of(shapes[id])));
            places[id] = memory[id].data();
          }
          list.push_back({nullptr, places[id]});
        }
        return list;
      };
      call_cpu(cpu().run, *states[i].real, operands(step.fed).data(), operands(step.made).data(), control.abi());
      if ((orders.op != step.node.op && orders.op != "any") || count_of(step.ids[0]) < orders.least) continue;
      const uint32_t result = step.ids[step.made[0]];
      if (orders.mode != "fused" || steps.size() > 1)
        strike(orders.mode, graph.dtype(result), places[result], static_cast<size_t>(count_of(result)));
    }
  }

  int64_t count_of(uint32_t id) const { return sdk::element_count(sdk::dims_of(shapes[id])); }

  struct State {
    std::unique_ptr<sdk::Execution> real;
    std::vector<tenon_shape> shapes{};
    std::vector<const void*> contents{};
  };

  const std::deque<Step>& steps;
  sdk::GraphView graph;
  std::vector<State> states;
  std::vector<sdk::AlignedBytes> memory;
  const tenon_shape* shapes = nullptr;
};

struct Program final : sdk::Program {
  Program(sdk::Device& device, sdk::GraphView view) : graph(view) {
    for (const tenon_node* node : std::span(view.abi()->nodes, view.node_count()))
      steps.emplace_back(device, *view.abi(), *node);
  }
  std::unique_ptr<sdk::Execution> create_execution() const override {
    return std::make_unique<Execution>(steps, graph);
  }

  sdk::GraphView graph;
  std::deque<Step> steps;
};

struct Device final : sdk::Device {
  explicit Device(std::unique_ptr<sdk::Device> given) : real(std::move(given)) {}

  // As a GPU, it leaves ops whose size data decides.
  std::vector<std::string> judge(sdk::GraphView graph) const override {
    std::vector<std::string> reasons = real->judge(graph);
    for (size_t i = 0; i < reasons.size(); ++i) {
      if (graph.abi()->nodes[i]->op == std::string_view("NonZero")) reasons[i] = "data decides its size";
    }
    return reasons;
  }
  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override {
    note("prepare");
    return std::make_unique<Program>(*real, graph);
  }

  std::unique_ptr<sdk::Device> real;
};

struct Backend final : sdk::Backend {
  static constexpr const char* kVersion = "1";
  static constexpr int32_t kDefaultPriority = 30;

  explicit Backend(sdk::Services services) : real(backend_of(TENON_CPU_PLUGIN, services)) {}

  std::vector<sdk::DeviceInfo> list_devices() override { return {{"0", {{"device_type", "integrated_gpu"}}}}; }
  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& /*args*/) override {
    return std::make_unique<Device>(real->open_device({"0"}));
  }

  // The CPU plugin's handles are objects of the same SDK.
  static std::unique_ptr<sdk::Backend> backend_of(const char* plugin, sdk::Services services) {
    std::array<char, 256> text{};
    tenon_message message{text.data(), text.size()};
    tenon_backend* made = nullptr;
    if (entry_of(plugin)(TENON_ABI_VERSION)->create_backend(services.abi(), &made, &message) != TENON_OK)
      sdk::fail(TENON_FAILED, text.data());
    return std::unique_ptr<sdk::Backend>(reinterpret_cast<sdk::Backend*>(made));
  }

  std::unique_ptr<sdk::Backend> real;
};

}  // namespace

TENON_DEFINE_PLUGIN(Backend)
