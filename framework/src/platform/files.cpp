#include <array>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/file_calls.hpp"

namespace tenon::core {
namespace {

constexpr size_t kPieceBytes = size_t{64} << 10;
constexpr std::string_view kPendingPrefix = ".tenon-";
constexpr std::string_view kPendingSuffix = ".tmp";

}  // namespace

std::string random_name() {
  std::random_device random;
  return hexadecimal(uint64_t{random()} << 32 | random());
}

std::string read_file(const Path& path, size_t enough) {
  // A device such as /dev/zero never ends.
  constexpr size_t kMostBytes = size_t{1} << 30;
  const Handle file = open_to_read(path);
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() <= kMostBytes) {
    const size_t count = read_some(file, chunk, path);
    if (count == 0 || bytes.size() >= enough) return bytes;
    bytes.append(chunk.data(), count);
  }
  fail(TENON_IO_ERROR, to_utf8(path), ": can't read it: it is longer than 1 GiB");
}

// Each piece but the last is whole, so the same bytes are always cut alike.
void read_pieces(const Path& path, const std::function<void(std::string_view)>& take) {
  const Handle file = open_to_read(path);
  std::string piece(kPieceBytes, '\0');
  for (size_t filled = piece.size(); filled == piece.size();) {
    filled = 0;
    for (size_t count = 1; count != 0 && filled < piece.size(); filled += count)
      count = read_some(file, std::span(piece).subspan(filled), path);
    take(std::string_view(piece).substr(0, filled));
  }
}

std::string content_id(const Path& path) {
  std::string sums;
  read_pieces(path, [&](std::string_view piece) { sums += hexadecimal(checksum(piece)); });
  return hexadecimal(checksum(sums));
}

PendingFile::PendingFile(Path neighbour, Readers readers)
    : neighbour_(std::move(neighbour)),
      temporary_(neighbour_.parent_path() / concat(kPendingPrefix, random_name(), kPendingSuffix)),
      file_(create_file(temporary_, neighbour_, readers)) {}

PendingFile::~PendingFile() {
  file_ = {};
  if (!temporary_.empty()) remove_file(temporary_);
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(write_some(file_, bytes, neighbour_));
}

const Path& PendingFile::finish() {
  flush_file(file_, neighbour_);
  file_ = {};
  return temporary_;
}

void PendingFile::commit(const Path& path) {
  close_and_rename(std::move(file_), temporary_, path);
  temporary_.clear();
}

void PendingFile::sweep(const Path& folder) {
  for (const Path& file : list_folder(folder).entries) {
    if (has_hexadecimal_name(file, kPendingPrefix, 16, kPendingSuffix) && is_a_day_old(file)) remove_file(file);
  }
}

void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts, Readers readers) {
  PendingFile file(path, readers);
  for (const std::string_view part : parts) file.write(part);
  file.commit(path);
}

bool has_hexadecimal_name(const Path& file, std::string_view prefix, size_t digits, std::string_view suffix) {
  const std::string name = to_utf8(file.filename());
  return name.size() == prefix.size() + digits + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix) &&
         is_hexadecimal(std::string_view(name).substr(prefix.size(), digits));
}

bool is_a_day_old(const Path& file) {
  const std::optional<FileStatus> status = file_status(file);
  return status && status->written < std::chrono::system_clock::now() - std::chrono::hours(24);
}

std::string file_stamp(const Path& path) {
  const std::optional<FileStatus> status = file_status(path);
  if (!status) return "";
  return concat(status->bytes, ' ', status->written.time_since_epoch().count(), ' ', status->number, ' ',
                status->changed.time_since_epoch().count());
}

}  // namespace tenon::core
