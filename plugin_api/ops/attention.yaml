# The parts of a transformer.
ops:
  - name: Attention
    version: 24
    doc: Softmax(Q * K^T * scale + mask) * V for each head. Keys and values may have fewer heads, each shared by several.
    example: Q=1,2,4,4 K=1,2,4,4 V=1,2,4,4
    types: {T1: [float], T2: [float], U: [number, bool]}
    inputs:
      Q: {type: T1, doc: "[batch, heads, length, size], or [batch, length, heads * size]; K and V have the same rank."}
      K: T1
      V: T2
      attn_mask: {type: U, optional: true, doc: "Added to the scores, or as a bool true where they count. Keys beyond it are hidden."}
      past_key: {type: T1, optional: true}
      past_value: {type: T2, optional: true}
      nonpad_kv_seqlen: {type: i64, optional: true, doc: How many keys count in each batch.}
    outputs:
      Y: T1
      present_key: {type: T1, optional: true}
      present_value: {type: T2, optional: true}
      qk_matmul_output: {type: T1, optional: true}
    attributes:
      is_causal: {type: int, default: 0}
      kv_num_heads: {type: int, doc: For rank 3.}
      q_num_heads: {type: int, doc: For rank 3.}
      qk_matmul_output_mode: {type: int, default: 0, doc: "The scores as multiplied (0), masked (1), capped (2) or after Softmax (3)."}
      scale: {type: float, doc: One over the root of a head's size if absent.}
      softcap: {type: float, default: 0, doc: Above 0 the masked scores become softcap * tanh(scores / softcap).}
      softmax_precision: {type: int, doc: The element type that Softmax works in.}
    shape: attention
    lowering: attention

  - name: RotaryEmbedding
    version: 23
    doc: Turns pairs of each head's elements by angles that depend on the token's position.
    example: X=1,2,4,4 cos_cache=1,4,2 sin_cache=1,4,2
    types: {T: [float]}
    inputs:
      X: {type: T, doc: "[batch, heads, length, size], or [batch, length, heads * size]"}
      cos_cache: {type: T, doc: "[positions, pairs], or without position_ids [batch, length, pairs]"}
      sin_cache: T
      position_ids: {type: i64, optional: true}
    outputs: {Y: T}
    attributes:
      interleaved: {type: int, default: 0, doc: "With 1 neighbours pair up, and with 0 the two halves."}
      num_heads: {type: int, default: 0, doc: For rank 3.}
      rotary_embedding_dim: {type: int, default: 0, doc: How many of a head's elements turn; 0 for all.}
    shape: same
    lowering: rotary_embedding
