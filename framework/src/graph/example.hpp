// Graphs of one node, and a typical node of each op.
#pragma once

#include "graph/custom_op.hpp"

namespace tenon::core {

struct Definition {
  const OpSchema* schema = nullptr;
  CustomOpPtr custom{};
};

// Tenon's own, and then those.
std::vector<Definition> all_definitions(const CustomOps& custom_ops);

struct Example {
  Definition op;
  std::vector<Tensor> inputs;  // an absent one is empty
  std::vector<Attribute> attributes{};
  size_t output_count = 1;

  // Whether an input arrives with each run, and is no constant: the first does, and with `feeds_all` each that decides
  // no shape.
  bool is_fed(size_t input) const;
  bool feeds_all = false;
  bool has_free_sizes = false;  // only the ranks of those are known at load
};

// As the `example` in its definition says. Inputs hold ones, and are of `dtype` where they may be.
Example example_of(const Definition& definition, tenon_dtype dtype = TENON_DTYPE_NONE);

// Throws if the node breaks its definition.
Graph graph_of(const Example& example);

}  // namespace tenon::core
