#include "builder.hpp"

namespace tenon::gpu {
namespace {

uint64_t constant_bytes(const Gpu& gpu, GraphView graph) {
  uint64_t total = 0;
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    if (graph.is_constant(value)) total += device_bytes(graph.dtype(value), graph.dims(value)) + gpu.limits().alignment;
  }
  return gpu.options().half_weights ? total / 2 : total;
}

}  // namespace

void Frame::reset(const tenon_bind_args& args) {
  clear();
  args_ = args;
  tensors_.assign(graph_.value_count(), {});
}

const void* Frame::contents(ValueId value) const {
  return graph_.is_constant(value) ? graph_.value(value).data : args_.contents[value];
}

Tensor Frame::get(ValueId value) {
  if (value == kNoValue) return {};
  Tensor& tensor = tensors_[value];
  if (tensor) return tensor;
  const bool uploaded = constants_[value].region.memory != nullptr;
  return tensor = uploaded ? constant(constants_[value]) : table(graph_.dtype(value), dims(value), contents(value));
}

Dims Frame::integers(ValueId value) const {
  Dims values(value != kNoValue ? static_cast<size_t>(element_count(dims(value))) : 0);
  for (size_t i = 0; i < values.size(); ++i) values[i] = sdk::load_as<int64_t>(graph_.dtype(value), contents(value), i);
  return values;
}

Operand Frame::operand(ValueId value) {
  const bool is_literal = contents(value) != nullptr && element_count(dims(value)) == 1;
  return is_literal ? Operand::element(graph_.dtype(value), contents(value)) : get(value);
}

Builder::Builder(Gpu& gpu, GraphView graph)
    : gpu_(gpu),
      fusion_(graph),
      schedule_{ConstantPool(gpu, constant_bytes(gpu, graph)), std::vector<Constant>(graph.value_count())},
      written_(graph.value_count()) {}

ValueId Builder::read(ValueId value) {
  if (!graph().is_constant(value) || schedule_.constants[value].region.memory != nullptr) return value;
  const tenon_value& given = graph().value(value);
  const DimsView dims = graph().dims(value);
  // A single element is likely to become a literal.
  if (element_count(dims) <= 1) return value;
  schedule_.constants[value] = pool().add(
      given.dtype, dims, [&](std::byte* to) { to_device_form(given.dtype, element_count(dims), given.data, to); });
  return value;
}

void Builder::add_step(std::vector<ValueId> results, std::function<void(Frame&)> record) {
  for (const ValueId value : results) written_[value] = true;
  schedule_.steps.push_back({node_, std::move(results), std::move(record)});
}

}  // namespace tenon::gpu
