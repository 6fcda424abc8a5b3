#include "provider/provider.hpp"

#include "provider/kernel.hpp"
#include "provider/partition.hpp"

namespace tenon::ort {
namespace {

// ONNX Runtime gives a provider's options as config entries.
void read_options(const OrtSessionOptions* options, HostSettings& settings, SessionOptions& session) {
  constexpr std::string_view kPrefix = "ep.tenonexecutionprovider.";
  const std::unique_ptr<OrtKeyValuePairs, decltype(api->ReleaseKeyValuePairs)> entries(
      get<OrtKeyValuePairs*>(api->GetSessionOptionsConfigEntries, options), api->ReleaseKeyValuePairs);
  const char* const* keys = nullptr;
  const char* const* values = nullptr;
  size_t count = 0;
  api->GetKeyValuePairs(entries.get(), &keys, &values, &count);
  for (size_t i = 0; i < count; ++i) {
    const std::string_view key = keys[i];
    const std::string_view value = values[i];
    if (!key.starts_with(kPrefix)) continue;
    if (key == kBackendKey) {
      session.backend = value;
    } else if (key.substr(kPrefix.size()) == "threads") {
      const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), settings.threads);
      if (error != std::errc() || end != value.data() + value.size() || settings.threads < 0)
        invalid(kProviderName, ": threads is \"", value, "\"; expected a whole number from 0 up");
    } else {
      invalid(kProviderName, " has no option \"", key.substr(kPrefix.size()), "\"; it has backend and threads");
    }
  }
}

}  // namespace

void write_to(const OrtLogger* logger, OrtLoggingLevel level, const std::string& text) {
  api->ReleaseStatus(api->Logger_LogMessage(logger, level, text.c_str(), ORT_TSTR("tenon"), 0, kProviderName));
}

Provider::Provider(Hosts& hosts, const OrtSessionOptions* options, const OrtLogger* logger)
    : OrtEp{kApiVersion}, logger_(logger) {
  HostSettings settings;
  read_options(options, settings, options_);
  host_ = hosts.find(settings);

  GetName = [](const OrtEp*) noexcept { return kProviderName; };
  GetPreferredDataLayout = [](OrtEp*, OrtEpDataLayout* layout) noexcept {
    return guard([&] { *layout = OrtEpDataLayout_NCHW; });
  };
  GetCapability = [](OrtEp* self, const OrtGraph* graph, OrtEpGraphSupportInfo* claims) noexcept {
    return guard([&] { static_cast<Provider*>(self)->claim_nodes(graph, claims); });
  };
  Compile = [](OrtEp* self, const OrtGraph** graphs, const OrtNode** fused_nodes, size_t count,
               OrtNodeComputeInfo** kernels, OrtNode** /*context_nodes*/) noexcept {
    return guard([&] { static_cast<Provider*>(self)->compile({graphs, count}, fused_nodes, kernels); });
  };
  ReleaseNodeComputeInfos = [](OrtEp*, OrtNodeComputeInfo** kernels, size_t count) noexcept {
    for (OrtNodeComputeInfo* kernel : std::span(kernels, count)) delete static_cast<Kernel*>(kernel);
  };
}

// What Tenon can't even read is ONNX Runtime's to run, or to refuse.
bool Provider::is_supported(const Subgraph& subgraph) const {
  std::string reason;
  try {
    const Model model = model_of(subgraph, checked_inputs_, Weights::kBorrowed, host_->config);
    for (const tenon_node_report& node : preview_nodes(host_->host, model, options_)) {
      if (node.place == TENON_NODE_UNSUPPORTED) reason = concat(node.op, ": ", node.reason);
    }
  } catch (const std::runtime_error& error) {
    reason = error.what();
  }
  if (!reason.empty() && subgraph.nodes.size() == 1) {
    const char* name = get<const char*>(api->Node_GetName, subgraph.nodes[0]);
    write_to(logger_, ORT_LOGGING_LEVEL_INFO, concat("node \"", name, "\" is left to ONNX Runtime: ", reason));
  }
  return reason.empty();
}

void Provider::claim_nodes(const OrtGraph* graph, OrtEpGraphSupportInfo* claims) {
  // Bodies are offered and compiled before the graph that they are in, so none of their names is taken for one of
  // these.
  checked_inputs_.clear();
  if (get<const OrtNode*>(api->Graph_GetParentNode, graph) == nullptr) {
    for (const OrtValueInfo* input : inputs_of(graph)) checked_inputs_.emplace(name_of(input));
  }
  const OrtNodeFusionOptions fusion{.ort_version_supported = kApiVersion, .drop_constant_initializers = true};
  for (const Nodes& group : supported_groups(graph, [this](const Subgraph& part) { return is_supported(part); }))
    check(api->GetEpApi()->EpGraphSupportInfo_AddNodesToFuse(claims, group.data(), group.size(), &fusion));
}

// ONNX Runtime frees its weights afterwards.
void Provider::compile(std::span<const OrtGraph*> graphs, const OrtNode** fused_nodes,
                       OrtNodeComputeInfo** kernels) const {
  std::vector<std::unique_ptr<Kernel>> made;
  for (size_t i = 0; i < graphs.size(); ++i) {
    const Subgraph subgraph{graphs[i], nodes_of(graphs[i]), inputs_of(fused_nodes[i]), outputs_of(fused_nodes[i])};
    const Model model = model_of(subgraph, checked_inputs_, Weights::kCopied, host_->config);
    made.push_back(std::make_unique<Kernel>(Session(host_->host, model, options_)));
  }
  std::ranges::transform(made, kernels, [](std::unique_ptr<Kernel>& kernel) { return kernel.release(); });
}

}  // namespace tenon::ort
