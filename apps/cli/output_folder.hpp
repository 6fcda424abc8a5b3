// Writes a command's files: all of them, or none.
#pragma once

#include "tenon/tenon.hpp"

namespace tenon::cli {

struct OutputFile {
  std::string name;  // the output's
  std::string extension;
  Tensor tensor;  // which is saved, unless there are bytes
  std::string bytes{};
};

// Makes `folder` if need be, and returns each output's file name within it.
std::vector<std::string> write_outputs(const std::string& folder, const std::vector<OutputFile>& outputs);

// A failure leaves the file as it was.
void write_whole(const std::string& file, const std::string& bytes);

}  // namespace tenon::cli
