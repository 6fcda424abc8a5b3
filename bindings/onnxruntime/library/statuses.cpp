#include "library/api.hpp"

// One that was allocated has its text behind it.
struct OrtStatus {
  OrtErrorCode code;
  const char* message;
  bool is_allocated = false;
};

namespace tenon::ort {

OrtStatus* ORT_API_CALL make_status(OrtErrorCode code, const char* message) noexcept {
  static OrtStatus out_of_memory{ORT_FAIL, "out of memory"};
  const std::string_view text = message != nullptr ? message : "";
  auto* memory = static_cast<char*>(std::calloc(sizeof(OrtStatus) + text.size() + 1, 1));
  if (memory == nullptr) return &out_of_memory;
  std::ranges::copy(text, memory + sizeof(OrtStatus));
  return new (memory) OrtStatus{code, memory + sizeof(OrtStatus), true};
}

OrtStatus* unknown_function_status() noexcept {
  static OrtStatus status{ORT_NOT_IMPLEMENTED, "this ONNX Runtime is Tenon, which doesn't know this function"};
  return &status;
}

void add_statuses(Api& api) {
  api.CreateStatus = make_status;
  api.GetErrorCode = [](const OrtStatus* status) noexcept { return status != nullptr ? status->code : ORT_OK; };
  api.GetErrorMessage = [](const OrtStatus* status) noexcept { return status != nullptr ? status->message : ""; };
  api.ReleaseStatus = [](OrtStatus* status) noexcept {
    if (status != nullptr && status->is_allocated) std::free(status);
  };
}

}  // namespace tenon::ort
