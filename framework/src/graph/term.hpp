// A value within a lowering. Arithmetic on terms adds nodes, so a lowering reads as its formula does.
#pragma once

#include "base/error.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

class Rewriter;
class Term;
struct Size;

using Attributes = std::vector<Attribute>;
using Terms = std::vector<Term>;
using Sizes = std::vector<Size>;

// An axis may count from the end.
class Term {
 public:
  Term() = default;  // an absent input
  Term(Rewriter& rewriter, ValueId id) : rewriter_(&rewriter), id_(id) {}

  explicit operator bool() const { return id_ != kNoValue; }
  ValueId id() const { return id_; }
  Rewriter& rewriter() const;
  const Value& value() const;  // until the next node is added
  tenon_dtype dtype() const { return value().dtype; }

  // ---- These throw NotKnownYet if only a run can tell, which puts the lowering off until then.

  int64_t rank() const;
  size_t axis(int64_t given) const { return sdk::normalize_axis(given, static_cast<size_t>(rank())); }
  int64_t size(int64_t along) const;
  Dims sizes(int64_t first = 0) const;  // of the axes from `first` on
  Dims integers() const;                // the elements
  int64_t integer() const;              // the only element
  const Term& of_rank(int64_t wanted) const;

  // ---- Lists of sizes, which serve for every run.

  Term dim(int64_t along) const;
  Term dims(int64_t first = 0, int64_t end = INT64_MAX) const;
  Term count(int64_t first = 0, int64_t end = INT64_MAX) const;

  // ---- New values

  Term op(const char* name, Attributes attributes = {}) const;
  Term with(const char* name, const Term& other, Attributes attributes = {}) const;
  Term scalar(double number) const;  // of this type
  Term cast(tenon_dtype to) const;
  Term clipped(double low, double high) const;

  Term reshaped(const Sizes& sizes) const;
  Term expanded(const Sizes& sizes) const;
  Term transposed(const Dims& order) const;
  Term moved(int64_t from, int64_t to) const;
  Term unsqueezed(const Dims& axes) const;
  Term squeezed(int64_t along) const;
  Term sliced(int64_t along, const Size& start, const Size& end, int64_t step = 1) const;
  Term padded(int64_t along, const Size& before, const Size& after, double fill = 0) const;
  Term gathered(int64_t along, const Term& indexes) const;
  Term at(int64_t along, int64_t index) const;

  // By a Reduce op. The axes remain, with size 1.
  Term folded(const char* name, const Sizes& axes) const;

  static constexpr int64_t kEnd = INT64_MAX;

 private:
  Rewriter* rewriter_ = nullptr;
  ValueId id_ = kNoValue;
};

// Some entries of a list of integers: a number, several, or a term of rank 1.
struct Size {
  Size(int64_t number) : numbers{number} {}
  Size(const Dims& several) : numbers(several) {}
  Size(const Term& list) : term(list) {}

  Dims numbers;
  Term term;
};

// Either side of an operator. A number takes the other side's type.
struct Side {
  Side(const Term& given) : term(given) {}
  Side(double given) : number(given) {}
  Term beside(const Side& other) const { return term ? term : other.term.scalar(number); }

  Term term;
  double number = 0;
};

Term apply(const char* op, const Side& a, const Side& b);
inline Term operator+(const Side& a, const Side& b) { return apply("Add", a, b); }
inline Term operator-(const Side& a, const Side& b) { return apply("Sub", a, b); }
inline Term operator*(const Side& a, const Side& b) { return apply("Mul", a, b); }
inline Term operator/(const Side& a, const Side& b) { return apply("Div", a, b); }
inline Term operator-(const Term& a) { return a.op("Neg"); }
inline Term below(const Side& a, const Side& b) { return apply("Less", a, b); }
inline Term at_most(const Side& a, const Side& b) { return apply("LessOrEqual", a, b); }
inline Term equal(const Side& a, const Side& b) { return apply("Equal", a, b); }
inline Term minimum(const Side& a, const Side& b) { return apply("Min", a, b); }
inline Term maximum(const Side& a, const Side& b) { return apply("Max", a, b); }
inline Term both(const Term& a, const Term& b) { return a.with("And", b); }
inline Term product(const Term& a, const Term& b) { return a.with("MatMul", b); }

// `b` may be absent.
inline Term plus(const Term& a, const Term& b) { return b ? a + b : a; }

Term where(const Term& condition, const Side& then, const Side& otherwise);
Term join(const Terms& parts, int64_t axis);
Term stack(Terms parts, int64_t axis);

// The numbers from `first` up to `end`.
Dims counting(int64_t first, int64_t end);

}  // namespace tenon::core
