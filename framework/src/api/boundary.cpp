#include "api/boundary.hpp"

#include "base/text.hpp"

struct tenon_error {
  tenon_status status;
  const char* message;
  std::string* owned;  // NULL in the shared error
};

namespace tenon::core {

tenon_error* make_error(tenon_status status, const char* text) noexcept {
  static tenon_error no_memory{TENON_OUT_OF_MEMORY, "out of memory", nullptr};
  try {
    auto message = std::make_unique<std::string>(to_valid_utf8(text));
    auto* error = new tenon_error{status, message->c_str(), nullptr};
    error->owned = message.release();
    return error;
  } catch (const std::bad_alloc&) {
    return &no_memory;
  }
}

std::string_view required_text(const char* argument, std::string_view name) { return &required(argument, name); }

Path required_path(const char* argument) {
  const std::string_view text = required_text(argument, "the path");
  if (text.empty()) invalid("the path is empty");
  return path_from_utf8(text);
}

}  // namespace tenon::core

const char* TENON_CALL tenon_version(void) { return TENON_VERSION; }

tenon_status TENON_CALL tenon_error_status(const tenon_error* error) {
  return error != nullptr ? error->status : TENON_OK;
}

const char* TENON_CALL tenon_error_message(const tenon_error* error) {
  return error != nullptr ? error->message : nullptr;
}

void TENON_CALL tenon_error_release(tenon_error* error) {
  if (error == nullptr || error->owned == nullptr) return;
  delete error->owned;
  delete error;
}
