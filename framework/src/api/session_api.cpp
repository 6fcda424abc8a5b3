#include "api/documents.hpp"
#include "api/handles.hpp"
#include "base/text.hpp"
#include "runtime/session.hpp"

using namespace tenon;
using namespace tenon::core;

static_assert(static_cast<int>(Placement::Kind::kUnchecked) == TENON_NODE_UNCHECKED);

struct tenon_session : Counted {
  tenon_session(const tenon_host& host, const tenon_model& model, const SessionOptions& options)
      : session(host.current(), model.model, options) {}
  Session session;
};

struct tenon_cancel : Counted {
  CancelFlag requested{false};
};

struct tenon_profile : Counted {
  Profile profile;
};

struct tenon_node_list : Counted {
  explicit tenon_node_list(RoutingSummary given) : summary(std::move(given)) {
    for (const Placement& node : summary.placements) {
      entries.push_back({.struct_size = sizeof(tenon_node_report),
                         .place = static_cast<tenon_node_place>(node.kind),
                         .name = node.name.c_str(),
                         .op = node.op.c_str(),
                         .backend = node.device ? node.device->backend.c_str() : "",
                         .device_id = node.device ? node.device->id.c_str() : "",
                         .reason = node.reason.c_str()});
    }
  }

  RoutingSummary summary;
  std::vector<tenon_node_report> entries;
};

namespace {

using InputList = sdk::SmallVector<const Tensor*>;

SessionOptions session_options(const tenon_session_options* options) {
  const tenon_session_options given = read_options(options);
  return {DeviceSelector::parse(given.backend != nullptr ? given.backend : ""), given.strict != 0,
          given.max_concurrent_runs};
}

size_t input_index(const std::vector<Port>& ports, const char* name, size_t position) {
  if (name == nullptr) {
    if (position >= ports.size()) invalid("got more inputs than the model's ", ports.size());
    return position;
  }
  const auto found = std::ranges::find(ports, name, &Port::name);
  if (found != ports.end()) return static_cast<size_t>(found - ports.begin());
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const Port& port : ports) names.push_back(port.name);
  invalid("the model has no input ", quote(name), suggest(name, names));
}

InputList in_model_order(const std::vector<Port>& ports, std::span<const tenon_input> given) {
  InputList inputs(ports.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const size_t index = input_index(ports, given[i].name, i);
    if (given[i].tensor == nullptr) invalid("input ", quote(ports[index].name), " is NULL");
    if (inputs[index] != nullptr) invalid("input ", quote(ports[index].name), " is given twice");
    inputs[index] = &given[i].tensor->tensor;
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (inputs[i] == nullptr) missing.push_back(concat(quote(ports[i].name), " (", ports[i].type_text(), ")"));
  }
  if (!missing.empty()) invalid(missing.size() == 1 ? "missing input " : "missing inputs ", join(missing, ", "));
  return inputs;
}

bool overlap(const Tensor& a, const Tensor& b) {
  const std::less<> before;
  return a && b && before(std::max(a.data, b.data, before), std::min(a.data + a.bytes(), b.data + b.bytes(), before));
}

// A run may write an output before it has read an input, and may start again on another device.
void check_overlaps(const Graph& graph, const InputList& inputs, std::span<const Tensor> outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto reject = [&](const char* kind, const Port& other) {
      invalid("output ", quote(graph.outputs[i].name), " shares memory with ", kind, quote(other.name));
    };
    for (size_t k = 0; k < inputs.size(); ++k) {
      if (overlap(outputs[i], *inputs[k])) reject("input ", graph.inputs[k]);
    }
    for (size_t k = 0; k < i; ++k) {
      if (overlap(outputs[i], outputs[k])) reject("output ", graph.outputs[k]);
    }
  }
}

void hand_over(std::span<Tensor> results, std::span<tenon_tensor*> outputs) {
  std::vector<std::unique_ptr<tenon_tensor>> made;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) made.push_back(std::make_unique<tenon_tensor>(std::move(results[i])));
  }
  auto next = made.begin();
  for (tenon_tensor*& output : outputs) {
    if (output == nullptr) output = (next++)->release();
  }
}

}  // namespace

tenon_status TENON_CALL tenon_session_create(const tenon_host* host, const tenon_model* model,
                                             const tenon_session_options* options, tenon_session** out_session,
                                             tenon_error** error) {
  return api_create(out_session, error, [&] {
    return std::make_unique<tenon_session>(required(host, "the host"), required(model, "the model"),
                                           session_options(options));
  });
}

tenon_status TENON_CALL tenon_session_run(tenon_session* session, const tenon_input* inputs, size_t input_count,
                                          tenon_tensor** outputs, size_t output_count, const tenon_run_options* options,
                                          tenon_error** error) {
  return api_call(error, [&] {
    const Graph& graph = required(session, "the session").session.model().graph();
    if (input_count != 0) required(inputs, "the list of inputs");
    required(outputs, "the list of outputs");
    if (output_count != graph.outputs.size())
      invalid("the model has ", graph.outputs.size(), " outputs, not ", output_count);
    const InputList ordered = in_model_order(graph.inputs, {inputs, input_count});
    sdk::SmallVector<Tensor, 4> results(output_count);
    for (size_t i = 0; i < output_count; ++i) {
      if (outputs[i] != nullptr) results[i] = outputs[i]->tensor;
      if (results[i].dtype == TENON_STRING)
        invalid("output ", quote(graph.outputs[i].name), ": strings can't be written in place");
    }
    check_overlaps(graph, ordered, results);
    const tenon_run_options given = read_options(options);
    session->session.run(ordered, results, given.cancel != nullptr ? &given.cancel->requested : nullptr,
                         given.profile != nullptr ? &given.profile->profile : nullptr);
    hand_over(results, {outputs, output_count});
  });
}

tenon_status TENON_CALL tenon_session_settle(tenon_session* session, int64_t timeout_ms, tenon_error** error) {
  return api_call(error, [&] {
    if (!required(session, "the session").session.wait_until_settled(patience_of(timeout_ms)))
      fail(TENON_CANCELLED, "the session has not settled within ", timeout_ms, " ms");
  });
}

tenon_status TENON_CALL tenon_session_trim(tenon_session* session, tenon_error** error) {
  return api_call(error, [&] { required(session, "the session").session.trim(); });
}

tenon_status TENON_CALL tenon_profile_create(tenon_profile** out_profile, tenon_error** error) {
  return api_create(out_profile, error, [] { return std::make_unique<tenon_profile>(); });
}

tenon_status TENON_CALL tenon_profile_trace(const tenon_profile* profile, tenon_text** out_json, tenon_error** error) {
  return api_create(out_json, error, [&] {
    return std::make_unique<tenon_text>(trace_document(required(profile, "the profile").profile.spans()));
  });
}

tenon_status TENON_CALL tenon_cancel_create(tenon_cancel** out_cancel, tenon_error** error) {
  return api_create(out_cancel, error, [] { return std::make_unique<tenon_cancel>(); });
}

void TENON_CALL tenon_cancel_request(tenon_cancel* cancel) {
  if (cancel != nullptr) cancel->requested = true;
}

tenon_status TENON_CALL tenon_session_nodes(const tenon_session* session, tenon_node_list** out_list,
                                            tenon_error** error) {
  return api_create(out_list, error, [&] {
    return std::make_unique<tenon_node_list>(required(session, "the session").session.routing());
  });
}

tenon_status TENON_CALL tenon_host_preview_nodes(const tenon_host* host, const tenon_model* model,
                                                 const tenon_session_options* options, tenon_node_list** out_list,
                                                 tenon_error** error) {
  return api_create(out_list, error, [&] {
    return std::make_unique<tenon_node_list>(preview_routing(
        *required(host, "the host").current(), *required(model, "the model").model, session_options(options)));
  });
}

tenon_status TENON_CALL tenon_node_list_explain(const tenon_node_list* list, tenon_text** out_json,
                                                tenon_error** error) {
  return api_create(out_json, error,
                    [&] { return std::make_unique<tenon_text>(routing_document(required(list, "the list").summary)); });
}

size_t TENON_CALL tenon_node_list_count(const tenon_node_list* list) {
  return list != nullptr ? list->entries.size() : 0;
}

const tenon_node_report* TENON_CALL tenon_node_list_at(const tenon_node_list* list, size_t index) {
  return index < tenon_node_list_count(list) ? &list->entries[index] : nullptr;
}

TENON_DEFINE_COUNTING(tenon_session)
TENON_DEFINE_COUNTING(tenon_cancel)
TENON_DEFINE_COUNTING(tenon_profile)
TENON_DEFINE_COUNTING(tenon_node_list)
