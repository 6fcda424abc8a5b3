// One function, which either computes op by op, or records a graph that then runs fused.
#include <iostream>
#include <tenon/tenon.hpp>

using tenon::Tensor;

Tensor layer(const tenon::Scope& op, const Tensor& x) {
  const Tensor weights({2, 3}, std::vector<float>{1, 2, 3, -4, -5, 6});
  const Tensor bias = Tensor::list<float>({10, -10});
  return op("Relu", {op("Gemm", {x, weights, bias}, {{"transB", 1}})});
}

int main() try {
  const tenon::Host host;
  const Tensor x({1, 3}, std::vector<float>{1, 1, 1});
  const Tensor at_once = layer(tenon::Scope::eager(host), x);

  const tenon::Scope graph = tenon::Scope::graph();
  const Tensor y = layer(graph.within("dense"), graph.input("x", TENON_F32, {TENON_UNKNOWN, 3}));
  const tenon::Session session(host, graph.build({{"y", y}}));
  const Tensor recorded = session.run({{"x", x}}).named("y");
  for (const tenon_node_report& node : session.nodes()) std::cout << node.name << " ran on " << node.backend << '\n';

  const std::array<float, 2> right{16, 0};
  return std::ranges::equal(at_once.elements<float>(), right) && std::ranges::equal(recorded.elements<float>(), right)
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
