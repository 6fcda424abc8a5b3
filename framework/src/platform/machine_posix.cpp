#include <sys/utsname.h>

#include "platform/folders.hpp"
#include "platform/machine.hpp"
#include "platform/system.hpp"
#include "platform/system_files.hpp"

namespace tenon::core {
namespace {

// A mouse has a battery too, whose scope is that device.
bool is_on_battery(const Path& supplies) {
  return std::ranges::any_of(list_folder(supplies).entries, [](const Path& supply) {
    return text_in(supply / "type") == "Battery" && text_in(supply / "scope") != "Device" &&
           text_in(supply / "status") == "Discharging";
  });
}

}  // namespace

std::map<std::string, std::string> machine_facts(const Path& root) {
  utsname system{};
  ::uname(&system);
  const std::string release = system.release;
  std::map<std::string, std::string> facts{{"os", os_name()},
                                           {"arch", architecture_name()},
                                           {"os_release", release},
                                           {"os_version", release.substr(0, release.find_first_not_of("0123456789."))},
                                           {"machine_vendor", text_in(root / "sys/class/dmi/id/sys_vendor")},
                                           {"machine_model", text_in(root / "sys/class/dmi/id/product_name")}};
  if (facts["os"] == "linux") facts["on_battery"] = is_on_battery(root / "sys/class/power_supply") ? "true" : "false";
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

}  // namespace tenon::core
