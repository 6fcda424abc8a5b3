// What a shape rule sees. One rule serves both at load, where dimensions may be kUnknown, and at bind, where none is.
// Plugins trust what a rule lets through, so it checks everything that a kernel relies on.
#pragma once

#include "base/error.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

// When a rule throws NotKnownYet, the outputs keep what was set before.
class ShapeContext {
 public:
  ShapeContext(const Node& node, std::span<Value> values) : node_(node), values_(values) {}

  const Node& node() const { return node_; }
  bool has(size_t input) const { return node_.input(input) != kNoValue; }
  const Value& value(size_t input) const { return values_[node_.inputs[input]]; }

  Value& output(size_t index = 0) const { return values_[node_.outputs[index]]; }

  DimsView dims(size_t input, size_t least_rank = 0) const {
    if (!value(input).ranked) throw NotKnownYet();
    if (value(input).dims.size() < least_rank) reject(input, concat("at least ", least_rank, " dimensions"));
    return value(input).dims;
  }

  // The contents of an input, with kUnknownElement for each that isn't known. An absent input is empty.
  Dims partial(size_t input) const {
    if (!has(input)) return {};
    const Value& source = value(input);
    if (!source.has_shape()) throw NotKnownYet();
    const auto count = static_cast<size_t>(sdk::element_count(source.dims));
    const void* contents = source.contents();
    if (contents == nullptr && count > kMostGuessed) throw NotKnownYet();
    Dims elements(count, kUnknownElement);
    for (size_t i = 0; contents != nullptr && i < count; ++i) {
      elements[i] = sdk::load_as<int64_t>(source.dtype, contents, i);
    }
    return elements;
  }

  Dims known(size_t input) const {
    Dims elements = partial(input);
    if (std::ranges::find(elements, kUnknownElement) != elements.end()) throw NotKnownYet();
    return elements;
  }

  // An input that lists sizes, with kUnknown for each that isn't known.
  Dims sizes(size_t input) const {
    Dims elements = partial(input);
    for (int64_t& size : elements) {
      if (size < 0 && size != kUnknownElement) invalid("input \"", name(input), "\" has the negative size ", size);
      size = std::max(size, kUnknown);
    }
    return elements;
  }

  // Requires an input, if it is present, to have `count` elements.
  void expect_count(size_t input, int64_t count) const {
    if (!has(input) || !value(input).ranked || sdk::may_equal(sdk::element_count(dims(input)), count)) return;
    reject(input, concat(count, count == 1 ? " element" : " elements"));
  }

  // The same for a whole shape, in which kUnknown allows any size.
  void expect_shape(size_t input, const Dims& wanted) const {
    if (!has(input) || !value(input).ranked || std::ranges::equal(dims(input), wanted, sdk::may_equal)) return;
    reject(input, sdk::shape_text(wanted));
  }

  // A size of an input that must have `rank` axes. It is kUnknown for one that is absent, or of unknown rank.
  int64_t size(size_t input, size_t axis, size_t rank) const {
    expect_shape(input, Dims(rank, kUnknown));
    return has(input) && value(input).ranked ? dims(input)[axis] : kUnknown;
  }

  // Requires an input, if it is present, to broadcast to `target` without changing it.
  void expect_broadcasts_to(size_t input, DimsView target) const {
    if (!has(input) || !value(input).ranked) return;
    const DimsView given = dims(input);
    const auto fits = [](int64_t dim, int64_t wanted) { return dim == 1 || sdk::may_equal(dim, wanted); };
    if (given.size() > target.size() || !std::ranges::equal(given, target.last(given.size()), fits)) {
      reject(input, "a shape that broadcasts to " + sdk::shape_text(target));
    }
  }

  [[noreturn]] void reject(size_t input, const std::string& expected) const {
    invalid("input \"", name(input), "\" has shape ", sdk::shape_text(value(input).dims), "; expected ", expected);
  }

  // Does nothing for an absent output.
  void set(DimsView dims, size_t output = 0) {
    if (node_.output(output) == kNoValue) return;
    Value& result = values_[node_.outputs[output]];
    sdk::element_count(dims);
    result.ranked = true;
    result.dims.assign(dims);
  }

  void set_rank(size_t rank) { set(Dims(rank, kUnknown)); }

 private:
  static constexpr size_t kMostGuessed = 64;

  std::string_view name(size_t input) const { return node_.schema->input(input).name; }

  const Node& node_;
  std::span<Value> values_;
};

}  // namespace tenon::core
