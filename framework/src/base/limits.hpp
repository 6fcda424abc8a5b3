// How much of each kind Tenon takes on. Each is a key of the config, and docs/configuration.md lists them.
#pragma once

#include "base/error.hpp"
#include "tenon/sdk/shape.hpp"

namespace tenon::core {

struct Limits {
  int64_t max_config_mb = 16;
  int64_t max_config_depth = 64;
  int64_t max_config_values = 1'000'000;
  int64_t max_graph_depth = 64;
  int64_t max_nodes = 1'000'000;
  int64_t max_rank = 64;
  int64_t max_tensor_mb = 32'768;
  int64_t max_download_mb = 32'768;

  bool operator==(const Limits&) const = default;

  // Each throws TENON_UNSUPPORTED, and names its key.
  void check_graph_depth(int64_t depth) const {
    if (depth > max_graph_depth)
      unsupported("graphs and functions are nested more than ", max_graph_depth, " deep (max_graph_depth)");
  }

  void check_nodes(int64_t count) const {
    if (count > max_nodes)
      unsupported("the model has over ", max_nodes, " nodes, with its functions written out (max_nodes)");
  }

  // These throw TENON_INVALID, since no other device would do better.
  void check_rank(sdk::DimsView dims) const {
    if (std::ssize(dims) > max_rank)
      invalid("a tensor has ", dims.size(), " dimensions, which is over ", max_rank, " (max_rank)");
  }

  void check_tensor(tenon_dtype dtype, sdk::DimsView dims) const {
    check_rank(dims);
    if (sdk::element_count(dims) * static_cast<int64_t>(sdk::dtype_size(dtype)) > max_tensor_mb << 20)
      invalid("a tensor of ", sdk::type_text(dtype, dims), " is over ", max_tensor_mb, " MB (max_tensor_mb)");
  }
};

}  // namespace tenon::core
