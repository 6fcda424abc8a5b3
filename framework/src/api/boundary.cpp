#include "api/boundary.hpp"

#include "api/handles.hpp"
#include "base/text.hpp"
#include "platform/encodings.hpp"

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

void reject_inherited(std::string_view name) {
  invalid(name, " belongs to the process that this one was forked from; make a new host here, and new sessions of it");
}

std::string_view required_text(const char* argument, std::string_view name) { return &required(argument, name); }

Path required_path(const char* argument) {
  const std::string_view text = required_text(argument, "the path");
  if (text.empty()) invalid("the path is empty");
  return path_from_utf8(text);
}

std::string required_name(const char* argument, std::string_view name) {
  const std::string_view text = required_text(argument, name);
  if (text.empty()) invalid(name, " is empty");
  with_context([&] { return name; }, [&] { require_utf8(text); });
  return std::string(text);
}

void check_callback(tenon_status status, tenon_error* error, std::string_view callback) {
  const std::unique_ptr<tenon_error, decltype(&tenon_error_release)> own(error, tenon_error_release);
  if (status == TENON_OK) return;
  fail(status > TENON_OK && status <= TENON_OVER_BUDGET ? status : TENON_FAILED,
       own ? own->message : concat(callback, " failed with status ", status, ", and gave no reason"));
}

}  // namespace tenon::core

const char* TENON_CALL tenon_version(void) { return TENON_VERSION; }

tenon_status TENON_CALL tenon_error_set(tenon_error** error, tenon_status status, const char* message) {
  if (error != nullptr) *error = tenon::core::make_error(status, message != nullptr ? message : "");
  return status;
}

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

tenon_status TENON_CALL tenon_text_create(const void* data, size_t bytes, tenon_text** out_text, tenon_error** error) {
  return tenon::core::api_create(out_text, error, [&] {
    return std::make_unique<tenon_text>(std::string(tenon::core::required_bytes(data, bytes, "data")));
  });
}

const char* TENON_CALL tenon_text_data(const tenon_text* text) {
  return text != nullptr ? text->text.c_str() : nullptr;
}

size_t TENON_CALL tenon_text_bytes(const tenon_text* text) { return text != nullptr ? text->text.size() : 0; }

TENON_DEFINE_COUNTING(tenon_text)
