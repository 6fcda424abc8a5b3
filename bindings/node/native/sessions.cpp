// Models, sessions, states, scopes and profiles.
#include "exports.hpp"

namespace tenon::node {
namespace {

Napi::Value load_model(Arguments given) {
  if (given[1].IsString()) return in_task(given, [path = text_of(given[1])] { return reply_with(Model(path)); });
  return in_task(given, [file = tensor_of(given[1])] { return reply_with(Model(file.bytes())); });
}

Napi::Value describe_model(Arguments given) {
  const Napi::Env env = given.Env();
  const auto& model = object_of<Model>(given[0]);
  const auto as_is = [](const auto& text) { return text; };
  const auto port_value = [&](const tenon_port& port) {
    return record(env, {"name", "type", "shape", "dimNames"}, port.name, port.dtype, shape_value(env, port.shape),
                  array_of(env, std::span(port.dim_names, detail::dims_of(port.shape).size()), as_is));
  };
  const Napi::Value metadata = array_of(env, model.metadata(), [&](const auto& entry) {
    return array_of(env, std::array{entry.first, entry.second}, as_is);
  });
  return record(env, {"inputs", "optionalInputs", "outputs", "opset", "producer", "description", "metadata"},
                array_of(env, model.inputs(), port_value), array_of(env, model.optional_inputs(), port_value),
                array_of(env, model.outputs(), port_value), model.opset(), model.producer(), model.description(),
                metadata);
}

SessionOptions session_options(const Napi::Value& value) {
  const auto given = value.As<Napi::Object>();
  const Napi::Value most = given.Get("maxConcurrentRuns");
  return {text_of(given.Get("backend")), given.Get("strict").ToBoolean(),
          most.IsUndefined() ? 0 : static_cast<size_t>(integer_of(most))};
}

Napi::Value create_session(Arguments given) {
  return in_task(given, [host = object_of<Host>(given[1]), model = object_of<Model>(given[2]),
                         options = session_options(given[3])] { return reply_with(Session(host, model, options)); });
}

template <class T>
std::optional<T> optional_of(const Napi::Value& value) {
  return value.IsUndefined() ? std::nullopt : std::optional(object_of<T>(value));
}

// A result that isn't kept is brought into host memory here, and not on the loop's thread.
Reply reply_with_results(std::vector<Tensor> results, std::vector<bool> kept) {
  for (size_t i = 0; i < results.size(); ++i) {
    if (!kept[i] && tenon_dtype_size(results[i].dtype()) != 0) results[i].bytes();
  }
  return [results = std::move(results), kept = std::move(kept)](Napi::Env env) {
    size_t index = 0;
    return array_of(env, results, [&](const Tensor& result) { return parcel_of(env, result, kept[index++]); });
  };
}

Napi::Value run(Arguments given) {
  const std::vector<std::string> names = list_of(given[2], text_of);
  Inputs inputs;
  for (uint32_t i = 0; i < names.size(); ++i) inputs.emplace(names[i], tensor_of(given[3].As<Napi::Array>().Get(i)));
  const Cancel cancel;
  return Loop::of(given.Env())
      .start_run(given[0], cancel,
                 [session = object_of<Session>(given[1]), inputs = std::move(inputs),
                  options = RunOptions{cancel, optional_of<Profile>(given[4]), list_of(given[5], text_of),
                                       list_of(given[6], text_of), optional_of<State>(given[7])}] {
                   std::vector<Tensor> results(tenon_model_output_count(session.model().get()));
                   session.run_into(inputs, results, options);
                   std::vector<bool> kept(results.size());
                   for (const std::string& name : options.keep_on_device)
                     kept[detail::output_index(session.model().get(), name)] = true;
                   for (size_t i = results.size(); i-- > 0;) {
                     if (!results[i]) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(i));
                   }
                   std::erase_if(results, [](const Tensor& result) { return !result; });
                   return reply_with_results(std::move(results), std::move(kept));
                 });
}

Napi::Value nodes(Arguments given) {
  return in_task(given, [session = object_of<Session>(given[1])]() -> Reply {
    return [list = session.nodes()](Napi::Env env) {
      return array_of(env, list, [&](const tenon_node_report& node) {
        return record(env, {"name", "op", "backend", "deviceId", "reason"}, node.name, node.op, node.backend,
                      node.device_id, node.reason);
      });
    };
  });
}

// For a function of the session and one text.
template <class Function>
auto asking(Function function) {
  return [function](Arguments given) {
    return in_task(given, [function, session = object_of<Session>(given[1]), text = text_of(given[2])] {
      return function(session, text);
    });
  };
}

Napi::Value create_state(Arguments given) {
  const std::vector<std::string> outputs = list_of(given[1], text_of);
  const std::vector<std::string> inputs = list_of(given[2], text_of);
  StateOptions options{.capacity = integer_of(given[3])};
  for (size_t i = 0; i < outputs.size(); ++i) options.carries[outputs[i]] = inputs.at(i);
  return handle_of(given.Env(), object_of<Session>(given[0]).state(options));
}

Napi::Value carries(Arguments given) {
  return array_of(given.Env(), object_of<State>(given[0]).carries(), [&](const auto& carry) {
    return array_of(given.Env(), std::array{carry.first, carry.second}, [](const std::string& name) { return name; });
  });
}

Napi::Value truncate_state(Arguments given) {
  return in_task(given, [state = object_of<State>(given[1]), length = integer_of(given[2])] {
    return state.truncate(length), nothing();
  });
}

Napi::Value read_state(Arguments given) {
  return in_task(given, [state = object_of<State>(given[1]), name = text_of(given[2])] {
    return reply_with_results({state.read(name)}, {false});
  });
}

Napi::Value apply(Arguments given) {
  const Cancel cancel;
  return Loop::of(given.Env())
      .start_run(
          given[0], cancel,
          [scope = object_of<Scope>(given[1]), op = text_of(given[2]), inputs = list_of(given[3], tensor_of),
           attributes = list_of(given[4], attribute_of), count = static_cast<size_t>(integer_of(given[5])),
           options = OpOptions{"", cancel, optional_of<Profile>(given[6])}, is_kept = given[7].ToBoolean().Value()] {
            return reply_with_results(scope.apply(op, inputs, count, attributes, options),
                                      std::vector<bool>(count, is_kept));
          });
}

Napi::Value record_op(Arguments given) {
  const std::vector<Tensor> results =
      object_of<Scope>(given[0]).apply(text_of(given[1]), list_of(given[2], tensor_of),
                                       static_cast<size_t>(integer_of(given[4])), list_of(given[3], attribute_of));
  return array_of(given.Env(), results, [&](const Tensor& result) { return parcel_of(given.Env(), result, true); });
}

Napi::Value add_input(Arguments given) {
  const auto& scope = object_of<Scope>(given[0]);
  const auto dtype = static_cast<tenon_dtype>(integer_of(given[2]));
  const std::string name = text_of(given[1]);
  return parcel_of(
      given.Env(),
      given[3].IsUndefined() ? scope.input(name, dtype) : scope.input(name, dtype, list_of(given[3], integer_of)),
      true);
}

Napi::Value build(Arguments given) {
  auto outputs = list_of(given[2], [](const Napi::Value& entry) {
    return std::pair(text_of(entry.As<Napi::Array>().Get(0U)), tensor_of(entry.As<Napi::Array>().Get(1U)));
  });
  return in_task(given, [scope = object_of<Scope>(given[1]), outputs = std::move(outputs)] {
    return reply_with(scope.build(outputs));
  });
}

Napi::Value timings(Arguments given) {
  return array_of(given.Env(), object_of<Profile>(given[0]).timings(), [&](const tenon_timing& each) {
    return record(given.Env(), {"name", "op", "device", "runs", "kernelSeconds", "wallSeconds"}, each.name, each.op,
                  each.device, each.runs, each.kernel_seconds, each.wall_seconds);
  });
}

// For a function that gives an object at once.
template <class Function>
auto making(Function function) {
  return [function](Arguments given) { return handle_of(given.Env(), function(given)); };
}

}  // namespace

void export_sessions(Exports& exports) {
  using Text = const std::string&;
  exports.add("loadModel", load_model);
  exports.add("describeModel", describe_model);
  exports.add("createSession", create_session);
  exports.add("run", run);
  exports.add("nodes", nodes);
  exports.add("explainNodes",
              asking([](const Session& session, Text) { return reply_with_text(session.nodes().explain()); }));
  exports.add("moveSession",
              asking([](const Session& session, Text backend) { return session.use_backend(backend), nothing(); }));
  exports.add("settle", asking([](const Session& session, Text) { return session.settle(), nothing(); }));
  exports.add("trim", asking([](const Session& session, Text) { return session.trim(), nothing(); }));

  exports.add("createState", create_state);
  exports.add("carries", carries);
  exports.add("stateLength", [](Arguments given) {
    return Napi::Number::New(given.Env(), static_cast<double>(object_of<State>(given[0]).length()));
  });
  exports.add("truncateState", truncate_state);
  exports.add("readState", read_state);

  exports.add("eagerScope", making([](Arguments given) {
                return Scope::eager(object_of<Host>(given[0]), session_options(given[1]));
              }));
  exports.add("graphScope", making([](Arguments given) {
                return given[0].IsUndefined() ? Scope::graph() : object_of<Scope>(given[0]).body();
              }));
  exports.add("within", making([](Arguments given) { return object_of<Scope>(given[0]).within(text_of(given[1])); }));
  exports.add("after",
              making([](Arguments given) { return object_of<Scope>(given[0]).after(list_of(given[1], tensor_of)); }));
  exports.add("apply", apply);
  exports.add("record", record_op);
  exports.add("addInput", add_input);
  exports.add("build", build);

  exports.add("createProfile", making([](Arguments) { return Profile(); }));
  exports.add("timings", timings);
  exports.add("trace",
              [](Arguments given) { return Napi::String::New(given.Env(), object_of<Profile>(given[0]).trace()); });
}

}  // namespace tenon::node
