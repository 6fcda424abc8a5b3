// A report from `tenon report` or `tenon devices --json`, perhaps from another machine.
#pragma once

#include "tenon/tenon.hpp"

namespace tenon::cli {

DeviceList rank_saved_devices(const Config& config, const std::string& file);

}  // namespace tenon::cli
