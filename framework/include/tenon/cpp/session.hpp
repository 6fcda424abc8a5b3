// Sessions, and where their nodes run. See tenon/c/session.h, tenon/c/state.h, tenon/c/profile.h and tenon/c/nodes.h.
#pragma once

#include "tenon/cpp/host.hpp"
#include "tenon/cpp/model.hpp"

namespace tenon {

struct SessionOptions {
  std::string backend{};
  bool strict = false;
  size_t max_concurrent_runs = 0;
  bool realtime = false;

  tenon_session_options abi() const {
    return {sizeof(tenon_session_options), strict ? 1 : 0, backend.c_str(), max_concurrent_runs, realtime ? 1 : 0};
  }
};

class NodeList : public detail::List<tenon_node_list, tenon_node_list_retain, tenon_node_list_release,
                                     tenon_node_list_count, tenon_node_list_at> {
 public:
  // JSON.
  std::string explain() const { return detail::text_of(tenon_node_list_explain, get()); }
};

inline NodeList preview_nodes(const Host& host, const Model& model, const SessionOptions& options = {}) {
  const tenon_session_options abi = options.abi();
  NodeList list;
  detail::call(tenon_host_preview_nodes, host.get(), model.get(), &abi, list.receive());
  return list;
}

using TimingList = detail::List<tenon_timing_list, tenon_timing_list_retain, tenon_timing_list_release,
                                tenon_timing_list_count, tenon_timing_list_at>;

class Profile : public detail::Handle<tenon_profile, tenon_profile_retain, tenon_profile_release> {
 public:
  Profile() { detail::call(tenon_profile_create, receive()); }
  std::string trace() const { return detail::text_of(tenon_profile_trace, get()); }

  TimingList timings() const {
    TimingList list;
    detail::call(tenon_profile_timings, get(), list.receive());
    return list;
  }
};

struct StateOptions {
  std::map<std::string, std::string> carries{};  // for each output, its input; empty for the usual names
  int64_t capacity = 0;
};

// Session::state makes one.
class State : public detail::Handle<tenon_state, tenon_state_retain, tenon_state_release> {
 public:
  // For each output, its input.
  std::map<std::string, std::string> carries() const {
    std::map<std::string, std::string> all;
    for (size_t i = 0; const tenon_carry* each = tenon_state_carry(get(), i); ++i) all[each->output] = each->input;
    return all;
  }

  int64_t length() const { return tenon_state_length(get()); }
  void reset() const { detail::call(tenon_state_reset, get()); }
  void truncate(int64_t length) const { detail::call(tenon_state_truncate, get(), length); }

  Tensor read(const std::string& name) const {
    Tensor tensor;
    detail::call(tenon_state_read, get(), name.c_str(), tensor.receive());
    return tensor;
  }
};

struct RunOptions {
  std::optional<Cancel> cancel{};
  std::optional<Profile> profile{};
  std::vector<std::string> keep_on_device{};  // the names of outputs
  std::vector<std::string> outputs{};  // the same, of those to compute; empty for all. The others' tensors stay empty.
  std::optional<State> state{};        // the tensors of the outputs that it carries stay empty too

  tenon_run_options abi(const int32_t* kept = nullptr, const int32_t* wanted = nullptr) const {
    return {sizeof(tenon_run_options),
            cancel ? cancel->get() : nullptr,
            profile ? profile->get() : nullptr,
            kept,
            wanted,
            state ? state->get() : nullptr};
  }
};

using Inputs = std::map<std::string, Tensor>;

namespace detail {

inline size_t output_index(const tenon_model* model, std::string_view name) {
  for (size_t i = 0; const tenon_port* port = tenon_model_output(model, i); ++i) {
    if (name == port->name) return i;
  }
  throw Error(TENON_INVALID, "the model has no output \"" + std::string(name) + '"');
}

// 1 for each output that is named, and 0 for the others. Empty if none is.
inline std::vector<int32_t> output_flags(const tenon_model* model, const std::vector<std::string>& names) {
  std::vector<int32_t> flags(names.empty() ? 0 : tenon_model_output_count(model));
  for (const std::string& name : names) flags[output_index(model, name)] = 1;
  return flags;
}

// Calls `run(handles)`, which fills in those that are NULL.
template <class Run>
void fill_outputs(std::span<Tensor> outputs, const Run& run) {
  ShortList<tenon_tensor*> handles(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) handles[i] = outputs[i].get();
  run(handles.data());
  for (size_t i = 0; i < outputs.size(); ++i) *outputs[i].receive() = handles[i];
}

}  // namespace detail

// In the model's order.
class Outputs : public std::vector<Tensor> {
 public:
  explicit Outputs(Model model) : vector(tenon_model_output_count(model.get())), model_(std::move(model)) {}

  const Tensor& named(std::string_view name) const { return at(detail::output_index(model_.get(), name)); }

 private:
  Model model_;
};

// NOLINTNEXTLINE(cppcoreguidelines-slicing): assignment takes the base by value, and the rest by itself
class Session : public detail::Handle<tenon_session, tenon_session_retain, tenon_session_release> {
 public:
  Session(const Host& host, Model model, const SessionOptions& options = {}) : model_(std::move(model)) {
    const tenon_session_options abi = options.abi();
    detail::call(tenon_session_create, host.get(), model_.get(), &abi, receive());
  }

  static Task<Session> create_async(const Host& host, const Model& model, const SessionOptions& options = {},
                                    TaskOptions<Session> task = {}) {
    return start_task([=] { return Session(host, model, options); }, std::move(task));
  }

  const Model& model() const { return model_; }

  Outputs run(const Inputs& inputs, const RunOptions& options = {}) const {
    Outputs outputs(model_);
    run_into(inputs, outputs, options);
    return outputs;
  }

  // Leave the inputs' elements unchanged until the task has ended.
  Task<Outputs> run_async(const Inputs& inputs, const RunOptions& options = {}, TaskOptions<Outputs> task = {}) const {
    return start_task([self = *this, inputs, options] { return self.run(inputs, options); }, std::move(task));
  }

  // Writes into those of `outputs` that hold a tensor, and makes the others.
  void run_into(const Inputs& inputs, std::span<Tensor> outputs, const RunOptions& options = {}) const {
    detail::ShortList<tenon_input> named(inputs.size());
    size_t count = 0;
    for (const auto& [name, tensor] : inputs) named[count++] = {name.c_str(), tensor.get()};
    const std::vector<int32_t> kept = detail::output_flags(model_.get(), options.keep_on_device);
    const std::vector<int32_t> wanted = detail::output_flags(model_.get(), options.outputs);
    const tenon_run_options abi =
        options.abi(kept.empty() ? nullptr : kept.data(), wanted.empty() ? nullptr : wanted.data());
    detail::fill_outputs(outputs, [&](tenon_tensor** handles) {
      detail::call(tenon_session_run, get(), named.data(), count, handles, outputs.size(), &abi);
    });
  }

  State state(const StateOptions& options = {}) const {
    std::vector<tenon_carry> carries;
    carries.reserve(options.carries.size());
    for (const auto& [output, input] : options.carries) carries.push_back({output.c_str(), input.c_str()});
    const tenon_state_options abi{sizeof(tenon_state_options), carries.data(), carries.size(), options.capacity};
    State made;
    detail::call(tenon_state_create, get(), &abi, made.receive());
    return made;
  }

  // With "", it goes back to the host's choice.
  void use_backend(const std::string& backend) const {
    detail::call(tenon_session_use_backend, get(), backend.c_str());
  }

  void settle(int64_t timeout_ms = TENON_FOR_EVER) const { detail::call(tenon_session_settle, get(), timeout_ms); }
  void trim() const { detail::call(tenon_session_trim, get()); }

  NodeList nodes() const {
    NodeList list;
    detail::call(tenon_session_nodes, get(), list.receive());
    return list;
  }

 private:
  Model model_;
};

}  // namespace tenon
