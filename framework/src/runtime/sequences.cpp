#include "runtime/sequences.hpp"

#include "base/error.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::core {
namespace {

Dims part_sizes(int64_t size, const Tensor& split) {
  if (split && !split.dims.empty()) {
    Dims sizes(static_cast<size_t>(sdk::element_count(split.dims)));
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = sdk::load_as<int64_t>(split.dtype, split.data, i);
    sdk::check_parts(size, sizes);
    return sizes;
  }
  const int64_t each = split ? scalar_of(split) : 1;
  if (each < 1) invalid("the size of a part is ", each);
  Dims sizes(static_cast<size_t>(size / each), each);
  if (size % each != 0) sizes.push_back(size % each);
  return sizes;
}

Tensor split_to_sequence(const Node& node, const Tensor& whole, const Tensor& split) {
  const int64_t axis = node.integer("axis");
  Tensors parts;
  int64_t start = 0;
  for (const int64_t size : part_sizes(sdk::around_axis(whole.dims, axis).size, split)) {
    parts.push_back(part_of(whole, axis, start, size, !split && node.integer("keepdims") == 0));
    start += size;
  }
  return make_sequence(whole.dtype, std::move(parts));
}

Tensor edited(const Node& node, std::span<const Tensor> inputs) {
  Tensors items = items_of(inputs[0]);
  const int64_t count = std::ssize(items);
  if (node.op == "SequenceErase") {
    items.erase(items.begin() + sdk::normalize_index(inputs.size() > 1 ? scalar_of(inputs[1]) : -1, count));
  } else {
    const int64_t position = inputs.size() > 2 ? scalar_of(inputs[2]) : count;
    items.insert(items.begin() + (position == count ? count : sdk::normalize_index(position, count)), owned(inputs[1]));
  }
  return make_sequence(inputs[0].dtype, std::move(items));
}

}  // namespace

Tensor make_sequence(tenon_dtype dtype, Tensors items) {
  return {.dtype = dtype | kSequence, .owner = std::make_shared<const Tensors>(std::move(items))};
}

const Tensors& items_of(const Tensor& sequence) {
  if ((sequence.dtype & kSequence) == 0) invalid("expected a sequence, got an empty optional");
  return *static_cast<const Tensors*>(sequence.owner.get());
}

Tensor owned(const Tensor& tensor) {
  return tensor.owner || is_container(tensor.dtype) ? tensor : Tensor::copy_of(tensor.dtype, tensor.dims, tensor.data);
}

int64_t scalar_of(const Tensor& tensor) {
  if (sdk::element_count(tensor.dims) != 1)
    invalid("expected one element, got ", sdk::type_text(tensor.dtype, tensor.dims));
  return sdk::load_as<int64_t>(tensor.dtype, tensor.data, 0);
}

Tensor part_of(const Tensor& whole, int64_t axis, int64_t start, int64_t count, bool drops_axis) {
  const sdk::AroundAxis around = sdk::around_axis(whole.dims, axis);
  const int64_t step = around.inner * static_cast<int64_t>(sdk::dtype_size(whole.dtype));
  Dims dims = whole.dims;
  dims[sdk::normalize_axis(axis, dims.size())] = count;
  if (drops_axis) dims.erase(sdk::normalize_axis(axis, dims.size()));
  Tensor part = Tensor::allocate(whole.dtype, dims);
  for (int64_t i = 0; i < around.outer && count * step != 0; ++i)
    std::copy_n(whole.data + (i * around.size + start) * step, count * step, part.data + i * count * step);
  part.own_text();
  return part;
}

Tensor joined(std::span<const Tensor> parts, int64_t axis, bool adds_axis) {
  const size_t along = sdk::normalize_axis(axis, parts[0].dims.size() + (adds_axis ? 1 : 0));
  Dims dims = parts[0].dims;
  for (const Tensor& part : parts.subspan(1)) {
    if (!adds_axis) dims = sdk::concat_shape(dims, part.dims, along);
    if (adds_axis && part.dims != dims)
      invalid("can't stack ", sdk::shape_text(dims), " and ", sdk::shape_text(part.dims));
  }
  if (adds_axis) {
    dims.push_back(std::ssize(parts));
    std::rotate(dims.begin() + along, dims.end() - 1, dims.end());
  }
  Tensor whole = Tensor::allocate(parts[0].dtype, dims);
  const auto outer = static_cast<size_t>(whole.bytes() == 0 ? 0 : sdk::around_axis(dims, axis).outer);
  std::byte* next = whole.data;
  for (size_t i = 0; i < outer; ++i) {
    for (const Tensor& part : parts)
      next = std::copy_n(part.data + i * (part.bytes() / outer), part.bytes() / outer, next);
  }
  whole.own_text();
  return whole;
}

Tensor run_container_op(const Node& node, std::span<const Tensor> inputs) {
  const std::string& op = node.op;
  const bool has_element = !inputs.empty() && inputs[0].dtype != kOptional;
  if (op == "OptionalHasElement") return Tensor::scalar(TENON_BOOL, has_element ? 1 : 0);
  if (op == "OptionalGetElement" && !has_element) invalid("the optional is empty");
  if (op.starts_with("Optional")) return has_element ? owned(inputs[0]) : Tensor{kOptional};
  if (op == "SequenceEmpty") return make_sequence(static_cast<tenon_dtype>(node.integer("dtype")), {});
  if (op == "SplitToSequence") return split_to_sequence(node, inputs[0], inputs.size() > 1 ? inputs[1] : Tensor());
  if (op == "SequenceInsert" || op == "SequenceErase") return edited(node, inputs);
  if (op == "SequenceConstruct") {
    Tensors items;
    for (const Tensor& input : inputs) items.push_back(owned(input));
    return make_sequence(inputs[0].dtype, std::move(items));
  }
  const Tensors& items = items_of(inputs[0]);
  if (op == "SequenceLength") return Tensor::scalar(TENON_I64, static_cast<double>(items.size()));
  if (op == "SequenceAt")
    return items[static_cast<size_t>(sdk::normalize_index(scalar_of(inputs[1]), std::ssize(items)))];
  if (items.empty()) invalid("the sequence is empty");
  return joined(items, node.integer("axis"), node.integer("new_axis") != 0);
}

}  // namespace tenon::core
