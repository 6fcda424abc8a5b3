// ONNX's TensorProto.
#pragma once

#include <string>
#include <string_view>

#include "formats/model_files.hpp"
#include "formats/tensor_file.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

// Raw data is not copied: the result points into `bytes`, which lie in `files`, and keeps those alive.
// A tensor of a type that Tenon lacks has that type's number, and no data.
NamedTensor read_tensor_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files);

// The same, unless the app has given a tensor in its place.
NamedTensor read_initializer(std::string_view bytes, const std::shared_ptr<ModelFiles>& files);

// The result is dense.
NamedTensor read_sparse_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files);

EncodedTensor encode_tensor_proto(const Tensor& tensor, std::string_view name);

}  // namespace tenon::core
