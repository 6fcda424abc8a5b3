#include "plan/frame.hpp"

namespace tenon::gpu {

bool may_be_half(const Options& options, GraphView graph, ValueId value) {
  return options.allows_halves && graph.dtype(value) == TENON_F32 &&
         (options.prefers_halves || graph.declared_dtype(value) == TENON_F16);
}

void Frame::reset(const tenon_bind_args& args, bool is_wide) {
  clear();
  args_ = args;
  is_wide_ = is_wide;
  tensors_.assign(graph_.value_count(), {});
}

const void* Frame::contents(ValueId value) const {
  return graph_.is_constant(value) ? graph_.value(value).data : args_.contents[value];
}

Tensor Frame::get(ValueId value) {
  if (value == kNoValue) return {};
  Tensor& tensor = tensors_[value];
  if (tensor) return tensor;
  if (graph_.value(value).kind == TENON_VALUE_COMPUTED) sdk::fail(TENON_FAILED, "a step reads what none has written");
  return tensor =
             constants_[value] ? constant(constants_[value]) : table(graph_.dtype(value), dims(value), contents(value));
}

Dims Frame::integers(ValueId value) const {
  Dims values(value != kNoValue ? static_cast<size_t>(element_count(dims(value))) : 0);
  for (size_t i = 0; i < values.size(); ++i) values[i] = sdk::load_as<int64_t>(graph_.dtype(value), contents(value), i);
  return values;
}

ElementType Frame::type_for(ValueId value, bool is_activation) const {
  const bool is_half = allows_halves(value) && (is_activation || graph_.declared_dtype(value) == TENON_F16) &&
                       std::ranges::count(graph_.outputs(), value) == 0;
  return is_half ? ElementType::real(true) : graph_.dtype(value);
}

}  // namespace tenon::gpu
