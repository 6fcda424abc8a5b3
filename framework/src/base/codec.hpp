// A binary form of plain values, for workers and the cache. Only the same build of Tenon reads it back.
//
// It covers numbers, enums, text, vectors, sets, maps, and structs that list their members with TENON_FIELDS.
#pragma once

#include <cstring>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/error.hpp"

#define TENON_FIELDS(...)                         \
  auto fields() { return std::tie(__VA_ARGS__); } \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace tenon::core {

class Malformed : public Error {
 public:
  Malformed() : Error(TENON_FAILED, "a message is malformed") {}
};

// Appends to `bytes`.
template <class T>
void encode(std::string& bytes, const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    encode<uint64_t>(bytes, std::string_view(value).size());
    bytes += value;
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](const auto&... field) { (encode(bytes, field), ...); }, value.fields());
  } else if constexpr (requires { value.second; }) {
    encode(bytes, value.first);
    encode(bytes, value.second);
  } else {
    encode<uint64_t>(bytes, value.size());
    for (const auto& item : value) encode(bytes, item);
  }
}

template <class T>
std::string encoded(const T& value) {
  std::string bytes;
  encode(bytes, value);
  return bytes;
}

// Throws Malformed rather than read past the end, and allocates in proportion to what it reads.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T read() {
    T value{};
    into(value);
    return value;
  }

  // A vector keeps its memory, and a string_view points into the bytes.
  template <class T>
  void into(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = read<uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      value = take(read<uint64_t>());
    } else if constexpr (requires { value.fields(); }) {
      std::apply([&](auto&... field) { (into(field), ...); }, value.fields());
    } else {
      value.clear();
      for (auto count = read<uint64_t>(); count > 0; --count) add_item(value);
    }
  }

  void expect_end() const {
    if (!rest_.empty()) throw Malformed();
  }

 private:
  template <class T>
  void add_item(std::vector<T>& list) {
    into(list.emplace_back());
  }
  template <class T>
  void add_item(std::set<T>& set) {
    set.insert(read<T>());
  }
  template <class Key, class T>
  void add_item(std::map<Key, T>& map) {
    into(map[read<Key>()]);
  }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw Malformed();
    const std::string_view part = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return part;
  }

  std::string_view rest_;
};

}  // namespace tenon::core
