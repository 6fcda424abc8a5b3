// Writes small ONNX models, in opset 17.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tenon/abi/base.h"

namespace tenon::test {

class OnnxBuilder {
 public:
  using Name = std::string;
  using Integers = std::vector<int64_t>;

  // A negative size is the free dimension "n".
  Name input(const Name& name, const Integers& dims, tenon_dtype dtype = TENON_F32);
  Name floats(const Integers& dims, const std::vector<float>& values);
  Name external(const Integers& dims, const std::string& location);  // floats
  Name integers(const Integers& dims, const Integers& values);

  // `axes`, `perm`, `pads` and `kernel_shape` are lists; any other attribute is its one integer.
  Name op(const std::string& op, const std::vector<Name>& inputs,
          const std::map<std::string, Integers>& attributes = {});

  std::string finish(const std::vector<Name>& outputs) const;

 private:
  Name constant(tenon_dtype dtype, const Integers& dims, const void* data, size_t bytes);

  std::string graph_;
  int count_ = 0;
};

}  // namespace tenon::test
