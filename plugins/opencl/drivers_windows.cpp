// Windows' loader always opens every registered driver. So a worker that has one driver does without the loader, and
// calls the driver as the loader would, through the table of cl_khr_icd.
#include <CL/cl_icd.h>

#include "api.hpp"
#include "device/manifests.hpp"
#include "device/system.hpp"
#include "drivers.hpp"

namespace tenon::opencl {
namespace {

struct Driver {
  decltype(&::clGetPlatformIDs) list_platforms = nullptr;
  const cl_icd_dispatch* table = nullptr;
};
Driver selected;

gpu::AnyFunction function_of_driver(std::string_view name) {
  if (name == "clGetPlatformIDs") return reinterpret_cast<gpu::AnyFunction>(selected.list_platforms);
  gpu::AnyFunction found = nullptr;
#define TENON_FIND(each) \
  if (name == #each) found = reinterpret_cast<gpu::AnyFunction>(selected.table->each);
  TENON_OPENCL_FUNCTIONS(TENON_FIND)
#undef TENON_FIND
  if (found == nullptr) sdk::fail(TENON_FAILED, "the driver lacks ", name);
  return found;
}

}  // namespace

gpu::AnyFunction find_function(const char* name) {
  if (selected.table != nullptr) return function_of_driver(name);
  static const gpu::Loader kLoader("OpenCL loader", {"OpenCL.dll"});
  return kLoader.function(name);
}

// Libraries that the user names outright are left to the loader.
sdk::DriverList list_drivers() {
  gpu::ManifestSearch search;
  search.watch(gpu::driver_store());
  if (!search.paths_in("OCL_ICD_FILENAMES").empty()) return search.take();
  for (const std::string& file : gpu::registered_drivers(L"OpenCLDriverName", L"SOFTWARE\\Khronos\\OpenCL\\Vendors"))
    search.add_file(file);
  return search.take();
}

// The registry often keeps the name of a driver that has been removed, so a missing one is no fault.
void select_driver(const std::string& name) {
  using GetAddress = void*(CL_API_CALL*)(const char*);
  const gpu::Loader library("OpenCL driver", {name.c_str()});
  const auto get_address = reinterpret_cast<GetAddress>(library.function("clGetExtensionFunctionAddress"));
  selected.list_platforms = reinterpret_cast<decltype(selected.list_platforms)>(get_address("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  cl_platform_id platform = nullptr;
  if (selected.list_platforms == nullptr || selected.list_platforms(0, nullptr, &count) != CL_SUCCESS || count == 0 ||
      selected.list_platforms(1, &platform, nullptr) != CL_SUCCESS || platform == nullptr)
    sdk::fail(TENON_NOT_FOUND, "the OpenCL drivers have no device");
  // Each of a driver's objects begins with the address of its table.
  selected.table = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

}  // namespace tenon::opencl
