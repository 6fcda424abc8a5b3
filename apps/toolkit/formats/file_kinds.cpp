#include "toolkit/formats/file_kinds.hpp"

#include <fstream>

namespace tenon::toolkit {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;  // ? stands for any byte
  FileType type;
};

constexpr FileType unread(const char* problem) { return {FileKind::kOther, problem}; }

constexpr std::array<Signature, 21> kSignatures{{
    {"\xFF\xD8\xFF", {FileKind::kJpeg}},
    {"\x89PNG", {FileKind::kPng}},
    {"RIFF????WAVE", {FileKind::kWav}},
    {"RF64????WAVE", {FileKind::kWav}},
    {"PK\x03\x04", {FileKind::kZip}},
    {"RIFF????WEBP", unread("this is a WebP picture; save it as JPEG or PNG")},
    {"????ftyphei", unread("this is a HEIC picture; save it as JPEG or PNG")},
    {"????ftypmif1", unread("this is a HEIF picture; save it as JPEG or PNG")},
    {"????ftypavif", unread("this is an AVIF picture; save it as JPEG or PNG")},
    {"GIF8?a", unread("this is a GIF picture; save it as JPEG or PNG")},
    {"BM????\0\0\0\0"sv, unread("this is a BMP picture; save it as JPEG or PNG")},
    {"II*\0"sv, unread("this is a TIFF or raw picture; save it as JPEG or PNG")},
    {"MM\0*"sv, unread("this is a TIFF or raw picture; save it as JPEG or PNG")},
    {"\0\0??ftyp"sv, unread("this is an MP4 or M4A file; save its sound as WAV")},
    {"ID3", unread("this is an MP3 recording; save it as WAV")},
    {"\xFF\xFB", unread("this is an MP3 recording; save it as WAV")},
    {"\xFF\xF3", unread("this is an MP3 recording; save it as WAV")},
    {"fLaC", unread("this is a FLAC recording; save it as WAV")},
    {"OggS", unread("this is an Ogg recording; save it as WAV")},
    {"FORM????AIF", unread("this is an AIFF recording; save it as WAV")},
    {"RIFX????WAVE", unread("this is a big-endian WAV file; save it as an ordinary one")},
}};

}  // namespace

FileType file_type(const std::string& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path_of(file), ignored)) return {};
  std::array<char, 12> head{};
  std::ifstream(path_of(file), std::ios::binary).read(head.data(), head.size());
  const auto matches = [](char wanted, char found) { return wanted == '?' || wanted == found; };
  for (const auto& [start, type] : kSignatures) {
    if (std::equal(start.begin(), start.end(), head.begin(), matches)) return type;
  }
  return {};
}

std::string read_media(const std::string& file) {
  constexpr uint64_t kMostBytes = uint64_t{1} << 30;
  const uint64_t size = std::filesystem::file_size(path_of(file));
  if (size > kMostBytes)
    refuse("the file has ", size >> 20, " MB, and the limit for a picture or a recording is ", kMostBytes >> 20);
  std::string bytes(size, '\0');
  if (!std::ifstream(path_of(file), std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw Error(TENON_IO_ERROR, "can't read it");
  return bytes;
}

}  // namespace tenon::toolkit
