// Writes a run's outputs: all of them, or none.
#pragma once

#include "tenon/tenon.hpp"

namespace tenon::cli {

// Makes `folder` if need be, and returns each output's file name within it. `format` is "npy" or "pb".
std::vector<std::string> write_outputs(const std::string& folder, const std::string& format,
                                       const std::vector<tenon_port>& ports, const std::vector<Tensor>& outputs);

}  // namespace tenon::cli
