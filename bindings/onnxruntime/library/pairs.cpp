#include "library/pairs.hpp"

void OrtKeyValuePairs::set(const char* key, const char* value) {
  if (value != nullptr) {
    entries_[key] = value;
  } else {
    entries_.erase(key);
  }
  list();
}

void OrtKeyValuePairs::list() {
  keys_.clear();
  values_.clear();
  for (const auto& [key, value] : entries_) {
    keys_.push_back(key.c_str());
    values_.push_back(value.c_str());
  }
}

namespace tenon::ort {
namespace {

// These calls have no way to tell of a failure.
void try_to_set(OrtKeyValuePairs* pairs, const char* key, const char* value) noexcept {
  if (pairs != nullptr && key != nullptr && *key != '\0') detail::guard(nullptr, [&] { pairs->set(key, value); });
}

}  // namespace

const char* value_of(const Entries& entries, std::string_view key) {
  const auto found = entries.find(key);
  return found != entries.end() ? found->second.c_str() : nullptr;
}

void add_config_entry(Entries& entries, std::string_view key, std::string_view value) {
  constexpr size_t kLongestKey = 1024;
  constexpr size_t kLongestValue = 8192;
  if (key.empty() || key.size() > kLongestKey) invalid("a config entry's key must have 1 to ", kLongestKey, " bytes");
  if (value.size() > kLongestValue) invalid("the config entry ", key, " has over ", kLongestValue, " bytes");
  entries[std::string(key)] = value;
}

void add_pairs(Api& api) {
  api.CreateKeyValuePairs = [](OrtKeyValuePairs** out) noexcept { *out = new (std::nothrow) OrtKeyValuePairs(); };
  api.ReleaseKeyValuePairs = release;
  api.AddKeyValuePair = [](OrtKeyValuePairs* pairs, const char* key, const char* value) noexcept {
    if (value != nullptr) try_to_set(pairs, key, value);
  };
  api.RemoveKeyValuePair = [](OrtKeyValuePairs* pairs, const char* key) noexcept { try_to_set(pairs, key, nullptr); };
  api.GetKeyValue = [](const OrtKeyValuePairs* pairs, const char* key) noexcept {
    return key != nullptr ? value_of(pairs->entries(), key) : nullptr;
  };
  api.GetKeyValuePairs = [](const OrtKeyValuePairs* pairs, const char* const** keys, const char* const** values,
                            size_t* count) noexcept {
    *keys = pairs->keys().data();
    *values = pairs->values().data();
    *count = pairs->keys().size();
  };
}

}  // namespace tenon::ort
