// Scopes, and ops by name.
#include "bridge.hpp"

namespace tenon::java {
namespace {

Attribute attribute_of(JNIEnv* env, const std::string& key, jint kind, jarray value) {
  if (kind == TENON_ATTRIBUTE_TEXT || kind == TENON_ATTRIBUTE_TEXTS) {
    const Row texts = texts_of(env, static_cast<jobjectArray>(value), whole_text);
    return kind == TENON_ATTRIBUTE_TEXT ? Attribute(key, texts[0]) : Attribute(key, texts);
  }
  if (kind == TENON_ATTRIBUTE_FLOAT || kind == TENON_ATTRIBUTE_FLOATS) {
    std::vector<float> reals(static_cast<size_t>(length_of(env, value)));
    env->GetFloatArrayRegion(static_cast<jfloatArray>(value), 0, static_cast<jsize>(reals.size()), reals.data());
    return kind == TENON_ATTRIBUTE_FLOAT ? Attribute(key, reals[0]) : Attribute(key, reals);
  }
  const std::vector<int64_t> integers = integers_of(env, static_cast<jlongArray>(value));
  if (kind == TENON_ATTRIBUTE_TENSOR) return {key, object_of<Tensor>(integers[0])};
  if (kind == TENON_ATTRIBUTE_GRAPH) return {key, object_of<Model>(integers[0])};
  return kind == TENON_ATTRIBUTE_INT ? Attribute(key, integers[0]) : Attribute(key, integers);
}

Attributes attributes_of(JNIEnv* env, jobjectArray keys, jintArray kinds, jobjectArray values) {
  Attributes attributes;
  for (jsize index = 0; const std::string& key : texts_of(env, keys)) {
    jint kind = 0;
    env->GetIntArrayRegion(kinds, index, 1, &kind);
    jobject value = env->GetObjectArrayElement(values, index++);
    attributes.push_back(attribute_of(env, key, kind, static_cast<jarray>(value)));
    env->DeleteLocalRef(value);
  }
  return attributes;
}

}  // namespace

TENON_NATIVE(jlong, eagerScope, jlong host, jstring backend, jboolean is_strict, jint most_runs) {
  return guarded(env, [&] {
    return handle_of(Scope::eager(object_of<Host>(host),
                                  {text_of(env, backend), is_strict != JNI_FALSE, static_cast<size_t>(most_runs)}));
  });
}

TENON_NATIVE(jlong, graphScope, jlong outer) {
  return guarded(env, [&] { return handle_of(outer != 0 ? object_of<Scope>(outer).body() : Scope::graph()); });
}

TENON_NATIVE(jlong, within, jlong scope, jstring name) {
  return guarded(env, [&] { return handle_of(object_of<Scope>(scope).within(text_of(env, name))); });
}

TENON_NATIVE(jlong, after, jlong scope, jlongArray tensors) {
  return guarded(env, [&] { return handle_of(object_of<Scope>(scope).after(tensors_of(env, tensors))); });
}

TENON_NATIVE(jlongArray, apply, jlong scope, jstring op, jstring name, jlongArray inputs, jobjectArray keys,
             jintArray kinds, jobjectArray values, jint count, jlong profile) {
  return guarded(env, [&] {
    const OpOptions options{text_of(env, name), std::nullopt, optional_of<Profile>(profile)};
    std::vector<Tensor> results(static_cast<size_t>(count));
    object_of<Scope>(scope).apply_into(text_of(env, op), tensors_of(env, inputs), results,
                                       attributes_of(env, keys, kinds, values), options);
    std::vector<int64_t> handles(results.size());
    std::ranges::transform(results, handles.begin(), handle_of);
    return array_of(env, handles);
  });
}

TENON_NATIVE(jlong, addInput, jlong handle, jstring name, jint dtype, jlongArray shape) {
  return guarded(env, [&] {
    const auto& scope = object_of<Scope>(handle);
    if (shape != nullptr) return handle_of(scope.input(text_of(env, name), dtype, integers_of(env, shape)));
    return handle_of(scope.input(text_of(env, name), dtype));
  });
}

TENON_NATIVE(jlong, build, jlong scope, jobjectArray names, jlongArray handles) {
  return guarded(env, [&] {
    const std::vector<Tensor> tensors = tensors_of(env, handles);
    std::vector<std::pair<std::string, Tensor>> outputs;
    for (std::string& name : texts_of(env, names)) outputs.emplace_back(std::move(name), tensors.at(outputs.size()));
    return handle_of(object_of<Scope>(scope).build(outputs));
  });
}

}  // namespace tenon::java
