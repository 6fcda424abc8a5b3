#include "adapters.hpp"

#include <functional>

namespace tenon::opencl {
namespace {

// From cl_khr_pci_bus_info and cl_khr_device_uuid, which the 1.2 headers may lack.
constexpr cl_device_info kPciBusInfo = 0x410F;
constexpr cl_device_info kUuid = 0x106A;

template <class T>
T value_of(cl_device_id device, cl_device_info name) {
  T value{};
  return clGetDeviceInfo(device, name, sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class Handle, class Get>
std::string text_of(Get get, Handle handle, cl_uint name) {
  size_t size = 0;
  if (get(handle, name, 0, nullptr, &size) != CL_SUCCESS) return "";
  std::string text(size, '\0');
  get(handle, name, size, text.data(), nullptr);
  text.resize(std::min(text.find('\0'), text.size()));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

// "3.0" from "OpenCL 3.0 CUDA".
std::string first_version(const std::string& text) {
  const size_t start = std::min(text.find_first_of("0123456789"), text.size());
  return text.substr(start, text.find_first_not_of("0123456789.", start) - start);
}

// "intel-r-uhd-620" from "Intel(R) UHD 620".
std::string slug(const std::string& text) {
  std::string result;
  for (const char letter : text) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || (letter >= 'A' && letter <= 'Z')) {
      result += plain ? letter : static_cast<char>(letter - 'A' + 'a');
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  return result.erase(result.find_last_not_of('-') + 1);
}

gpu::Limits limits_of(cl_device_id device) {
  const auto type = value_of<cl_device_type>(device, CL_DEVICE_TYPE);
  const auto allocation = value_of<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const size_t first_axis = value_of<std::array<size_t, 16>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES)[0];
  // A simulator claims to be every type at once.
  const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  return {
      .buffer_bytes = allocation,
      .allocation_bytes = allocation,
      .memory_bytes = value_of<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .alignment = value_of<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
      .group_count = 1 << 22,  // keeps the global size within 32 bits
      .group_size = static_cast<int64_t>(std::min(value_of<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), first_axis)),
      .shared_bytes = static_cast<int64_t>(value_of<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE)),
      .compute_units = std::max<int64_t>(value_of<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
      .least_specialized_flops = 8e6,  // a program is built from its source, which is slow
      .is_cpu = is_cpu,
      .is_discrete = !is_cpu && value_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE};
}

PhysicalDevice describe(cl_platform_id platform, cl_device_id device) {
  const auto text = [&](cl_device_info name) { return text_of(clGetDeviceInfo, device, name); };
  const auto has = [&](const char* extension) {
    return (' ' + text(CL_DEVICE_EXTENSIONS) + ' ').find(sdk::concat(' ', extension, ' ')) != std::string::npos;
  };
  PhysicalDevice found{platform, device, {.limits = limits_of(device)}};
  const gpu::Limits& limits = found.adapter.limits;
  const bool is_gpu = (value_of<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  const char* gpu_type = limits.is_discrete ? "discrete_gpu" : "integrated_gpu";
  const auto vendor = value_of<cl_uint>(device, CL_DEVICE_VENDOR_ID);
  sdk::Properties& facts = found.adapter.info.facts;
  facts = {{"device_type", limits.is_cpu ? "cpu"
                           : is_gpu      ? gpu_type
                                         : "accelerator"},
           {"device_name", text(CL_DEVICE_NAME)},
           {"vendor", gpu::vendor_name(vendor)},
           {"vendor_id", sdk::concat(vendor)},
           {"driver_name", text_of(clGetPlatformInfo, platform, CL_PLATFORM_NAME)},
           {"driver_version", first_version(text(CL_DRIVER_VERSION))},
           {"driver_info", text(CL_DRIVER_VERSION)},
           {"api_version", first_version(text(CL_DEVICE_VERSION))},
           {"memory_mb", sdk::concat(limits.memory_bytes >> 20)},
           {"compute_units", sdk::concat(limits.compute_units)},
           {"features", limits.is_discrete ? "fp16" : "fp16 unified_memory"}};
  // A 3.0 driver needn't take 2.0's language.
  if (has("cl_khr_subgroups") && facts["api_version"] >= "2")
    found.subgroup_language = facts["api_version"] < "3" ? "CL2.0" : "CL3.0";
  if (has("cl_intel_subgroups")) found.subgroup_language = "CL1.2";
  found.adapter.limits.has_subgroups = !found.subgroup_language.empty();
  if (limits.has_subgroups) facts["features"] += " subgroups";
  if (has("cl_khr_device_uuid")) {
    for (const uint8_t byte : value_of<std::array<uint8_t, 16>>(device, kUuid))
      facts["uuid"] += gpu::hexadecimal(byte, 2);
  }
  found.adapter.info.id =
      slug(facts["device_name"] + ' ' + facts["driver_name"].substr(0, facts["driver_name"].find(' ')));
  if (has("cl_khr_pci_bus_info"))
    found.adapter.info.id += sdk::concat("-bus", value_of<std::array<cl_uint, 4>>(device, kPciBusInfo)[1]);

  if (value_of<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) found.problem = "the device is big-endian";
  if (value_of<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) found.problem = "the driver has no compiler";
  if (value_of<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE)
    found.problem = "the driver says that the device is not available";
  if (facts["api_version"] < "1.2")
    found.problem = "the device has OpenCL " + facts["api_version"] + ", and Tenon needs 1.2";
  return found;
}

template <class T, class Function>
std::vector<T> list_of(const Function& function) {
  cl_uint count = 0;
  if (function(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<T> list(count);
  return count != 0 && function(count, list.data(), nullptr) == CL_SUCCESS ? list : std::vector<T>();
}

}  // namespace

std::vector<PhysicalDevice> find_all_devices() {
  const KeptSignals kept;
  const auto platforms = list_of<cl_platform_id>(clGetPlatformIDs);
  if (platforms.empty()) sdk::fail(TENON_NOT_FOUND, "no OpenCL driver is installed");
  std::vector<PhysicalDevice> found;
  for (cl_platform_id platform : platforms) {
    const auto list = std::bind_front(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
    // The loader lists a platform once for each manifest that names its driver.
    for (cl_device_id device : list_of<cl_device_id>(list)) {
      if (std::ranges::count(found, device, &PhysicalDevice::handle) == 0) found.push_back(describe(platform, device));
    }
  }
  return found;
}

PhysicalDevice describe_lent(const tenon_native_context& lent, const tenon_opencl_handles& handles) {
  auto* const queue = static_cast<cl_command_queue>(handles.queue);
  const auto ask = [&]<class T>(cl_command_queue_info name, T value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
    if (queue == nullptr || clGetCommandQueueInfo(queue, name, sizeof(T), &value, nullptr) != CL_SUCCESS)
      sdk::invalid("the lent queue is no OpenCL queue");
    return value;
  };
  if (ask(CL_QUEUE_CONTEXT, cl_context{}) != handles.context) sdk::invalid("the lent queue belongs to another context");
  if ((ask(CL_QUEUE_PROPERTIES, cl_command_queue_properties{}) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    sdk::invalid("the lent queue is out of order; lend one that is in order");
  cl_device_id device = ask(CL_QUEUE_DEVICE, cl_device_id{});
  PhysicalDevice found = describe(static_cast<cl_platform_id>(value_of<void*>(device, CL_DEVICE_PLATFORM)), device);
  found.lent = &lent;
  found.lent_context = static_cast<cl_context>(handles.context);
  found.lent_queue = queue;
  return found;
}

}  // namespace tenon::opencl
