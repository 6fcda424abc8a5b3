// Reads a protobuf message's fields with protozero, which only asserts on a wrong wire type where we must throw.
#pragma once

#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "tenon/sdk/dtype.hpp"

namespace tenon::core {

// Thrown when the bytes are no protobuf message of the expected kind. protozero throws its own kinds of it.
using MalformedMessage = protozero::exception;

class Message {
 public:
  explicit Message(std::string_view bytes) : reader_(bytes.data(), bytes.size()) {}

  // Moves to the next field, past the current one if it wasn't read.
  bool next() {
    if (unread_) reader_.skip();
    unread_ = reader_.next();
    return unread_;
  }
  uint32_t field() const { return reader_.tag(); }

  int64_t integer() { return take(Wire::varint).get_int64(); }
  float real() { return take(Wire::fixed32).get_float(); }
  std::string_view bytes() {
    const protozero::data_view view = take(Wire::length_delimited).get_view();
    return {view.data(), view.size()};
  }

  // A repeated field may be packed or not.
  template <class List>
  void append_integers(List& list) {
    if (reader_.wire_type() == Wire::varint) return list.push_back(integer());
    for (const int64_t item : take(Wire::length_delimited).get_packed_int64()) list.push_back(item);
  }

  template <class T>
  void append_reals(std::vector<T>& list) {
    if (reader_.wire_type() != Wire::length_delimited) {
      return list.push_back(static_cast<T>(sizeof(T) == 4 ? real() : take(Wire::fixed64).get_double()));
    }
    const std::string_view packed = bytes();
    if (packed.size() % sizeof(T) != 0) throw MalformedMessage();
    for (size_t i = 0; i < packed.size() / sizeof(T); ++i) list.push_back(sdk::load<T>(packed.data(), i));
  }

 private:
  using Wire = protozero::pbf_wire_type;

  protozero::pbf_reader& take(Wire wire) {
    if (reader_.wire_type() != wire) throw MalformedMessage();
    unread_ = false;
    return reader_;
  }

  protozero::pbf_reader reader_;
  bool unread_ = false;
};

}  // namespace tenon::core
