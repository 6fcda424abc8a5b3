// The table that clients call through. It starts with a refusal in every slot, and each file here fills in its part.
#pragma once

#include "shared/elements.hpp"

namespace tenon::ort {

// Functions of API versions after the header's. They follow its last, in this order.
struct LaterApi {
  template <class... Arguments>
  using Function = OrtStatus*(ORT_API_CALL*)(Arguments...) noexcept;

  Function<OrtRunOptions*, const ORTCHAR_T*> RunOptionsEnableProfiling;
  Function<OrtRunOptions*> RunOptionsDisableProfiling;
  Function<> KernelInfoGetAttributeArray_string;
  Function<OrtEnv*, const void*> SetPerSessionThreadPoolCallbacks;
  Function<const OrtSessionOptions*, int*> GetMemPatternEnabled;
  Function<const OrtSessionOptions*, ExecutionMode*> GetSessionExecutionMode;
  Function<OrtSession*, int> SessionReleaseCapturedGraph;
  const void*(ORT_API_CALL* GetExperimentalFunction)(const char*) noexcept;
  Function<> KernelContext_GetSyncStream;
  Function<> SessionOptionsSetWeightlessSourceModelBuffer;
  Function<> KernelContext_GetPreallocatedOutput;
  Function<> SessionOptionsSetEpContextDataReadFunc;
  const void*(ORT_API_CALL* GetModelPackageApi)() noexcept;
};

struct Api : OrtApi, LaterApi {};

const OrtApi& the_api();

void add_allocators(Api& api);
void add_binding(Api& api);
void add_containers(Api& api);
void add_environment(Api& api);
void add_memory_info(Api& api);
void add_metadata(Api& api);
void add_pairs(Api& api);
void add_providers(Api& api);
void add_run_options(Api& api);
void add_runs(Api& api);
void add_session(Api& api);
void add_session_options(Api& api);
void add_statuses(Api& api);
void add_strings(Api& api);
void add_tensors(Api& api);
void add_type_info(Api& api);
void add_type_makers(OrtModelEditorApi& api);

// Never NULL, which would mean success.
OrtStatus* ORT_API_CALL make_status(OrtErrorCode code, const char* message) noexcept;

// It needs no release, since the caller of a function that Tenon has never heard of may not expect a status.
OrtStatus* unknown_function_status() noexcept;

// ---- Filling a slot

using PathText = std::basic_string_view<ORTCHAR_T>;

// Throws, and names the function of the table.
[[noreturn]] void reject_null(const void* function, int position);

// A pointer that a client has passed. It may only be NULL for a body that takes it as a pointer.
template <class T>
struct Argument {
  T* pointer;
  const void* function;
  int position;

  // NOLINTBEGIN(*-explicit-constructor)
  operator T*() const { return pointer; }
  operator T&() const {
    if (pointer == nullptr) reject_null(function, position);
    return *pointer;
  }
  template <class Char>
    requires std::is_same_v<const Char, T>
  operator std::basic_string_view<Char>() const {
    return &static_cast<T&>(*this);
  }
  // NOLINTEND(*-explicit-constructor)
};

template <class Body>
class Guarded {
 public:
  template <class... Arguments>
  using Function = LaterApi::Function<Arguments...>;

  template <class... Arguments>
  operator Function<Arguments...>() const {  // NOLINT(*-explicit-constructor)
    return call<Arguments...>;
  }

 private:
  template <class T>
  static auto pass(T argument, const void* function, size_t index) {
    if constexpr (std::is_pointer_v<T> && std::is_object_v<std::remove_pointer_t<T>>) {
      return Argument<std::remove_pointer_t<T>>{argument, function, static_cast<int>(index) + 1};
    } else {
      return argument;
    }
  }

  template <class... Arguments>
  static OrtStatus* ORT_API_CALL call(Arguments... arguments) noexcept {
    try {
      [&]<size_t... Indexes>(std::index_sequence<Indexes...>) {
        Body()(pass(arguments, reinterpret_cast<const void*>(&call<Arguments...>), Indexes)...);
      }(std::index_sequence_for<Arguments...>());
      return nullptr;
    } catch (...) {
      return current_status(make_status);
    }
  }
};

// For a slot that returns a status. The body throws its errors. It takes a pointer that must not be NULL as a reference
// or a view of text.
template <class Body>
Guarded<Body> guarded(Body /*has_no_state*/) {
  return {};
}

// For a slot whose request changes no result, and that Tenon has no use for.
struct Hint {
  template <class... Arguments>
  operator LaterApi::Function<Arguments...>() const {  // NOLINT(*-explicit-constructor)
    return [](Arguments...) noexcept -> OrtStatus* { return nullptr; };
  }
};

template <class T>
void ORT_API_CALL release(T* object) noexcept {
  delete object;
}

template <class T>
std::span<T> list_of(T* items, size_t count, std::string_view name) {
  if (count != 0 && items == nullptr) invalid("the list of ", name, " is NULL");
  return {items, count};
}

// The same, for a list of pointers of which none may be NULL.
template <class T>
std::span<T> full_list_of(T* items, size_t count, std::string_view name) {
  if (std::ranges::count(list_of(items, count, name), nullptr) != 0) invalid("the list of ", name, " has a NULL");
  return {items, count};
}

}  // namespace tenon::ort
