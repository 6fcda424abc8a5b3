#include <boost/dll/shared_library.hpp>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/file_store.hpp"
#include "platform/folders.hpp"
#include "platform/library.hpp"
#include "platform/windows.hpp"

extern "C" IMAGE_DOS_HEADER __ImageBase;  // the linker's name for the start of this binary

namespace tenon::core {
namespace {

constexpr std::string_view kPrefix = "tenon_";

// Beside the library, beside the program, or in the system's folder. Never in the working directory, or on PATH.
constexpr DWORD kSearch = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;

WORD own_machine() {
  const char* base = reinterpret_cast<const char*>(&__ImageBase);
  return reinterpret_cast<const IMAGE_NT_HEADERS*>(base + __ImageBase.e_lfanew)->FileHeader.Machine;
}

// A DLL's file. The loader has one error for all that may be wrong with it, and doesn't name a missing dependency.
class Image {
 public:
  explicit Image(const Path& library) : path_(library), bytes_(store_.add(library, FileAccess::kMap)) {
    if (!bytes_.starts_with("MZ")) reject("not a shared library");
    const auto start = static_cast<uint32_t>(read<IMAGE_DOS_HEADER>(0).e_lfanew);
    headers_ = read<IMAGE_NT_HEADERS>(start);
    const IMAGE_FILE_HEADER& header = headers_.FileHeader;
    if (headers_.Signature != IMAGE_NT_SIGNATURE || (header.Characteristics & IMAGE_FILE_DLL) == 0)
      reject("not a shared library");
    if (header.Machine != own_machine())
      reject(
          concat("built for another architecture", header.Machine == IMAGE_FILE_MACHINE_I386 ? " (32-bit x86)" : ""));
    const size_t table = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + header.SizeOfOptionalHeader;
    for (size_t i = 0; i < header.NumberOfSections; ++i) {
      sections_.push_back(read<IMAGE_SECTION_HEADER>(table + i * sizeof(IMAGE_SECTION_HEADER)));
      require(sections_.back().PointerToRawData, sections_.back().SizeOfRawData);
    }
  }

  [[noreturn]] void reject(const std::string& problem) const { invalid(to_utf8(path_), ": ", problem); }

  void check_imports(bool is_loaded) const {
    const DWORD table = headers_.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (size_t at = table; table != 0; at += sizeof(IMAGE_IMPORT_DESCRIPTOR)) {
      const auto import = read<IMAGE_IMPORT_DESCRIPTOR>(offset_of(at));
      if (import.Name == 0) return;
      const std::string name = text_at(import.Name);
      HMODULE needed = is_loaded ? ::GetModuleHandleW(path_from_utf8(name).c_str()) : load_dependency(name);
      if (needed != nullptr) check_functions(import, needed);
    }
  }

 private:
  HMODULE load_dependency(const std::string& name) const {
    const Path file = path_from_utf8(name);
    const Path beside = path_.parent_path() / file;
    HMODULE needed = file_status(beside) ? ::LoadLibraryExW(system_path(beside).c_str(), nullptr, kSearch)
                                         : ::LoadLibraryExW(file.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (needed == nullptr) reject(concat("it needs ", name, ": ", error_text(::GetLastError())));
    return needed;
  }

  void check_functions(const IMAGE_IMPORT_DESCRIPTOR& import, HMODULE needed) const {
    for (size_t at = import.OriginalFirstThunk; at != 0; at += sizeof(uintptr_t)) {
      const auto entry = read<uintptr_t>(offset_of(at));
      if (entry == 0) return;
      if (IMAGE_SNAP_BY_ORDINAL(entry)) continue;
      const std::string function = text_at(entry + sizeof(WORD));
      if (::GetProcAddress(needed, function.c_str()) == nullptr)
        reject(concat("undefined symbol: ", function, ", which it expects in ", text_at(import.Name)));
    }
  }

  void require(uint64_t offset, uint64_t size) const {
    const size_t length = bytes_.size();
    if (offset > length || size > length - offset) reject(concat("the file is truncated, at ", length, " bytes"));
  }

  template <class T>
  T read(size_t offset) const {
    require(offset, sizeof(T));
    T value;
    std::memcpy(&value, bytes_.data() + offset, sizeof(T));
    return value;
  }

  size_t offset_of(size_t address) const {
    for (const IMAGE_SECTION_HEADER& section : sections_) {
      if (address - section.VirtualAddress < section.SizeOfRawData)
        return section.PointerToRawData + (address - section.VirtualAddress);
    }
    reject("its list of imports is damaged");
  }

  std::string text_at(size_t address) const {
    const std::string_view text = bytes_.substr(offset_of(address), MAX_PATH);
    return to_valid_utf8(text.substr(0, text.find('\0')));
  }

  Path path_;
  FileStore store_;
  std::string_view bytes_;
  IMAGE_NT_HEADERS headers_{};
  std::vector<IMAGE_SECTION_HEADER> sections_;
};

}  // namespace

std::string plugin_name_of(const Path& file) {
  const std::string name = to_lower(to_utf8(file.filename()));
  return name.starts_with(kPrefix) && name.ends_with(".dll") ? to_utf8(file.stem()).substr(kPrefix.size()) : "";
}

std::string plugin_file_name(std::string_view name) { return concat(kPrefix, name, ".dll"); }

AnyFunction load_function(const Path& library, const char* name) {
  const Image image(library);
  const QuietErrors no_dialog;
  // With MinGW, Boost takes a long path for a relative one, unless it is told to pass paths on as they are.
  const auto mode = static_cast<boost::dll::load_mode::type>(kSearch) | boost::dll::load_mode::search_system_folders;
  std::error_code error;
  const boost::dll::shared_library loaded(Path(system_path(library)), mode, error);
  // Wine loads a library that lacks a function, and ends the process at its first call.
  image.check_imports(!error);
  if (error) image.reject(error_text(static_cast<DWORD>(error.value())));
  const FARPROC function = ::GetProcAddress(loaded.native(), name);
  if (function == nullptr) image.reject(concat("it does not export ", name));
  HMODULE pinned = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<LPCWSTR>(loaded.native()), &pinned);
  return reinterpret_cast<AnyFunction>(function);
}

}  // namespace tenon::core
