// Runs, with their lists of names and values. A small one allocates only its results.
#include "library/session.hpp"

namespace tenon::ort {
namespace {

template <class T>
using ShortList = sdk::SmallVector<T, 16>;

// Clients know a terminated run by these words.
constexpr const char* kTerminated = "Exiting due to terminate flag being set to true.";

// They know the usual mistakes by their first words too, so those go in front of Tenon's.
std::string heading_for(const OrtSession& session, const RunLists& lists) {
  const std::vector<tenon_port> optional = session.session.model().optional_inputs();
  std::vector<tenon_port> ports = session.inputs;
  ports.insert(ports.end(), optional.begin(), optional.end());
  for (size_t i = 0; i < lists.inputs.size(); ++i) {
    const std::string_view name = lists.input_names[i];
    const auto port = std::ranges::find(ports, name, &tenon_port::name);
    if (port == ports.end()) return concat("Invalid input name: ", name, ". ");
    const ClientTensor& given = lists.inputs[i]->tensor();
    if (given.dtype() != port->dtype) return "Unexpected input data type. ";
    if (port->shape.rank <= 0) continue;
    if (std::ssize(given.dims()) != port->shape.rank) return concat("Invalid rank for input: ", name, ". ");
    if (!std::ranges::equal(given.dims(), sdk::dims_of(port->shape), sdk::may_equal))
      return concat("Got invalid dimensions for input: ", name, ". ");
  }
  for (const tenon_port& port : session.inputs) {
    if (std::ranges::count(lists.input_names, std::string_view(port.name)) == 0)
      return concat("Missing Input: ", port.name, ". ");
  }
  return "";
}

class RunCall {
 public:
  RunCall(const OrtSession& session, const RunLists& lists)
      : session_(session),
        lists_(lists),
        results_(session.outputs.size()),
        wanted_(session.outputs.size()),
        firsts_(session.outputs.size()) {
    if (lists.outputs.empty()) invalid("no output is asked for");
    for (size_t i = 0; i < lists.inputs.size(); ++i) add_input(lists.input_names[i], lists.inputs[i]);
    for (size_t i = 0; i < lists.outputs.size(); ++i) add_output(lists.output_names[i], lists.outputs[i]);
  }
  RunCall(const RunCall&) = delete;
  RunCall& operator=(const RunCall&) = delete;
  ~RunCall() { std::ranges::for_each(results_, tenon_tensor_release); }

  void run(const tenon_cancel* cancel, const ProfileFile* profile) {
    const tenon_run_options options{sizeof(tenon_run_options), cancel,
                                    profile != nullptr ? profile->profile().get() : nullptr, nullptr, wanted_.data()};
    try {
      detail::call(tenon_session_run, session_.session.get(), inputs_.data(), inputs_.size(), results_.data(),
                   results_.size(), &options);
    } catch (const Error& error) {
      if (error.status() == TENON_CANCELLED) fail(ORT_FAIL, kTerminated);
      if (error.status() == TENON_INVALID) invalid(heading_for(session_, lists_), error.what());
      throw;
    }
  }

  // After a failure, the client's list is as it was.
  void hand_over() {
    ShortList<OrtValue*> made(lists_.outputs.size());
    try {
      for (size_t i = 0; i < made.size(); ++i) made[i] = deliver(i, made);
    } catch (...) {
      std::ranges::for_each(made, release_value);
      throw;
    }
    for (size_t i = 0; i < made.size(); ++i) {
      if (made[i] != nullptr) lists_.outputs[i] = made[i];
    }
  }

 private:
  static void check_name(const char* name, const char* noun) {
    if (name == nullptr || *name == '\0') invalid("an ", noun, " has no name");
  }

  void add_input(const char* name, const OrtValue* value) {
    check_name(name, "input");
    if (value == nullptr) invalid("input \"", name, "\" is NULL");
    const ClientTensor& tensor = value->tensor();
    inputs_.push_back({name, (tensor.shared() ? tensor.shared() : copies_.emplace_back(tensor.copy())).get()});
  }

  void add_output(const char* name, const OrtValue* given) {
    check_name(name, "output");
    const size_t index = session_.output_index(name);
    indexes_.push_back(index);
    if (given != nullptr) require_host_memory(given->tensor().place());
    if (std::exchange(wanted_[index], 1) != 0) return;
    firsts_[index] = indexes_.size() - 1;
    if (given != nullptr) tenon_tensor_retain(results_[index] = given->tensor().shared().get());
  }

  // NULL for an output that the client brought its own value for.
  OrtValue* deliver(size_t position, std::span<OrtValue* const> made) {
    const size_t index = indexes_[position];
    const size_t first = firsts_[index];
    const OrtValue* given = lists_.outputs[position];
    if (first != position) {
      const OrtValue& earlier = made[first] != nullptr ? *made[first] : *lists_.outputs[first];
      if (given == nullptr) return ValuePtr::to(earlier).hand_over();
      given->tensor().assign(earlier.tensor().copy());
    } else if (given == nullptr) {
      return tensor_value(Tensor(std::exchange(results_[index], nullptr))).hand_over();
    } else if (!given->tensor().shared()) {
      given->tensor().assign(Tensor(std::exchange(results_[index], nullptr)));
    }
    return nullptr;
  }

  const OrtSession& session_;
  const RunLists& lists_;
  ShortList<tenon_input> inputs_;
  std::vector<Tensor> copies_;        // of the inputs that Tenon can't use where they lie
  ShortList<size_t> indexes_;         // among the model's outputs, of each that is asked for
  ShortList<tenon_tensor*> results_;  // these three go by the model's outputs
  ShortList<int32_t> wanted_;
  ShortList<size_t> firsts_;  // where it is first asked for
};

RunLists lists_of(const char* const* input_names, const OrtValue* const* inputs, size_t input_count,
                  const char* const* output_names, size_t output_count, OrtValue** outputs) {
  return {list_of(input_names, input_count, "inputs' names"), list_of(inputs, input_count, "inputs"),
          list_of(output_names, output_count, "outputs' names"), list_of(outputs, output_count, "outputs")};
}

// The client keeps its lists and options until the callback, which may release the session.
void start_run(OrtSession& session, const OrtRunOptions* options, const RunLists& lists, RunAsyncCallbackFn callback,
               void* context) {
  if (callback == nullptr) invalid("the run has no callback");
  const auto tell = [outputs = lists.outputs, callback, context](const Task<void>& ended) {
    OrtStatus* status = nullptr;
    try {
      ended.result();
    } catch (...) {
      status = current_status(make_status);
    }
    callback(context, outputs.data(), status == nullptr ? outputs.size() : 0, status);
  };
  session.start_task([&session, options, lists] { run(session, options, lists); }, {.on_end = tell});
}

}  // namespace

void run(OrtSession& session, const OrtRunOptions* options, const RunLists& lists) {
  RunCall call(session, lists);
  std::shared_ptr<const ProfileFile> profile = session.profile();
  const bool has_own_profile = !profile && options != nullptr && options->profile_prefix;
  if (has_own_profile) profile = std::make_shared<ProfileFile>(*options->profile_prefix);
  call.run(options != nullptr ? options->cancel().get() : nullptr, profile.get());
  if (has_own_profile) profile->write();
  if (options != nullptr && value_of(options->config, "memory.enable_memory_arena_shrinkage") != nullptr)
    session.session.trim();
  call.hand_over();
}

void add_runs(Api& api) {
  using Names = const char* const*;
  api.Run =
      guarded([](OrtSession& session, const OrtRunOptions* options, Names input_names, const OrtValue* const* inputs,
                 size_t input_count, Names output_names, size_t output_count, OrtValue** outputs) {
        run(session, options, lists_of(input_names, inputs, input_count, output_names, output_count, outputs));
      });
  api.RunAsync = guarded([](OrtSession& session, const OrtRunOptions* options, Names input_names,
                            const OrtValue* const* inputs, size_t input_count, Names output_names, size_t output_count,
                            OrtValue** outputs, RunAsyncCallbackFn callback, void* context) {
    start_run(session, options, lists_of(input_names, inputs, input_count, output_names, output_count, outputs),
              callback, context);
  });
}

}  // namespace tenon::ort
