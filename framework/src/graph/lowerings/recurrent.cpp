// RNN, GRU and LSTM, with their steps written out one after another.
#include "base/text.hpp"
#include "graph/lowerings/parts.hpp"
#include "tenon/sdk/strings.hpp"

namespace tenon::core::lowerings {
namespace {

enum Input : size_t { kX, kW, kR, kBias, kLengths, kFirstHidden, kFirstCell, kPeepholes };

constexpr int64_t kMostSteps = 4096;

using Function = std::function<Term(const Term&)>;

// For both directions. Each takes as many of the alphas and betas as it has parameters.
std::vector<Function> activations_of(const Node& node, size_t each) {
  std::vector<std::string> names;
  for (const tenon_string name : node.texts("activations")) names.push_back(to_lower(sdk::text_of(name)));
  if (names.empty()) names = {each == 1 ? "tanh" : "sigmoid", "tanh", "tanh"};
  if (!node.has("activations")) names.resize(each);
  if (names.size() != each && names.size() != 2 * each) invalid("expected ", each, " activations for each direction");
  std::array lists{node.reals("activation_alpha"), node.reals("activation_beta")};
  std::vector<Function> functions;
  for (const std::string& name : names) {
    const auto op = std::ranges::find(op_schemas(), name, [](const OpSchema& schema) { return to_lower(schema.name); });
    if (op == op_schemas().end() && name != "affine" && name != "scaledtanh")
      invalid("there is no activation ", quote(name));
    std::vector<float> parameters;
    for (size_t i = 0;
         i < (op == op_schemas().end() ? 2 : std::min<size_t>(op->attributes.size(), 2)) && !lists.at(i).empty(); ++i) {
      parameters.push_back(lists.at(i)[0]);
      lists.at(i) = lists.at(i).subspan(1);
    }
    if (op == op_schemas().end() && parameters.size() != 2)
      invalid("the activation ", quote(name), " needs an alpha and a beta");
    functions.emplace_back([=](const Term& x) {
      if (name == "affine") return x * parameters[0] + parameters[1];
      return name == "scaledtanh" ? (x * parameters[1]).op("Tanh") * parameters[0] : activated(x, op->name, parameters);
    });
  }
  return functions;
}

// Matrices here have a row for each of the batch.
class Direction {
 public:
  Direction(Rewriter& r, int64_t index)
      : r_(r), index_(index), size_(r.input(kR).size(2)), recurrence_(own(kR).moved(0, 1)) {
    const std::string& op = r.node().op;
    const size_t each = op == "LSTM" ? 3 : op == "GRU" ? 2 : 1;
    const std::vector<Function> all = activations_of(r.node(), each);
    const auto first = all.begin() + (all.size() > each ? index * static_cast<int64_t>(each) : 0);
    functions_.assign(first, first + static_cast<int64_t>(each));
    const Term x = time_first(r.input(kX));
    const Term width = r.input(kW).dim(1);
    projected_ = plus(product(x, own(kW).moved(0, 1)), r.input(kBias) ? own(kBias).sliced(0, 0, width) : Term());
    if (r.input(kBias)) bias_ = own(kBias).sliced(0, width, Term::kEnd);
    const auto state = [&](size_t input) {
      return r.input(input) ? time_first(r.input(input)).at(0, index) : r.filled({x.dim(1), size_}, x.dtype(), 0);
    };
    hidden_ = state(kFirstHidden);
    cell_ = state(kFirstCell);
  }

  // Returns Y for that time.
  Term step(int64_t time) {
    const Term x = projected_.at(0, time);
    const Term old_hidden = hidden_;
    const Term old_cell = cell_;
    const Term recurrent = plus(product(hidden_, recurrence_), bias_);
    hidden_ = functions_.size() == 3   ? lstm(x + recurrent)
              : functions_.size() == 2 ? gru(x, recurrent)
                                       : activate(0, x + recurrent);
    if (!r_.input(kLengths)) return hidden_;
    const Term counts = below(real_of(time), r_.input(kLengths)).unsqueezed({1});
    hidden_ = where(counts, hidden_, old_hidden);
    cell_ = where(counts, cell_, old_cell);
    return where(counts, hidden_, 0);
  }

  Term hidden() const { return unless_empty(hidden_); }
  Term cell() const { return unless_empty(cell_); }

 private:
  Term own(size_t input) const { return r_.input(input).at(0, index_); }
  Term time_first(const Term& x) const { return r_.flag("layout") ? x.transposed({1, 0, 2}) : x; }
  Term gate(const Term& gates, int64_t index) const {
    return gates ? gates.sliced(-1, index * size_, (index + 1) * size_) : gates;
  }

  Term unless_empty(const Term& state) const {
    return r_.input(kLengths) ? where(below(0, r_.input(kLengths)).unsqueezed({1}), state, 0) : state;
  }

  Term activate(size_t function, const Term& x) const {
    return functions_[function](r_.node().has("clip") ? x.clipped(-r_.real("clip"), r_.real("clip")) : x);
  }

  Term gru(const Term& x, const Term& recurrent) const {
    const Term update = activate(0, gate(x, 0) + gate(recurrent, 0));
    const Term reset = activate(0, gate(x, 1) + gate(recurrent, 1));
    const Term kept = r_.flag("linear_before_reset")
                          ? reset * gate(recurrent, 2)
                          : plus(product(reset * hidden_, gate(recurrence_, 2)), gate(bias_, 2));
    return (1 - update) * activate(1, gate(x, 2) + kept) + update * hidden_;
  }

  Term lstm(const Term& gates) {
    const auto opening = [&](int64_t index) {
      return activate(
          0, r_.input(kPeepholes) ? gate(gates, index) + gate(own(kPeepholes), index) * cell_ : gate(gates, index));
    };
    const Term in = opening(0);
    cell_ = (r_.flag("input_forget") ? 1 - in : opening(2)) * cell_ + in * activate(1, gate(gates, 3));
    return opening(1) * functions_[2](cell_);
  }

  Rewriter& r_;
  int64_t index_;
  int64_t size_;
  Term recurrence_;
  std::vector<Function> functions_;
  Term projected_;
  Term bias_;
  Term hidden_;
  Term cell_;
};

}  // namespace

void recurrent(Rewriter& r) {
  const int64_t batch_first = r.flag("layout") ? 1 : 0;
  const int64_t steps = r.input(kX).size(batch_first);
  if (steps > kMostSteps) unsupported("there are more than ", kMostSteps, " steps");
  Terms outputs;
  Terms hidden;
  Terms cells;
  for (int64_t index = 0; index < (r.text("direction") == "bidirectional" ? 2 : 1); ++index) {
    Direction direction(r, index);
    Terms y(static_cast<size_t>(steps));
    for (int64_t i = 0; i < steps; ++i) {
      const int64_t time = index == 1 || r.text("direction") == "reverse" ? steps - 1 - i : i;
      y[static_cast<size_t>(time)] = direction.step(time);
    }
    outputs.push_back(steps == 0 ? direction.hidden().unsqueezed({batch_first}).sliced(batch_first, 0, 0)
                                 : stack(y, batch_first));
    hidden.push_back(direction.hidden());
    cells.push_back(direction.cell());
  }
  r.result(stack(outputs, 1 + batch_first));
  r.result(stack(hidden, batch_first), 1);
  r.result(stack(cells, batch_first), 2);
}

}  // namespace tenon::core::lowerings
