// The CPU plugin, with memory of its own, and a fault at any call of the ABI.
//
// At each call it reads the words MODE CALL [DRIVER_VERSION] from the file beside it whose name ends in ".fault", and
// adds a line to the one that ends in ".calls". So each copy of it can misbehave in its own way, from any moment on.
//
// Modes: crash, exit, hang, leak, print, garble (writes nonsense to the host), lost, full, fail, cancel (though nobody
// did), and at `run` also spin (hangs, while asking if it is cancelled), crawl (slow, with progress), lie, nan, and
// lie_if_fancy and crash_if_fancy (unless that feature is masked).
// Also at `run`: scribble writes to its first input, and relapse to the first output of the run before.
// At any call, slow sleeps with no look at the cancel flag, and starve aborts as a driver does that gets no memory.
#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <thread>

#include "cpu_calls.hpp"
#include "tenon/sdk/extensions.hpp"
#include "tenon/sdk/plugin.hpp"

namespace {

using namespace tenon;
using namespace tenon::mischief;
using namespace std::chrono_literals;
using std::this_thread::sleep_for;

struct Orders {
  std::string mode;
  std::string call;
  std::string version;
};

Orders read_orders() {
  Orders orders;
  std::ifstream(own_file() += ".fault") >> orders.mode >> orders.call >> orders.version;
  return orders;
}

// Returns the mode if it is one for the caller to act on.
std::string enter(const char* call) {
  const Orders orders = read_orders();
  std::string mode = orders.call == call ? orders.mode : "";
  std::ofstream(own_file() += ".calls", std::ios::app) << call << (mode.empty() ? "" : " faulted") << '\n';
  if (mode == "crash") crash();
  if (mode == "exit") std::_Exit(0);
  if (mode == "starve") errno = ENOMEM, std::abort();
  if (mode == "slow") {
    sleep_for(150ms);
    std::ofstream(own_file() += ".calls", std::ios::app) << call << " woke\n";
  }
  while (mode == "hang") sleep_for(1h);
  if (mode == "garble") garble("this is not what was agreed");
  for (int i = 0; i < 50 && mode == "leak"; ++i) {
    leak_a_handle();
    static_cast<void>(*new std::string(100000, 'x'));  // NOLINT(clang-analyzer-*)
  }
  for (int i = 0; i < 5000 && mode == "print"; ++i)
    static_cast<void>(std::fputs("a driver's endless chatter\n", i % 2 != 0 ? stdout : stderr));
  return mode;
}

// For a call that can report a failure.
std::string attempt(const char* call) {
  std::string mode = enter(call);
  if (mode == "lost") sdk::fail(TENON_DEVICE_LOST, "the planted loss");
  if (mode == "full") sdk::fail(TENON_OUT_OF_MEMORY, "the planted lack of memory");
  if (mode == "fail") sdk::fail(-99, "the planted failure");
  if (mode == "cancel") sdk::fail(TENON_CANCELLED, "the planted cancellation");
  return mode;
}

// The CPU plugin's handles are objects of the same SDK.
template <class Object, class Create, class... Arguments>
std::unique_ptr<Object> from_cpu(Create create, Arguments... arguments) {
  std::array<char, 256> text{};
  tenon_message message{text.data(), text.size()};
  tenon_backend* made = nullptr;
  if (create(arguments..., &made, &message) != TENON_OK) sdk::fail(TENON_FAILED, text.data());
  return std::unique_ptr<Object>(reinterpret_cast<Object*>(made));
}

struct Buffer final : sdk::Buffer {
  explicit Buffer(uint64_t size) : words(size / 8 + 1) {}
  ~Buffer() override { enter("release_buffer"); }
  void upload(const void* data, size_t bytes) override {
    attempt("upload");
    std::memcpy(words.data(), data, bytes);
  }
  void download(void* data, size_t bytes) override {
    attempt("download");
    std::memcpy(data, words.data(), bytes);
  }
  std::vector<int64_t> words;
};

struct Execution final : sdk::Execution {
  Execution(std::unique_ptr<sdk::Execution> given, sdk::GraphView view, bool fancy)
      : real(std::move(given)), graph(view), is_fancy(fancy) {}
  ~Execution() override { enter("release_execution"); }

  void bind(const tenon_bind_args& args) override {
    attempt("bind");
    call_cpu(cpu().bind, *real, &args);
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    const std::string mode = attempt("run");
    if (mode == "crash_if_fancy" && is_fancy) crash();
    for (; mode == "spin"; sleep_for(1ms)) control.throw_if_cancelled();
    for (int i = 0; i < 30 && mode == "crawl"; ++i) control.step(0, [] { sleep_for(50ms); });
    if (mode == "scribble") *static_cast<volatile char*>(inputs[0].data) = 1;
    if (mode == "relapse") *last_output = 1;
    last_output = static_cast<char*>(outputs[0].data);
    const std::vector<tenon_operand> results = in_host_memory({outputs, graph.outputs().size()});
    call_cpu(cpu().run, *real, in_host_memory({inputs, graph.inputs().size()}).data(), results.data(), control.abi());
    if (results[0].data == nullptr || graph.dtype(graph.outputs()[0]) != TENON_F32) return;
    if (mode == "lie" || (mode == "lie_if_fancy" && is_fancy)) *static_cast<float*>(results[0].data) += 3;
    if (mode == "nan") *static_cast<float*>(results[0].data) = NAN;
  }

  void wait() override { attempt("wait"); }

  static std::vector<tenon_operand> in_host_memory(std::span<const tenon_operand> given) {
    std::vector<tenon_operand> operands;
    for (const tenon_operand& each : given)
      operands.push_back(
          {nullptr, each.buffer != nullptr ? static_cast<Buffer*>(sdk::Buffer::of(each))->words.data() : each.data});
    return operands;
  }

  std::unique_ptr<sdk::Execution> real;
  sdk::GraphView graph;
  bool is_fancy;
  volatile char* last_output = nullptr;
};

struct Program final : sdk::Program {
  Program(std::unique_ptr<sdk::Program> given, sdk::GraphView view, bool fancy)
      : real(std::move(given)), graph(view), is_fancy(fancy) {}
  ~Program() override { enter("release_program"); }

  std::unique_ptr<sdk::Execution> create_execution() const override {
    attempt("create_execution");
    return std::make_unique<Execution>(real->create_execution(), graph, is_fancy);
  }

  std::unique_ptr<sdk::Program> real;
  sdk::GraphView graph;
  bool is_fancy;
};

std::atomic<const tenon_in_place*> cpus_in_place;

size_t shared_input(const sdk::Program& program, size_t output) {
  const sdk::Program* real = static_cast<const Program&>(program).real.get();
  return cpus_in_place.load()->shared_input(reinterpret_cast<const tenon_program*>(real), output);
}

struct Device final : sdk::Device {
  Device(std::unique_ptr<sdk::Device> given, bool fancy) : real(std::move(given)), is_fancy(fancy) {}
  ~Device() override { enter("release_device"); }

  std::vector<std::string> judge(sdk::GraphView graph) const override {
    attempt("supports");
    return real->judge(graph);
  }
  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override {
    attempt("prepare");
    return std::make_unique<Program>(real->prepare(graph), graph, is_fancy);
  }
  std::unique_ptr<sdk::Buffer> create_buffer(uint64_t bytes) override {
    attempt("create_buffer");
    return std::make_unique<Buffer>(bytes);
  }

  std::unique_ptr<sdk::Device> real;
  bool is_fancy;
};

struct Backend final : sdk::Backend {
  static constexpr const char* kVersion = "1";
  static constexpr int32_t kDefaultPriority = 50;
  static constexpr bool kHasBuffers = true;

  explicit Backend(sdk::Services services) {
    attempt("create_backend");
    real = from_cpu<sdk::Backend>(cpu().create_backend, services.abi());
  }
  ~Backend() override { enter("release_backend"); }

  std::vector<sdk::DeviceInfo> list_devices() override {
    attempt("list_devices");
    return {{"0",
             {{"device_type", "accelerator"}, {"features", "fancy plain"}, {"driver_version", read_orders().version}}}};
  }
  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) override {
    attempt("open_device");
    return std::make_unique<Device>(real->open_device({"0"}), args.allows("fancy"));
  }
  const void* get_extension(std::string_view name, uint32_t revision) noexcept override {
    enter("get_extension");
    cpus_in_place = static_cast<const tenon_in_place*>(real->get_extension(TENON_IN_PLACE_EXTENSION, 1));
    return sdk::offer_in_place<shared_input>(name, revision);
  }

  std::unique_ptr<sdk::Backend> real;
};

const std::string kLoaded = enter("load");

}  // namespace

const tenon_plugin* TENON_CALL tenon_plugin_entry(uint32_t /*host_abi_version*/) {
  static const tenon_plugin table = sdk::plugin_table<Backend>();
  enter("entry");
  return &table;
}
