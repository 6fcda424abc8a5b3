#include "api/run_call.hpp"
#include "api/state_handle.hpp"
#include "base/text.hpp"

using namespace tenon;
using namespace tenon::core;

namespace {

// Throws for an input that the model doesn't have.
std::set<std::string> optional_inputs_among(const Model& model, std::span<const tenon_input> given) {
  const std::vector<Port>& ports = model.graph().inputs;
  std::set<std::string> optional;
  for (size_t i = 0; i < given.size(); ++i) {
    const char* name = given[i].name;
    if (name == nullptr && i >= ports.size()) invalid("got more inputs than the model's ", ports.size());
    if (name == nullptr || std::ranges::find(ports, name, &Port::name) != ports.end()) continue;
    if (std::ranges::find(model.optional_inputs(), name, &Port::name) == model.optional_inputs().end()) {
      std::vector<std::string> names;
      for (const auto* list : {&ports, &model.optional_inputs()}) {
        for (const Port& port : *list) names.push_back(port.name);
      }
      invalid("the model has no input ", quote(name), suggest(name, names));
    }
    optional.insert(name);
  }
  return optional;
}

// Empty for all.
std::vector<size_t> wanted_outputs(const int32_t* flags, const std::vector<Port>& ports, const State* state) {
  const size_t count = ports.size();
  std::vector<size_t> indexes;
  if (flags == nullptr || std::count(flags, flags + count, 0) == 0) return indexes;
  for (size_t i = 0; i < count; ++i) {
    if (flags[i] != 0 || (state != nullptr && state->takes(ports[i]))) indexes.push_back(i);
  }
  if (indexes.empty()) invalid("no output is asked for");
  if (indexes.size() == count) indexes.clear();
  return indexes;
}

void set_inputs(RunCall& call, const std::vector<Port>& ports, std::span<const tenon_input> given, const State* state) {
  for (size_t i = 0; i < given.size(); ++i) {
    const char* name = given[i].name;
    const size_t index =
        name != nullptr ? static_cast<size_t>(std::ranges::find(ports, name, &Port::name) - ports.begin()) : i;
    const Port& port = ports[index];
    if (given[i].tensor == nullptr) invalid("input ", quote(port.name), " is NULL");
    if (call.inputs()[index] != nullptr) invalid("input ", quote(port.name), " is given twice");
    call.set_input(index, *given[i].tensor);
    const Tensor& tensor = *call.inputs()[index];
    if (port.ranked && port.dims.empty() && tensor.dtype == port.dtype && !tensor.dims.empty() &&
        sdk::element_count(tensor.dims) == 1)
      call.drop_axes(index);
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (call.inputs()[i] == nullptr && (state == nullptr || !state->may_supply(ports[i])))
      missing.push_back(concat(quote(ports[i].name), " (", ports[i].type_text(), ")"));
  }
  if (!missing.empty()) invalid(missing.size() == 1 ? "missing input " : "missing inputs ", join(missing, ", "));
}

// `outputs` and the lists in `options` have an entry for each of the variant's outputs.
void run_variant(Session& session, Session::Variant& variant, std::span<const tenon_input> inputs,
                 std::span<tenon_tensor*> outputs, const tenon_run_options& options) {
  const Graph& graph = variant.graph;
  RunCall call(graph.inputs.size(), outputs, &options, [&graph](bool is_output, size_t index) {
    return is_output ? "output " + quote(graph.outputs[index].name) : "input " + quote(graph.inputs[index].name);
  });
  State* state = options.state != nullptr ? &options.state->state : nullptr;
  set_inputs(call, graph.inputs, inputs, state);
  call.separate_operands();
  if (state != nullptr) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i] != nullptr && state->takes(graph.outputs[i]))
        invalid("output ", quote(graph.outputs[i].name), " is carried by the state, so it takes no tensor");
    }
    return state->run(variant, call.inputs(), call.results(), call.options(), [&call] { call.hand_over(); });
  }
  session.run(variant, call.inputs(), call.results(), call.options());
  call.hand_over();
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
    const Model& model = required(session, "the session").session.model();
    required(outputs, "the list of outputs");
    if (output_count != model.graph().outputs.size())
      invalid("the model has ", model.graph().outputs.size(), " outputs, not ", output_count);
    const std::span given = required_list(inputs, input_count, "the list of inputs");
    tenon_run_options own = read_options(options);
    own.struct_size = sizeof(own);
    const State* state = own.state != nullptr ? &required(own.state, "the state").state : nullptr;
    if (state != nullptr && &state->session() != &session->session) invalid("the state is another session's");
    const Signature signature{optional_inputs_among(model, given),
                              wanted_outputs(own.wanted_outputs, model.graph().outputs, state),
                              state != nullptr ? state->concat_caches() : CacheNames()};
    const CancelScope scope(own.cancel != nullptr ? &own.cancel->requested : nullptr);
    const Session::VariantPtr variant = session->session.variant(signature);
    if (signature.outputs.empty()) return run_variant(session->session, *variant, given, {outputs, output_count}, own);

    std::vector<tenon_tensor*> wanted;
    std::vector<int32_t> kept;
    for (const size_t i : signature.outputs) {
      wanted.push_back(outputs[i]);
      kept.push_back(own.keep_on_device != nullptr ? own.keep_on_device[i] : 0);
    }
    own.keep_on_device = kept.data();
    run_variant(session->session, *variant, given, wanted, own);
    for (size_t i = 0; i < wanted.size(); ++i) outputs[signature.outputs[i]] = wanted[i];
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
