# The parts of a transformer.
ops:
  - name: Attention
    version: 24
    doc: Softmax(Q * K^T * scale + mask) * V for each head. Keys and values may have fewer heads, each shared by several. A query that sees no key gives zeros.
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
      is_causal: {type: int, default: 0, doc: "With 1 a query sees no later key. Queries come after the past, or end at nonpad_kv_seqlen."}
      kv_num_heads: {type: int, doc: For rank 3.}
      left_window_size: {type: int, default: -1, since: 25, doc: How many earlier keys a query sees; -1 for all.}
      q_num_heads: {type: int, doc: For rank 3.}
      qk_matmul_output_mode: {type: int, default: 0, doc: "The scores as multiplied (0), capped (1), masked (2) or after Softmax (3)."}
      right_window_size: {type: int, default: -1, since: 25, doc: How many later keys a query sees; -1 for all.}
      scale: {type: float, doc: One over the root of a head's size if absent.}
      softcap: {type: float, default: 0, doc: Above 0 the scores become softcap * tanh(scores / softcap) before they are masked.}
      softmax_precision: {type: int, doc: The element type that Softmax works in.}
    shape: attention
    lowering: attention

  - name: ScaledDotProductAttention
    domain: tenon
    version: 1
    doc: Softmax(Q * K * scale + mask) * V, whose leading axes broadcast as MatMul's do. Every other form of attention becomes this one.
    example: Q=2,4,4 K=2,4,4 V=2,4,4
    types: {T: [float]}
    inputs:
      Q: {type: T, doc: "[..., queries, size]"}
      K: {type: T, doc: "[..., size, keys]"}
      V: {type: T, doc: "[..., keys, size of a value]"}
      mask: {type: T, optional: true, doc: Added to the scores.}
      scale: {type: T, optional: true, doc: One element; 1 if absent.}
      first_position: {type: i64, optional: true, doc: "Of the first query among the keys, for the windows; 0 if absent. It broadcasts to [..., 1, 1]."}
    outputs: {Y: T}
    attributes:
      left_window_size: {type: int, default: -1, doc: How many earlier keys a query sees; -1 for all.}
      right_window_size: {type: int, default: -1, doc: "How many later keys a query sees: 0 for a causal one, and -1 for all."}
      shares_heads: {type: int, default: 0, doc: "With 1 all have rank 4, and each head (axis 1) of K and V serves as many neighbouring heads of Q."}
      softcap: {type: float, default: 0, doc: Above 0 the scores become softcap * tanh(scores / softcap) before they are masked.}
      zeros_for: {type: text, default: none, values: [none, blind, nan], doc: "The queries that give zeros: those that see no key, or all whose weights are NaN."}
    shape: scaled_attention
    lowering: scaled_attention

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

  - name: LinearAttention
    version: 29
    doc: Attention through a matrix of state for each head, which each token decays, updates and reads in turn.
    example: query=1,2,4 key=1,2,4 value=1,2,4 update_rule=linear
    types: {T: [f16, bf16, f32], S: [f16, bf16, f32]}
    inputs:
      query: {type: T, doc: "[batch, length, heads * size]; so are the key and the value."}
      key: T
      value: T
      past_state: {type: S, optional: true, doc: "[batch, heads, size of a key, size of a value]; zeros if absent."}
      decay: {type: T, optional: true, doc: "For the gated rules: a logarithm for each head, or for each element of a key."}
      beta: {type: T, optional: true, doc: "For the delta rules: a rate for each head, or one for all."}
    outputs:
      output: T
      present_state: S
      states: {type: S, optional: true, doc: "The state after each token, along axis 1."}
    attributes:
      chunk_size: {type: int, default: 64, doc: Has no effect.}
      kv_num_heads: {type: int, required: true}
      q_num_heads: {type: int, required: true}
      scale: {type: float, default: 0, doc: 0 for one over the root of a key's size.}
      update_rule: {type: text, default: gated_delta, values: [linear, gated, delta, gated_delta]}
      v_num_heads: {type: int, default: 0, doc: 0 for kv_num_heads.}
    shape: linear_attention
    lowering: linear_attention

  - name: CausalConvWithState
    version: 29
    doc: Filters each channel by itself over earlier positions, and carries the last ones over to the next call.
    example: input=1,2,4 weight=2,1,3
    types: {T: [float]}
    inputs:
      input: {type: T, doc: "[batch, channels, length]"}
      weight: {type: T, doc: "[channels, 1, taps]"}
      bias: {type: T, optional: true}
      past_state: {type: T, optional: true, doc: "[batch, channels, (taps - 1) * dilation]; zeros if absent."}
    outputs: {output: T, present_state: T}
    attributes:
      activation: {type: text, default: none, values: [none, silu, swish]}
      dilation: {type: int, default: 1}
    lowering: causal_conv
