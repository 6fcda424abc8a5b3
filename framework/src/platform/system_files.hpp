// Reads the small files in which the system describes itself.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace tenon::core {

// Empty if the file is missing or forbidden.
inline std::string text_in(const Path& file) {
  try {
    return to_valid_utf8(trim(read_file(file)));
  } catch (const Error&) {
    return "";
  }
}

}  // namespace tenon::core
