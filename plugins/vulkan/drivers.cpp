#include "drivers.hpp"

#include "device/manifests.hpp"
#include "device/system.hpp"
#include "functions.hpp"

namespace tenon::vulkan {
namespace {

gpu::Loader open_loader() {
#if defined(_WIN32)
  return {"Vulkan loader", {"vulkan-1.dll"}};
#elif defined(__APPLE__)
  // MoltenVK needs no loader. What the app ships comes before what Vulkan's SDK or Homebrew has installed.
  return {"Vulkan loader or MoltenVK",
          {"@rpath/libvulkan.1.dylib", "@rpath/libMoltenVK.dylib", "/usr/local/lib/libvulkan.1.dylib",
           "/usr/local/lib/libMoltenVK.dylib", "/opt/homebrew/lib/libvulkan.1.dylib",
           "/opt/homebrew/lib/libMoltenVK.dylib"}};
#else
  return {"Vulkan loader", {"libvulkan.so.1"}};
#endif
}

// Where the loader looks, in its order.
std::vector<std::string> usual_places(gpu::ManifestSearch& search) {
#if defined(_WIN32)
  search.watch(gpu::driver_store());
  return gpu::registered_drivers(L"VulkanDriverName", L"SOFTWARE\\Khronos\\Vulkan\\Drivers");
#else
  std::vector<std::string> places;
  const std::string home = search.paths_in("HOME", "/").at(0);
  for (const auto& [variable, usual] : {std::pair("XDG_CONFIG_HOME", home + "/.config"),
                                        {"XDG_CONFIG_DIRS", "/etc/xdg"},
                                        {"XDG_DATA_HOME", home + "/.local/share"},
                                        {"XDG_DATA_DIRS", "/usr/local/share:/usr/share"}}) {
    for (const std::string& folder : search.paths_in(variable, usual)) places.push_back(folder + "/vulkan/icd.d");
  }
  places.emplace_back("/etc/vulkan/icd.d");
  return places;
#endif
}

}  // namespace

gpu::AnyFunction find_function(const char* name) {
  static const gpu::Loader kLoader = open_loader();
  return kLoader.function(name);
}

sdk::DriverList list_drivers() {
  gpu::ManifestSearch search;
  std::vector<std::string> places = search.paths_in("VK_DRIVER_FILES");
  if (places.empty()) places = search.paths_in("VK_ICD_FILENAMES");
  if (places.empty()) {
    places = search.paths_in("VK_ADD_DRIVER_FILES");
    for (const std::string& place : usual_places(search)) places.push_back(place);
  }
  for (const std::string& place : places) search.add(place, ".json");
  return search.take();
}

void select_driver(const std::string& name) {
  gpu::set_variable("VK_DRIVER_FILES", name);
  gpu::set_variable("VK_ICD_FILENAMES", name);
  gpu::set_variable("VK_ADD_DRIVER_FILES", "");
}

}  // namespace tenon::vulkan
