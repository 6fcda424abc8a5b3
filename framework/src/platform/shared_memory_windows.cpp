#include "platform/shared_memory.hpp"
#include "platform/windows.hpp"

namespace tenon::core {

const bool SharedMemory::kCanBeMadePrivate = true;
const bool SharedMemory::kCanStartAfresh = false;

size_t SharedMemory::most_at_once() { return 256; }

SharedMemory::SharedMemory(size_t bytes) : size_(std::max<size_t>(bytes, 1)) {
  handle_ = own(::CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE,
                                     static_cast<DWORD>(uint64_t{size_} >> 32), static_cast<DWORD>(size_), nullptr),
                "make shared memory");
  map(handle_, true);
}

SharedMemory::SharedMemory(const Handle& handle, bool writable) {
  map(handle, writable);
  MEMORY_BASIC_INFORMATION region{};
  ::VirtualQuery(data_, &region, sizeof(region));
  size_ = region.RegionSize;
}

SharedMemory::~SharedMemory() { ::UnmapViewOfFile(data_); }

// Windows has done so already.
void SharedMemory::commit() const {}

void SharedMemory::set_writable(bool writable) const {
  DWORD before = 0;
  if (::VirtualProtect(data_, size_, writable ? PAGE_READWRITE : PAGE_READONLY, &before) == 0)
    fail_to("protect shared memory", ::GetLastError());
}

void SharedMemory::make_private() const noexcept {
  DWORD before = 0;
  ::VirtualProtect(data_, size_, PAGE_WRITECOPY, &before);
}

// A view can't be replaced in one step, and another thread could take its address meanwhile.
void SharedMemory::start_afresh() const noexcept { make_private(); }

void SharedMemory::map(const Handle& handle, bool writable) {
  data_ = static_cast<std::byte*>(::MapViewOfFile(native(handle), writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, 0));
  if (data_ == nullptr) fail_to("map shared memory", ::GetLastError());
}

}  // namespace tenon::core
