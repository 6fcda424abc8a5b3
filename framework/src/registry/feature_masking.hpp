// Finds the largest set of a device's optional features with which it passes the self-test.
#pragma once

#include "registry/health.hpp"

namespace tenon::core {

// A device that ran to the end, and was wrong.
class WrongAnswer : public Error {
 public:
  explicit WrongAnswer(const std::string& message) : Error(TENON_FAILED, message) {}
};

// `attempt(masked)` opens the device without those features, tests it, and throws if it fails.
TestResult try_features(const std::set<std::string>& features,
                        const std::function<void(const std::set<std::string>&)>& attempt);

}  // namespace tenon::core
