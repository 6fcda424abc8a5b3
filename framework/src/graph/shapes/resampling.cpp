// Shape rules of the ops that read a tensor between its elements.
#include "graph/shapes/context.hpp"
#include "tenon/sdk/resize.hpp"

namespace tenon::core::shape_rules {

void resize(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  context.set_rank(dims.size());
  const auto reals = [&](size_t input) {
    if (!context.has(input)) return sdk::Reals();
    const Value& value = context.value(input);
    if (value.contents() == nullptr) throw NotKnownYet();
    return sdk::reals_of(value.dtype, value.contents(), value.dims);
  };
  Dims result;
  for (const sdk::ResizeAxis& axis : sdk::resize_axes(context.node(), dims, reals(1), reals(2), context.known(3))) {
    result.push_back(axis.output);
  }
  context.set(result);
}

}  // namespace tenon::core::shape_rules
