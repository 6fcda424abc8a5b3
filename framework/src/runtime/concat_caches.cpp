#include "runtime/concat_caches.hpp"

#include <optional>
#include <utility>

#include "graph/inference.hpp"
#include "graph/passes.hpp"
#include "graph/rewriter.hpp"
#include "runtime/token_inputs.hpp"

namespace tenon::core {
namespace {

// The graph has a form that this pass doesn't rewrite.
struct NoMatch {};

void require(bool holds) {
  if (!holds) throw NoMatch();
}

ValueId value_of(const std::vector<Port>& ports, const std::string& name) {
  const auto port = std::ranges::find(ports, name, &Port::name);
  require(port != ports.end());
  return port->value;
}

// Attention and MultiHeadAttention concatenate their caches themselves. Their lowerings show that.
void lower_attentions(Graph& graph) {
  const auto is_attention = [](const Node& node) {
    return node.op == "Attention" || node.op == "com.microsoft.MultiHeadAttention";
  };
  while (std::ranges::any_of(graph.nodes, is_attention)) {
    for (Node& node : std::exchange(graph.nodes, {})) {
      if (!is_attention(node)) {
        graph.nodes.push_back(std::move(node));
        continue;
      }
      for (Node& part : lower(graph, node)) {
        part.part_of = "";
        graph.nodes.push_back(std::move(part));
      }
    }
  }
}

// PyTorch leaves these behind where it joins a cache to an empty tensor.
void drop_single_concats(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.op == "Concat" && node.inputs.size() == 1) node = {"Identity", node.name, node.inputs, node.outputs};
  }
}

// The shapes of one imagined run. They tell the numbers of heads, and which axis is which.
class SampleShapes {
 public:
  static constexpr int64_t kPastRows = 7;

  SampleShapes(const Graph& graph, const CacheNames& caches) : values_(graph.values) {
    const auto tokens = std::ranges::find_if(graph.inputs, holds_tokens);
    require(tokens != graph.inputs.end() && tokens->dims.size() >= 2);
    batch = tokens->dims[0] != kUnknown ? tokens->dims[0] : 2;
    count = tokens->dims[1] != kUnknown ? tokens->dims[1] : 3;
    for (const Port& port : graph.inputs) {
      Dims& dims = values_[port.value].dims;
      const auto settle = [&](DimsView sizes) {
        for (size_t i = 0; i < std::min(dims.size(), sizes.size()); ++i)
          dims[i] = dims[i] == kUnknown ? sizes[i] : dims[i];
      };
      if (caches.contains(port.name)) settle(Dims{batch, kUnknown, kPastRows});
      if (holds_tokens(port)) settle(Dims{batch, count});
      if (describes_tokens(port)) settle(token_input(port, {batch, kPastRows, count}).dims);
      // Another input's free axes, such as those of an encoder's states, have nothing to do with the caches.
      settle(Dims{batch});
      std::ranges::replace(dims, kUnknown, caches.contains(port.name) ? kUnknown : kPastRows + count);
    }
    for (Node node : graph.nodes) {
      infer_static(node, values_);
      fold_shape_arithmetic(node, values_);
    }
  }

  const Dims& dims(ValueId id) const { return values_[id].dims; }

  bool is_past_length(ValueId id) const {
    const Tensor& number = values_[id].constant;
    return number && number.dtype == TENON_I64 && sdk::element_count(number.dims) == 1 &&
           sdk::load<int64_t>(number.data, 0) == kPastRows;
  }

  int64_t batch = 0;
  int64_t count = 0;  // of new tokens

 private:
  std::vector<Value> values_;
};

// [batch, heads, rows, size] at each step from the model's input to the attention.
struct Cache {
  ValueId input = kNoValue;
  ValueId past = kNoValue;  // the input, or its cast to f32
  ValueId fresh = kNoValue;
  ValueId joined = kNoValue;
  ValueId output = kNoValue;    // that, or its cast to the input's type
  ValueId repeated = kNoValue;  // with a head for each of the queries'; it may be `joined` itself
};

class Rewrite {
 public:
  Rewrite(Graph& graph, const CacheNames& names) : graph_(graph), shapes_(graph, names), writers_(producers(graph)) {
    for (const auto& [input, output] : names) outputs_[value_of(graph.inputs, input)] = value_of(graph.outputs, output);
  }

  void run() {
    for (const Node& node : graph_.nodes) {
      if (node.op == "tenon.ScaledDotProductAttention") match(node);
    }
    require(2 * attentions_.size() == outputs_.size());
    last_position_ = add_input(kLastPositionInput, TENON_I32, {kUnknown});
    past_length_ = add_input(kPastLengthInput, TENON_U8, {kUnknown, 0});
    for (Node& node : std::exchange(graph_.nodes, {})) replace(std::move(node));
    simplify(graph_);
    require_no_other_readers();
    keep_caches_narrow(graph_);
    if (use_counts(graph_)[past_length_] == 0) graph_.inputs.pop_back();
  }

 private:
  const Node* writer(ValueId id, std::string_view op) const {
    return writers_[id] != kNoNode && graph_.nodes[writers_[id]].op == op ? &graph_.nodes[writers_[id]] : nullptr;
  }

  // Exporters repeat each head as Reshape(Expand(Unsqueeze(x))). Returns x, or else `id`.
  ValueId unrepeated(ValueId id) const {
    const Node* merge = writer(id, "Reshape");
    const Node* repeat = merge != nullptr ? writer(merge->input(0), "Expand") : nullptr;
    const Node* split = repeat != nullptr ? writer(repeat->input(0), "Unsqueeze") : nullptr;
    if (split == nullptr) return id;
    const Dims& x = shapes_.dims(split->input(0));
    const Dims& spread = shapes_.dims(repeat->output());
    const bool fits = x.size() == 4 && spread.size() == 5 &&
                      shapes_.dims(split->output()) == Dims{x[0], x[1], 1, x[2], x[3]} &&
                      spread == Dims{x[0], x[1], spread[2], x[2], x[3]} &&
                      shapes_.dims(id) == Dims{x[0], x[1] * spread[2], x[2], x[3]};
    return fits ? split->input(0) : id;
  }

  // Nothing unless `id` comes from one of the caches.
  std::optional<Cache> cache_behind(ValueId id) const {
    Cache cache{.joined = unrepeated(id), .repeated = id};
    const Node* join = writer(cache.joined, "Concat");
    if (join == nullptr || join->inputs.size() != 2) return std::nullopt;
    cache.past = join->input(0);
    cache.fresh = join->input(1);
    const Node* widening = writer(cache.past, "Cast");
    cache.input = widening != nullptr ? widening->input(0) : cache.past;
    if (!outputs_.contains(cache.input)) return std::nullopt;
    cache.output = outputs_.at(cache.input);
    const Node* rounding = writer(cache.output, "Cast");
    require((rounding != nullptr ? rounding->input(0) : cache.output) == cache.joined);

    const Dims& past = shapes_.dims(cache.past);
    require(past.size() == 4 && sdk::all_known(past) && graph_.values[cache.joined].dtype == TENON_F32);
    require(past == Dims{shapes_.batch, past[1], SampleShapes::kPastRows, past[3]} &&
            sdk::normalize_axis(join->integer("axis"), 4) == 2 &&
            shapes_.dims(cache.fresh) == Dims{past[0], past[1], shapes_.count, past[3]});
    return cache;
  }

  void match(const Node& node) {
    const Node* turn = writer(node.input(1), "Transpose");
    if (turn == nullptr || Dims(turn->integers("perm")) != Dims{0, 1, 3, 2}) return;
    const std::optional<Cache> keys = cache_behind(turn->input(0));
    const std::optional<Cache> values = cache_behind(node.input(2));
    if (!keys || !values) return;
    const Dims& q = shapes_.dims(node.input(0));
    const Dims& k = shapes_.dims(keys->fresh);
    require(q.size() == 4 && q[1] > 0 && k[1] > 0 && q[1] % k[1] == 0 && q == Dims{k[0], q[1], k[2], k[3]} &&
            shapes_.dims(values->fresh)[1] == k[1]);
    // The only window that GroupQueryAttention has is the causal one, in which the queries follow the past.
    const int64_t right = node.integer("right_window_size");
    const ValueId first = node.input(5);
    require(right == 0 ? first != kNoValue && !graph_.values[first].constant && shapes_.is_past_length(first)
                       : right < 0 && node.integer("left_window_size") < 0);
    attentions_[node.output()] = {*keys, *values};
    for (const Cache& cache : {*keys, *values}) {
      require(caches_.try_emplace(cache.input, cache).second);
      for (const ValueId id : {cache.past, cache.joined, cache.output, cache.repeated}) caches_[id] = cache;
    }
  }

  ValueId add_input(const char* name, tenon_dtype dtype, const Dims& dims) {
    const ValueId id = graph_.add_value(name);
    graph_.values[id] = {.name = name, .dtype = dtype, .ranked = true, .dims = dims};
    graph_.inputs.push_back({name, id, dtype, true, dims, std::vector<std::string>(dims.size())});
    return id;
  }

  void replace(Node node) {
    const auto written = caches_.find(node.output());
    if (written != caches_.end() &&
        (node.output() == written->second.joined || node.output() == written->second.output))
      return;
    const auto attention = attentions_.find(node.output());
    const bool reads_shape = node.op == "Shape" && caches_.contains(node.input(0));
    if (attention == attentions_.end() && !reads_shape) return graph_.nodes.push_back(std::move(node));
    node.schema = nullptr;  // so that the new nodes are the graph's own, and no part of a lowering
    if (!reads_shape) node.outputs = {node.output(), attention->second[0].output, attention->second[1].output};
    Rewriter r(graph_, node);
    reads_shape ? tell_shape(r) : attend(r, attention->second);
    std::ranges::move(r.take_nodes(), std::back_inserter(graph_.nodes));
  }

  Term past_rows(Rewriter& r) const { return Term(r, past_length_).dim(0); }

  // The model goes on seeing the rows that are in use.
  void tell_shape(Rewriter& r) const {
    const ValueId id = r.node().input(0);
    const Cache& cache = caches_.at(id);
    const bool is_past = id == cache.input || id == cache.past;
    const Term rows = is_past ? past_rows(r) : past_rows(r) + Term(r, cache.fresh).dim(2);
    const Term shape = r.list({Term(r, cache.input).dim(0), shapes_.dims(id)[1], rows, shapes_.dims(id)[3]});
    r.result(shape.sliced(0, r.integer("start"), r.node().has("end") ? r.integer("end") : Term::kEnd));
  }

  void attend(Rewriter& r, const std::array<Cache, 2>& caches) const {
    const auto merged = [&](const Term& x, ValueId like) {
      const Dims& dims = shapes_.dims(like);
      return x.transposed({0, 2, 1, 3}).reshaped({x.dim(0), x.dim(2), dims[1] * dims[3]});
    };
    const auto fresh = [&](const Cache& cache) { return merged(Term(r, cache.fresh), cache.fresh); };
    const int64_t heads = shapes_.dims(r.node().input(0))[1];
    Term q = r.input(0);
    float scale = 1;
    if (const Term given = r.input(4)) {
      const Tensor number = given.value().constant;
      if (number) scale = sdk::load_as<float>(number.dtype, number.data, 0);
      // The attribute's 0 stands for the usual scale.
      if (!number || scale == 0) std::tie(q, scale) = std::pair(q * given, 1.0F);
    }
    // Without a mask no shape depends on the length, so nothing is bound again until the caches grow.
    const Term mask = r.input(3) ? r.input(3).unsqueezed(counting(0, 4 - r.input(3).rank())) : Term();
    const Term total = mask ? past_rows(r) + q.dim(2) : Term(r, caches[0].input).dim(2);
    const int64_t left = r.integer("left_window_size");
    const Terms results =
        r.op("com.microsoft.GroupQueryAttention",
             {merged(q, r.node().input(0)),
              fresh(caches[0]),
              fresh(caches[1]),
              {r, caches[0].past},
              {r, caches[1].past},
              {r, last_position_},
              total.cast(TENON_I32),
              {},
              {},
              {},
              mask},
             {Attribute::of_integer("num_heads", heads),
              Attribute::of_integer("kv_num_heads", shapes_.dims(caches[0].fresh)[1]),
              Attribute::of_integer("causal", r.integer("right_window_size") == 0 ? 1 : 0),
              Attribute::of_integer("local_window_size", left >= 0 && left < INT32_MAX ? left + 1 : -1),
              Attribute::of_real("scale", scale), Attribute::of_real("softcap", r.real("softcap"))},
             3);
    const int64_t width = shapes_.dims(caches[1].fresh)[3];
    r.result(results[0].reshaped({q.dim(0), q.dim(2), heads, width}).transposed({0, 2, 1, 3}));
    r.result(results[1], 1);
    r.result(results[2], 2);
  }

  // Any other reader would meet the spare rows.
  void require_no_other_readers() const {
    std::vector<size_t> reads = use_counts(graph_);
    for (const Node& node : graph_.nodes) {
      if (node.op == "Shape") --reads[node.input(0)];
    }
    for (const auto& [id, cache] : caches_) {
      const bool is_kept = id == cache.input || id == cache.past || id == cache.output;
      require(reads[id] == (is_kept ? 1 : 0));
    }
  }

  Graph& graph_;
  SampleShapes shapes_;
  std::vector<size_t> writers_;
  std::map<ValueId, ValueId> outputs_;                  // by a cache's input
  std::map<ValueId, std::array<Cache, 2>> attentions_;  // the keys and the values, by the attention's result
  std::map<ValueId, Cache> caches_;                     // by each of their values but `fresh`
  ValueId last_position_ = kNoValue;
  ValueId past_length_ = kNoValue;
};

}  // namespace

bool append_to_concat_caches(Graph& graph, const CacheNames& caches) {
  // A plan with control flow writes nothing in place.
  if (std::ranges::any_of(graph.nodes, [](const Node& node) { return !node.problem.empty() || node.is_control(); }))
    return false;
  Graph rewritten = graph;
  try {
    lower_attentions(rewritten);
    drop_single_concats(rewritten);
    simplify(rewritten);
    Rewrite(rewritten, caches).run();
  } catch (const NoMatch&) {
    return false;
  } catch (const NotKnownYet&) {
    return false;
  } catch (const Error& error) {
    // The imagined run doesn't suit the model.
    if (error.status() != TENON_INVALID && error.status() != TENON_UNSUPPORTED) throw;
    return false;
  }
  graph = std::move(rewritten);
  return true;
}

}  // namespace tenon::core
