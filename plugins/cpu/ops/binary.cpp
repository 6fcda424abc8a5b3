// Elementwise ops with several inputs, which broadcast.
#include "chain.hpp"
#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::cpu {
namespace {

namespace scalar = sdk::scalar;

// One row of a loop over the result, the first input and the second.
struct RowPlace {
  void* y;
  const void* a;
  const void* b;
  Offsets at;
  Offsets step;
  int64_t count;
  const Kernels& kernels;
};
using Row = void (*)(const RowPlace& row);

template <class A, class B, auto Function>
void map_row(const RowPlace& row) {
  auto* y = static_cast<decltype(Function(A{}, B{}))*>(row.y) + row.at[0];
  const A* a = static_cast<const A*>(row.a) + row.at[1];
  const B* b = static_cast<const B*>(row.b) + row.at[2];
  for (int64_t i = 0, count = row.count, a_step = row.step[1], b_step = row.step[2]; i < count; ++i) {
    y[i] = Function(a[i * a_step], b[i * b_step]);
  }
}

void map(const Context& context, Row row, const View& a, const View& b, const View& y) {
  const Loop loop(y.dims, {y.strides, a.broadcast_to(y.dims).strides, b.broadcast_to(y.dims).strides});
  loop.for_all(context, 2, [&](const Offsets& at, int64_t count) {
    row({y.data, a.data, b.data, at, loop.inner().strides, count, context.kernels()});
  });
}

ElementwiseSlots slots_of(Builder& builder, NodeView node) {
  return elementwise_slots(builder, node.inputs(), node.output());
}

// Folds the inputs from the left.
void add_fold(Builder& builder, NodeView node, Row row) {
  if (build_chain(builder, node)) return;
  builder.add_step([slots = slots_of(builder, node), row](const Frame& frame) {
    const View y = frame.view(slots.y);
    if (slots.inputs.size() == 1) copy(frame, frame.view(slots.inputs[0]), y);
    for (size_t i = 1; i < slots.inputs.size(); ++i)
      map(frame, row, frame.view(i == 1 ? slots.inputs[0] : slots.y), frame.view(slots.inputs[i]), y);
  });
}

template <auto Function>
Row row_for(const Builder& builder, NodeView node) {
  return visit_number(builder.graph().dtype(node.input(0)), []<class T>(T) -> Row { return map_row<T, T, Function>; });
}

template <auto Function>
void on_numbers(Builder& builder, NodeView node) {
  add_fold(builder, node, row_for<Function>(builder, node));
}

template <Comparison Op, bool Swapped>
void compare_floats(const RowPlace& row) {
  const Strided a{static_cast<const float*>(row.a) + row.at[1], row.step[1]};
  const Strided b{static_cast<const float*>(row.b) + row.at[2], row.step[2]};
  row.kernels.compare(Op, Swapped ? b : a, Swapped ? a : b, static_cast<uint8_t*>(row.y) + row.at[0], row.count);
}

template <auto Function, Comparison Op, bool Swapped = false>
void comparison(Builder& builder, NodeView node) {
  const bool is_f32 = builder.graph().dtype(node.input(0)) == TENON_F32;
  add_fold(builder, node, is_f32 ? compare_floats<Op, Swapped> : row_for<Function>(builder, node));
}

template <auto Function>
void on_bools(Builder& builder, NodeView node) {
  add_fold(builder, node, map_row<uint8_t, uint8_t, Function>);
}

// The sign makes no difference to these.
template <auto Function>
void on_bits(Builder& builder, NodeView node) {
  add_fold(builder, node, visit_size(builder.graph().dtype(node.input(0)), []<class T>(T) -> Row {
             if constexpr (std::is_integral_v<T>) return map_row<T, T, Function>;
             return nullptr;
           }));
}

void build_shift(Builder& builder, NodeView node) {
  if (node.text("direction") == "LEFT")
    return on_bits<[]<class T>(T a, T b) { return static_cast<T>(b < 8 * sizeof(T) ? uint64_t{a} << b : 0); }>(builder,
                                                                                                               node);
  on_bits<[]<class T>(T a, T b) { return static_cast<T>(b < 8 * sizeof(T) ? a >> b : 0); }>(builder, node);
}

bool is_same_text(tenon_string a, tenon_string b) { return sdk::text_of(a) == sdk::text_of(b); }

void build_equal(Builder& builder, NodeView node) {
  if (builder.graph().dtype(node.input(0)) == TENON_STRING)
    return add_fold(builder, node, map_row<tenon_string, tenon_string, is_same_text>);
  if (builder.graph().dtype(node.input(0)) == TENON_BOOL)
    return on_bools<[](auto a, auto b) { return !a == !b; }>(builder, node);
  comparison<std::equal_to<>{}, Comparison::kEqual>(builder, node);
}

void build_mod(Builder& builder, NodeView node) {
  if (node.integer("fmod") != 0)
    return on_numbers<[](auto a, auto b) { return scalar::remainder(a, b); }>(builder, node);
  on_numbers<[](auto a, auto b) { return scalar::modulo(a, b); }>(builder, node);
}

template <class T>
Row power_row(tenon_dtype exponent) {
  // Squares are most of what models ask for, and std::pow is slow.
  constexpr auto kPower = [](T base, auto by) {
    return by == 2 ? scalar::multiply(base, base) : scalar::power(base, by);
  };
  return visit_number(exponent, []<class E>(E) -> Row { return map_row<T, E, decltype(kPower){}>; });
}

void build_pow(Builder& builder, NodeView node) {
  const tenon_dtype exponent = builder.graph().dtype(node.input(1));
  switch (builder.graph().dtype(node.input(0))) {
    case TENON_F32: return add_fold(builder, node, power_row<float>(exponent));
    case TENON_F64: return add_fold(builder, node, power_row<double>(exponent));
    case TENON_I32: return add_fold(builder, node, power_row<int32_t>(exponent));
    default: return add_fold(builder, node, power_row<int64_t>(exponent));
  }
}

template <class T>
void select(const Context& context, const View& condition, const View& a, const View& b, const View& y) {
  const auto strides = [&](const View& view) { return view.broadcast_to(y.dims).strides; };
  const Loop loop(y.dims, {y.strides, strides(condition), strides(a), strides(b)});
  const Offsets step = loop.inner().strides;
  loop.for_all(context, 2, [&](const Offsets& at, int64_t count) {
    if (sizeof(T) == sizeof(float) && step[1] == 1) {
      return context.kernels().select(condition.as<uint8_t>() + at[1], {a.as<float>() + at[2], step[2]},
                                      {b.as<float>() + at[3], step[3]}, y.as<float>() + at[0], count);
    }
    for (int64_t i = 0; i < count; ++i) {
      const bool chosen = condition.as<uint8_t>()[at[1] + i * step[1]] != 0;
      y.as<T>()[at[0] + i] = chosen ? a.as<T>()[at[2] + i * step[2]] : b.as<T>()[at[3] + i * step[3]];
    }
  });
}

void build_where(Builder& builder, NodeView node) {
  builder.add_step([slots = slots_of(builder, node)](const Frame& frame) {
    const auto input = [&](size_t index) { return frame.view(slots.inputs[index]); };
    visit_size(slots.y.dtype, [&]<class T>(T) { select<T>(frame, input(0), input(1), input(2), frame.view(slots.y)); });
  });
}

constexpr auto kAdd = [](auto a, auto b) { return scalar::add(a, b); };

}  // namespace

void add_binary_ops(OpTable& table) {
  table["Add"] = {14, no_half, on_numbers<kAdd>};
  table["Sum"] = {13, no_half, on_numbers<kAdd>};
  table["Sub"] = {14, no_half, on_numbers<[](auto a, auto b) { return scalar::subtract(a, b); }>};
  table["Mul"] = {14, no_half, on_numbers<[](auto a, auto b) { return scalar::multiply(a, b); }>};
  table["Div"] = {14, no_half, on_numbers<[](auto a, auto b) { return scalar::divide(a, b); }>};
  table["Max"] = {13, no_half, on_numbers<[](auto a, auto b) { return scalar::maximum(a, b); }>};
  table["Min"] = {13, no_half, on_numbers<[](auto a, auto b) { return scalar::minimum(a, b); }>};
  table["PRelu"] = {16, only_f32, [](Builder& builder, NodeView node) { build_chain(builder, node); }};
  table["Mod"] = {13, no_half, build_mod};
  table["Pow"] = {15, no_half, build_pow};
  table["Less"] = {13, no_half, comparison<std::less<>{}, Comparison::kLess>};
  table["Greater"] = {13, no_half, comparison<std::greater<>{}, Comparison::kLess, true>};
  table["LessOrEqual"] = {16, no_half, comparison<std::less_equal<>{}, Comparison::kLessOrEqual>};
  table["GreaterOrEqual"] = {16, no_half, comparison<std::greater_equal<>{}, Comparison::kLessOrEqual, true>};
  table["Equal"] = {19, no_half, build_equal};
  table["And"] = {7, any_type, on_bools<std::logical_and<>{}>};
  table["Or"] = {7, any_type, on_bools<std::logical_or<>{}>};
  table["Xor"] = {7, any_type, on_bools<[](auto a, auto b) { return !a != !b; }>};
  table["BitwiseAnd"] = {18, any_type, on_bits<[]<class T>(T a, T b) { return static_cast<T>(a & b); }>};
  table["BitwiseOr"] = {18, any_type, on_bits<[]<class T>(T a, T b) { return static_cast<T>(a | b); }>};
  table["BitwiseXor"] = {18, any_type, on_bits<[]<class T>(T a, T b) { return static_cast<T>(a ^ b); }>};
  table["BitShift"] = {11, any_type, build_shift};
  table["Where"] = {16, any_type, build_where};
}

}  // namespace tenon::cpu
