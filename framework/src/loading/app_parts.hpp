// What an app brings to a backend: its code, or a GPU context. The app hears when the last user lets go of either.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tenon/abi/native.h"
#include "tenon/abi/plugin.h"

namespace tenon::core {

// A plugin that is already in the process.
struct LinkedPlugin {
  std::string name;
  const tenon_plugin* table = nullptr;
  std::optional<int64_t> priority;
  std::function<void()> initialize;  // may be empty, slow, or throw
  void* context = nullptr;
  std::shared_ptr<void> loan;
};

struct LentContext {
  std::string backend;
  std::vector<uint64_t> handles;
  std::string enabled_features;
  std::string masked_features;
  tenon_native_context abi{};  // points into the above
  std::shared_ptr<void> loan;
};

struct AppParts {
  std::optional<LinkedPlugin> linked;
  std::shared_ptr<const LentContext> lent;
};

}  // namespace tenon::core
