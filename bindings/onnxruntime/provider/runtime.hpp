// The ONNX Runtime that has loaded the provider, and ways to call it that throw.
#pragma once

#include "shared/elements.hpp"

namespace tenon::ort {

// The oldest that has all that is called here, whichever header this is built with.
inline constexpr uint32_t kApiVersion = 24;

// CreateEpFactories sets it.
inline const OrtApi* api = nullptr;

inline void check(OrtStatus* status) {
  if (status == nullptr) return;
  const std::unique_ptr<OrtStatus, decltype(api->ReleaseStatus)> owned(status, api->ReleaseStatus);
  throw Failure(api->GetErrorCode(status), api->GetErrorMessage(status));
}

// For a function whose last argument receives the result.
template <class T, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T result{};
  check(function(arguments..., &result));
  return result;
}

// For a pair of functions of which one counts a list, and the other fills it in.
template <class Count, class Owner, class T>
std::vector<const T*> list(Count count, OrtStatus*(ORT_API_CALL* fill)(const Owner*, const T**, size_t),
                           const Owner* owner) {
  std::vector<const T*> items(get<size_t>(count, owner));
  if (!items.empty()) check(fill(owner, items.data(), items.size()));
  return items;
}

// The body of a callback.
template <class Body>
OrtStatus* guard(const Body& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return current_status(api->CreateStatus);
  }
}

// ---- Graphs

using Nodes = std::vector<const OrtNode*>;
using Values = std::vector<const OrtValueInfo*>;  // NULL for an absent one

inline Nodes nodes_of(const OrtGraph* graph) { return list(api->Graph_GetNumNodes, api->Graph_GetNodes, graph); }
inline Values inputs_of(const OrtGraph* graph) { return list(api->Graph_GetNumInputs, api->Graph_GetInputs, graph); }
inline Values outputs_of(const OrtGraph* graph) { return list(api->Graph_GetNumOutputs, api->Graph_GetOutputs, graph); }
inline Values inputs_of(const OrtNode* node) { return list(api->Node_GetNumInputs, api->Node_GetInputs, node); }
inline Values outputs_of(const OrtNode* node) { return list(api->Node_GetNumOutputs, api->Node_GetOutputs, node); }

inline std::string_view name_of(const OrtValueInfo* value) {
  return value != nullptr ? get<const char*>(api->GetValueInfoName, value) : "";
}

// The inputs that are present, and what the node's bodies read from outside.
inline Values reads_of(const OrtNode* node) {
  Values values = list(api->Node_GetNumImplicitInputs, api->Node_GetImplicitInputs, node);
  std::ranges::copy_if(inputs_of(node), std::back_inserter(values), [](const auto* value) { return value != nullptr; });
  return values;
}

// ---- Tensors

// It lives as long as its value.
struct TensorView {
  explicit TensorView(const OrtValue* value) {
    ONNXTensorElementDataType type{};
    const int64_t* sizes = nullptr;
    size_t rank = 0;
    check(api->GetTensorElementTypeAndShapeDataReference(value, &type, &sizes, &rank));
    dtype = dtype_of(type);
    dims = {sizes, rank};
    data = get<const void*>(api->GetTensorData, value);
  }

  tenon_dtype dtype = TENON_DTYPE_NONE;
  DimsView dims;
  const void* data = nullptr;
};

inline std::vector<std::string> strings_of(const OrtValue* value) {
  std::vector<std::string> texts(static_cast<size_t>(sdk::element_count(TensorView(value).dims)));
  for (size_t i = 0; i < texts.size(); ++i) {
    texts[i].resize(get<size_t>(api->GetStringTensorElementLength, value, i));
    check(api->GetStringTensorElement(value, texts[i].size(), i, texts[i].data()));
  }
  return texts;
}

}  // namespace tenon::ort
