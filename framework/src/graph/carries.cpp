#include "graph/carries.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::core {
namespace {

using enum sdk::gqa::Input;

using Words = std::vector<std::string>;

Words words_of(std::string name) {
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '.' || letter == '/' || letter == ':') letter = '_';
  }
  return split(name, '_');
}

bool has_any(const Words& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

Words without(Words words, std::initializer_list<std::string_view> dropped) {
  std::erase_if(words, [&](const std::string& word) { return std::ranges::count(dropped, word) != 0; });
  const auto both = std::ranges::search(words, Words{"key", "values"});
  words.erase(both.begin(), both.end());
  return words;
}

bool is_usual_pair(const std::string& output, const std::string& input) {
  const Words later = words_of(output);
  const Words earlier = words_of(input);
  if (has_any(later, {"present"}))
    return has_any(earlier, {"past"}) && without(later, {"present"}) == without(earlier, {"past"});
  if (has_any(later, {"new", "next"})) return without(later, {"new", "next"}) == without(earlier, {"old", "prev"});
  // With any other name, "in" and "out" are just what the model takes and gives.
  if (!has_any(earlier, {"state", "states", "cache", "h", "c", "h0", "c0"})) return false;
  if (has_any(later, {"out", "output"})) return without(later, {"out", "output"}) == without(earlier, {"in", "input"});
  const std::string stem = input.substr(0, input.size() - (input.ends_with('0') ? 1 : 0));
  return output == stem + 'N' || output == stem + 'n' || output == stem + "_n";
}

const Port& port_named(const std::vector<Port>& ports, const std::string& name, const char* noun) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  if (found != ports.end()) return *found;
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const Port& port : ports) names.push_back(port.name);
  invalid("the model has no ", noun, " ", quote(name), suggest(name, names));
}

bool is_attention(const Node& node) { return node.problem.empty() && sdk::gqa::is_op(node.op); }

// The free axis along which a cache has its rows. One that another input has too is the batch.
std::optional<size_t> axis_of_rows(const Carry& carry, const Port& input, const Port& output,
                                   const std::set<std::string>& shared_names) {
  const bool is_cache = has_any(words_of(input.name), {"past"});
  for (size_t axis = carry.dims.size(); axis-- > 0;) {
    const std::string& name = input.dim_names[axis];
    if (carry.dims[axis] != kUnknown) continue;
    const bool is_renamed = axis < output.dim_names.size() && !name.empty() && !output.dim_names[axis].empty() &&
                            name != output.dim_names[axis];
    if (is_cache ? axis != 0 && name.find("batch") == std::string::npos : is_renamed && !shared_names.contains(name))
      return axis;
  }
  return std::nullopt;
}

// Where a GroupQueryAttention alone reads both of its caches, and nothing reads what it makes of them.
void find_appended(std::vector<Carry>& carries, const Graph& graph) {
  const std::vector<size_t> uses = use_counts(graph);
  for (const Node& node : graph.nodes) {
    if (!is_attention(node)) continue;
    std::vector<Carry*> caches;
    for (Carry& carry : carries) {
      const ValueId past = port_named(graph.inputs, carry.input, "input").value;
      const ValueId present = port_named(graph.outputs, carry.output, "output").value;
      for (const size_t i : {0U, 1U}) {
        if (node.input(kPastKey + i) == past && node.output(1 + i) == present && carry.dims.size() == 4 &&
            uses[past] == 1 && uses[present] == 1)
          caches.push_back(&carry);
      }
    }
    for (Carry* cache : caches) {
      if (node.integer("sliding_window_cache") != 0) {
        if (cache->dims[2] == kUnknown) cache->dims[2] = std::max<int64_t>(node.integer("local_window_size"), 1);
        cache->kind = Carry::Kind::kReplaced;
      } else if (caches.size() == 2 && node.input(kQueryCounts) == kNoValue) {
        cache->kind = Carry::Kind::kAppended;
        cache->axis = 2;
      }
    }
  }
}

// Whether all that reads `id` is a total_sequence_length, after ops that only move it.
bool only_sizes_caches(const Graph& graph, ValueId id) {
  static const std::set<std::string_view> kMoves{"Cast", "Gather", "Reshape", "Slice", "Squeeze", "Unsqueeze"};
  if (std::ranges::count(graph.outputs, id, &Port::value) != 0) return false;
  return std::ranges::all_of(graph.nodes, [&](const Node& node) {
    const auto reads = std::ranges::count(node.inputs, id);
    if (reads != 1) return reads == 0;
    if (is_attention(node))
      return node.input(kTotal) == id && node.input(kBias) == kNoValue && node.output(3) == kNoValue;
    return kMoves.contains(node.op) && node.input(0) == id && only_sizes_caches(graph, node.output());
  });
}

}  // namespace

std::vector<Carry> usual_carries(const Graph& graph) {
  std::vector<Carry> carries;
  for (const Port& input : graph.inputs) {
    const auto output = std::ranges::find_if(graph.outputs, [&](const Port& each) {
      return each.dtype == input.dtype && is_usual_pair(each.name, input.name) &&
             std::ranges::count(carries, each.name, &Carry::output) == 0;
    });
    if (output != graph.outputs.end()) carries.push_back({output->name, input.name});
  }
  return carries;
}

void describe_carries(std::vector<Carry>& carries, const Graph& ports, const Graph& graph) {
  std::set<std::string> shared_names;
  for (const Port& port : ports.inputs) {
    if (std::ranges::count(carries, port.name, &Carry::input) == 0)
      shared_names.insert(port.dim_names.begin(), port.dim_names.end());
  }
  for (Carry& carry : carries) {
    const Port& input = port_named(ports.inputs, carry.input, "input");
    const Port& output = port_named(ports.outputs, carry.output, "output");
    if (std::ranges::count(carries, carry.input, &Carry::input) +
            std::ranges::count(carries, carry.output, &Carry::output) >
        2)
      invalid(quote(carry.output), " or ", quote(carry.input), " is carried twice");
    if (input.dtype != output.dtype || (input.ranked && output.ranked && input.dims.size() != output.dims.size())) {
      invalid("output ", quote(output.name), " is ", output.type_text(), ", so it can't be carried into input ",
              quote(input.name), ", which is ", input.type_text());
    }
    if (is_container(input.dtype))
      unsupported("a state only carries tensors, and ", quote(input.name), " is ", input.type_text());
    carry.dims = input.dims;
    for (size_t axis = 0; input.ranked && axis < output.dims.size(); ++axis) {
      if (carry.dims[axis] == kUnknown) carry.dims[axis] = output.dims[axis];
    }
    const bool is_settled =
        has_any(words_of(input.name), {"encoder", "cross"}) && has_any(words_of(input.name), {"past"});
    if (is_settled) carry.kind = Carry::Kind::kSettled;
    if (const std::optional<size_t> axis = axis_of_rows(carry, input, output, shared_names)) {
      if (!is_settled) carry.kind = Carry::Kind::kGrowing;
      carry.axis = *axis;
    }
  }
  find_appended(carries, graph);
  for (Carry& carry : carries) {
    if (carry.kind != Carry::Kind::kReplaced && carry.axis < carry.dims.size() && carry.dims[carry.axis] == kUnknown &&
        (carry.axis != 0 || carry.has_token_rows()))
      carry.dims[carry.axis] = 0;
  }
}

bool may_pad_mask(const Graph& graph, ValueId mask) {
  if (std::ranges::count(graph.outputs, mask, &Port::value) != 0) return false;
  return std::ranges::all_of(graph.nodes, [&](const Node& node) {
    if (std::ranges::count(node.inputs, mask) == 0) return true;
    if (node.input(0) != mask || !node.problem.empty()) return false;
    if (node.op == "Cast") return may_pad_mask(graph, node.output());
    if (node.op == "Shape") return only_sizes_caches(graph, node.output());
    if (node.op != "ReduceSum" || node.input(1) == kNoValue) return false;
    const Tensor& axes = graph.values[node.input(1)].constant;
    return axes.dims == Dims{1} && std::abs(sdk::load_as<double>(axes.dtype, axes.data, 0)) == 1;
  });
}

}  // namespace tenon::core
