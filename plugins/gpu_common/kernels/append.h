/* What comes before a decoder's attention. It normalises and turns the new queries and keys, and puts the keys and the
 * values in their caches, where each batch has its own length. An invocation has one vector of one head of a token.
 *
 * The result has the queries, as [batch, tokens, heads, size]. The caches are [batch, heads, capacity, size]. */
#ifndef TENON_GPU_APPEND_H
#define TENON_GPU_APPEND_H

#define ROTARY_NONE 0
#define ROTARY_HALVES 1
#define ROTARY_INTERLEAVED 2

/* clang-format off */
#define APPEND_BINDINGS(IN, OUT) \
  IN(2, q) IN(3, k) IN(4, v) IN(5, last_positions) IN(6, cosines) IN(7, sines) IN(8, positions) IN(9, q_norm) \
  IN(10, k_norm) OUT(11, result) OUT(12, keys) OUT(13, values)
#define APPEND_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, q_format) HINT(2, k_format) HINT(3, v_format) HINT(4, result_format) \
  HINT(5, cache_format) HINT(6, rotary) HINT(7, has_positions) HINT(8, has_q_norm) HINT(9, has_k_norm)
/* clang-format on */

/* Of [batch, tokens, elements]. */
STRUCT(TokenSteps) {
  Int start;
  Int batch;
  Int token;
  Int element;
};

STRUCT(AppendParameters) {
  TokenSteps q;
  TokenSteps k;
  TokenSteps v;
  TokenSteps positions;
  Int batch_count;
  Int query_count;
  Int key_count;
  Int head_count;
  Int cache_heads;
  Int capacity;
  Int key_size;
  Int value_size;
  Int angle_count; /* the rows of the rotary tables */
  Int pair_count;  /* and their columns */
  float q_epsilon;
  float k_epsilon;
};

#endif
