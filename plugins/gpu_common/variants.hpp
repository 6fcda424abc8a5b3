// The kernels that variants.cmake lists.
#pragma once

#include <span>
#include <string_view>

namespace tenon::gpu {

struct Variant {
  std::string_view name;
  std::string_view definitions;  // "GROUP=64 ROWS=4"

  // 0 if it isn't defined.
  int number(std::string_view definition) const;
};

std::span<const Variant> variants();

const Variant& variant(std::string_view name);

}  // namespace tenon::gpu
