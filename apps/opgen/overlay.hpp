// Overlays, which change how ops appear to apps. docs/bindings.md has their format.
#pragma once

#include "api.hpp"

namespace tenon::opgen {

// A later folder wins, and within one a later file by name. An error gives the file and the line.
std::vector<ApiOp> apply_overlays(const std::vector<OpDefinition>& definitions,
                                  const std::vector<std::filesystem::path>& folders);

}  // namespace tenon::opgen
