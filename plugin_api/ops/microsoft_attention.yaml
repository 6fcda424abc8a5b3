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
    outputs: {output: T, present: *optional}
    attributes:
      <<: &heads
        mask_filter_value: {type: float, default: -10000}
        num_heads: {type: int, required: true}
        scale: {type: float, default: 0, doc: 0 for one over the root of a head's size.}
        unidirectional: {type: int, default: 0}
      do_rotary: {type: int, default: 0, doc: Only 0 is supported.}
      past_present_share_buffer: {type: int, default: 0, doc: Only 0 is supported.}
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
    outputs: {output: T, present_key: *optional, present_value: *optional}
    attributes: *heads
    lowering: multi_head_attention

  - <<: *attention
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
    outputs: {output: T, present_key: T, present_value: T}
    attributes:
      do_rotary: {type: int, default: 0}
      kv_num_heads: {type: int, required: true}
      local_window_size: {type: int, default: -1}
      num_heads: {type: int, required: true}
      qk_output: {type: int, default: 0}
      rotary_interleaved: {type: int, default: 0}
      scale: {type: float, default: 0}
      smooth_softmax: {type: int, default: -1, doc: 1 is not supported.}
      softcap: {type: float, default: 0}
    lowering: group_query_attention

  - <<: *attention
    name: RotaryEmbedding
    doc: ONNX's RotaryEmbedding. One position alone is that of the first token.
    example: input=1,2,4,4 position_ids=1
    inputs: {input: T, position_ids: i64, cos_cache: T, sin_cache: T}
    outputs: {output: T}
    attributes:
      interleaved: {type: int, default: 0}
      is_packed_batching: {type: int, default: 0}
      num_heads: {type: int, default: 0}
      rotary_embedding_dim: {type: int, default: 0}
      scale: {type: float, default: 1}
    shape: same
    lowering: offset_rotary_embedding
