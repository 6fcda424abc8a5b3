// A config for the tests of one GPU backend.
#pragma once

#include "support/apps.hpp"

namespace tenon::test {

// The checkers are too slow for the self-test.
inline Config gpu_config(const std::string& backend) {
  return cpu_config("backends: {" + backend + ": {enabled: yes, self_test: no, options: {product: direct_32x32}}}");
}

}  // namespace tenon::test
