// A profile, in the file that ONNX Runtime would write.
#pragma once

#include <chrono>

#include "library/api.hpp"

namespace tenon::ort {

class ProfileFile {
 public:
  // The name is the prefix, and then the time.
  explicit ProfileFile(std::filesystem::path prefix);

  const Profile& profile() const { return profile_; }
  std::chrono::system_clock::time_point start() const { return start_; }

  // Returns the name.
  std::string write() const;

 private:
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::filesystem::path path_;
  Profile profile_;
};

}  // namespace tenon::ort
