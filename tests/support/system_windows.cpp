#include <windows.h>
// This needs the one above.
#include <tlhelp32.h>

#include <memory>

#include "support/system.hpp"

namespace tenon::test {
namespace {

constexpr intptr_t kLastHandle = 4 * 4096;

std::unique_ptr<void, decltype(&::CloseHandle)> own(HANDLE handle) { return {handle, &::CloseHandle}; }
auto open_process(int process) { return own(::OpenProcess(PROCESS_ALL_ACCESS, FALSE, static_cast<DWORD>(process))); }

}  // namespace

std::vector<int> children() {
  const auto all = own(::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
  std::vector<int> found;
  PROCESSENTRY32W entry{sizeof(PROCESSENTRY32W)};
  for (BOOL more = ::Process32FirstW(all.get(), &entry); more != 0; more = ::Process32NextW(all.get(), &entry)) {
    if (entry.th32ParentProcessID == ::GetCurrentProcessId() &&
        std::wstring_view(entry.szExeFile).starts_with(L"tenon"))
      found.push_back(static_cast<int>(entry.th32ProcessID));
  }
  return found;
}

void kill_process(int process) { ::TerminateProcess(open_process(process).get(), 9); }

void freeze_process(int process) {
  const auto suspend =
      reinterpret_cast<void (*)()>(::GetProcAddress(::GetModuleHandleW(L"ntdll.dll"), "NtSuspendProcess"));
  reinterpret_cast<LONG(WINAPI*)(HANDLE)>(suspend)(open_process(process).get());
}

bool has_open(int process, const std::filesystem::path& file) {
  const auto other = open_process(process);
  for (intptr_t each = 4; each <= kLastHandle; each += 4) {
    HANDLE copy = nullptr;
    if (::DuplicateHandle(other.get(), reinterpret_cast<HANDLE>(each), ::GetCurrentProcess(), &copy, 0, FALSE,
                          DUPLICATE_SAME_ACCESS) == 0)
      continue;
    const auto closer = own(copy);
    std::wstring name(4096, L'\0');
    if (::GetFileType(copy) == FILE_TYPE_DISK) ::GetFinalPathNameByHandleW(copy, name.data(), 4096, 0);
    if (std::filesystem::path(name.c_str()).filename() == file.filename()) return true;
  }
  return false;
}

// Events and their like are left out, since the C++ library keeps some for good.
size_t count_handles() {
  size_t count = 0;
  for (intptr_t each = 4; each <= kLastHandle; each += 4) {
    auto* const handle = reinterpret_cast<HANDLE>(each);
    count += ::GetFileType(handle) != FILE_TYPE_UNKNOWN || ::GetProcessId(handle) != 0 ? 1 : 0;
  }
  return count;
}

// A view of a section that can be written. The system has a few of its own from the start.
bool holds_shared_memory() {
  size_t count = 0;
  MEMORY_BASIC_INFORMATION region{};
  for (const char* at = nullptr; ::VirtualQuery(at, &region, sizeof(region)) != 0; at += region.RegionSize)
    count += region.Type == MEM_MAPPED && region.Protect == PAGE_READWRITE ? 1 : 0;
  static const size_t at_first = count;
  return count > at_first;
}

bool has_loaded(const std::string& library) { return ::GetModuleHandleA(library.c_str()) != nullptr; }

bool is_ready(intptr_t handle, int timeout_ms) {
  return ::WaitForSingleObject(reinterpret_cast<HANDLE>(handle), static_cast<DWORD>(timeout_ms)) == WAIT_OBJECT_0;
}

void set_variable(const char* name, const std::filesystem::path& value) {
  ::SetEnvironmentVariableW(std::filesystem::path(name).c_str(), value.empty() ? nullptr : value.c_str());
}

}  // namespace tenon::test
