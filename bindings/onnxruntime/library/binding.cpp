// I/O binding: the lists of a run, kept from one to the next.
#include "library/allocators.hpp"
#include "library/session.hpp"

struct OrtIoBinding {
  struct Entry {
    std::string name;
    tenon::ort::ValuePtr value;
    bool is_given = false;  // else each run makes a new one, whose shape may differ
  };

  std::vector<Entry> inputs;
  mutable std::vector<Entry> outputs;
};

namespace tenon::ort {
namespace {

using Entry = OrtIoBinding::Entry;

// A name that is bound again keeps its position.
void set_entry(std::vector<Entry>& entries, std::string_view name, const OrtValue* value) {
  if (value != nullptr) require_host_memory(value->tensor().place());
  Entry entry{std::string(name), value != nullptr ? ValuePtr::to(*value) : ValuePtr(), value != nullptr};
  const auto found = std::ranges::find(entries, name, &Entry::name);
  (found != entries.end() ? *found : entries.emplace_back()) = std::move(entry);
}

void run_bound(OrtSession& session, const OrtRunOptions* options, const OrtIoBinding& binding) {
  sdk::SmallVector<const char*> input_names;
  sdk::SmallVector<const OrtValue*> inputs;
  for (const Entry& entry : binding.inputs) {
    input_names.push_back(entry.name.c_str());
    inputs.push_back(entry.value.get());
  }
  sdk::SmallVector<const char*> output_names;
  sdk::SmallVector<OrtValue*> outputs;
  for (Entry& entry : binding.outputs) {
    output_names.push_back(entry.name.c_str());
    outputs.push_back(entry.is_given ? entry.value.get() : nullptr);
  }
  run(session, options, {input_names, inputs, output_names, outputs});
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!binding.outputs[i].is_given) binding.outputs[i].value = ValuePtr(outputs[i]);
  }
}

// One after the other, with no NUL.
void copy_names(std::span<const Entry> entries, OrtAllocator& allocator, char*& out_text, size_t*& out_lengths) {
  std::string all;
  Allocated<size_t> lengths = allocate<size_t>(allocator, entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    all += entries[i].name;
    lengths.get()[i] = entries[i].name.size();
  }
  out_text = entries.empty() ? nullptr : copy_text(allocator, all);
  out_lengths = lengths.release();
}

// An output that no run has made yet is a value that holds nothing.
OrtValue** copy_values(std::span<const Entry> entries, OrtAllocator& allocator) {
  Allocated<OrtValue*> list = allocate<OrtValue*>(allocator, entries.size());
  const ValuePtr nothing(new OrtValue(ONNX_TYPE_UNKNOWN));
  std::ranges::transform(entries, list.get(),
                         [&](const Entry& entry) { return ValuePtr(entry.value ? entry.value : nothing).hand_over(); });
  return list.release();
}

}  // namespace

void add_binding(Api& api) {
  using Binding = OrtIoBinding;
  api.CreateIoBinding = guarded([](OrtSession&, Binding*& out) { out = new Binding(); });
  api.ReleaseIoBinding = release;
  api.BindInput = guarded(
      [](Binding& binding, std::string_view name, const OrtValue& value) { set_entry(binding.inputs, name, &value); });
  api.BindOutput = guarded(
      [](Binding& binding, std::string_view name, const OrtValue& value) { set_entry(binding.outputs, name, &value); });
  api.BindOutputToDevice = guarded([](Binding& binding, std::string_view name, const OrtMemoryInfo& place) {
    require_host_memory(place);
    set_entry(binding.outputs, name, nullptr);
  });
  api.ClearBoundInputs = [](Binding* binding) noexcept { binding->inputs.clear(); };
  api.ClearBoundOutputs = [](Binding* binding) noexcept { binding->outputs.clear(); };
  api.RunWithBinding = guarded([](OrtSession& session, const OrtRunOptions* options, const Binding& binding) {
    run_bound(session, options, binding);
  });
  api.GetBoundOutputNames =
      guarded([](const Binding& binding, OrtAllocator& allocator, char*& text, size_t*& lengths, size_t& count) {
        copy_names(binding.outputs, allocator, text, lengths);
        count = binding.outputs.size();
      });
  api.GetBoundOutputValues =
      guarded([](const Binding& binding, OrtAllocator& allocator, OrtValue**& out, size_t& count) {
        out = copy_values(binding.outputs, allocator);
        count = binding.outputs.size();
      });

  // A run is done with its tensors when it returns.
  api.SynchronizeBoundInputs = Hint();
  api.SynchronizeBoundOutputs = Hint();
}

}  // namespace tenon::ort
