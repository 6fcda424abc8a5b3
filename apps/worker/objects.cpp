#include "objects.hpp"

#include "platform/file_store.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::worker {
namespace {

// Less isn't worth a system call.
constexpr size_t kLeastReleasedBytes = size_t{16} << 10;

}  // namespace

Program::Program(LinkPtr device, Decoder& message, MessageSocket& socket)
    : link(std::move(device)),
      graph(receive_graph(message, socket)),
      handle(create_in_plugin(link->steps().release_program, link->steps().prepare, link->handle(), graph->abi())) {
  // The plugin has packed or uploaded most weights by now.
  const sdk::GraphView view(graph->abi());
  for (sdk::ValueId id = 0; id < view.value_count(); ++id) {
    const size_t bytes = view.is_constant(id) ? sdk::byte_count(view.dtype(id), view.dims(id)) : 0;
    if (bytes >= kLeastReleasedBytes) release_mapped_pages(view.value(id).data, bytes);
  }
}

WorkerExecution::WorkerExecution(std::shared_ptr<const Program> program)
    : program_(std::move(program)),
      steps_(program_->link->steps()),
      handle_(create_in_plugin(steps_.release_execution, steps_.create_execution, program_->handle.get())) {}

void WorkerExecution::bind(Decoder& message) {
  is_bound_ = false;
  message.into(binding_);
  shapes_.clear();
  contents_.clear();
  const int64_t* next = binding_.shapes.data();
  for (const int64_t start : binding_.contents) {
    shapes_.push_back({*next, next + 1});
    next += 1 + std::max<int64_t>(*next, 0);
    contents_.push_back(start >= 0 ? binding_.words.data() + start : nullptr);
  }
  args_ = {sizeof(tenon_bind_args), shapes_.size(), shapes_.data(), contents_.data()};
  call_plugin(steps_.bind, handle_.get(), &args_);
  is_bound_ = true;
}

void* WorkerExecution::allocate(size_t index, const tenon_shape& shape) {
  const sdk::GraphView graph(program_->graph->abi());
  const sdk::DimsView dims = sdk::dims_of(shape);
  if (index >= graph.outputs().size() || !sdk::all_known(dims)) invalid("no such output");
  const size_t bytes = sdk::byte_count(graph.dtype(graph.outputs()[index]), dims);
  Allocated& made = allocated_.emplace_back(Allocated{.words = std::vector<int64_t>(bytes / 8 + 1)});
  made.output = {index, {dims.begin(), dims.end()}, {reinterpret_cast<const char*>(made.words.data()), bytes}};
  return made.words.data();
}

// Nothing for another type, or for a dynamic output.
std::span<tenon_string> WorkerExecution::strings_in(sdk::ValueId id, void* data) const {
  if (sdk::GraphView(program_->graph->abi()).dtype(id) != TENON_STRING || data == nullptr) return {};
  return {static_cast<tenon_string*>(data), static_cast<size_t>(sdk::element_count(sdk::dims_of(shapes_[id])))};
}

void WorkerExecution::encode_strings(std::string& results) const {
  const sdk::GraphView graph(program_->graph->abi());
  for (size_t i = 0; i < graph.outputs().size(); ++i) {
    std::span<const tenon_string> elements = strings_in(graph.outputs()[i], operands_[graph.inputs().size() + i].data);
    for (const Allocated& each : allocated_) {
      if (each.output.index != i || graph.dtype(graph.outputs()[i]) != TENON_STRING) continue;
      elements = {reinterpret_cast<const tenon_string*>(each.words.data()),
                  each.output.bytes.size() / sizeof(tenon_string)};
    }
    for (const tenon_string element : elements) encode(results, sdk::text_of(element));
  }
}

void WorkerExecution::run(const RunRequest& request, std::span<const Holder> holders, std::string& results) {
  if (!is_bound_ || !memory_) fail(TENON_FAILED, "the execution has not been bound");
  signals().is_binding = 0;
  const std::vector<OperandPlace>& places = request.operands;
  times_.clear();
  operands_.clear();
  allocated_.clear();
  for (size_t i = 0; i < places.size(); ++i) {
    const auto& [buffer, block] = holders[i];
    std::byte* const start = block ? static_cast<std::byte*>(block->data) : memory_->data();
    operands_.push_back(
        {buffer ? buffer->handle.get() : nullptr, block || places[i].offset != 0 ? start + places[i].offset : nullptr});
  }
  texts_.clear();
  const std::span<const sdk::ValueId> inputs = sdk::GraphView(program_->graph->abi()).inputs();
  for (size_t i = 0, next = 0; i < inputs.size(); ++i) {
    for (tenon_string& element : strings_in(inputs[i], operands_[i].data))
      element = sdk::string_of(request.strings.at(next++));
  }
  static constexpr auto kSelf = [](void* context) -> WorkerExecution& {
    return *static_cast<WorkerExecution*>(context);
  };
  const auto note_time = [](void* context, size_t node, double seconds) noexcept {
    kSelf(context).times_.push_back({node, seconds});
  };
  const tenon_run_control control{
      .struct_size = sizeof(tenon_run_control),
      .context = this,
      .is_cancelled = [](void* context) -> int32_t { return kSelf(context).signals().cancelled != 0 ? 1 : 0; },
      .allocate_output =
          [](void* context, size_t index, const tenon_shape* shape, void** out_data) {
            return sdk::catch_all([&] { *out_data = kSelf(context).allocate(index, *shape); },
                                  [](tenon_status, const char*) {});
          },
      .note_progress =
          [](void* context, size_t node) {
            RunSignals& signals = kSelf(context).signals();
            signals.node.store(static_cast<uint32_t>(node), std::memory_order_relaxed);
            signals.progress.fetch_add(1, std::memory_order_relaxed);
          },
      .note_time = request.is_profiled ? +note_time : nullptr,
      .allocate_text =
          [](void* context, size_t bytes) {
            char* text = nullptr;
            sdk::catch_all([&] { text = kSelf(context).texts_.emplace_back(bytes, '\0').data(); },
                           [](tenon_status, const char*) {});
            return text;
          },
  };
  call_plugin(steps_.run, handle_.get(), operands_.data(), operands_.data() + program_->graph->abi()->input_count,
              &control);
  if (steps_.wait != nullptr) call_plugin(steps_.wait, handle_.get());
  encode<uint64_t>(results, allocated_.size());
  for (const Allocated& each : allocated_) encode(results, each.output);
  encode(results, times_);
  encode_strings(results);
}

}  // namespace tenon::worker
