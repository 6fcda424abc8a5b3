// The provider of one of ONNX Runtime's sessions.
#pragma once

#include "provider/model_writer.hpp"
#include "shared/hosts.hpp"

namespace tenon::ort {

inline constexpr const char* kProviderName = "TenonExecutionProvider";

class Provider : public OrtEp {
 public:
  Provider(Hosts& hosts, const OrtSessionOptions* options, const OrtLogger* logger);

 private:
  bool is_supported(const Subgraph& subgraph) const;
  void claim_nodes(const OrtGraph* graph, OrtEpGraphSupportInfo* claims);
  void compile(std::span<const OrtGraph*> graphs, const OrtNode** fused_nodes, OrtNodeComputeInfo** kernels) const;

  const OrtLogger* logger_;
  std::shared_ptr<const ConfiguredHost> host_;
  SessionOptions options_;
  CheckedInputs checked_inputs_;
};

void write_to(const OrtLogger* logger, OrtLoggingLevel level, const std::string& text);

}  // namespace tenon::ort
