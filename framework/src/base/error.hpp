// The host shares the SDK's errors, element types and shape helpers.
#pragma once

#include "tenon/sdk/error.hpp"

namespace tenon::core {

using sdk::concat;
using sdk::Error;
using sdk::fail;
using sdk::invalid;
using sdk::unsupported;
using sdk::with_context;

}  // namespace tenon::core
