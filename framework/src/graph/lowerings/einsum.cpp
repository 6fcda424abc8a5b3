// Einsum, as transposes, sums and matrix products.
#include "base/text.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// One for each axis: a letter, or for an axis within an ellipsis a code below the letters, counted from its end.
using Labels = std::u32string;

constexpr char32_t kLastUnnamed = 'A' - 1;

bool has(const Labels& labels, char32_t label) { return labels.find(label) != Labels::npos; }

template <class Test>
Labels those(Labels labels, const Test& is_kept) {
  std::erase_if(labels, [&](char32_t label) { return !is_kept(label); });
  return labels;
}

// An ellipsis stands for `unnamed` axes.
Labels read_labels(std::string_view text, int64_t unnamed) {
  if (unnamed < 0 || unnamed >= kLastUnnamed) invalid(quote(text), " doesn't suit its tensor's rank");
  Labels labels;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == text.find("...")) {
      for (int64_t k = unnamed; k-- > 0;) labels += kLastUnnamed - static_cast<char32_t>(k);
      i += 2;
    } else if ((text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z') {
      labels += static_cast<char32_t>(text[i]);
    } else {
      invalid(quote(text), " has something other than letters and one ellipsis");
    }
  }
  return labels;
}

struct Factor {
  Term x;
  Labels labels;

  Term arranged(const Labels& order) const {
    Dims axes;
    for (const char32_t label : order) axes.push_back(static_cast<int64_t>(labels.find(label)));
    return x.transposed(axes);
  }

  // A label that is there twice takes the diagonal.
  void take_diagonals() {
    for (size_t i = 0; i < labels.size();) {
      const char32_t label = labels[i];
      const size_t twin = labels.rfind(label);
      if (twin == i) {
        ++i;
        continue;
      }
      const Term square = x.moved(static_cast<int64_t>(twin), -1).moved(static_cast<int64_t>(i), -1);
      const Term side = square.dim(-1);
      x = square.reshaped({square.dims(0, -2), side * side}).gathered(-1, x.rewriter().range(side) * (side + 1));
      labels = labels.erase(twin, 1).erase(i, 1) + label;
    }
  }

  void sum_all_but(const Labels& needed) {
    for (size_t i = labels.size(); i-- > 0;) {
      if (has(needed, labels[i])) continue;
      x = x.folded("ReduceSum", {static_cast<int64_t>(i)}).squeezed(static_cast<int64_t>(i));
      labels.erase(i, 1);
    }
  }
};

Factor multiply(Factor a, Factor b, const Labels& needed) {
  a.sum_all_but(needed + b.labels);
  b.sum_all_but(needed + a.labels);
  const Labels batch = those(a.labels, [&](char32_t label) { return has(b.labels, label) && has(needed, label); });
  const Labels summed = those(a.labels, [&](char32_t label) { return !has(needed, label); });
  const Labels rows = those(a.labels, [&](char32_t label) { return !has(b.labels, label); });
  const Labels columns = those(b.labels, [&](char32_t label) { return !has(a.labels, label); });
  Term left = a.arranged(batch + rows + summed);
  Term right = b.arranged(batch + summed + columns);
  const int64_t first = std::ssize(batch);
  const int64_t left_cut = first + std::ssize(rows);
  const int64_t right_cut = first + std::ssize(summed);
  // A summed axis of 1 broadcasts, which a matrix product wouldn't do.
  const Term depths = left.dims(left_cut);
  const Term heights = right.dims(first, right_cut);
  if (!depths.value().constant || !heights.value().constant || depths.integers() != heights.integers()) {
    left = left.expanded({heights});
    right = right.expanded({depths, Dims(columns.size(), 1)});
  }
  const auto matrices = [&](const Term& x, int64_t cut) {
    return x.reshaped({x.dims(0, first), x.count(first, cut), x.count(cut)});
  };
  const Term y = matrices(left, left_cut).with(summed.empty() ? "Mul" : "MatMul", matrices(right, right_cut));
  return {y.reshaped({y.dims(0, first), left.dims(first, left_cut), right.dims(right_cut)}), batch + rows + columns};
}

}  // namespace

void einsum(Rewriter& r) {
  std::string equation(r.text("equation"));
  std::erase(equation, ' ');
  const size_t arrow = equation.find("->");
  const std::vector<std::string> texts = split(equation.substr(0, arrow), ',');
  if (texts.size() != r.node().inputs.size())
    invalid("the equation has ", texts.size(), " terms for ", r.node().inputs.size(), " inputs");
  std::vector<Factor> factors;
  Labels all;
  int64_t most_unnamed = 0;
  for (const std::string& text : texts) {
    const Term x = r.input(factors.size());
    const int64_t unnamed = text.find("...") != std::string::npos ? x.rank() + 3 - std::ssize(text) : 0;
    const Labels labels = read_labels(text, unnamed);
    const bool is_narrow = sdk::is_integer(x.dtype()) && sdk::dtype_size(x.dtype()) < 4;
    factors.push_back({x.of_rank(std::ssize(labels)).cast(is_narrow ? TENON_I32 : x.dtype()), labels});
    factors.back().take_diagonals();
    all += labels;
    most_unnamed = std::max(most_unnamed, unnamed);
  }
  Labels result =
      those(all, [&](char32_t label) { return label > kLastUnnamed && std::ranges::count(all, label) == 1; });
  std::ranges::sort(result);
  result = arrow != std::string::npos ? read_labels(equation.substr(arrow + 2), most_unnamed)
                                      : read_labels("...", most_unnamed) + result;
  if (those(result, [&](char32_t label) { return has(all, label) && std::ranges::count(result, label) == 1; }) !=
      result)
    invalid("the result in ", quote(equation), " has a letter twice, or one that no input has");
  Factor total = factors[0];
  for (size_t i = 1; i < factors.size(); ++i) {
    Labels needed = result;
    for (size_t later = i + 1; later < factors.size(); ++later) needed += factors[later].labels;
    total = multiply(total, factors[i], needed);
  }
  total.sum_all_but(result);
  r.result(total.arranged(result));
}

}  // namespace tenon::core::lowerings
