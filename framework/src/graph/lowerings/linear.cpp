// Ops that follow from matrix products.
#include "graph/compact_weights.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Integers take a fractional factor through f64.
Term scaled(const Term& x, float factor) {
  if (factor == 1) return x;
  const bool exact = sdk::is_float(x.dtype()) || (factor >= 0 && factor == std::trunc(factor));
  return (x.cast(exact ? x.dtype() : TENON_F64) * factor).cast(x.dtype());
}

// Of square matrices, whose elimination is written out row by row.
int64_t side_of(const Term& matrices) {
  constexpr int64_t kLargest = 1024;
  const int64_t side = matrices.size(-1);
  if (matrices.size(-2) != side)
    invalid("the matrices are ", matrices.size(-2), " by ", side, "; expected square ones");
  if (side > kLargest) unsupported("the matrices have more than ", kLargest, " rows");
  return side;
}

}  // namespace

void gemm(Rewriter& r) {
  const auto operand = [&](size_t index, const char* flag) {
    return r.input(index).transposed(r.flag(flag) ? Dims{1, 0} : Dims());
  };
  const Term a = operand(0, "transA");
  const bool halves = r.flag("transB") && is_huge(r.input(1));
  const Term y = scaled(halves ? product_with_transposed_halves(a, r.input(1)) : product(a, operand(1, "transB")),
                        r.real("alpha"));
  r.result(r.input(2) && r.real("beta") != 0 ? y + scaled(r.input(2), r.real("beta")) : y);
}

void narrow_layer(Rewriter& r) {
  const std::string op = r.node().op.substr(std::string_view("tenon.Narrow").size());
  Terms inputs = r.inputs();
  Term& weights = inputs[op == "Gather" ? 0 : 1];
  weights = weights.value().constant ? r.widened(widened_halves(weights.value())) : weights.cast(TENON_F32);
  r.result(r.op(op, inputs, r.node().attributes));
}

void fused_gemm(Rewriter& r) {
  std::vector<float> parameters;
  for (const char* name : {"activation_alpha", "activation_beta", "activation_gamma"}) {
    if (r.node().has(name)) parameters.push_back(r.real(name));
  }
  r.result(activated(r.op("Gemm", r.inputs(), r.attributes_for("Gemm")),
                     r.node().has("activation") ? r.text("activation") : "", parameters));
}

void fused_mat_mul(Rewriter& r) {
  const auto operand = [&](size_t index, const char* batch_flag, const char* flag) {
    const Term x = r.flag(batch_flag) ? r.input(index).moved(0, -2) : r.input(index);
    return r.flag(flag) && x.rank() > 1 ? x.moved(-1, -2) : x;
  };
  const Term y = product(operand(0, "transBatchA", "transA"), operand(1, "transBatchB", "transB"));
  r.result(activated(plus(r.node().has("alpha") ? scaled(y, r.real("alpha")) : y, r.input(2)),
                     r.node().has("activation") ? r.text("activation") : "", r.node().reals("activation_params")));
}

// Gaussian elimination. Each step swaps the row with the largest first element to the top, and drops it.
void determinant(Rewriter& r) {
  Term matrix = r.input(0);
  const int64_t side = side_of(matrix);
  const Attribute rows = Attribute::of_integer("axis", -2);
  Term total = r.filled({matrix.dims(0, -2), 1, 1}, matrix.dtype(), 1);
  for (int64_t left = side; left > 0; --left) {
    const Term best = matrix.sliced(-1, 0, 1).op("Abs").op("ArgMax", {rows});
    const Term top = matrix.with("GatherElements", best.expanded({left}), {rows});
    const Term pivot = top.sliced(-1, 0, 1);
    total = total * where(equal(best, 0), pivot, -pivot);
    const Term rest =
        where(equal(r.range(left).unsqueezed({1}), best), matrix.sliced(-2, 0, 1), matrix).sliced(-2, 1, left);
    matrix =
        rest.sliced(-1, 1, left) - rest.sliced(-1, 0, 1) / where(equal(pivot, 0), 1, pivot) * top.sliced(-1, 1, left);
  }
  r.result(total.squeezed(-1).squeezed(-1));
}

// Gauss and Jordan's, beside an identity. Each step takes the row with the largest element among those not yet taken.
void inverse(Rewriter& r) {
  const Term x = r.input(0);
  const int64_t side = side_of(x);
  const Attribute rows = Attribute::of_integer("axis", -2);
  const Term row = r.range(side).unsqueezed({1});
  Term matrix = join({x, equal(row, r.range(side)).cast(x.dtype()).expanded({x.dims()})}, -1);
  for (int64_t i = 0; i < side; ++i) {
    const Term best = matrix.sliced(-1, i, i + 1).sliced(-2, i, side).op("Abs").op("ArgMax", {rows}) + real_of(i);
    const Term taken = matrix.with("GatherElements", best.expanded({2 * side}), {rows});
    const Term unit = taken / taken.sliced(-1, i, i + 1);
    matrix = where(equal(row, best), matrix.sliced(-2, i, i + 1), matrix);
    matrix = where(equal(row, real_of(i)), unit, matrix - matrix.sliced(-1, i, i + 1) * unit);
  }
  r.result(matrix.sliced(-1, side, 2 * side));
}

}  // namespace tenon::core::lowerings
