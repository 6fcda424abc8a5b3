# ONNX Runtime's forms of attention. Tokens are [batch, length, heads * size], and caches [batch, heads, length, size].
ops:
  - &attention
    name: Attention
    domain: com.microsoft
    version: 1
    doc: Projects tokens to queries, keys and values, and attends.
    example: input=1,3,2 weights=2,6
    types: {T: [float]}
    inputs:
      input: T
      weights: T
      bias: &optional {type: T, optional: true}
      mask_index: &mask {type: i32, optional: true, doc: "Each batch's count of keys, or its end and start, or a mask that is 1 for those that count."}
      past: {type: T, optional: true, doc: Keys and values along a first axis of 2.}
      attention_bias: *optional
      past_sequence_length: &filled {type: i32, optional: true, at_bind: true, since: 2, doc: How much of a past of fixed size is in use.}
    outputs: {output: T, present: *optional}
    attributes:
      <<: &heads
        mask_filter_value: {type: float, default: -10000}
        num_heads: {type: int, required: true}
        scale: {type: float, default: 0, doc: 0 for one over the root of a head's size.}
        unidirectional: {type: int, default: 0}
      do_rotary: {type: int, default: 0, doc: Only 0 is supported.}
      past_present_share_buffer: {type: int, default: 0, doc: With 1 the past has a fixed size.}
      qkv_hidden_sizes: {type: ints}
    lowering: projected_attention

  - <<: *attention
    name: QAttention
    doc: The same with a quantised projection.
    example: input=1,3,2 weight=2,6 bias=6 input_scale= weight_scale=
    types: {T: [float], T1: [u8, i8], T2: [u8, i8]}
    inputs:
      input: T1
      weight: T2
      bias: T
      input_scale: T
      weight_scale: T
      mask_index: *mask
      input_zero_point: {type: T1, optional: true}
      weight_zero_point: {type: T2, optional: true}
      past: *optional
    lowering: quantized_attention

  - <<: *attention
    name: MultiHeadAttention
    doc: Attends, after adding a bias to the queries, keys and values.
    example: query=1,3,2 key=1,3,2 value=1,3,2
    inputs:
      query: T
      key: *optional
      value: *optional
      bias: *optional
      key_padding_mask: *mask
      attention_bias: *optional
      past_key: *optional
      past_value: *optional
      past_sequence_length: *filled
      cache_indirection: {type: i32, optional: true, since: 2, doc: "[batch, beams, length]: the beam that has each earlier token."}
    outputs:
      output: T
      present_key: *optional
      present_value: *optional
      qk: &later {type: T, optional: true, since: 2}
    attributes: *heads
    lowering: multi_head_attention

  - &grouped
    <<: *attention
    name: GroupQueryAttention
    doc: Causal attention with shared heads, a cache that each batch fills to its own length, and perhaps rotary embedding.
    example: query=1,1,6 seqlens_k=1
    inputs:
      query: {type: T, doc: Without a key it has the keys and the values too.}
      key: *optional
      value: *optional
      past_key: *optional
      past_value: *optional
      seqlens_k: {type: i32, doc: The position of each batch's last token.}
      total_sequence_length: {type: i32, at_bind: true}
      cos_cache: *optional
      sin_cache: *optional
      position_ids: {type: i64, optional: true}
      attention_bias: *optional
      head_sink: {<<: *later, doc: For each head the score of one more key. Its value is zero.}
      k_scale: &scale {type: f32, optional: true, since: 2, doc: Read by the importer for a quantised cache.}
      v_scale: *scale
      q_norm_weight: {<<: *later, doc: Of an RMSNormalization of each head. It comes before the rotary embedding.}
      k_norm_weight: *later
      query_seqlens: {type: i32, optional: true, since: 2, doc: How many of each batch's new tokens aren't padding.}
    outputs: {output: T, present_key: T, present_value: T, output_qk: *later}
    attributes:
      causal: {type: int, default: 1, since: 2}
      do_rotary: {type: int, default: 0}
      k_norm_epsilon: {type: float, since: 2}
      kv_num_heads: {type: int, required: true}
      local_window_size: {type: int, default: -1}
      num_heads: {type: int, required: true}
      q_norm_epsilon: {type: float, since: 2}
      qk_norm_epsilon: {type: float, default: 1.0e-6, since: 2, doc: For whichever of the two has none of its own.}
      qk_output: {type: int, default: 0, doc: The scores before (1) or after (2) Softmax.}
      rotary_interleaved: {type: int, default: 0}
      scale: {type: float, default: 0}
      sliding_window_cache: {type: int, default: 0, since: 2, doc: With 1 the cache keeps its size and holds the latest tokens.}
      smooth_softmax: {type: int, default: -1, doc: With 1 an absent head_sink is 0.}
      softcap: {type: float, default: 0}
    shape: group_query_attention
    lowering: group_query_attention

  - <<: *grouped
    name: NarrowGroupQueryAttention
    domain: tenon
    doc: GroupQueryAttention with a cache of half floats. The host makes it, as it does the ops of narrow.yaml.
    example: query=1,1,6 past_key=1,1,1,2 past_value=1,1,1,2 seqlens_k=1
    types: {T: [f32], H: [f16, bf16]}
    inputs:
      query: T
      key: *optional
      value: *optional
      past_key: H
      past_value: H
      seqlens_k: i32
      total_sequence_length: {type: i32, at_bind: true}
      cos_cache: *optional
      sin_cache: *optional
      position_ids: {type: i64, optional: true}
      attention_bias: *optional
      head_sink: *later
      k_scale: *scale
      v_scale: *scale
      q_norm_weight: *later
      k_norm_weight: *later
    outputs: {output: T, present_key: H, present_value: H}
    lowering: narrow_group_query_attention

  - <<: *attention
    name: SparseAttention
    doc: GroupQueryAttention in which each block of queries sees some blocks of keys. The heads take the layouts in turn.
    example: query=1,1,6 past_key=1,1,1,2 past_value=1,1,1,2 key_total_sequence_lengths=1
    inputs:
      query: T
      key: *optional
      value: *optional
      past_key: T
      past_value: T
      block_row_indices: {type: i32, doc: "For each layout, where each row of blocks starts in block_col_indices."}
      block_col_indices: i32
      total_sequence_length: {type: i32, at_bind: true}
      key_total_sequence_lengths: i32
      cos_cache: *optional
      sin_cache: *optional
    outputs: {output: T, present_key: T, present_value: T}
    attributes:
      do_rotary: {type: int, default: 0}
      kv_num_heads: {type: int, required: true}
      num_heads: {type: int, required: true}
      rotary_interleaved: {type: int, default: 0}
      scale: {type: float, default: 0}
      sparse_block_size: {type: int, required: true}
    lowering: sparse_attention

  - &rotary
    <<: *attention
    name: RotaryEmbedding
    doc: ONNX's RotaryEmbedding. One position alone is that of the first token.
    example: input=1,2,4,4 position_ids=1
    inputs: {input: T, position_ids: i64, cos_cache: T, sin_cache: T}
    outputs: {output: T}
    attributes: &turning
      interleaved: {type: int, default: 0}
      is_packed_batching: {type: int, default: 0}
      num_heads: {type: int, default: 0}
      rotary_embedding_dim: {type: int, default: 0}
      scale: {type: float, default: 1}
    shape: same
    lowering: offset_rotary_embedding

  - <<: *rotary
    name: MRotaryEmbedding
    doc: RotaryEmbedding in which each pair turns by the token's time, row or column.
    example: input=1,2,4,4 position_ids=3,1,4 mrope_section=1,1,0
    attributes:
      <<: *turning
      mrope_layout: {type: int, default: 0, doc: "With 0 each of the three has a run of pairs, and with 1 they take turns."}
      mrope_section: {type: ints, required: true, doc: How many pairs each of the three has.}
    lowering: multimodal_rotary_embedding
