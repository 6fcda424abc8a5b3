#include "graph/evaluator.hpp"

#include <unordered_map>

#include "graph/shapes/context.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/slice.hpp"

namespace tenon::core {
namespace {

namespace scalar = sdk::scalar;

constexpr int64_t kMaxElements = 64;

class Evaluation : public ShapeContext {
 public:
  Evaluation(const Node& node, std::span<Value> values) : ShapeContext(node, values), result_(values[node.output()]) {
    if (!result_.has_shape()) throw NotKnownYet();
    count_ = static_cast<size_t>(sdk::element_count(result_.dims));
    data_ = result_.hold();
  }

  size_t count() const { return count_; }
  size_t count(size_t input) const { return static_cast<size_t>(sdk::element_count(dims(input))); }

  // An input with one element broadcasts.
  template <class T>
  T read(size_t input, size_t index) const {
    const Value& source = value(input);
    if (source.contents() == nullptr) throw NotKnownYet();
    const T element = sdk::load_as<T>(source.dtype, source.contents(), count(input) == 1 ? 0 : index);
    if (source.dtype == TENON_I64 && element == static_cast<T>(kUnknownElement)) throw NotKnownYet();
    return element;
  }

  template <class T>
  void write(size_t index, T element) {
    sdk::store_as(result_.dtype, data_, index, element);
  }

  // Unlike a read, this lets an unknown dimension pass, so that [batch, length, 12, 32] still tells two sizes at load.
  void move(size_t to, size_t input, size_t from) {
    const Value& source = value(input);
    if (source.dtype != TENON_I64) return write(to, read<double>(input, from));
    write(to, source.contents() == nullptr ? kUnknownElement : sdk::load<int64_t>(source.contents(), from));
  }

  // Writes `function(i, T{})` for each element, where T is wide enough for the first input's type.
  template <class Function>
  void each(const Function& function) {
    for (size_t i = 0; i < count_; ++i) {
      if (sdk::is_float(value(0).dtype)) {
        write(i, function(i, double{}));
      } else {
        write(i, function(i, int64_t{}));
      }
    }
  }

 private:
  Value& result_;
  size_t count_ = 0;
  void* data_ = nullptr;
};

template <auto Function>
void unary(Evaluation& e) {
  e.each([&]<class T>(size_t i, T) { return Function(e.read<T>(0, i)); });
}

template <auto Function>
void binary(Evaluation& e) {
  e.each([&]<class T>(size_t i, T) {
    T result = e.read<T>(0, i);
    for (size_t input = 1; input < e.node().inputs.size(); ++input) result = Function(result, e.read<T>(input, i));
    return result;
  });
}

void shape(Evaluation& e) {
  const DimsView dims = dims_read_by_shape(e.node(), e.dims(0));
  for (size_t i = 0; i < dims.size(); ++i) e.write(i, dims[i] == kUnknown ? kUnknownElement : dims[i]);
}

void size(Evaluation& e) {
  if (!e.value(0).has_shape()) throw NotKnownYet();
  e.write(0, sdk::element_count(e.dims(0)));
}

void copy(Evaluation& e) {
  for (size_t i = 0; i < e.count(); ++i) e.move(i, 0, e.count(0) == 1 ? 0 : i);
}

void gather(Evaluation& e) {
  for (size_t i = 0; i < e.count(); ++i) {
    if (!e.value(0).has_shape()) throw NotKnownYet();
    e.move(i, 0, static_cast<size_t>(sdk::normalize_index(e.read<int64_t>(1, i), e.dims(0)[0])));
  }
}

void concatenate(Evaluation& e) {
  size_t next = 0;
  for (size_t input = 0; input < e.node().inputs.size(); ++input) {
    for (size_t i = 0; i < e.count(input); ++i) e.move(next++, input, i);
  }
}

void slice(Evaluation& e) {
  const sdk::SliceAxis range = sdk::slice_axes(e.dims(0, 1), e.known(1), e.known(2), e.known(3), e.known(4))[0];
  for (int64_t i = 0; i < range.count; ++i) {
    e.move(static_cast<size_t>(i), 0, static_cast<size_t>(range.start + i * range.step));
  }
}

void where(Evaluation& e) {
  for (size_t i = 0; i < e.count(); ++i) {
    const size_t input = e.read<int64_t>(0, i) != 0 ? 1 : 2;
    e.move(i, input, e.count(input) == 1 ? 0 : i);
  }
}

void constant_of_shape(Evaluation& e) {
  const Tensor& value = e.node().get("value", TENON_ATTRIBUTE_TENSOR).tensor;
  sdk::visit_dtype(value.dtype, [&]<class T>(T) {
    for (size_t i = 0; i < e.count(); ++i) e.write(i, sdk::load<T>(value.data, 0));
  });
}

void mod(Evaluation& e) {
  if (e.node().integer("fmod") != 0) return binary<[](auto a, auto b) { return scalar::remainder(a, b); }>(e);
  binary<[](auto a, auto b) { return scalar::modulo(a, b); }>(e);
}

// The input has at most one axis, so it is either folded whole or left as it is.
void reduce_prod(Evaluation& e) {
  if (!e.value(0).has_shape()) throw NotKnownYet();
  if (e.count() == e.count(0)) return copy(e);
  e.each([&]<class T>(size_t, T) {
    T product = 1;
    for (size_t i = 0; i < e.count(0); ++i) product = scalar::multiply(product, e.read<T>(0, i));
    return product;
  });
}

using Rule = void (*)(Evaluation&);

Rule find_rule(std::string_view op) {
  static const auto* const rules = new std::unordered_map<std::string_view, Rule>{
      {"Shape", shape},
      {"Size", size},
      {"Reshape", copy},
      {"Squeeze", copy},
      {"Unsqueeze", copy},
      {"Expand", copy},
      {"Gather", gather},
      {"Concat", concatenate},
      {"Slice", slice},
      {"Where", where},
      {"ConstantOfShape", constant_of_shape},
      {"ReduceProd", reduce_prod},
      {"Mod", mod},
      {"Cast", unary<[](auto a) { return a; }>},
      {"Neg", unary<[](auto a) { return scalar::negate(a); }>},
      {"Abs", unary<[](auto a) { return scalar::absolute(a); }>},
      {"Not", unary<[](auto a) { return a == 0; }>},
      {"Floor", unary<[](auto a) { return std::floor(a); }>},
      {"Ceil", unary<[](auto a) { return std::ceil(a); }>},
      {"Sqrt", unary<[](auto a) { return std::sqrt(a); }>},
      {"Add", binary<[](auto a, auto b) { return scalar::add(a, b); }>},
      {"Sub", binary<[](auto a, auto b) { return scalar::subtract(a, b); }>},
      {"Mul", binary<[](auto a, auto b) { return scalar::multiply(a, b); }>},
      {"Div", binary<[](auto a, auto b) { return scalar::divide(a, b); }>},
      {"Min", binary<[](auto a, auto b) { return scalar::minimum(a, b); }>},
      {"Max", binary<[](auto a, auto b) { return scalar::maximum(a, b); }>},
      {"Equal", binary<[](auto a, auto b) { return a == b; }>},
      {"Less", binary<[](auto a, auto b) { return a < b; }>},
      {"Greater", binary<[](auto a, auto b) { return b < a; }>},
      {"LessOrEqual", binary<[](auto a, auto b) { return a <= b; }>},
      {"GreaterOrEqual", binary<[](auto a, auto b) { return a >= b; }>},
      {"And", binary<[](auto a, auto b) { return a != 0 && b != 0; }>},
      {"Or", binary<[](auto a, auto b) { return a != 0 || b != 0; }>},
  };  // never destroyed, since a run on another thread may outlast exit()
  const auto found = rules->find(op);
  return found == rules->end() ? nullptr : found->second;
}

// int64_t or double holds each of these types exactly.
bool is_simple(const Value& value) {
  const tenon_dtype type = value.dtype;
  return value.ranked && value.dims.size() <= 1 &&
         (type == TENON_I64 || type == TENON_I32 || type == TENON_BOOL || type == TENON_F32 || type == TENON_F64);
}

}  // namespace

DimsView dims_read_by_shape(const Node& node, DimsView dims) {
  const auto rank = static_cast<int64_t>(dims.size());
  const sdk::SliceAxis range =
      sdk::slice_axis(rank, node.integer("start"), node.has("end") ? node.integer("end") : rank, 1);
  return dims.subspan(static_cast<size_t>(range.start), static_cast<size_t>(range.count));
}

bool is_shape_arithmetic(const Node& node, std::span<const Value> values) {
  if (node.op == "Shape" || node.op == "Size") return true;
  const Value& result = values[node.output()];
  if (!is_simple(result) || !result.has_shape() || sdk::element_count(result.dims) > kMaxElements) return false;
  return find_rule(node.op) != nullptr && std::ranges::all_of(node.inputs, [&](ValueId id) {
           return id == kNoValue || (is_simple(values[id]) && (values[id].constant || values[id].on_host));
         });
}

void evaluate(const Node& node, std::span<Value> values) {
  try {
    Evaluation evaluation(node, values);
    find_rule(node.op)(evaluation);
  } catch (const NotKnownYet&) {
    values[node.output()].holding = false;
  }
}

}  // namespace tenon::core
