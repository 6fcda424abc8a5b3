#include <fstream>

#include "device/manifests.hpp"
#include "device/system.hpp"
#include "drivers.hpp"
#include "functions.hpp"

namespace tenon::opencl {

gpu::AnyFunction find_function(const char* name) {
#if defined(__APPLE__)
  static const gpu::Loader kLoader("OpenCL framework", {"/System/Library/Frameworks/OpenCL.framework/OpenCL"});
#else
  static const gpu::Loader kLoader("OpenCL loader", {"libOpenCL.so.1"});
#endif
  return kLoader.function(name);
}

// Libraries that the user names outright are left to the loader.
sdk::DriverList list_drivers() {
  gpu::ManifestSearch search;
  const std::string usual = search.paths_in("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors").at(0);
  const std::string place = search.paths_in("OCL_ICD_VENDORS", usual).at(0);
  if (search.paths_in("OCL_ICD_FILENAMES").empty() && place.find(".so") == std::string::npos) search.add(place, ".icd");
  return search.take();
}

// The first variable is for ocl-icd's loader, and the second for that of Khronos.
void select_driver(const std::string& name) {
  std::string library;
  std::getline(std::ifstream(name), library);
  gpu::set_variable("OCL_ICD_VENDORS", name);
  gpu::set_variable("OCL_ICD_FILENAMES", library);
}

}  // namespace tenon::opencl
