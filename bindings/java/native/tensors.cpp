// Tensors.
#include "bridge.hpp"

namespace tenon::java {
namespace {

std::span<std::byte> plain_bytes(jlong handle) {
  const auto& tensor = object_of<Tensor>(handle);
  if (tensor.dtype() == TENON_STRING) throw Error(TENON_INVALID, "a tensor of strings has no buffer");
  return tensor.bytes();
}

}  // namespace

TENON_NATIVE(jlong, createTensor, jint dtype, jlongArray shape) {
  return guarded(env, [&] { return handle_of(Tensor(dtype, integers_of(env, shape))); });
}

TENON_NATIVE(jlong, wrapBuffer, jint dtype, jlongArray shape, jobject buffer) {
  return guarded(env, [&] {
    const std::span bytes(static_cast<std::byte*>(env->GetDirectBufferAddress(buffer)),
                          static_cast<size_t>(env->GetDirectBufferCapacity(buffer)));
    return handle_of(Tensor::borrow(dtype, integers_of(env, shape), bytes, [owner = global_of(env, buffer)] {}));
  });
}

TENON_NATIVE(jlong, createStrings, jlongArray shape, jobjectArray texts) {
  return guarded(
      env, [&] { return handle_of(Tensor::of_strings(integers_of(env, shape), texts_of(env, texts, whole_text))); });
}

TENON_NATIVE(jlong, loadTensor, jstring path) {
  return guarded(env, [&] { return handle_of(Tensor::load(text_of(env, path))); });
}

TENON_NATIVE(void, saveTensor, jlong tensor, jstring path) {
  guarded(env, [&] { object_of<Tensor>(tensor).save(text_of(env, path)); });
}

TENON_NATIVE(jlong, share, jlong tensor) {
  return guarded(env, [&] { return handle_of(object_of<Tensor>(tensor)); });
}

TENON_NATIVE(jint, type, jlong tensor) {
  return guarded(env, [&] { return object_of<Tensor>(tensor).dtype(); });
}

TENON_NATIVE(jint, elementBytes, jint dtype) {
  return guarded(env, [&] { return static_cast<jint>(tenon_dtype_size(dtype)); });
}

TENON_NATIVE(jlongArray, shape, jlong tensor) {
  return guarded(env, [&] {
    const tenon_shape shape = tenon_tensor_shape(object_of<Tensor>(tensor).get());
    return shape.rank == TENON_UNKNOWN ? nullptr : array_of(env, detail::dims_of(shape));
  });
}

TENON_NATIVE(jlong, bytes, jlong tensor) {
  return guarded(env, [&] { return static_cast<jlong>(tenon_tensor_bytes(object_of<Tensor>(tensor).get())); });
}

TENON_NATIVE(jstring, device, jlong tensor) {
  return guarded(env, [&] { return string_of(env, object_of<Tensor>(tensor).device()); });
}

TENON_NATIVE(jobject, buffer, jlong tensor) {
  return guarded(env, [&] {
    static std::byte nothing{};
    const std::span<std::byte> bytes = plain_bytes(tensor);
    if (bytes.size() > INT32_MAX) throw Error(TENON_UNSUPPORTED, "a ByteBuffer holds less than 2 GB");
    return env->NewDirectByteBuffer(bytes.empty() ? &nothing : bytes.data(), static_cast<jlong>(bytes.size()));
  });
}

TENON_NATIVE(void, copyArray, jlong tensor, jarray array, jboolean is_into_tensor) {
  guarded(env, [&] {
    const std::span<std::byte> bytes = plain_bytes(tensor);
    auto* elements = static_cast<std::byte*>(env->GetPrimitiveArrayCritical(array, nullptr));
    if (elements == nullptr) throw Thrown();
    is_into_tensor != JNI_FALSE ? std::copy_n(elements, bytes.size(), bytes.data())
                                : std::copy_n(bytes.data(), bytes.size(), elements);
    env->ReleasePrimitiveArrayCritical(array, elements, is_into_tensor != JNI_FALSE ? JNI_ABORT : 0);
  });
}

TENON_NATIVE(jobjectArray, strings, jlong tensor) {
  return guarded(env, [&] { return array_of(env, object_of<Tensor>(tensor).strings()); });
}

}  // namespace tenon::java
