#include "api/run_call.hpp"
#include "base/text.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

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

void set_inputs(RunCall& call, const std::vector<Port>& ports, std::span<const tenon_input> given) {
  for (size_t i = 0; i < given.size(); ++i) {
    const size_t index = input_index(ports, given[i].name, i);
    if (given[i].tensor == nullptr) invalid("input ", quote(ports[index].name), " is NULL");
    if (call.inputs()[index] != nullptr) invalid("input ", quote(ports[index].name), " is given twice");
    call.set_input(index, *given[i].tensor);
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (call.inputs()[i] == nullptr) missing.push_back(concat(quote(ports[i].name), " (", ports[i].type_text(), ")"));
  }
  if (!missing.empty()) invalid(missing.size() == 1 ? "missing input " : "missing inputs ", join(missing, ", "));
}

}  // namespace

SessionOptions core::session_options(const tenon_session_options* options) {
  const tenon_session_options given = read_options(options);
  return {DeviceSelector::parse(text_or_empty(given.backend)), given.strict != 0, given.max_concurrent_runs,
          given.realtime != 0};
}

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
    required(outputs, "the list of outputs");
    if (output_count != graph.outputs.size())
      invalid("the model has ", graph.outputs.size(), " outputs, not ", output_count);
    RunCall call(graph.inputs.size(), {outputs, output_count}, options, [&graph](bool is_output, size_t index) {
      return is_output ? "output " + quote(graph.outputs[index].name) : "input " + quote(graph.inputs[index].name);
    });
    set_inputs(call, graph.inputs, required_list(inputs, input_count, "the list of inputs"));
    call.check_overlaps();
    session->session.run(call.inputs(), call.results(), call.options());
    call.hand_over();
  });
}

tenon_status TENON_CALL tenon_session_use_backend(tenon_session* session, const char* backend, tenon_error** error) {
  return api_call(error, [&] {
    required(session, "the session").session.use_backend(DeviceSelector::parse(text_or_empty(backend)));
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

TENON_DEFINE_COUNTING(tenon_session)
