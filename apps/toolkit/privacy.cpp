#include "toolkit/privacy.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace tenon::toolkit {
namespace {

constexpr const char* kSlashes = "/\\";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_letter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// As Windows compares paths.
bool is_same(char a, char b) {
  const auto folded = [](char byte) { return byte == '\\' ? '/' : std::tolower(static_cast<unsigned char>(byte)); };
  return folded(a) == folded(b);
}

// Only where no letter or digit adjoins it.
void replace_word(std::string& text, std::string_view word, std::string_view stand_in) {
  for (size_t at = 0; !word.empty() && at + word.size() <= text.size(); ++at) {
    if ((at != 0 && is_letter(text[at - 1])) || is_letter(text[at + word.size()]) ||
        !std::ranges::equal(word, std::string_view(text).substr(at, word.size()), is_same))
      continue;
    text.replace(at, word.size(), stand_in);
    at += stand_in.size() - 1;
  }
}

// Another account's folder, as under sudo, or a Windows home as WSL mounts it.
void replace_folder_under(std::string& text, std::string_view parent) {
  for (size_t at = 0; at + parent.size() < text.size(); ++at) {
    if (!std::ranges::equal(parent, std::string_view(text).substr(at, parent.size()), is_same)) continue;
    const size_t start = at + parent.size();
    text.replace(start, text.find_first_of(kSlashes, start) - start, "USER");
  }
}

}  // namespace

std::string without_user(std::string text) {
  if (text.find_first_of(kSlashes) == std::string::npos) return text;
  for (const char* name : {"HOME", "USERPROFILE"}) {
    std::string home = variable(name);
    home.erase(home.find_last_not_of(kSlashes) + 1);
    replace_word(text, home, "~");
  }
  for (const char* parent : {"/home/", "/Users/"}) replace_folder_under(text, parent);
  for (const char* name : {"USER", "USERNAME", "LOGNAME", "SUDO_USER"}) replace_word(text, variable(name), "USER");
  for (const char* name : {"HOME", "USERPROFILE"}) {
    const std::string home = variable(name);
    replace_word(text, home.substr(home.find_last_of(kSlashes) + 1), "USER");
  }
  return text;
}

std::string without_model_data(const std::string& message) {
  // A name may hold a quotation mark itself, so all from the first to the last goes.
  std::string text = message;
  if (const size_t first = text.find('"'); first != std::string::npos)
    text.replace(first, text.rfind('"') + 1 - first, "\"...\"");
  if (const size_t values = text.find("element "); values != std::string::npos)
    text.replace(values, std::string::npos, "an element differs");
  return text;
}

}  // namespace tenon::toolkit
