// Ops that map each element by itself. They keep their input's layout.
#include "chain.hpp"
#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/arithmetic.hpp"

namespace tenon::cpu {
namespace {

namespace scalar = sdk::scalar;

using UnaryRow = void (*)(const void* x, void* y, int64_t begin, int64_t end);

template <class T, auto Function>
void map_row(const void* x, void* y, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; ++i) {
    static_cast<decltype(Function(T{}))*>(y)[i] = Function(static_cast<const T*>(x)[i]);
  }
}

void add_map(Builder& builder, NodeView node, UnaryRow row) {
  if (build_chain(builder, node)) return;
  const Slot x = builder.read_as_is(node.input(0));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=](const Frame& frame) {
    frame.parallel_for(frame.count(x), 4,
                       [&](int64_t begin, int64_t end, int64_t) { row(frame.data(x), frame.data(y), begin, end); });
  });
}

void build_activation(Builder& builder, NodeView node) { add_map(builder, node, nullptr); }

template <auto Function>
void on_floats(Builder& builder, NodeView node) {
  const bool is_f32 = builder.graph().dtype(node.input(0)) == TENON_F32;
  add_map(builder, node, is_f32 ? map_row<float, Function> : map_row<double, Function>);
}

template <auto Function>
void map_numbers(Builder& builder, NodeView node) {
  add_map(builder, node, visit_number(builder.graph().dtype(node.input(0)), []<class T>(T) -> UnaryRow {
            return map_row<T, Function>;
          }));
}

template <class T>
void clip(const Frame& frame, Slot x, const T* low, const T* high, Slot y) {
  frame.parallel_for(frame.count(x), 2, [&](int64_t begin, int64_t end, int64_t) {
    const T* from = frame.data<T>(x);
    std::transform(from + begin, from + end, frame.data<T>(y) + begin, [&](T value) {
      if (low != nullptr && value < *low) value = *low;
      return high != nullptr && value > *high ? *high : value;
    });
  });
}

void build_clip(Builder& builder, NodeView node) {
  if (activation_of(builder.graph(), node)) return build_activation(builder, node);
  const Slot x = builder.read_as_is(node.input(0));
  const Slot low = builder.read(node.input(1));
  const Slot high = builder.read(node.input(2));
  const Slot y = builder.write(node.output(), x.layout);
  builder.add_step([=](const Frame& frame) {
    visit_number(x.dtype, [&]<class T>(T) { clip<T>(frame, x, frame.data<T>(low), frame.data<T>(high), y); });
  });
}

constexpr auto kSign = []<class T>(T x) {
  if (x > 0) return T{1};
  return x != 0 && !std::isnan(x) ? static_cast<T>(-1) : x;
};

// Whatever rounding mode the app has set.
constexpr auto kRoundHalfToEven = [](auto x) {
  return std::abs(x - std::trunc(x)) == 0.5F ? 2 * std::round(x / 2) : std::round(x);
};

}  // namespace

void add_unary_ops(OpTable& table) {
  table["Sqrt"] = {13, no_half, on_floats<[](auto x) { return std::sqrt(x); }>};
  table["Reciprocal"] = {13, no_half, on_floats<[](auto x) { return 1 / x; }>};
  table["Exp"] = {13, no_half, on_floats<[](auto x) { return std::exp(x); }>};
  table["Log"] = {13, no_half, on_floats<[](auto x) { return std::log(x); }>};
  table["Erf"] = {13, no_half, on_floats<[](auto x) { return std::erf(x); }>};
  table["Tanh"] = {13, no_half, on_floats<[](auto x) { return std::tanh(x); }>};
  table["Sigmoid"] = {13, no_half, on_floats<[](auto x) { return 1 / (1 + std::exp(-x)); }>};
  table["Floor"] = {13, no_half, on_floats<[](auto x) { return std::floor(x); }>};
  table["Ceil"] = {13, no_half, on_floats<[](auto x) { return std::ceil(x); }>};
  table["Round"] = {22, no_half, on_floats<kRoundHalfToEven>};
  table["Sin"] = {22, no_half, on_floats<[](auto x) { return std::sin(x); }>};
  table["Cos"] = {22, no_half, on_floats<[](auto x) { return std::cos(x); }>};
  table["Atan"] = {22, no_half, on_floats<[](auto x) { return std::atan(x); }>};
  table["tenon.Expm1"] = {1, no_half, on_floats<[](auto x) { return std::expm1(x); }>};
  table["tenon.Log1p"] = {1, no_half, on_floats<[](auto x) { return std::log1p(x); }>};
  table["IsNaN"] = {20, no_half, on_floats<[](auto x) { return std::isnan(x); }>};
  table["Abs"] = {13, no_half, map_numbers<[](auto x) { return scalar::absolute(x); }>};
  table["Neg"] = {13, no_half, map_numbers<[](auto x) { return scalar::negate(x); }>};
  table["Sign"] = {13, no_half, map_numbers<kSign>};
  table["Relu"] = {14, no_half, map_numbers<[]<class T>(T x) { return scalar::maximum(x, T{0}); }>};
  table["Not"] = {1, any_type, map_numbers<[](auto x) { return x == 0; }>};
  table["LeakyRelu"] = {16, only_f32, build_activation};
  table["HardSigmoid"] = {22, only_f32, build_activation};
  table["HardSwish"] = {22, only_f32, build_activation};
  table["Swish"] = {24, only_f32, build_activation};
  table["Elu"] = {22, only_f32, build_activation};
  table["Gelu"] = {20, only_f32, build_activation};
  table["Clip"] = {13, no_half, build_clip};
}

}  // namespace tenon::cpu
