// A tensor in a file of its own. Errors name the file.
#pragma once

#include "platform/files.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

// A file's bytes in two parts, so that a large tensor's own needn't be copied.
struct EncodedTensor {
  std::string header;
  std::string_view rest;
};

// The contents tell a .npy file from an ONNX TensorProto; the name doesn't matter.
Tensor load_tensor(const Path& file);
Tensor load_tensor_bytes(std::string_view bytes);

// The extension, .npy or .pb, picks the format. Only the second keeps `name`.
void save_tensor(const Tensor& tensor, const Path& file, std::string_view name);

}  // namespace tenon::core
