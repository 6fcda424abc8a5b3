#include "runtime/bodies.hpp"

#include <utility>

#include "runtime/pipeline.hpp"

namespace tenon::core {
namespace {

// For each deferred node.
constexpr int64_t kMostVariants = 8;

// Runs what the memo has for its signature, or else what `find` gives.
template <class Find>
void run(const Find& find, std::span<const Tensor> inputs, std::vector<Tensor>& outputs, const RunOptions& options,
         BodyMemo& memo) {
  auto entry = std::ranges::find_if(memo.known, [&](const auto& each) { return each.first == memo.signature; });
  if (entry == memo.known.end()) {
    if (memo.known.size() > 1) memo.known.pop_back();
    entry = memo.known.emplace(memo.known.begin(), memo.signature, find());
  }
  auto& inner = *static_cast<Bodies::Inner*>(entry->second.get());
  memo.feeds.clear();
  for (const Tensor& input : inputs) {
    if (input) memo.feeds.push_back(&input);
  }
  outputs.resize(inner.graph.outputs.size());
  inner.deployment.value().run(memo.feeds, outputs, options);
}

// Ranks may be all that the lowering lacks. If not, the node is deferred again within the new graph.
bool lacks_ranks(const Node& node, const Graph& graph) {
  return std::ranges::any_of(node.inputs, [&](ValueId id) { return id != kNoValue && !graph.values[id].ranked; });
}

// All that specialized() takes from the inputs.
void write_signature(const Node& node, const Graph& outer, std::span<const Tensor> inputs, Dims& signature) {
  signature.clear();
  for (size_t i = 0; i < inputs.size(); ++i) {
    signature.push_back(std::ssize(inputs[i].dims));
    if (!inputs[i] || lacks_ranks(node, outer)) continue;
    signature.append(inputs[i].dims);
    if (!node.schema->input(i).at_bind) continue;
    const size_t end = signature.size();
    signature.resize(end + sdk::ceil_div(inputs[i].bytes(), sizeof(int64_t)));
    std::copy_n(inputs[i].data, inputs[i].bytes(), reinterpret_cast<std::byte*>(signature.data() + end));
  }
}

Graph specialized(const Node& node, const Graph& outer, std::span<const Tensor> inputs) {
  Graph graph;
  Node copy = node;
  copy.deferred = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    const Value& known = outer.values[node.inputs[i]];
    Value value = known.constant ? known : known.outline();
    if (!lacks_ranks(node, outer)) {
      value.dims = inputs[i].dims;
      if (node.schema->input(i).at_bind) value.set_constant(Tensor::copy_of(value.dtype, value.dims, inputs[i].data));
    } else if (!std::exchange(value.ranked, true)) {
      value.dims = Dims(inputs[i].dims.size(), kUnknown);
    }
    copy.inputs[i] = graph.add_input(value);
  }
  for (ValueId& id : copy.outputs) {
    if (id == kNoValue) continue;
    graph.values.push_back(outer.values[id].outline());
    graph.outputs.push_back({graph.values.back().name, id = static_cast<ValueId>(graph.values.size() - 1)});
  }
  graph.nodes = {copy};
  return graph;
}

}  // namespace

Graph graph_of(const Body& body, const Node& node, const Graph& outer) {
  Graph graph = body.graph;
  for (size_t i = body.own_inputs; i < graph.inputs.size(); ++i) {
    const Value& outside = outer.values[node.inputs[body.first_captured + i - body.own_inputs]];
    if (outside.constant) graph.values[graph.inputs[i].value] = outside;
  }
  return graph;
}

std::shared_ptr<Bodies::Inner> Bodies::deploy(Graph graph, std::function<uint64_t()> digest) const {
  const Deployment::Setup& outer = outer_.setup();
  auto inner = std::make_shared<Inner>();
  inner->graph = optimized(std::move(graph), outer.host);
  inner->deployment.emplace(Deployment::Setup{outer.host, inner->graph, outer.name, outer.max_concurrent_runs,
                                              outer.holds_trials, true, std::move(digest)},
                            outer_.routing_request());
  return inner;
}

void Bodies::run_body(const Node& node, const Body& body, std::span<const Tensor> inputs, std::vector<Tensor>& outputs,
                      const RunOptions& options, BodyMemo& memo) {
  const auto find = [&] {
    const std::unique_lock lock = lock_unless_cancelled(mutex_);
    std::shared_ptr<Inner>& inner = bodies_[&body];
    if (!inner) inner = deploy(graph_of(body, node, outer_.setup().graph));
    return inner;
  };
  memo.signature = {reinterpret_cast<intptr_t>(&body)};
  run(find, inputs, outputs, options, memo);
}

void Bodies::run_deferred(const Node& node, std::span<const Tensor> inputs, std::vector<Tensor>& outputs,
                          const RunOptions& options, BodyMemo& memo) {
  write_signature(node, outer_.setup().graph, inputs, memo.signature);
  run([&] { return variant_for(node, inputs, memo.signature); }, inputs, outputs, options, memo);
}

std::shared_ptr<Bodies::Inner> Bodies::variant_for(const Node& node, std::span<const Tensor> inputs,
                                                   const Dims& signature) {
  const Graph& outer = outer_.setup().graph;
  const Variant wanted{std::ranges::min(node.outputs), signature};
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  const auto found = std::ranges::find_if(variants_, [&](const auto& each) { return each.first == wanted; });
  if (found != variants_.end()) {
    variants_.splice(variants_.begin(), variants_, found);
  } else {
    // All of a node's variants share their verdicts, or a decoder would have a trial at every step.
    const auto digest = [this, id = wanted.first] { return 31 * outer_.verdicts().digest() + id; };
    variants_.emplace_front(wanted, deploy(specialized(node, outer, inputs), digest));
    int64_t count = 0;
    variants_.remove_if([&](const auto& each) { return each.first.first == wanted.first && ++count > kMostVariants; });
  }
  return variants_.front().second;
}

void Bodies::trim() const {
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  for (const auto& [body, inner] : bodies_) {
    if (inner) inner->deployment->trim();
  }
  for (const auto& [variant, inner] : variants_) inner->deployment->trim();
}

std::vector<std::shared_ptr<Bodies::Inner>> Bodies::prepared() const {
  const std::unique_lock lock = lock_unless_cancelled(mutex_);
  std::vector<std::shared_ptr<Inner>> all;
  std::set<ValueId> seen;
  for (const auto& [body, inner] : bodies_) {
    if (inner) all.push_back(inner);
  }
  for (const auto& [variant, inner] : variants_) {
    if (seen.insert(variant.first).second) all.push_back(inner);
  }
  return all;
}

}  // namespace tenon::core
