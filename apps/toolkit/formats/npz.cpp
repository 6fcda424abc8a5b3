#include "toolkit/formats/npz.hpp"

#include <minizip/unzip.h>

namespace tenon::toolkit {

NpzFile::NpzFile(const std::string& file, uint64_t most_array_bytes)
    : archive_(unzOpen64(file.c_str()), unzClose), most_array_bytes_(most_array_bytes) {
  constexpr size_t kMostEntries = 10'000;
  constexpr std::string_view kExtension = ".npy";
  int status = unzGoToFirstFile(archive_.get());
  for (size_t entries = 0; status == UNZ_OK; status = unzGoToNextFile(archive_.get())) {
    if (++entries > kMostEntries) refuse("the zip archive has over ", kMostEntries, " files");
    std::array<char, 1024> text{};
    unzGetCurrentFileInfo64(archive_.get(), nullptr, text.data(), text.size() - 1, nullptr, 0, nullptr, 0);
    const std::string_view name = text.data();
    // macOS adds a twin of each file that it packs.
    if (name.ends_with(kExtension) && !name.starts_with("__MACOSX/"))
      names_.emplace_back(name.substr(0, name.size() - kExtension.size()));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) refuse("the zip archive is damaged or cut short");
  if (names_.empty()) refuse("this zip archive holds no .npy array, as an .npz file would");
}

Tensor NpzFile::read(const std::string& name) const {
  constexpr unsigned kEncrypted = 1;
  void* const archive = archive_.get();
  const std::string array = "array " + quote(name);
  unz_file_info64 info{};
  if (unzLocateFile(archive, (name + ".npy").c_str(), 1) != UNZ_OK ||
      unzGetCurrentFileInfo64(archive, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    refuse("it has no ", array, "; it has ", joined(names_));
  if ((info.flag & kEncrypted) != 0) refuse(array, " is encrypted");
  if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
    refuse(array, " is packed by a method other than deflate; save it with numpy.savez_compressed");
  if (info.uncompressed_size > most_array_bytes_) {
    refuse(array, " has ", info.uncompressed_size >> 20, " MB, and the limit is ", most_array_bytes_ >> 20,
           "; save it as a .npy file");
  }
  std::string bytes;
  std::string piece(size_t{1} << 16, '\0');
  int count = unzOpenCurrentFile(archive) == UNZ_OK ? 1 : -1;
  while (count > 0 && (count = unzReadCurrentFile(archive, piece.data(), static_cast<unsigned>(piece.size()))) > 0)
    bytes.append(piece, 0, static_cast<size_t>(count));
  if (unzCloseCurrentFile(archive) != UNZ_OK || count < 0 || bytes.size() != info.uncompressed_size)
    refuse(array, " is damaged");
  try {
    return Tensor::load_bytes(std::as_bytes(std::span(bytes)));
  } catch (const Error& error) {
    throw Error(error.status(), array + ": " + error.what());
  }
}

}  // namespace tenon::toolkit
