// Keys and their values, as config entries and providers' options are.
#pragma once

#include "library/api.hpp"

struct OrtKeyValuePairs {
 public:
  using Entries = std::map<std::string, std::string, std::less<>>;

  explicit OrtKeyValuePairs(Entries entries = {}) : entries_(std::move(entries)) { list(); }
  OrtKeyValuePairs(const OrtKeyValuePairs&) = delete;
  OrtKeyValuePairs& operator=(const OrtKeyValuePairs&) = delete;

  const Entries& entries() const { return entries_; }
  const std::vector<const char*>& keys() const { return keys_; }
  const std::vector<const char*>& values() const { return values_; }

  // With NULL, it removes the key.
  void set(const char* key, const char* value);

 private:
  void list();

  Entries entries_;
  std::vector<const char*> keys_;
  std::vector<const char*> values_;
};

namespace tenon::ort {

using Entries = OrtKeyValuePairs::Entries;

// NULL if there is none.
const char* value_of(const Entries& entries, std::string_view key);

// Within the limits that ONNX Runtime sets for a session's or a run's.
void add_config_entry(Entries& entries, std::string_view key, std::string_view value);

}  // namespace tenon::ort
