// `tenon bench --profile`.
#pragma once

#include "report.hpp"

namespace tenon::cli {

// Writes the trace of `runs` runs to `file`, and returns the slowest nodes, with their mean times.
Json save_profile(const Profile& profile, size_t runs, const std::string& file);

void print_slowest(const Json& slowest);

}  // namespace tenon::cli
