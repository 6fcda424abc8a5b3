#include "graph/term.hpp"

#include <numeric>

#include "graph/rewriter.hpp"

namespace tenon::core {

Rewriter& Term::rewriter() const {
  if (!*this) invalid("an input that it needs is missing");
  return *rewriter_;
}

const Value& Term::value() const { return rewriter().value(id_); }

int64_t Term::rank() const {
  if (!value().ranked) throw NotKnownYet();
  return std::ssize(value().dims);
}

const Term& Term::of_rank(int64_t wanted) const {
  if (value().ranked && rank() != wanted)
    invalid("an input has shape ", sdk::shape_text(value().dims), "; expected ", wanted, " dimensions");
  return *this;
}

int64_t Term::size(int64_t along) const {
  const int64_t known = value().dims[axis(along)];
  if (known == kUnknown) throw NotKnownYet();
  return known;
}

Dims Term::sizes(int64_t first) const {
  Dims all;
  for (int64_t i = first; i < rank(); ++i) all.push_back(size(i));
  return all;
}

Dims Term::integers() const {
  const Tensor& tensor = value().constant;
  if (!tensor) throw NotKnownYet();
  Dims elements(static_cast<size_t>(sdk::element_count(tensor.dims)));
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = sdk::load_as<int64_t>(tensor.dtype, tensor.data, i);
  return elements;
}

int64_t Term::integer() const {
  const Dims elements = integers();
  if (elements.size() != 1) invalid("an input has shape ", value().dims, "; expected 1 element");
  return elements[0];
}

Term Term::dim(int64_t along) const {
  if (!value().ranked) return op("Shape").gathered(0, rewriter().list({along}));
  const auto at = static_cast<int64_t>(axis(along));
  return dims(at, at + 1);
}

Term Term::dims(int64_t first, int64_t end) const {
  return op("Shape", {Attribute::of_integer("start", first), Attribute::of_integer("end", end)});
}

Term Term::count(int64_t first, int64_t end) const { return dims(first, end).folded("ReduceProd", {0}); }

Term Term::op(const char* name, Attributes attributes) const {
  return rewriter().op(name, {*this}, std::move(attributes));
}

Term Term::with(const char* name, const Term& other, Attributes attributes) const {
  return rewriter().op(name, {*this, other}, std::move(attributes));
}

Term Term::scalar(double number) const { return rewriter().constant(Tensor::scalar(dtype(), number)); }

Term Term::cast(tenon_dtype to) const {
  return !*this || dtype() == to ? *this : op("Cast", {Attribute::of_integer("to", to)});
}

Term Term::clipped(double low, double high) const { return rewriter().op("Clip", {*this, scalar(low), scalar(high)}); }

Term Term::reshaped(const Sizes& sizes) const {
  return with("Reshape", rewriter().list(sizes), {Attribute::of_integer("allowzero", 1)});
}

Term Term::expanded(const Sizes& sizes) const { return with("Expand", rewriter().list(sizes)); }

Term Term::transposed(const Dims& order) const {
  return std::ranges::is_sorted(order) ? *this : op("Transpose", {Attribute::of_integers("perm", order)});
}

Term Term::moved(int64_t from, int64_t to) const {
  Dims order = counting(0, rank());
  int64_t* const source = order.begin() + axis(from);
  int64_t* const target = order.begin() + axis(to);
  source < target ? std::rotate(source, source + 1, target + 1) : std::rotate(target, source, source + 1);
  return transposed(order);
}

Term Term::unsqueezed(const Dims& axes) const {
  return axes.empty() ? *this : with("Unsqueeze", rewriter().list({axes}));
}

Term Term::squeezed(int64_t along) const { return with("Squeeze", rewriter().list({along})); }

Term Term::sliced(int64_t along, const Size& start, const Size& end, int64_t step) const {
  Rewriter& r = rewriter();
  return r.op("Slice", {*this, r.list({start}), r.list({end}), r.list({along}), r.list({step})});
}

Term Term::at(int64_t along, int64_t index) const { return sliced(along, index, index + 1).squeezed(along); }

Term Term::padded(int64_t along, const Size& before, const Size& after, double fill) const {
  const Term pads = rewriter().list({before, after});
  if (pads.value().constant && std::ranges::all_of(pads.integers(), [](int64_t pad) { return pad == 0; })) return *this;
  return rewriter().op("Pad", {*this, pads, scalar(fill), rewriter().list({along})});
}

Term Term::gathered(int64_t along, const Term& indexes) const {
  return with("Gather", indexes, {Attribute::of_integer("axis", along)});
}

Term Term::folded(const char* name, const Sizes& axes) const {
  return with(name, rewriter().list(axes), {Attribute::of_integer("noop_with_empty_axes", 1)});
}

Term apply(const char* op, const Side& a, const Side& b) { return a.beside(b).with(op, b.beside(a)); }

Term where(const Term& condition, const Side& then, const Side& otherwise) {
  return condition.rewriter().op("Where", {condition, then.beside(otherwise), otherwise.beside(then)});
}

Term join(const Terms& parts, int64_t axis) {
  return parts.size() == 1 ? parts[0]
                           : parts.at(0).rewriter().op("Concat", parts, {Attribute::of_integer("axis", axis)});
}

Term stack(Terms parts, int64_t axis) {
  for (Term& part : parts) part = part.unsqueezed({axis});
  return join(parts, axis);
}

Dims counting(int64_t first, int64_t end) {
  Dims numbers(static_cast<size_t>(std::max<int64_t>(end - first, 0)));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace tenon::core
