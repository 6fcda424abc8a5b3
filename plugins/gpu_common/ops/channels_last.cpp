#include "ops/channels_last.hpp"

namespace tenon::gpu {

Tensor allocate_image(Frame& frame, ElementType type, DimsView dims) {
  return frame.allocate(type, joined({dims.first(1), dims.subspan(2), dims.subspan(1, 1)})).moved(dims.size() - 1, 1);
}

std::optional<NodeView> concatenation_of(const Builder& builder, ValueId value) {
  const std::span<const NodeView> readers = builder.readers(value);
  const auto found =
      std::ranges::find_if(readers, [](NodeView each) { return each.op() == "Concat" && each.integer("axis") == 1; });
  return found != readers.end() ? std::optional(*found) : std::nullopt;
}

Tensor place_within(Frame& frame, NodeView concat, ValueId value) {
  const DimsView dims = frame.dims(concat.output());
  const int64_t channels = frame.dims(value)[1];
  int64_t start = 0;
  for (size_t i = 0; concat.input(i) != value; ++i) start += frame.dims(concat.input(i))[1];
  const ElementType type = frame.type_for(concat.output(), true);
  if (start % 4 != 0 || channels % 4 != 0 || dims[1] % 4 != 0 || (type.is_half && !frame.type_for(value, true).is_half))
    return {};
  if (!frame.has(concat.output())) frame.set(concat.output(), allocate_image(frame, type, dims));
  return frame.get(concat.output()).narrowed(1, start, channels);
}

}  // namespace tenon::gpu
