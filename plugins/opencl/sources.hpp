// The OpenCL C of each kernel variant, which is built in.
#pragma once

#include <string>
#include <string_view>

namespace tenon::opencl {

std::string source_of(std::string_view name);

}  // namespace tenon::opencl
