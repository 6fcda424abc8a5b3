#include "remote/proxy.hpp"

#include "remote/attachments.hpp"
#include "remote/graph_transfer.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core {
namespace {

constexpr auto kNoResults = [](Decoder& /*reply*/) {};

// A run that took less than this last time is waited for without sleeping.
constexpr std::chrono::microseconds kLongestSpin{1000};

// Spinning keeps the two processes on different cores. Beyond this, moving the tensors between those costs more.
constexpr size_t kMostBytesToSpin = size_t{256} << 10;

// An open device.
struct Connection {
  std::unique_ptr<Worker> worker;
  Milliseconds timeout;
  AccountPtr account;
  std::unique_ptr<Attachments> attachments = std::make_unique<Attachments>(*worker, timeout);
};

// Something in the worker, which goes when this does.
class Remote {
 public:
  explicit Remote(const Connection& connection)
      : connection_(connection), id_(connection.worker->new_id()), charge_(connection.account) {}
  Remote(const Remote&) = delete;
  Remote& operator=(const Remote&) = delete;
  ~Remote() { connection_.worker->release(id_); }

  ObjectId id() const { return id_; }
  const Connection& connection() const { return connection_; }

  template <class Write, class Read>
  void call(Request request, const Write& write, const Read& read) {
    request.timeout = connection_.timeout;
    request.charge = &charge_;
    connection_.worker->call(request, write, read);
  }

 private:
  const Connection& connection_;
  ObjectId id_;
  Charge charge_;
};

class ProxyBuffer final : public sdk::Buffer {
 public:
  ProxyBuffer(const Connection& connection, uint64_t bytes) : remote_(connection) {
    call(Call::kCreateBuffer, "allocating memory", bytes, {});
  }

  ObjectId id() const { return remote_.id(); }

  void upload(const void* data, size_t bytes) override {
    const SharedMemory memory(bytes + 1);
    std::memcpy(memory.data(), data, bytes);
    call(Call::kUpload, "uploading", bytes, std::array{memory.handle()});
  }

  void download(void* data, size_t bytes) override {
    const SharedMemory memory(bytes + 1);
    call(Call::kDownload, "downloading", bytes, std::array{memory.handle()});
    std::memcpy(data, memory.data(), bytes);
  }

 private:
  // Several threads may read one buffer at once, so these calls charge nothing.
  void call(Call what, const char* activity, uint64_t bytes, std::span<const RawHandle> handles) const {
    const auto write = [&](std::string& message) {
      encode(message, id());
      encode(message, bytes);
    };
    const std::array objects{id()};
    remote_.connection().worker->call({what, activity, remote_.connection().timeout, handles, objects}, write,
                                      kNoResults);
  }

  Remote remote_;
};

// A bind is only noted here, and travels with the run that follows.
class ProxyExecution final : public sdk::Execution {
 public:
  ProxyExecution(const Remote& program, sdk::GraphView graph)
      : program_(program), graph_(graph), memory_charge_(program.connection().account) {
    request_.program = program.id();
    request_.operands.resize(graph.inputs().size() + graph.outputs().size());
    blocks_.resize(request_.operands.size());
  }

  void bind(const tenon_bind_args& args) override {
    binding_.shapes.clear();
    binding_.contents.clear();
    binding_.words.clear();
    for (sdk::ValueId id = 0; id < args.value_count; ++id) {
      const sdk::DimsView dims = sdk::dims_of(args.shapes[id]);
      binding_.shapes.push_back(args.shapes[id].rank);
      binding_.shapes.insert(binding_.shapes.end(), dims.begin(), dims.end());
      binding_.contents.push_back(args.contents[id] != nullptr ? std::ssize(binding_.words) : -1);
      if (args.contents[id] == nullptr) continue;
      const size_t bytes = sdk::byte_count(graph_.dtype(id), dims);
      binding_.words.resize(binding_.words.size() + bytes / 8 + 1);
      std::memcpy(binding_.words.data() + binding_.contents.back(), args.contents[id], bytes);
    }
    sizes_.clear();
    for (const std::span<const sdk::ValueId> ids : {graph_.inputs(), graph_.outputs()}) {
      for (const sdk::ValueId id : ids) {
        const sdk::DimsView dims = sdk::dims_of(args.shapes[id]);
        const bool known = args.shapes[id].rank != TENON_UNKNOWN && sdk::all_known(dims);
        sizes_.push_back(known ? sdk::byte_count(graph_.dtype(id), dims) : 0);
      }
    }
    request_.binds = true;
  }

  void run(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) override {
    try {
      exchange(inputs, outputs, control);
    } catch (...) {
      std::ranges::fill(blocks_, nullptr);
      throw;
    }
    std::ranges::fill(blocks_, nullptr);
  }

 private:
  void exchange(const tenon_operand* inputs, const tenon_operand* outputs, sdk::RunControl control) {
    const size_t input_count = graph_.inputs().size();
    if (!remote_) request_.execution = remote_.emplace(program_.connection()).id();
    place_operands(inputs, outputs);
    request_.strings.clear();
    for (size_t i = 0; i < input_count; ++i) {
      if (is_staged(i)) std::memcpy(staged(i), inputs[i].data, sizes_[i]);
      for (const tenon_string element : strings_in(graph_.inputs()[i], inputs[i].data, sizes_[i]))
        request_.strings.emplace_back(sdk::text_of(element));
    }
    made_strings_.clear();
    for (size_t i = 0; i < graph_.outputs().size(); ++i)
      made_strings_.push_back(strings_in(graph_.outputs()[i], outputs[i].data, sizes_[input_count + i]));
    try {
      send(control);
    } catch (const Abandoned&) {
      // The worker may still be using all these. The next run makes another execution, which has never been bound.
      withdraw_blocks();
      remote_.reset();
      memory_.reset();
      request_.binds = true;
      throw;
    } catch (const Error& error) {
      // A device may go on writing after its worker has been told to end.
      if (error.status() == TENON_DEVICE_LOST) withdraw_blocks();
      throw;
    }
    request_.binds = false;
    memory_is_new_ = false;
    for (size_t i = input_count; i < sizes_.size(); ++i) {
      void* to = outputs[i - input_count].data;
      if (is_staged(i) && made_strings_[i - input_count].empty()) std::memcpy(to, staged(i), sizes_[i]);
    }
  }

  bool is_staged(size_t operand) const {
    return request_.operands[operand].block == 0 && request_.operands[operand].offset != 0;
  }
  std::byte* staged(size_t operand) const { return memory_->data() + request_.operands[operand].offset; }

  void withdraw_blocks() {
    const std::span inputs = std::span(blocks_).first(graph_.inputs().size());
    const std::span outputs = std::span(blocks_).subspan(inputs.size());
    for (const std::shared_ptr<SharedBlock>& block : blocks_) {
      if (!block) continue;
      using enum SharedBlock::Use;
      const bool is_written = std::ranges::count(outputs, block) != 0;
      block->withdraw(!is_written ? kInput : std::ranges::count(inputs, block) != 0 ? kInputAndOutput : kOutput);
    }
  }

  // Nothing unless the worker can reach the operand where it lies. An output has its block to itself, but for an input
  // that it is appended to.
  OperandPlace place_in_block(size_t operand, void* data, std::span<const tenon_operand> outputs) {
    const size_t input_count = graph_.inputs().size();
    const bool is_output = operand >= input_count;
    const sdk::ValueId value = is_output ? graph_.outputs()[operand - input_count] : graph_.inputs()[operand];
    std::shared_ptr<SharedBlock> block = SharedBlock::find(data, sizes_[operand]);
    if (!block || graph_.dtype(value) == TENON_STRING) return {};
    const bool is_written =
        block->suits_output(data, sizes_[operand]) && std::ranges::count(outputs, data, &tenon_operand::data) == 1;
    const auto others = std::ranges::find(blocks_, block);
    if (is_output && (!is_written || (others != blocks_.end() && !is_appended_to(others - blocks_.begin(), block))))
      return {};
    const OperandPlace place{.block = program_.connection().attachments->attach(*block, is_written),
                             .offset = static_cast<uint64_t>(static_cast<std::byte*>(data) - block->data())};
    if (place.block != 0) blocks_[operand] = std::move(block);
    return place;
  }

  // Whether this operand is the block's only one so far, and fills it.
  bool is_appended_to(ptrdiff_t operand, const std::shared_ptr<SharedBlock>& block) const {
    return sizes_[static_cast<size_t>(operand)] == block->used() && std::ranges::count(blocks_, block) == 1;
  }

  // Nothing for another type.
  std::span<tenon_string> strings_in(sdk::ValueId id, void* data, size_t bytes) const {
    if (graph_.dtype(id) != TENON_STRING || data == nullptr) return {};
    return {static_cast<tenon_string*>(data), bytes / sizeof(tenon_string)};
  }

  void place_operands(const tenon_operand* inputs, const tenon_operand* outputs) {
    size_t end = sizeof(RunSignals);
    size_t total = 0;
    objects_.assign({request_.program, request_.execution});
    for (size_t i = 0; i < sizes_.size(); ++i) {
      const tenon_operand& operand = i < graph_.inputs().size() ? inputs[i] : outputs[i - graph_.inputs().size()];
      const auto* buffer = static_cast<const ProxyBuffer*>(sdk::Buffer::of(operand));
      OperandPlace& place = request_.operands[i] =
          operand.data != nullptr ? place_in_block(i, operand.data, {outputs, graph_.outputs().size()})
                                  : OperandPlace{buffer != nullptr ? buffer->id() : 0};
      if (place.buffer != 0 || place.block != 0) objects_.push_back(place.buffer + place.block);
      if (operand.data == nullptr) continue;
      total += sizes_[i];
      if (place.block == 0) place.offset = std::exchange(end, end + sdk::round_up(sizes_[i], sdk::kAlignment));
    }
    if (end > touched_bytes_) memory_charge_.resize(end);
    touched_bytes_ = std::max(touched_bytes_, end);
    if (!memory_ || memory_->size() < end) {
      memory_.reset();
      // Pages that are never touched cost nothing, so there is room to grow.
      memory_ = std::make_shared<SharedMemory>(end + end / 4);
      memory_is_new_ = true;
    }
    request_.brings_memory = memory_is_new_;
    request_.spins = last_time_ < kLongestSpin && total <= kMostBytesToSpin;
  }

  void send(sdk::RunControl control) {
    std::shared_ptr<RunSignals> signals(memory_, reinterpret_cast<RunSignals*>(memory_->data()));
    request_.is_profiled = control.is_profiled();
    signals->cancelled = 0;
    signals->is_binding = request_.binds ? 1 : 0;
    signals->progress = 0;
    const std::array handles{memory_->handle()};
    const auto write = [&](std::string& message) {
      encode(message, request_);
      if (request_.binds) encode(message, binding_);
    };
    const auto read = [&](Decoder& reply) {
      for (auto count = reply.read<uint64_t>(); count > 0; --count) take(reply.read<DynamicOutput>(), control);
      for (const NodeTime& time : reply.read<std::vector<NodeTime>>()) {
        if (control.is_profiled()) control.abi()->note_time(control.abi()->context, time.node, time.seconds);
      }
      for (const std::span<tenon_string> elements : made_strings_) {
        for (tenon_string& element : elements) element = control.make_string(reply.read<std::string_view>());
      }
    };
    const auto start = Clock::now();
    remote_.value().call(
        {.call = Call::kRun,
         .activity = "running",
         .handles = std::span(handles).first(memory_is_new_ ? 1 : 0),
         .objects = objects_,
         .spin = request_.spins ? std::min<Clock::duration>(2 * last_time_, kLongestSpin) : Clock::duration(),
         .most_reply_bytes = SIZE_MAX / 2,
         .signals = std::move(signals),
         .control = control.abi()},
        write, read);
    last_time_ = Clock::now() - start;
  }

  void take(const DynamicOutput& output, sdk::RunControl control) {
    size_t bytes = SIZE_MAX;
    if (output.index < graph_.outputs().size() &&
        std::ranges::all_of(output.dims, [](int64_t size) { return size >= 0; })) {
      sdk::catch_all([&] { bytes = sdk::byte_count(graph_.dtype(graph_.outputs()[output.index]), output.dims); },
                     [](tenon_status, const char*) {});
    }
    if (bytes != output.bytes.size()) throw Malformed();
    void* data = control.allocate_output(output.index, output.dims);
    made_strings_[output.index] = strings_in(graph_.outputs()[output.index], data, bytes);
    if (made_strings_[output.index].empty()) std::ranges::copy(output.bytes, static_cast<char*>(data));
  }

  const Remote& program_;
  sdk::GraphView graph_;
  std::optional<Remote> remote_;
  std::shared_ptr<SharedMemory> memory_;
  bool memory_is_new_ = false;
  size_t touched_bytes_ = 0;  // of that memory
  Charge memory_charge_;
  RunRequest request_;
  Binding binding_;
  std::vector<ObjectId> objects_;                      // that the run uses
  std::vector<std::shared_ptr<SharedBlock>> blocks_;   // of the operands, during a run
  std::vector<size_t> sizes_;                          // of the operands
  std::vector<std::span<tenon_string>> made_strings_;  // by output
  Clock::duration last_time_{};
};

class ProxyProgram final : public sdk::Program {
 public:
  ProxyProgram(const Connection& connection, sdk::GraphView graph) : remote_(connection), graph_(graph) {
    const GraphSender sender(graph);
    const auto write = [&](std::string& message) {
      encode(message, remote_.id());
      encode(message, sender.description());
    };
    const std::array objects{remote_.id()};
    remote_.call(
        {.call = Call::kPrepare, .activity = "preparing a model", .handles = sender.handles(), .objects = objects},
        write, [&](Decoder& reply) {
          reply.into(shared_inputs_);
          if (shared_inputs_.size() > graph.outputs().size()) throw Malformed();
        });
  }

  static std::vector<uint64_t> shared_inputs(const sdk::Program& program) {
    return static_cast<const ProxyProgram&>(program).shared_inputs_;
  }

  std::unique_ptr<sdk::Execution> create_execution() const override {
    return std::make_unique<ProxyExecution>(remote_, graph_);
  }

 private:
  Remote remote_;
  sdk::GraphView graph_;
  std::vector<uint64_t> shared_inputs_;
};

class ProxyDevice final : public sdk::Device {
 public:
  explicit ProxyDevice(Connection connection) : connection_(std::move(connection)) {}

  std::vector<std::string> judge(sdk::GraphView graph) const override {
    const GraphSender sender(graph);
    std::vector<std::string> reasons;
    connection_.worker->call(
        {Call::kSupports, "judging ops", connection_.timeout, sender.handles()},
        [&](std::string& message) { encode(message, sender.description()); },
        [&](Decoder& reply) {
          reply.into(reasons);
          if (reasons.size() != graph.node_count()) throw Malformed();
        });
    return reasons;
  }

  std::unique_ptr<sdk::Program> prepare(sdk::GraphView graph) override {
    return std::make_unique<ProxyProgram>(connection_, graph);
  }

  std::unique_ptr<sdk::Buffer> create_buffer(uint64_t bytes) override {
    return std::make_unique<ProxyBuffer>(connection_, bytes);
  }

 private:
  Connection connection_;
};

}  // namespace

LinkPtr make_proxy(std::unique_ptr<Worker> worker, bool has_buffers, Milliseconds timeout, AccountPtr account) {
  const auto is_blameless = [&own = *worker] { return own.is_lost_blamelessly(); };
  return std::make_shared<Link>(
      std::make_unique<ProxyDevice>(Connection{std::move(worker), timeout, std::move(account)}),
      sdk::device_table(has_buffers), is_blameless, ProxyProgram::shared_inputs);
}

}  // namespace tenon::core
