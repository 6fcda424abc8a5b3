#include "library/type_info.hpp"

#include "library/values.hpp"

struct OrtTensorTypeAndShapeInfo {
  ONNXTensorElementDataType type = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
  bool is_ranked = false;
  tenon::ort::Dims dims{};
  std::vector<std::string> dim_names{};  // those at the end may be left off
};

struct OrtSequenceTypeInfo {
  std::shared_ptr<const OrtTypeInfo> item;
};

struct OrtOptionalTypeInfo {
  std::shared_ptr<const OrtTypeInfo> content;
};

struct OrtMapTypeInfo {
  ONNXTensorElementDataType key;
  std::shared_ptr<const OrtTypeInfo> value;
};

struct OrtTypeInfo {
  ONNXType type = ONNX_TYPE_TENSOR;
  OrtTensorTypeAndShapeInfo tensor{};  // of these four, the one that `type` names counts
  OrtSequenceTypeInfo sequence{};
  OrtMapTypeInfo map{};
  OrtOptionalTypeInfo optional{};
  std::string denotation{};
};

namespace tenon::ort {
namespace {

using Type = ONNXTensorElementDataType;

OrtTensorTypeAndShapeInfo shape_info_of(const ClientTensor& tensor) {
  return {element_type_of(tensor.dtype()), true, tensor.dims()};
}

// The tensors within a sequence or a map have a type and no shape.
OrtTypeInfo type_info_of(const OrtValue& value, bool is_item = false) {
  OrtTypeInfo info{value.type};
  const auto of_item = [&](size_t index) {
    return std::make_shared<OrtTypeInfo>(type_info_of(*value.items[index], true));
  };
  if (value.type == ONNX_TYPE_SEQUENCE) {
    info.sequence = {of_item(0)};
  } else if (value.type == ONNX_TYPE_MAP) {
    info.map = {element_type_of(value.items[0]->tensor().dtype()), of_item(1)};
  } else if (value.type == ONNX_TYPE_TENSOR) {
    info.tensor =
        is_item ? OrtTensorTypeAndShapeInfo{element_type_of(value.tensor().dtype())} : shape_info_of(value.tensor());
  }
  return info;
}

void add_shape_info(Api& api) {
  using Info = OrtTensorTypeAndShapeInfo;
  api.CreateTensorTypeAndShapeInfo = guarded([](Info*& out) { out = new Info(); });
  api.GetTensorTypeAndShape =
      guarded([](const OrtValue& value, Info*& out) { out = new Info(shape_info_of(value.tensor())); });
  api.ReleaseTensorTypeAndShapeInfo = release;

  api.SetTensorElementType = guarded([](Info& info, Type type) { info.type = type; });
  api.SetDimensions = guarded([](Info& info, const int64_t* dims, size_t rank) {
    const DimsView given = list_of(dims, rank, "sizes");
    if (std::ranges::any_of(given, [](int64_t size) { return size < TENON_UNKNOWN; }))
      invalid("the shape ", given, " has a size below -1");
    info.dims.assign(given);
    info.dim_names.resize(std::min(info.dim_names.size(), rank));
    info.is_ranked = true;
  });
  api.SetSymbolicDimensions = guarded([](Info& info, const char** names, size_t count) {
    const std::span given = full_list_of(names, count, "names");
    info.dim_names.assign(given.begin(), given.end());
    info.dims.resize(std::max(info.dims.size(), count), TENON_UNKNOWN);
    info.is_ranked = true;
  });

  api.GetTensorElementType = guarded([](const Info& info, Type& out) { out = info.type; });
  api.TensorTypeAndShape_HasShape = [](const Info* info) noexcept { return info->is_ranked; };
  api.GetDimensionsCount = guarded([](const Info& info, size_t& out) { out = info.dims.size(); });
  api.GetDimensions = guarded([](const Info& info, int64_t* dims, size_t room) {
    const std::span out = list_of(dims, std::min(room, info.dims.size()), "sizes");
    std::copy_n(info.dims.begin(), out.size(), out.begin());
  });
  api.GetSymbolicDimensions = guarded([](const Info& info, const char** names, size_t room) {
    const std::span out = list_of(names, std::min(room, info.dims.size()), "names");
    for (size_t i = 0; i < out.size(); ++i) out[i] = i < info.dim_names.size() ? info.dim_names[i].c_str() : "";
  });
  api.GetTensorShapeElementCount = guarded([](const Info& info, size_t& out) {
    out = sdk::all_known(info.dims) ? static_cast<size_t>(sdk::element_count(info.dims)) : SIZE_MAX;
  });
}

}  // namespace

OrtTypeInfo* type_info_of(const tenon_port& port) {
  OrtTypeInfo info{.tensor = {element_type_of(port.dtype), port.shape.rank != TENON_UNKNOWN, sdk::dims_of(port.shape)},
                   .denotation = port.denotation};
  for (size_t i = 0; i < info.tensor.dims.size(); ++i)
    info.tensor.dim_names.emplace_back(info.tensor.dims[i] == TENON_UNKNOWN ? port.dim_names[i] : "");
  return new OrtTypeInfo(std::move(info));
}

void add_type_info(Api& api) {
  using Info = const OrtTypeInfo&;
  api.GetTypeInfo =
      guarded([](const OrtValue& value, OrtTypeInfo*& out) { out = new OrtTypeInfo(type_info_of(value)); });
  api.ReleaseTypeInfo = release;
  api.GetOnnxTypeFromTypeInfo = guarded([](Info info, ONNXType& out) { out = info.type; });
  api.GetDenotationFromTypeInfo = guarded([](Info info, const char*& text, size_t& bytes) {
    text = info.denotation.c_str();
    bytes = info.denotation.size();
  });
  api.CastTypeInfoToTensorInfo = guarded([](Info info, const OrtTensorTypeAndShapeInfo*& out) {
    out = info.type == ONNX_TYPE_TENSOR ? &info.tensor : nullptr;
  });
  api.CastTypeInfoToSequenceTypeInfo = guarded([](Info info, const OrtSequenceTypeInfo*& out) {
    out = info.type == ONNX_TYPE_SEQUENCE ? &info.sequence : nullptr;
  });
  api.CastTypeInfoToMapTypeInfo =
      guarded([](Info info, const OrtMapTypeInfo*& out) { out = info.type == ONNX_TYPE_MAP ? &info.map : nullptr; });
  api.CastTypeInfoToOptionalTypeInfo = guarded([](Info info, const OrtOptionalTypeInfo*& out) {
    out = info.type == ONNX_TYPE_OPTIONAL ? &info.optional : nullptr;
  });

  api.GetSequenceElementType =
      guarded([](const OrtSequenceTypeInfo& sequence, OrtTypeInfo*& out) { out = new OrtTypeInfo(*sequence.item); });
  api.GetMapKeyType = guarded([](const OrtMapTypeInfo& map, Type& out) { out = map.key; });
  api.GetMapValueType =
      guarded([](const OrtMapTypeInfo& map, OrtTypeInfo*& out) { out = new OrtTypeInfo(*map.value); });
  api.GetOptionalContainedTypeInfo =
      guarded([](const OrtOptionalTypeInfo& optional, OrtTypeInfo*& out) { out = new OrtTypeInfo(*optional.content); });
  add_shape_info(api);
}

void add_type_makers(OrtModelEditorApi& api) {
  using Info = const OrtTypeInfo&;
  api.CreateTensorTypeInfo = guarded(
      [](const OrtTensorTypeAndShapeInfo& tensor, OrtTypeInfo*& out) { out = new OrtTypeInfo{.tensor = tensor}; });
  api.CreateSequenceTypeInfo = guarded([](Info item, OrtTypeInfo*& out) {
    out = new OrtTypeInfo{.type = ONNX_TYPE_SEQUENCE, .sequence = {std::make_shared<OrtTypeInfo>(item)}};
  });
  api.CreateMapTypeInfo = guarded([](Type key, Info value, OrtTypeInfo*& out) {
    out = new OrtTypeInfo{.type = ONNX_TYPE_MAP, .map = {key, std::make_shared<OrtTypeInfo>(value)}};
  });
  api.CreateOptionalTypeInfo = guarded([](Info content, OrtTypeInfo*& out) {
    out = new OrtTypeInfo{.type = ONNX_TYPE_OPTIONAL, .optional = {std::make_shared<OrtTypeInfo>(content)}};
  });
}

}  // namespace tenon::ort
