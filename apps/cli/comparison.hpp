// What `tenon compare` and `tenon report` share.
#pragma once

#include "run_inputs.hpp"
#include "toolkit/comparison.hpp"

namespace tenon::cli {

std::vector<toolkit::DeviceResult> compare_as_asked(const Arguments& arguments, const Model& model,
                                                    const RunInputs& inputs);

Json comparison_json(const std::vector<toolkit::DeviceResult>& results, const Arguments& arguments);

}  // namespace tenon::cli
