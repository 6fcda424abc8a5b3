#include "variants.hpp"

#include "tenon/sdk/error.hpp"

namespace tenon::gpu {

int Variant::number(std::string_view definition) const {
  for (size_t start = 0; start < definitions.size();) {
    const size_t equals = definitions.find('=', start);
    int value = 0;
    const char* end =
        std::from_chars(definitions.data() + equals + 1, definitions.data() + definitions.size(), value).ptr;
    if (definitions.substr(start, equals - start) == definition) return value;
    start = static_cast<size_t>(end - definitions.data()) + 1;
  }
  return 0;
}

std::span<const Variant> variants() {
  static constexpr auto kAll = std::to_array<Variant>({
#include "variant_list.inc"
  });
  return kAll;
}

const Variant& variant(std::string_view name) {
  const auto found = std::ranges::find(variants(), name, &Variant::name);
  if (found == variants().end()) sdk::fail(TENON_FAILED, "there is no kernel ", name);
  return *found;
}

}  // namespace tenon::gpu
