#include "device/loader.hpp"

#include "device/system.hpp"
#include "tenon/sdk/error.hpp"

namespace tenon::gpu {

Loader::Loader(const char* what, std::initializer_list<const char*> files) : what_(what) {
  std::string problems;
  for (const char* file : files) {
    std::string problem;
    library_ = open_library(file, problem);
    if (library_ != nullptr) return;
    problems += problems.empty() ? problem : sdk::concat("; nor ", file);
  }
  sdk::fail(TENON_NOT_FOUND, "no ", what, " can be opened: ", problems);
}

AnyFunction Loader::function(const char* name) const {
  const AnyFunction found = find_symbol(library_, name);
  if (found == nullptr) sdk::fail(TENON_NOT_FOUND, "the ", what_, " is too old: it lacks ", name);
  return found;
}

}  // namespace tenon::gpu
