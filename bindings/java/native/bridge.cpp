#include "bridge.hpp"

namespace tenon::java {
namespace {

// Found at load, since a thread of Tenon's can't see the app's class loader.
struct Known {
  JavaVM* machine;
  jclass string;
  jclass strings;
  jclass exception;
  jobject utf8;
  jmethodID new_string;
  jmethodID get_bytes;
  jmethodID new_exception;
} known;

template <class T>
T checked(JNIEnv* env, T result) {
  if (env->ExceptionCheck() != JNI_FALSE) throw Thrown();
  return result;
}

void require(JNIEnv* env, jobject object) {
  if (object != nullptr) return;
  env->ThrowNew(env->FindClass("java/lang/NullPointerException"), "an argument is null");
  throw Thrown();
}

jclass find_class(JNIEnv* env, const char* name) {
  return static_cast<jclass>(env->NewGlobalRef(checked(env, env->FindClass(name))));
}

void look_up(JNIEnv* env) {
  known.string = find_class(env, "java/lang/String");
  known.strings = find_class(env, "[Ljava/lang/String;");
  known.exception = find_class(env, "tenon/TenonException");
  jclass charsets = find_class(env, "java/nio/charset/StandardCharsets");
  known.utf8 = env->NewGlobalRef(
      env->GetStaticObjectField(charsets, env->GetStaticFieldID(charsets, "UTF_8", "Ljava/nio/charset/Charset;")));
  known.new_string = env->GetMethodID(known.string, "<init>", "([BLjava/nio/charset/Charset;)V");
  known.get_bytes = env->GetMethodID(known.string, "getBytes", "(Ljava/nio/charset/Charset;)[B");
  known.new_exception = checked(env, env->GetMethodID(known.exception, "<init>", "(ILjava/lang/String;)V"));
}

// Null once the machine has shut down.
JNIEnv* attached_env() {
  struct Attachment {
    void* env = nullptr;
    ~Attachment() {
      if (env != nullptr) known.machine->DetachCurrentThread();
    }
  };
  void* env = nullptr;
  if (known.machine->GetEnv(&env, JNI_VERSION_10) == JNI_OK) return static_cast<JNIEnv*>(env);
  thread_local Attachment attachment;
  JavaVMAttachArgs arguments{JNI_VERSION_10, const_cast<char*>("tenon"), nullptr};
  if (known.machine->AttachCurrentThreadAsDaemon(&attachment.env, &arguments) != JNI_OK) attachment.env = nullptr;
  return static_cast<JNIEnv*>(attachment.env);
}

template <class Items, class Make>
jobjectArray objects_of(JNIEnv* env, jclass type, const Items& items, const Make& make) {
  jobjectArray array = checked(env, env->NewObjectArray(static_cast<jsize>(items.size()), type, nullptr));
  for (jsize index = 0; const auto& item : items) {
    jobject element = make(item);
    env->SetObjectArrayElement(array, index++, element);
    env->DeleteLocalRef(element);
  }
  return array;
}

}  // namespace

void throw_to_java(JNIEnv* env) noexcept {
  const auto raise = [&](tenon_status status, const char* message) {
    detail::guard(nullptr, [&] {
      env->Throw(static_cast<jthrowable>(
          checked(env, env->NewObject(known.exception, known.new_exception, status, string_of(env, message)))));
    });
  };
  try {
    throw;
  } catch (const Thrown&) {
    return;
  } catch (const Error& error) {
    raise(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    raise(TENON_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    raise(TENON_FAILED, error.what());
  }
}

jsize length_of(JNIEnv* env, jarray array) {
  require(env, array);
  return env->GetArrayLength(array);
}

std::string whole_text(JNIEnv* env, jstring text) {
  require(env, text);
  const jsize length = env->GetStringLength(text);
  if (env->GetStringUTFLength(text) == length) {
    std::string ascii(static_cast<size_t>(length), '\0');
    env->GetStringUTFRegion(text, 0, length, ascii.data());
    return ascii;
  }
  auto* bytes = static_cast<jbyteArray>(checked(env, env->CallObjectMethod(text, known.get_bytes, known.utf8)));
  std::string result(static_cast<size_t>(length_of(env, bytes)), '\0');
  env->GetByteArrayRegion(bytes, 0, static_cast<jsize>(result.size()), reinterpret_cast<jbyte*>(result.data()));
  env->DeleteLocalRef(bytes);
  return result;
}

jstring string_of(JNIEnv* env, const std::string& text) {
  if (text.size() > INT32_MAX) throw std::bad_alloc();
  const auto length = static_cast<jsize>(text.size());
  jbyteArray bytes = checked(env, env->NewByteArray(length));
  env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(text.data()));
  jobject string = checked(env, env->NewObject(known.string, known.new_string, bytes, known.utf8));
  env->DeleteLocalRef(bytes);
  return static_cast<jstring>(string);
}

std::string text_of(JNIEnv* env, jstring text) {
  std::string result = whole_text(env, text);
  if (result.find('\0') != std::string::npos) throw Error(TENON_INVALID, "a name or a path has a NUL in it");
  return result;
}

Row texts_of(JNIEnv* env, jobjectArray array, decltype(&text_of) read) {
  Row texts(static_cast<size_t>(length_of(env, array)));
  for (jsize index = 0; std::string & text : texts) {
    jobject element = env->GetObjectArrayElement(array, index++);
    text = read(env, static_cast<jstring>(element));
    env->DeleteLocalRef(element);
  }
  return texts;
}

std::vector<int64_t> integers_of(JNIEnv* env, jlongArray array) {
  std::vector<int64_t> integers(static_cast<size_t>(length_of(env, array)));
  env->GetLongArrayRegion(array, 0, static_cast<jsize>(integers.size()), reinterpret_cast<jlong*>(integers.data()));
  return integers;
}

std::vector<Tensor> tensors_of(JNIEnv* env, jlongArray handles) {
  std::vector<Tensor> tensors;
  for (const int64_t handle : integers_of(env, handles))
    tensors.push_back(optional_of<Tensor>(handle).value_or(Tensor()));
  return tensors;
}

jlongArray array_of(JNIEnv* env, std::span<const int64_t> integers) {
  const auto length = static_cast<jsize>(integers.size());
  jlongArray array = checked(env, env->NewLongArray(length));
  env->SetLongArrayRegion(array, 0, length, reinterpret_cast<const jlong*>(integers.data()));
  return array;
}

jobjectArray array_of(JNIEnv* env, const Row& texts) {
  return objects_of(env, known.string, texts, [&](const std::string& text) { return string_of(env, text); });
}

jobjectArray table_of(JNIEnv* env, const std::vector<Row>& rows) {
  return objects_of(env, known.strings, rows, [&](const Row& row) { return array_of(env, row); });
}

Global global_of(JNIEnv* env, jobject object) {
  return {env->NewGlobalRef(object), [](jobject global) {
            if (JNIEnv* current = attached_env()) current->DeleteGlobalRef(global);
          }};
}

void call_java(const std::function<void(JNIEnv*)>& call) {
  JNIEnv* env = attached_env();
  if (env == nullptr || env->ExceptionCheck() != JNI_FALSE) return;
  if (env->PushLocalFrame(8) == JNI_OK) {
    detail::guard(nullptr, [&] { call(env); });
    env->PopLocalFrame(nullptr);
  }
  env->ExceptionClear();
}

jmethodID method_of(JNIEnv* env, jobject object, const char* name, const char* signature) {
  return checked(env, env->GetMethodID(env->GetObjectClass(object), name, signature));
}

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* machine, void* /*reserved*/) {
  known.machine = machine;
  return detail::guard(nullptr, [] { look_up(attached_env()); }) == TENON_OK ? JNI_VERSION_10 : JNI_ERR;
}

TENON_NATIVE(void, release, jlong handle) {
  guarded(env, [&] { delete &held_by(handle); });
}

}  // namespace tenon::java
