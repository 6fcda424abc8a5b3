// The extensions that a plugin may offer. A Backend holds one of these, and returns its table from get_extension.
#pragma once

#include <string>
#include <vector>

#include "tenon/abi/ext/borrowing.h"
#include "tenon/abi/ext/custom_ops.h"
#include "tenon/abi/ext/drivers.h"
#include "tenon/abi/ext/in_place.h"
#include "tenon/abi/ext/options.h"
#include "tenon/sdk/plugin.hpp"

namespace tenon::sdk {

struct Option {
  tenon_flag_type type;
  const char* name;
  const char* description;
  const char* default_value = nullptr;
  std::string choices{};
};

class OptionTable : public Pinned {
 public:
  explicit OptionTable(std::vector<Option> options) : options_(std::move(options)) {
    flags_.reserve(options_.size());
    for (const Option& each : options_) {
      flags_.push_back(
          {sizeof(tenon_flag), each.type, each.name, each.description, each.default_value, each.choices.c_str()});
      pointers_.push_back(&flags_.back());
    }
    table_ = {sizeof(tenon_options), pointers_.data(), pointers_.size()};
  }

  // NULL unless this is the extension that is asked for.
  const void* offer(std::string_view name, uint32_t revision) const {
    return name == TENON_OPTIONS_EXTENSION && revision <= TENON_OPTIONS_REVISION ? &table_ : nullptr;
  }

 private:
  std::vector<Option> options_;
  std::vector<tenon_flag> flags_;
  std::vector<const tenon_flag*> pointers_;
  tenon_options table_{};
};

// For a Backend class that has the constant kOpDefinitions.
template <class Derived>
const void* offer_custom_ops(std::string_view name, uint32_t revision) {
  static constexpr tenon_custom_ops kTable{sizeof(tenon_custom_ops), Derived::kOpDefinitions};
  return name == TENON_CUSTOM_OPS_EXTENSION && revision <= TENON_CUSTOM_OPS_REVISION ? &kTable : nullptr;
}

struct DriverList {
  std::vector<std::string> names;
  std::vector<std::string> watched_paths;
  std::vector<std::string> watched_variables;
};

// For a Backend class that has `DriverList list_drivers()` and `void select_driver(const std::string&)`.
template <class Derived>
const void* offer_drivers(std::string_view name, uint32_t revision) {
  static constexpr auto kSelf = [](tenon_backend* backend) -> Derived& {
    return static_cast<Derived&>(detail::object<Backend>(backend));
  };
  static constexpr tenon_drivers kTable{
      sizeof(tenon_drivers),
      [](tenon_backend* backend, const tenon_driver_sink* sink, tenon_message* message) {
        return guard(message, [&] {
          const DriverList list = kSelf(backend).list_drivers();
          for (const std::string& each : list.names) sink->add(sink->context, each.c_str());
          for (const std::string& each : list.watched_paths) sink->watch_path(sink->context, each.c_str());
          for (const std::string& each : list.watched_variables) sink->watch_variable(sink->context, each.c_str());
        });
      },
      [](tenon_backend* backend, const char* driver, tenon_message* message) {
        return guard(message, [&] { kSelf(backend).select_driver(driver); });
      }};
  return name == TENON_DRIVERS_EXTENSION && revision <= TENON_DRIVERS_REVISION ? &kTable : nullptr;
}

// For a Backend class that has `void borrow_context(const tenon_native_context&)`.
template <class Derived>
const void* offer_borrowing(std::string_view name, uint32_t revision) {
  static constexpr tenon_borrowing kTable{
      sizeof(tenon_borrowing),
      [](tenon_backend* backend, const tenon_native_context* context, tenon_message* message) {
        return guard(message,
                     [&] { static_cast<Derived&>(detail::object<Backend>(backend)).borrow_context(*context); });
      },
      [](tenon_device* device, const tenon_native_buffer* native, tenon_buffer** out, tenon_message* message) {
        return guard(message, [&] { detail::give(out, detail::object<Device>(device).borrow_buffer(*native)); });
      }};
  return name == TENON_BORROWING_EXTENSION && revision <= TENON_BORROWING_REVISION ? &kTable : nullptr;
}

// For a function `size_t SharedInput(const Program&, size_t output)`, which must not throw.
template <auto SharedInput>
const void* offer_in_place(std::string_view name, uint32_t revision) {
  static constexpr tenon_in_place kTable{sizeof(tenon_in_place), [](const tenon_program* program, size_t output) {
                                           return SharedInput(detail::object<const Program>(program), output);
                                         }};
  return name == TENON_IN_PLACE_EXTENSION && revision <= TENON_IN_PLACE_REVISION ? &kTable : nullptr;
}

}  // namespace tenon::sdk
