// Ops that fill new tensors.
#include <cstring>

#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/random.hpp"

namespace tenon::cpu {
namespace {

void build_constant_of_shape(Builder& builder, NodeView node) {
  const Slot y = builder.write(node.output());
  builder.add_step([y, value = node.tensor("value").data](const Frame& frame) { fill(frame, value, frame.view(y)); });
}

template <class T>
void range(const Context& context, T start, T delta, T* y, int64_t count) {
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
  context.serial_for(count, [=](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      y[i] = static_cast<T>(sdk::scalar::add<Wide>(start, sdk::scalar::multiply<Wide>(static_cast<Wide>(i), delta)));
  });
}

void build_range(Builder& builder, NodeView node) {
  const Slot start = builder.read(node.input(0));
  const Slot delta = builder.read(node.input(2));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    visit_number(y.dtype, [&]<class T>(T) {
      range<T>(frame, *frame.data<T>(start), *frame.data<T>(delta), frame.data<T>(y), frame.count(y));
    });
  });
}

void build_one_hot(Builder& builder, NodeView node) {
  const Slot indices = builder.read(node.input(0));
  const Slot values = builder.read(node.input(2));
  const Slot y = builder.write(node.output());
  builder.add_step([=, given = node.integer("axis")](const Frame& frame) {
    const DimsView dims = frame.dims(y);
    const size_t axis = sdk::normalize_axis(given, dims.size());
    const int64_t depth = dims[axis];
    const int64_t inner = element_count(dims.subspan(axis + 1));
    const size_t size = sdk::dtype_size(y.dtype);
    fill(frame, frame.data(values), frame.view(y));
    auto check = frame.cancel_check();
    for (int64_t i = 0, count = frame.count(indices); i < count; ++i) {
      check();
      const auto index = sdk::load_as<int64_t>(indices.dtype, frame.data(indices), static_cast<size_t>(i));
      if (index < -depth || index >= depth) continue;
      const int64_t at = (i / inner * depth + sdk::normalize_index(index, depth)) * inner + i % inner;
      std::memcpy(frame.data(y) + static_cast<size_t>(at) * size, frame.data(values) + size, size);
    }
  });
}

void build_random(Builder& builder, NodeView node) {
  const Slot key = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) {
    frame.parallel_for(frame.count(y), 8, [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t i = begin; i < end; ++i)
        frame.data<float>(y)[i] = sdk::random_fraction(*frame.data<uint64_t>(key), static_cast<uint32_t>(i));
    });
  });
}

}  // namespace

void add_generation_ops(OpTable& table) {
  table["ConstantOfShape"] = {25, any_type, build_constant_of_shape};
  table["Range"] = {11, any_type, build_range};
  table["tenon.Random"] = {1, any_type, build_random};
  table["OneHot"] = {11, any_type, build_one_hot};
}

}  // namespace tenon::cpu
