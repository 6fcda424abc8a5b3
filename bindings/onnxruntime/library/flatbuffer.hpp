// Reads FlatBuffers' tables by the numbers of their fields, and checks each step.
#pragma once

#include "shared/errors.hpp"

namespace tenon::ort {

class FlatBuffer {
 public:
  explicit FlatBuffer(std::string_view bytes) : bytes_(bytes), allowance_(kMostRereads * bytes.size()) {}

  std::string_view take(size_t position, size_t count) {
    if (position > bytes_.size() || count > bytes_.size() - position || count > allowance_) reject();
    allowance_ -= count;
    return bytes_.substr(position, count);
  }

  template <class T>
  T number(size_t position) {
    T value;
    std::memcpy(&value, take(position, sizeof(T)).data(), sizeof(T));
    return value;
  }

  size_t follow(size_t position) { return position + number<uint32_t>(position); }

  [[noreturn]] static void reject() { fail(ORT_INVALID_PROTOBUF, "the model is in the ORT format, and is damaged"); }

 private:
  // Parts may be shared, so a small file could otherwise stand for an endless one.
  static constexpr size_t kMostRereads = 64;

  std::string_view bytes_;
  size_t allowance_;
};

// One that is absent has no fields, and a field that is absent is zero or empty.
class FlatTable {
 public:
  FlatTable(FlatBuffer& buffer, size_t position) : buffer_(&buffer), position_(position) {}

  explicit operator bool() const { return position_ != 0; }

  template <class T>
  T number(size_t field) const {
    const size_t at = find(field);
    return at != 0 ? buffer_->number<T>(at) : T();
  }

  FlatTable table(size_t field) const { return {*buffer_, target(field)}; }

  // A string, or a list of bytes.
  std::string_view text(size_t field) const { return elements(target(field), 1); }

  template <class T>
  std::vector<T> numbers(size_t field) const {
    const std::string_view bytes = elements(target(field), sizeof(T));
    std::vector<T> all(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<char*>(all.data()));
    return all;
  }

  std::vector<FlatTable> tables(size_t field) const {
    std::vector<FlatTable> all;
    size_t entry = target(field);
    for (const uint32_t offset : numbers<uint32_t>(field))
      all.emplace_back(*buffer_, (entry += sizeof(offset)) + offset);
    return all;
  }

  std::vector<std::string_view> texts(size_t field) const {
    std::vector<std::string_view> all;
    for (const FlatTable& each : tables(field)) all.push_back(elements(each.position_, 1));
    return all;
  }

 private:
  // A table starts with the way back to its layout: that one's size, the table's, and then each field's offset.
  size_t find(size_t field) const {
    if (position_ == 0) return 0;
    const size_t layout = position_ - static_cast<size_t>(buffer_->number<int32_t>(position_));
    const size_t entry = (field + 2) * sizeof(uint16_t);
    const size_t offset = entry < buffer_->number<uint16_t>(layout) ? buffer_->number<uint16_t>(layout + entry) : 0;
    return offset != 0 ? position_ + offset : 0;
  }

  size_t target(size_t field) const {
    const size_t at = find(field);
    return at != 0 ? buffer_->follow(at) : 0;
  }

  std::string_view elements(size_t list, size_t size) const {
    return list != 0 ? buffer_->take(list + sizeof(uint32_t), buffer_->number<uint32_t>(list) * size) : "";
  }

  FlatBuffer* buffer_;
  size_t position_;
};

}  // namespace tenon::ort
