// What these libraries ask of the operating system.
#pragma once

#include <filesystem>

namespace tenon::ort {

// The folders from which this library and libtenon were loaded. A link to the file isn't followed.
std::filesystem::path own_folder();
std::filesystem::path tenon_folder();

// Aligned for any vector. NULL if there is no memory.
void* allocate_aligned(size_t bytes) noexcept;
void free_aligned(void* memory) noexcept;

}  // namespace tenon::ort
