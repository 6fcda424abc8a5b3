// Rewrites of a whole graph that every backend gains from.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// Infers types and shapes again, folds shape arithmetic, and drops nodes that change nothing or that nothing reads.
void simplify(Graph& graph);

// Replaces a layer, RMS or group normalization, a Gelu, a Swish, a HardSwish, a probability's logarithm or a spectrum's
// phase that an exporter has spelled out. simplify() then drops the old parts.
void recognize_composites(Graph& graph);

// The same for attention, which becomes tenon.ScaledDotProductAttention.
void recognize_attention(Graph& graph);

// Has all arithmetic on f16 and bf16 done in f32, with casts where those types come in and go out.
void widen_halves(Graph& graph);

// Has layers read half floats that would be cast and folded: they become tenon.NarrowMatMul and its like.
void keep_weights_narrow(Graph& graph);

// The same for the cache of a GroupQueryAttention, which would be cast there and back for each token.
void keep_caches_narrow(Graph& graph);

// Brings each spelling of constant weights of 8 bits or fewer to MatMulNBits, or for a table to GatherBlockQuantized.
void keep_weights_coded(Graph& graph);

}  // namespace tenon::core
