// What a file is, by its first bytes, whatever it is called. Errors don't name the file.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

enum class FileKind { kJpeg, kPng, kWav, kZip, kOther };

struct FileType {
  FileKind kind = FileKind::kOther;
  const char* problem = nullptr;  // for a picture or a recording in a format that isn't read
};

// It reads nothing from a pipe, and takes a file that it can't read for one of another kind.
FileType file_type(const std::string& file);

// All of a picture's or a recording's file.
std::string read_media(const std::string& file);

}  // namespace tenon::toolkit
