#include "library/memory_info.hpp"

namespace tenon::ort {
namespace {

struct KnownMemory {
  std::string_view name;
  OrtMemoryInfoDeviceType device;
  uint32_t vendor;
  OrtDeviceMemoryType access = OrtDeviceMemoryType_DEFAULT;
};

constexpr auto kGpu = OrtMemoryInfoDeviceType_GPU;
constexpr auto kPinned = OrtDeviceMemoryType_HOST_ACCESSIBLE;
constexpr std::array<KnownMemory, 11> kKnownMemories{{{"Cpu", OrtMemoryInfoDeviceType_CPU, 0},
                                                      {"Cuda", kGpu, 0x10de},
                                                      {"CudaPinned", kGpu, 0x10de, kPinned},
                                                      {"Hip", kGpu, 0x1002},
                                                      {"HipPinned", kGpu, 0x1002, kPinned},
                                                      {"DML", kGpu, 0x1414},
                                                      {"OpenVINO_GPU", kGpu, 0x8086},
                                                      {"OpenVINO_RT_NPU", OrtMemoryInfoDeviceType_NPU, 0x8086},
                                                      {"WebGPU_Buffer", kGpu, 0},
                                                      {"WebGPU_Buf", kGpu, 0},
                                                      {"WebNN_Tensor", kGpu, 0}}};

OrtMemoryInfo* describe(std::string_view name, OrtAllocatorType allocator, int id, OrtMemType use) {
  const auto* known = std::ranges::find(kKnownMemories, name, &KnownMemory::name);
  if (known == kKnownMemories.end()) invalid("there is no memory called \"", name, "\"; Tenon's is \"Cpu\"");
  return new OrtMemoryInfo{std::string(name),     allocator, use, known->device, known->access, known->vendor,
                           name == "Cpu" ? 0 : id};
}

}  // namespace

const OrtMemoryInfo& host_memory() {
  static const auto* const kHost = new OrtMemoryInfo();
  return *kHost;
}

void require_host_memory(const OrtMemoryInfo& place) {
  if (!place.is_on_host()) invalid("Tenon takes and gives tensors in host memory, and not in \"", place.name, '"');
}

void add_memory_info(Api& api) {
  using Info = const OrtMemoryInfo&;
  api.CreateMemoryInfo = guarded([](std::string_view name, OrtAllocatorType allocator, int id, OrtMemType use,
                                    OrtMemoryInfo*& out) { out = describe(name, allocator, id, use); });
  api.CreateCpuMemoryInfo = guarded([](OrtAllocatorType allocator, OrtMemType use, OrtMemoryInfo*& out) {
    out = describe("Cpu", allocator, 0, use);
  });
  api.CreateMemoryInfo_V2 =
      guarded([](std::string_view name, OrtMemoryInfoDeviceType device, uint32_t vendor, int32_t id,
                 OrtDeviceMemoryType access, size_t /*alignment*/, OrtAllocatorType allocator, OrtMemoryInfo*& out) {
        const OrtMemType use = access == kPinned ? OrtMemTypeCPU : OrtMemTypeDefault;
        out = new OrtMemoryInfo{std::string(name), allocator, use, device, access, vendor, id};
      });
  api.ReleaseMemoryInfo = release;
  api.CompareMemoryInfo = guarded([](Info a, Info b, int& out) { out = a == b ? 0 : -1; });
  api.MemoryInfoGetName = guarded([](Info info, const char*& out) { out = info.name.c_str(); });
  api.MemoryInfoGetId = guarded([](Info info, int& out) { out = info.id; });
  api.MemoryInfoGetMemType = guarded([](Info info, OrtMemType& out) { out = info.use; });
  api.MemoryInfoGetType = guarded([](Info info, OrtAllocatorType& out) { out = info.allocator; });
  api.MemoryInfoGetDeviceType = [](const OrtMemoryInfo* info, OrtMemoryInfoDeviceType* out) noexcept {
    *out = info->device;
  };
  api.MemoryInfoGetDeviceMemType = [](const OrtMemoryInfo* info) noexcept { return info->access; };
  api.MemoryInfoGetVendorId = [](const OrtMemoryInfo* info) noexcept { return info->vendor; };
}

}  // namespace tenon::ort
