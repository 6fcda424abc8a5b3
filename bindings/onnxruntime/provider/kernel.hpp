// A group of nodes that ONNX Runtime runs as one, through a session of Tenon's.
#pragma once

#include "provider/runtime.hpp"

namespace tenon::ort {

class Kernel : public OrtNodeComputeInfo {
 public:
  // The model's inputs and outputs are the fused node's, in order.
  explicit Kernel(Session session);

 private:
  void run(OrtKernelContext* context) const;

  Session session_;
  size_t input_count_;
  std::vector<tenon_port> outputs_;
};

}  // namespace tenon::ort
