// Facts about this machine's processor and memory.
#pragma once

#include "tenon/sdk/plugin.hpp"

namespace tenon::cpu {

// device_name, vendor and memory_mb, as far as the system tells them.
sdk::Properties processor_facts();

}  // namespace tenon::cpu
