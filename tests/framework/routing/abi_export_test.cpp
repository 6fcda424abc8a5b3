// What a plugin is told of a node.
#include "routing/abi_export.hpp"

#include "graph/inference.hpp"
#include "support/hosts.hpp"

namespace tenon::test {
namespace {

using core::Attribute;

// The version of an Attention node, and whether it has the attribute that version 25 added.
std::pair<int32_t, bool> offered(std::vector<Attribute> attributes) {
  core::Graph graph;
  const sdk::ValueId x = graph.add_input({.dtype = TENON_F32});
  core::Node node{"Attention", "", {x, x, x}, {graph.add_value("")}, std::move(attributes)};
  core::infer_static(node, graph.values);
  const core::ExportedNodes question = core::export_nodes(graph.values, std::array<const core::Node*, 1>{&node});
  const sdk::NodeView view(question.graph->abi()->nodes[0]);
  return {view.version(), view.has("left_window_size")};
}

TEST(AbiGraph, ANodeHasTheOldestVersionThatCanSayIt) {
  EXPECT_EQ(offered({}), std::pair(24, false));
  EXPECT_EQ(offered({Attribute::of_integer("left_window_size", -1)}), std::pair(24, false));
  EXPECT_EQ(offered({Attribute::of_integer("right_window_size", 2)}), std::pair(25, true));
}

}  // namespace
}  // namespace tenon::test
