// NumPy's .npz: a zip archive of .npy files. Errors don't name the file.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

inline constexpr uint64_t kMostArrayBytes = uint64_t{2} << 30;

class NpzFile {
 public:
  explicit NpzFile(const std::string& file, uint64_t most_array_bytes = kMostArrayBytes);

  // Of its arrays, of which there is at least one.
  const std::vector<std::string>& names() const { return names_; }

  Tensor read(const std::string& name) const;

 private:
  std::shared_ptr<void> archive_;
  uint64_t most_array_bytes_;
  std::vector<std::string> names_;
};

}  // namespace tenon::toolkit
