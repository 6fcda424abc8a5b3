// What clients link to. exports.def lists the same, for Windows.
#if !defined(_WIN32)
#pragma GCC visibility push(default)
#endif
#include <onnxruntime_c_api.h>

// Tenon chooses the device, so asking for a provider is a hint.
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
ORT_API_STATUS(OrtSessionOptionsAppendExecutionProvider_CPU, OrtSessionOptions* options, int use_arena);
ORT_API_STATUS(OrtSessionOptionsAppendExecutionProvider_CoreML, OrtSessionOptions* options, uint32_t flags);
ORT_API_STATUS(OrtSessionOptionsAppendExecutionProvider_DML, OrtSessionOptions* options, int device);
}
// NOLINTEND(readability-redundant-declaration)
#if !defined(_WIN32)
#pragma GCC visibility pop
#endif

#include "library/api.hpp"

// NOLINTBEGIN(*-macro-parentheses): it makes a function
#define TENON_ACCEPT_PROVIDER(name, Setting)                                                                      \
  OrtStatus* ORT_API_CALL OrtSessionOptionsAppendExecutionProvider_##name(OrtSessionOptions*, Setting) noexcept { \
    return nullptr;                                                                                               \
  }
// NOLINTEND(*-macro-parentheses)

TENON_ACCEPT_PROVIDER(CPU, int)
TENON_ACCEPT_PROVIDER(CUDA, int)
TENON_ACCEPT_PROVIDER(CoreML, uint32_t)
TENON_ACCEPT_PROVIDER(DML, int)
TENON_ACCEPT_PROVIDER(Dnnl, int)
TENON_ACCEPT_PROVIDER(MIGraphX, int)
TENON_ACCEPT_PROVIDER(ROCM, int)
TENON_ACCEPT_PROVIDER(Tensorrt, int)

// One table serves every version, since it only ever grows. Clients refuse a library that is older than they are.
const OrtApiBase* ORT_API_CALL OrtGetApiBase() noexcept {
  static constexpr OrtApiBase kBase{
      [](uint32_t version) noexcept { return version != 0 ? &tenon::ort::the_api() : nullptr; },
      []() noexcept { return TENON_ONNXRUNTIME_VERSION; }};
  return &kBase;
}
