// A device may decline a weight that is larger than its buffers. These lowerings cut one in two, with no copy.
#include "graph/compact_weights.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Along the first axis.
std::pair<Term, Term> halves_of(const Term& weight) {
  if (!is_huge(weight)) unsupported("only a huge weight is lowered");
  Tensor top = weight.value().constant;
  Tensor bottom = top;
  top.dims[0] /= 2;
  bottom.dims[0] -= top.dims[0];
  bottom.data += top.bytes();
  return {weight.rewriter().constant(top), weight.rewriter().constant(bottom)};
}

}  // namespace

bool is_huge(const Term& weight) {
  const Tensor& tensor = weight.value().constant;
  return tensor && tensor.dims.size() == 2 && tensor.dims[0] > 1 && tensor.bytes() > kHugeWeightBytes;
}

Term product_with_transposed_halves(const Term& a, const Term& weight) {
  const auto [top, bottom] = halves_of(weight);
  const Attributes transposed{Attribute::of_integer("transB", 1)};
  return join({a.with("Gemm", top, transposed), a.with("Gemm", bottom, transposed)}, 1);
}

void halved_mat_mul(Rewriter& r) {
  const auto [top, bottom] = halves_of(r.input(1));
  r.result(product(r.input(0).sliced(-1, 0, top.size(0)), top) +
           product(r.input(0).sliced(-1, top.size(0), Term::kEnd), bottom));
}

// An index that is out of range is so for the second half.
void halved_gather(Rewriter& r) {
  if (r.integer("axis") != 0) unsupported("only axis 0 is lowered");
  const auto [top, bottom] = halves_of(r.input(0));
  const double cut = real_of(top.size(0));
  const double size = real_of(r.input(0).size(0));
  const Term given = r.input(1).cast(TENON_I64);
  const Term index = where(below(given, 0), given + size, given);
  r.result(where(below(index, cut).unsqueezed({-1}), top.gathered(0, index.clipped(0, cut - 1)),
                 bottom.gathered(0, where(below(index, 0), size, maximum(index - cut, 0)))));
}

}  // namespace tenon::core::lowerings
