#pragma once

#include <string>
#include <vector>

#include "op_model.hpp"

namespace tenon::opgen {

// The C++ source that defines the host's op_schemas().
std::string write_host_table(const std::vector<Op>& ops);

}  // namespace tenon::opgen
