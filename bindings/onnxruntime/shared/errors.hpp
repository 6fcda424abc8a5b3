// Errors are exceptions inside, and ONNX Runtime's statuses at the C boundary.
#pragma once

#include <onnxruntime_c_api.h>

#include "tenon/sdk/error.hpp"
#include "tenon/tenon.hpp"

namespace tenon::ort {

using sdk::concat;

class Failure : public std::runtime_error {
 public:
  Failure(OrtErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  OrtErrorCode code() const { return code_; }

 private:
  OrtErrorCode code_;
};

template <class... Parts>
[[noreturn]] void fail(OrtErrorCode code, const Parts&... parts) {
  throw Failure(code, concat(parts...));
}

template <class... Parts>
[[noreturn]] void invalid(const Parts&... parts) {
  fail(ORT_INVALID_ARGUMENT, parts...);
}

// The status for the exception that is being handled.
OrtStatus* current_status(decltype(OrtApi::CreateStatus) create) noexcept;

}  // namespace tenon::ort
