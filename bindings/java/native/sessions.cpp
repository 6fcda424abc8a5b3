// Models, sessions, states and profiles.
#include "bridge.hpp"

namespace tenon::java {
namespace {

Row port_row(const tenon_port& port) {
  Row row{port.name, std::to_string(port.dtype), std::to_string(port.shape.rank)};
  const std::span<const int64_t> dims = detail::dims_of(port.shape);
  for (const int64_t size : dims) row.push_back(std::to_string(size));
  row.insert(row.end(), port.dim_names, port.dim_names + dims.size());
  return row;
}

Row node_row(const tenon_node_report& node) { return {node.name, node.op, node.backend, node.device_id, node.reason}; }

Row timing_row(const tenon_timing& timing) {
  const auto nanoseconds = [](double seconds) { return std::to_string(static_cast<int64_t>(seconds * 1e9)); };
  return {timing.name,
          timing.op,
          timing.device,
          std::to_string(timing.runs),
          nanoseconds(timing.kernel_seconds),
          nanoseconds(timing.wall_seconds)};
}

}  // namespace

TENON_NATIVE(jlong, loadModel, jstring path) {
  return guarded(env, [&] { return handle_of(Model(text_of(env, path))); });
}

TENON_NATIVE(jlong, readModel, jbyteArray array) {
  return guarded(env, [&] {
    std::vector<std::byte> bytes(static_cast<size_t>(length_of(env, array)));
    env->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()), reinterpret_cast<jbyte*>(bytes.data()));
    return handle_of(Model(bytes));
  });
}

TENON_NATIVE(jobjectArray, ports, jlong handle, jboolean are_outputs) {
  return guarded(env, [&] {
    const auto& model = object_of<Model>(handle);
    return table_of(env, are_outputs != JNI_FALSE ? model.outputs() : model.inputs(), port_row);
  });
}

TENON_NATIVE(jobjectArray, optionalInputs, jlong model) {
  return guarded(env, [&] { return table_of(env, object_of<Model>(model).optional_inputs(), port_row); });
}

TENON_NATIVE(jobjectArray, describeModel, jlong handle) {
  return guarded(env, [&] {
    const auto& model = object_of<Model>(handle);
    Row row{std::to_string(model.opset()), model.producer(), model.description()};
    for (const auto& [key, value] : model.metadata()) row.insert(row.end(), {key, value});
    return table_of(env, {row});
  });
}

TENON_NATIVE(jlong, createSession, jlong host, jlong model, jstring backend, jboolean is_strict, jint most_runs) {
  return guarded(env, [&] {
    return handle_of(Session(object_of<Host>(host), object_of<Model>(model),
                             {text_of(env, backend), is_strict != JNI_FALSE, static_cast<size_t>(most_runs)}));
  });
}

TENON_NATIVE(void, run, jlong session, jobjectArray names, jlongArray inputs, jlongArray outputs, jlong profile,
             jobjectArray kept, jobjectArray wanted, jlong state) {
  guarded(env, [&] {
    Inputs named;
    Row keys = texts_of(env, names);
    std::vector<Tensor> tensors = tensors_of(env, inputs);
    for (size_t i = 0; i < keys.size(); ++i) named.emplace(std::move(keys[i]), std::move(tensors.at(i)));
    std::vector<Tensor> results = tensors_of(env, outputs);
    object_of<Session>(session).run_into(named, results,
                                         {std::nullopt, optional_of<Profile>(profile), texts_of(env, kept),
                                          texts_of(env, wanted), optional_of<State>(state)});
    std::vector<int64_t> handles = integers_of(env, outputs);
    for (size_t i = 0; i < handles.size(); ++i) {
      if (handles[i] == 0 && results[i]) handles[i] = handle_of(std::move(results[i]));
    }
    env->SetLongArrayRegion(outputs, 0, static_cast<jsize>(handles.size()), reinterpret_cast<jlong*>(handles.data()));
  });
}

TENON_NATIVE(jobjectArray, nodes, jlong session) {
  return guarded(env, [&] { return table_of(env, object_of<Session>(session).nodes(), node_row); });
}

TENON_NATIVE(void, settle, jlong session) {
  guarded(env, [&] { object_of<Session>(session).settle(); });
}

TENON_NATIVE(void, trim, jlong session) {
  guarded(env, [&] { object_of<Session>(session).trim(); });
}

TENON_NATIVE(jlong, createState, jlong session, jobjectArray outputs, jobjectArray inputs, jlong capacity) {
  return guarded(env, [&] {
    const Row keys = texts_of(env, outputs);
    const Row values = texts_of(env, inputs);
    StateOptions options{.capacity = capacity};
    for (size_t i = 0; i < keys.size(); ++i) options.carries[keys[i]] = values.at(i);
    return handle_of(object_of<Session>(session).state(options));
  });
}

TENON_NATIVE(jobjectArray, carries, jlong state) {
  return guarded(env, [&] {
    return table_of(env, object_of<State>(state).carries(), [](const auto& carry) {
      return Row{carry.first, carry.second};
    });
  });
}

TENON_NATIVE(jlong, stateLength, jlong state) {
  return guarded(env, [&] { return object_of<State>(state).length(); });
}

TENON_NATIVE(void, truncateState, jlong state, jlong length) {
  guarded(env, [&] { object_of<State>(state).truncate(length); });
}

TENON_NATIVE(jlong, readState, jlong state, jstring name) {
  return guarded(env, [&] { return handle_of(object_of<State>(state).read(text_of(env, name))); });
}

TENON_NATIVE(jlong, createProfile) {
  return guarded(env, [&] { return handle_of(Profile()); });
}

TENON_NATIVE(jobjectArray, timings, jlong profile) {
  return guarded(env, [&] { return table_of(env, object_of<Profile>(profile).timings(), timing_row); });
}

TENON_NATIVE(jstring, trace, jlong profile) {
  return guarded(env, [&] { return string_of(env, object_of<Profile>(profile).trace()); });
}

}  // namespace tenon::java
