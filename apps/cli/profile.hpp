// `tenon bench --profile`.
#pragma once

#include "printing.hpp"

namespace tenon::cli {

// Writes the trace of `runs` runs to `file`, and returns the mean times as `op_totals` and `slowest_ops`.
Json save_profile(const Profile& profile, size_t runs, const std::string& file);

void print_profile(const Json& summary);

}  // namespace tenon::cli
