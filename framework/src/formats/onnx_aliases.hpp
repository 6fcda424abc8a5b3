// Ops that have no definition, because the importer replaces them by others.
#pragma once

#include "graph/rewriter.hpp"

namespace tenon::core {

// The defined op that `op` is another name for, or else `op`.
std::string_view defined_name(std::string_view op);

// NULL unless `op` is one that the importer spells out.
using Spelling = void (*)(Rewriter& r);
Spelling spelling_of(std::string_view op);

}  // namespace tenon::core
