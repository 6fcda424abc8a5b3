#include "names.hpp"

#include "base/text.hpp"

namespace tenon::opgen {
namespace {

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

// The first word starts with a letter.
std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        i > 0 && is_upper(name[i]) && (is_lower(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if (starts_word) spaced += '_';
    spaced += name[i];
  }
  std::vector<std::string> words = core::split(core::to_lower(spaced), '_');
  std::erase(words, "");
  if (words.empty() || !is_lower(words[0][0])) words.insert(words.begin(), "x");
  return words;
}

}  // namespace

std::string snake_case(std::string_view name) { return core::join(words_of(name), "_"); }

std::string camel_case(std::string_view name) {
  std::string text;
  for (std::string& word : words_of(name)) {
    if (!text.empty() && is_lower(word[0])) word[0] += 'A' - 'a';
    text += word;
  }
  return text;
}

// A name with no underscore keeps its capitals, as LSTM does.
std::string pascal_case(std::string_view name) {
  const bool is_one_piece = name.find('_') == std::string_view::npos;
  std::string text = is_one_piece ? std::string(name) : camel_case(name);
  if (is_lower(text[0])) text[0] += 'A' - 'a';
  return text;
}

Names::Names(std::string_view reserved) {
  for (std::string& word : core::split(reserved, ' ')) taken_.insert(std::move(word));
}

std::string Names::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int count = 1; !taken_.insert(name).second; ++count)
    name = wanted + '_' + (count > 1 ? std::to_string(count) : "");
  return name;
}

}  // namespace tenon::opgen
