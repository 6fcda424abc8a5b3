// A vector that holds its first few elements in place, so that shapes of any rank work and usual ones never allocate.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

namespace tenon::sdk {

template <class T, size_t InPlace = 8>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() = default;
  explicit SmallVector(size_t count, const T& value = T{}) { resize(count, value); }
  SmallVector(std::initializer_list<T> values) { assign({values.begin(), values.size()}); }
  SmallVector(std::span<const T> values) { assign(values); }

  T* data() { return spilled_.empty() ? local_.data() : spilled_.data(); }
  const T* data() const { return spilled_.empty() ? local_.data() : spilled_.data(); }
  size_t size() const { return spilled_.empty() ? local_size_ : spilled_.size(); }
  bool empty() const { return size() == 0; }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T& back() { return end()[-1]; }
  const T& back() const { return end()[-1]; }

  void resize(size_t count, T value = T{}) {
    if (spilled_.empty() && count <= InPlace) {
      for (size_t i = local_size_; i < count; ++i) local_[i] = value;
      local_size_ = count;
      return;
    }
    if (spilled_.empty()) spilled_.assign(begin(), end());
    local_size_ = 0;
    spilled_.resize(count, value);
  }
  void clear() { resize(0); }
  void push_back(T value) { resize(size() + 1, value); }
  void pop_back() { resize(size() - 1); }

  void erase(size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    pop_back();
  }

  // `values` must not point into this vector.
  void append(std::span<const T> values) {
    const size_t before = size();
    resize(before + values.size());
    std::copy(values.begin(), values.end(), begin() + before);
  }
  void assign(std::span<const T> values) {
    clear();
    append(values);
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) { return std::ranges::equal(a, b); }

 private:
  std::array<T, InPlace> local_{};
  size_t local_size_ = 0;
  std::vector<T> spilled_;  // holds every element when it is not empty
};

}  // namespace tenon::sdk
