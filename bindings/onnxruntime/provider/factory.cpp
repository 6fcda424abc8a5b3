// What ONNX Runtime finds when it loads the library.
#include "provider/provider.hpp"

namespace tenon::ort {
namespace {

// Tenon finds the GPUs itself and takes tensors in host memory, so it offers itself for the processor alone.
size_t offer_device(OrtEpFactory* factory, std::span<const OrtHardwareDevice* const> hardware,
                    std::span<OrtEpDevice*> offers) {
  const auto processor = std::ranges::find(hardware, OrtHardwareDeviceType_CPU, api->HardwareDevice_Type);
  if (processor == hardware.end() || offers.empty()) return 0;
  offers[0] = get<OrtEpDevice*>(api->GetEpApi()->CreateEpDevice, factory, *processor, nullptr, nullptr);
  return 1;
}

class Factory : public OrtEpFactory {
 public:
  explicit Factory(const OrtLogger* logger)
      : OrtEpFactory{kApiVersion},
        log_(std::make_shared<Log>(std::bind_front(write_to, logger), ORT_LOGGING_LEVEL_VERBOSE)),
        hosts_(log_) {
    GetName = [](const OrtEpFactory*) noexcept { return kProviderName; };
    GetVendor = [](const OrtEpFactory*) noexcept { return "Tenon"; };
    GetVendorId = [](const OrtEpFactory*) noexcept { return 0U; };
    GetVersion = [](const OrtEpFactory*) noexcept { return tenon_version(); };
    GetSupportedDevices = [](OrtEpFactory* self, const OrtHardwareDevice* const* hardware, size_t count,
                             OrtEpDevice** offers, size_t room, size_t* offered) noexcept {
      return guard([&] { *offered = offer_device(self, {hardware, count}, {offers, room}); });
    };
    CreateEp = [](OrtEpFactory* self, const OrtHardwareDevice* const*, const OrtKeyValuePairs* const*, size_t,
                  const OrtSessionOptions* options, const OrtLogger* session_logger, OrtEp** out) noexcept {
      return guard([&] { *out = new Provider(static_cast<Factory*>(self)->hosts_, options, session_logger); });
    };
    ReleaseEp = [](OrtEpFactory*, OrtEp* provider) noexcept { delete static_cast<Provider*>(provider); };

    // It has no memory, transfers or streams of its own.
    CreateAllocator = [](OrtEpFactory*, const OrtMemoryInfo*, const OrtKeyValuePairs*, OrtAllocator** out) noexcept {
      return guard([&] { *out = nullptr; });
    };
    ReleaseAllocator = [](OrtEpFactory*, OrtAllocator*) noexcept {};
    CreateDataTransfer = [](OrtEpFactory*, OrtDataTransferImpl** out) noexcept {
      return guard([&] { *out = nullptr; });
    };
    IsStreamAware = [](const OrtEpFactory*) noexcept { return false; };
  }
  Factory(const Factory&) = delete;
  Factory& operator=(const Factory&) = delete;
  ~Factory() { log_->close(); }

 private:
  std::shared_ptr<Log> log_;
  Hosts hosts_;
};

}  // namespace
}  // namespace tenon::ort

using namespace tenon::ort;

extern "C" TENON_EXPORT OrtStatus* CreateEpFactories(const char* /*registered_name*/, const OrtApiBase* base,
                                                     const OrtLogger* logger, OrtEpFactory** factories, size_t room,
                                                     size_t* count) {
  const OrtApi* offered = base->GetApi(kApiVersion);
  if (offered == nullptr) return base->GetApi(1)->CreateStatus(ORT_EP_FAIL, "Tenon needs ONNX Runtime 1.24 or later");
  api = offered;
  return guard([&] {
    if (room == 0) invalid("there is no room for a factory");
    factories[0] = new Factory(logger);
    *count = 1;
  });
}

extern "C" TENON_EXPORT OrtStatus* ReleaseEpFactory(OrtEpFactory* factory) {
  delete static_cast<Factory*>(factory);
  return nullptr;
}
