// Text files as Notepad and PowerShell save them.
#pragma once

#include <string>

namespace tenon::toolkit {

// From UTF-8, or from UTF-16 that starts with a byte-order mark. The result has no mark.
std::string as_utf8(const std::string& bytes);

}  // namespace tenon::toolkit
