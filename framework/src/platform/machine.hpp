// What rules may ask of the machine as a whole.
#pragma once

#include <map>
#include <string>

#include "platform/files.hpp"

namespace tenon::core {

// os, arch, os_version, os_release, machine_vendor, machine_model and on_battery, as far as the system tells them.
// On Linux, `root` is where the system's own files are.
std::map<std::string, std::string> machine_facts(const Path& root = "/");

}  // namespace tenon::core
