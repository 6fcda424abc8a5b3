// Execution providers. Tenon ranks the machine's devices itself, so a request for one is a hint. Tensors are always in
// host memory, so the one provider that it admits to is the CPU's.
#include "library/allocators.hpp"
#include "library/session_options.hpp"

struct OrtHardwareDevice {
  OrtKeyValuePairs metadata;
};

struct OrtEpDevice {
  OrtHardwareDevice hardware;
  OrtKeyValuePairs metadata{{{"version", tenon_version()}}};
  OrtKeyValuePairs options;
};

// They only keep what they are given.
struct OrtCUDAProviderOptionsV2 : tenon::ort::Entries {};
struct OrtTensorRTProviderOptionsV2 : tenon::ort::Entries {};
struct OrtCANNProviderOptions : tenon::ort::Entries {};
struct OrtDnnlProviderOptions : tenon::ort::Entries {};

namespace tenon::ort {
namespace {

constexpr const char* kProviderName = "CPUExecutionProvider";

constexpr std::array<std::string_view, 20> kKnownProviders{
    "azure",    "cann", "coreml", "cpu",  "cuda",  "dml",      "dnnl",    "js",     "migraphx", "nvtensorrtrtx",
    "openvino", "qnn",  "rocm",   "snpe", "tenon", "tensorrt", "vitisai", "webgpu", "webnn",    "xnnpack"};

const OrtEpDevice* const& only_device() {
  static const auto* const kDevice = new OrtEpDevice();
  return kDevice;
}

void add_entries(Entries& entries, const std::string& prefix, const char* const* keys, const char* const* values,
                 size_t count) {
  full_list_of(values, count, "values");
  for (const char* key : full_list_of(keys, count, "keys")) add_config_entry(entries, prefix + key, *values++);
}

// Its options become config entries, which is how Tenon's own arrive.
void append_provider(OrtSessionOptions& options, std::string_view given, const char* const* keys,
                     const char* const* values, size_t count) {
  constexpr std::string_view kSuffix = "executionprovider";
  std::string name = lower_case(given);
  if (name.ends_with(kSuffix)) name.resize(name.size() - kSuffix.size());
  if (std::ranges::count(kKnownProviders, name) == 0) invalid("there is no execution provider \"", given, '"');
  add_entries(options.config, concat("ep.", name, kSuffix, '.'), keys, values, count);
}

template <class Options>
void fill_options_slots(auto& create, auto& update, auto& to_text, void(ORT_API_CALL*& let_go)(Options*)) {
  create = guarded([](Options*& out) { out = new Options(); });
  update = guarded([](Options& options, const char* const* keys, const char* const* values, size_t count) {
    add_entries(options, "", keys, values, count);
  });
  to_text = guarded([](const Options& options, OrtAllocator& allocator, char*& out) {
    std::string text;
    for (const auto& [key, value] : options) text += concat(text.empty() ? "" : ";", key, '=', value);
    out = copy_text(allocator, text);
  });
  let_go = release;
}

void add_requests(Api& api) {
  api.SessionOptionsAppendExecutionProvider =
      guarded([](OrtSessionOptions& options, std::string_view name, const char* const* keys, const char* const* values,
                 size_t count) { append_provider(options, name, keys, values, count); });
  api.SessionOptionsAppendExecutionProvider_V2 = Hint();
  api.SessionOptionsAppendExecutionProvider_CANN = Hint();
  api.SessionOptionsAppendExecutionProvider_CUDA = Hint();
  api.SessionOptionsAppendExecutionProvider_CUDA_V2 = Hint();
  api.SessionOptionsAppendExecutionProvider_Dnnl = Hint();
  api.SessionOptionsAppendExecutionProvider_MIGraphX = Hint();
  api.SessionOptionsAppendExecutionProvider_OpenVINO = Hint();
  api.SessionOptionsAppendExecutionProvider_OpenVINO_V2 = Hint();
  api.SessionOptionsAppendExecutionProvider_ROCM = Hint();
  api.SessionOptionsAppendExecutionProvider_TensorRT = Hint();
  api.SessionOptionsAppendExecutionProvider_TensorRT_V2 = Hint();
  api.SessionOptionsAppendExecutionProvider_VitisAI = Hint();
  api.SessionOptionsSetEpSelectionPolicy = Hint();
  api.SessionOptionsSetEpSelectionPolicyDelegate = Hint();
  api.SetEpDynamicOptions = Hint();
  api.SessionReleaseCapturedGraph = Hint();
  fill_options_slots(api.CreateCANNProviderOptions, api.UpdateCANNProviderOptions, api.GetCANNProviderOptionsAsString,
                     api.ReleaseCANNProviderOptions);
  fill_options_slots(api.CreateCUDAProviderOptions, api.UpdateCUDAProviderOptions, api.GetCUDAProviderOptionsAsString,
                     api.ReleaseCUDAProviderOptions);
  fill_options_slots(api.CreateDnnlProviderOptions, api.UpdateDnnlProviderOptions, api.GetDnnlProviderOptionsAsString,
                     api.ReleaseDnnlProviderOptions);
  fill_options_slots(api.CreateTensorRTProviderOptions, api.UpdateTensorRTProviderOptions,
                     api.GetTensorRTProviderOptionsAsString, api.ReleaseTensorRTProviderOptions);
}

void add_devices(Api& api) {
  api.GetEpDevices = guarded([](const OrtEnv&, const OrtEpDevice* const*& out, size_t& count) {
    out = &only_device();
    count = 1;
  });
  api.EpDevice_EpName = [](const OrtEpDevice*) noexcept { return kProviderName; };
  api.EpDevice_EpVendor = [](const OrtEpDevice*) noexcept { return "Tenon"; };
  api.EpDevice_EpMetadata = [](const OrtEpDevice* device) noexcept { return &device->metadata; };
  api.EpDevice_EpOptions = [](const OrtEpDevice* device) noexcept { return &device->options; };
  api.EpDevice_Device = [](const OrtEpDevice* device) noexcept { return &device->hardware; };
  api.EpDevice_MemoryInfo = [](const OrtEpDevice*, OrtDeviceMemoryType access) noexcept {
    return access == OrtDeviceMemoryType_DEFAULT ? &host_memory() : nullptr;
  };
  api.CreateSharedAllocator = guarded([](OrtEnv&, const OrtEpDevice&, auto, auto, auto, OrtAllocator** out) {
    if (out != nullptr) *out = &default_allocator();
  });
  api.ReleaseSharedAllocator = Hint();

  api.GetNumHardwareDevices = guarded([](const OrtEnv&, size_t& out) { out = 1; });
  api.GetHardwareDevices = guarded([](const OrtEnv&, const OrtHardwareDevice*& first, size_t room) {
    if (room == 0) invalid("the list has no room for a device");
    first = &only_device()->hardware;
  });
  api.HardwareDevice_Type = [](const OrtHardwareDevice*) noexcept { return OrtHardwareDeviceType_CPU; };
  api.HardwareDevice_Metadata = [](const OrtHardwareDevice* device) noexcept { return &device->metadata; };
}

}  // namespace

void add_providers(Api& api) {
  api.GetAvailableProviders = guarded([](char**& out, int& count) {
    out = copy_texts(default_allocator(), std::array<std::string, 1>{kProviderName});
    count = 1;
  });
  api.ReleaseAvailableProviders = guarded([](char** names, int count) {
    const Allocated<char*> list(names, {&default_allocator()});
    for (int i = 0; names != nullptr && i < count; ++i) list.get_deleter()(names[i]);
  });
  add_requests(api);
  add_devices(api);
}

}  // namespace tenon::ort
