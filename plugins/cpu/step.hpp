// A program is a list of steps. A step is immutable: it learns shapes and addresses from the frame of each run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "context.hpp"

namespace tenon::cpu {

enum class Layout {
  kPlain,         // row-major
  kChannelsLast,  // axis 1 varies fastest; convolution and pooling want this
};

// A value of the graph, in one layout.
struct Slot {
  ValueId value = kNoValue;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Layout layout = Layout::kPlain;
  size_t storage = 0;  // slots that differ only by a reshape share it

  explicit operator bool() const { return value != kNoValue; }
};

// Elements in any order. `dims` is the shape as the graph has it, and `strides` counts elements.
struct View {
  std::byte* data = nullptr;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Dims dims;
  Dims strides;

  static View of(void* data, tenon_dtype dtype, DimsView dims, Layout layout = Layout::kPlain);

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }

  // The same elements, repeated to fill `target`.
  View broadcast_to(DimsView target) const;

  // Keeps `count` positions of one axis.
  View& narrow(size_t axis, int64_t start, int64_t count, int64_t step = 1);
};

class Frame : public Context {
 public:
  Frame(const Context& context, size_t storage_count) : Context(context), addresses_(storage_count) {}

  DimsView dims(ValueId value) const { return sdk::dims_of(shapes_[value]); }
  DimsView dims(Slot slot) const { return dims(slot.value); }
  int64_t count(Slot slot) const { return element_count(dims(slot)); }

  // NULL for an absent slot.
  template <class T = std::byte>
  T* data(Slot slot) const {
    return slot ? reinterpret_cast<T*>(addresses_[slot.storage]) : nullptr;
  }
  View view(Slot slot) const { return View::of(data(slot), slot.dtype, dims(slot), slot.layout); }

  // The elements of a small input; empty for an absent one.
  Dims integers(Slot slot) const;

  // One element of any type.
  template <class T>
  T number(Slot slot, T absent, int64_t index = 0) const {
    return slot ? sdk::load_as<T>(slot.dtype, data(slot), static_cast<size_t>(index)) : absent;
  }

  std::byte* scratch() const { return scratch_; }

 private:
  friend class CpuExecution;

  const tenon_shape* shapes_ = nullptr;
  std::vector<std::byte*> addresses_;
  std::byte* scratch_ = nullptr;
};

// Divides a step's scratch memory. Without memory it only counts, so one function can both size it and carve it.
class Scratch {
 public:
  explicit Scratch(std::byte* memory = nullptr) : memory_(memory) {}

  template <class T>
  T* take(DimsView dims) {
    return reinterpret_cast<T*>(take_bytes(dims, sizeof(T)));
  }
  size_t bytes() const { return bytes_; }

 private:
  std::byte* take_bytes(DimsView dims, size_t element_size);

  std::byte* memory_;
  size_t bytes_ = 0;
};

using RunStep = std::function<void(const Frame&)>;
using SizeScratch = std::function<void(const Frame&, Scratch&)>;  // may read shapes and at_bind inputs only

}  // namespace tenon::cpu
