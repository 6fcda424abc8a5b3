#include "sources.hpp"

#include "tenon/sdk/error.hpp"

namespace tenon::opencl {

std::string source_of(std::string_view name) {  // NOLINT(readability-function-size)
#include "source_list.inc"
  sdk::fail(TENON_FAILED, "there is no kernel ", name);
}

}  // namespace tenon::opencl
