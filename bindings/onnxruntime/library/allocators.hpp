// The one allocator of this library's own, and memory from any.
#pragma once

#include "library/memory_info.hpp"

namespace tenon::ort {

OrtAllocator& default_allocator();

struct Deallocate {
  OrtAllocator* allocator;
  void operator()(void* memory) const { allocator->Free(allocator, memory); }
};

template <class T>
using Allocated = std::unique_ptr<T, Deallocate>;

// NULL for no bytes.
Allocated<void> allocate_bytes(OrtAllocator& allocator, size_t bytes);

template <class T>
Allocated<T> allocate(OrtAllocator& allocator, size_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some lists are of pointers
  return {static_cast<T*>(allocate_bytes(allocator, count * sizeof(T)).release()), {&allocator}};
}

// With a NUL behind it, for the client to free.
char* copy_text(OrtAllocator& allocator, std::string_view text);

// The same for each, and for their list.
char** copy_texts(OrtAllocator& allocator, std::span<const std::string> texts);

}  // namespace tenon::ort
