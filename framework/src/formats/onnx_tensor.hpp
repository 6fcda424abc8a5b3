// ONNX's TensorProto.
#pragma once

#include <string>
#include <string_view>

#include "base/tensor.hpp"
#include "formats/model_files.hpp"

namespace tenon::core {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

// Raw data is not copied: the result points into `bytes`, which lie in `files`, and keeps those alive.
// A tensor of a type that Tenon lacks has that type's number, and no data.
NamedTensor read_tensor_proto(std::string_view bytes, const std::shared_ptr<ModelFiles>& files);

// The start of a TensorProto. The tensor's bytes complete it.
std::string tensor_proto_header(const Tensor& tensor, std::string_view name);

}  // namespace tenon::core
