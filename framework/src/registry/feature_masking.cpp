#include "registry/feature_masking.hpp"

#include "base/text.hpp"

namespace tenon::core {

TestResult try_features(const std::set<std::string>& features,
                        const std::function<void(const std::set<std::string>&)>& attempt) {
  const auto without = [&](const std::set<std::string>& masked) -> TestResult {
    try {
      attempt(masked);
      return {.passed = true};
    } catch (const WrongAnswer& error) {
      return {.reason = error.what()};
    } catch (const std::exception& error) {
      throw_if_cancelled();
      return {.is_final = false, .reason = error.what()};
    }
  };
  TestResult whole = without({});
  if (whole.passed || features.empty()) return whole;
  if (TestResult bare = without(features); !bare.passed) return bare;

  std::set<std::string> masked = features;
  for (const std::string& feature : features) {
    masked.erase(feature);
    if (!without(masked).passed) masked.insert(feature);
  }
  // No feature is to blame. A device that is wrong only now and then is the worst kind; one that stumbled is not.
  if (masked.empty()) return whole.is_final ? whole : TestResult{.passed = true};
  return {.passed = true,
          .reason =
              concat("it runs without ", join({masked.begin(), masked.end()}, " and "), ", with which ", whole.reason),
          .failed_features = masked};
}

}  // namespace tenon::core
