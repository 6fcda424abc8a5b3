// The steps of products by weights. Several projections of one input, such as attention's Q, K and V, are one product.
#pragma once

#include "kernels/product.hpp"
#include "plan/builder.hpp"

namespace tenon::gpu {

// A shallower product is likely to be of positions or coordinates, which need their bits.
inline constexpr int64_t kLeastLayerDepth = 16;

// The node, and those of its op and input that share its product, which are absorbed. `may_share` says whether a node
// has one constant matrix of whole vectors, stored as that of `node` is.
std::vector<NodeView> with_siblings(Builder& builder, NodeView node, const std::function<bool(NodeView)>& may_share);

// All but the epilogue's tail. `result` decides the precision.
using MakeProduct = std::function<Product(Frame& frame, ValueId result)>;

// The columns of several results lie side by side. A single one takes in the nodes that follow it.
void add_product_step(Builder& builder, const std::vector<ValueId>& results, const MakeProduct& make);

}  // namespace tenon::gpu
