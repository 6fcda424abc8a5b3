#include <dlfcn.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>

#include "base/error.hpp"
#include "platform/file_store.hpp"
#include "platform/library.hpp"
#include "tenon/sdk/dtype.hpp"

#if defined(__ELF__)
#include <link.h>
#endif

namespace tenon::core {
namespace {

// The loader maps what the headers promise, and the process dies of SIGBUS if the file ends sooner.
void check_whole([[maybe_unused]] const Path& library) {
#if defined(__ELF__)
  FileStore store;
  const std::string_view bytes = store.add(library, FileAccess::kMap);
  const auto require = [&](uint64_t offset, uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
      invalid(to_utf8(library), ": the file is truncated, at ", bytes.size(), " bytes");
    }
  };
  if (!bytes.starts_with(ELFMAG)) invalid(to_utf8(library), ": not a shared library");
  require(0, sizeof(ElfW(Ehdr)));
  const auto header = sdk::load<ElfW(Ehdr)>(bytes.data(), 0);
  // The loader would say that such a file doesn't exist.
  Dl_info own{};
  ::dladdr(reinterpret_cast<const void*>(&check_whole), &own);
  const bool is_foreign =
      own.dli_fbase != nullptr && header.e_machine != sdk::load<ElfW(Ehdr)>(own.dli_fbase, 0).e_machine;
  if (is_foreign || header.e_phentsize != sizeof(ElfW(Phdr)))
    invalid(to_utf8(library), ": built for another architecture");
  require(header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr)));
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = sdk::load<ElfW(Phdr)>(bytes.data() + header.e_phoff, i);
    require(segment.p_offset, segment.p_filesz);
  }
  // The table of sections comes last. A copy that was cut off, or a power failure, leaves zeros in its place.
  const uint64_t names = header.e_shoff + uint64_t{header.e_shstrndx} * sizeof(ElfW(Shdr));
  const bool has_names = header.e_shstrndx != SHN_UNDEF && header.e_shstrndx < header.e_shnum &&
                         names <= bytes.size() - sizeof(ElfW(Shdr));
  if (has_names && sdk::load<ElfW(Shdr)>(bytes.data() + names, 0).sh_type == SHT_NULL)
    invalid(to_utf8(library), ": the file is damaged, and ends in zeros");
#endif
}

// Boost wraps the loader's own words in a prefix and a meaningless errno.
std::string loader_words(std::string_view text) {
  constexpr std::string_view kBefore = "(dlerror system message: ";
  const size_t begin = text.find(kBefore);
  const size_t end = text.rfind("): ");
  if (begin == std::string_view::npos || end == std::string_view::npos || end < begin) return std::string(text);
  return std::string(text.substr(begin + kBefore.size(), end - begin - kBefore.size()));
}

}  // namespace

std::string plugin_name_of(const Path& file) {
  constexpr std::string_view kPrefix = "libtenon_";
  const std::string stem = file.stem().native();
  if (file.extension() != boost::dll::shared_library::suffix() || !stem.starts_with(kPrefix)) return "";
  return stem.substr(kPrefix.size());
}

std::string plugin_file_name(std::string_view name) {
  return concat("libtenon_", name, boost::dll::shared_library::suffix().native());
}

AnyFunction load_function(const Path& library, const char* name) {
  namespace mode = boost::dll::load_mode;
  check_whole(library);
  try {
    // With lazy binding, a missing symbol would kill the process at its first call.
    const boost::dll::shared_library loaded(std::filesystem::absolute(library),
                                            mode::rtld_now | mode::rtld_local | static_cast<mode::type>(RTLD_NODELETE));
    if (!loaded.has(name)) invalid(to_utf8(library), ": it does not export ", name);
    return &loaded.get<void()>(name);
  } catch (const std::system_error& error) {
    invalid(loader_words(error.what()));
  }
}

}  // namespace tenon::core
