# Control flow, sequences and optionals. The host runs these, and no plugin meets them. A value here may be a sequence or
# an optional, so the shape rules check the types. The importer appends to a node's inputs what its bodies read outside.
ops:
  - &host
    name: If
    version: 25
    doc: The outputs of one of two branches.
    types: {V: [any]}
    inputs: {cond: bool, captured: &rest {type: V, optional: true, variadic: true}}
    outputs: {outputs: *rest}
    attributes:
      else_branch: &body {type: graph, required: true}
      then_branch: *body
    shape: branch
    host: true

  - <<: *host
    name: Loop
    doc: Runs a body at most M times, while its condition holds. It carries some values along, and stacks the others.
    inputs:
      M: {type: i64, optional: true}
      cond: {type: bool, optional: true}
      v_initial: *rest
    attributes: {body: *body}
    shape: loop

  - <<: *host
    name: Scan
    doc: Runs a body on each slice of the last inputs. It carries some values along, and stacks the others.
    inputs: {inputs: *rest}
    attributes:
      body: *body
      num_scan_inputs: {type: int, required: true}
      scan_input_axes: {type: ints}
      scan_input_directions: {type: ints}
      scan_output_axes: {type: ints}
      scan_output_directions: {type: ints}
    shape: scan

  - <<: *host
    name: SequenceMap
    version: 17
    doc: Runs a body on each element of some sequences.
    inputs: {input_sequence: V, additional_inputs: *rest}
    attributes: {body: *body}
    shape: sequence_map

  - <<: *host
    name: After
    domain: tenon
    version: 1
    doc: The first input, once the others have been computed.
    inputs: {input: V, earlier: *rest}
    outputs: {output: V}
    attributes: {}
    shape: after

  - &sequence
    <<: *host
    name: SequenceConstruct
    version: 11
    doc: A sequence of the inputs.
    inputs: {inputs: {type: V, variadic: true}}
    outputs: {output: V}
    attributes: {}
    shape: sequence_construct
  - {<<: *sequence, name: SequenceEmpty, doc: A sequence of no tensors., inputs: {}, outputs: {output: {type_from: dtype}}, attributes: {dtype: {type: int, default: 1}}, shape: sequence_empty}
  - {<<: *sequence, name: SequenceLength, doc: The number of tensors., inputs: {input_sequence: V}, outputs: {length: i64}, shape: sequence_length}
  - {<<: *sequence, name: SequenceAt, doc: The tensor at a position., inputs: {input_sequence: V, position: i64}, shape: sequence_at}

  - <<: *sequence
    name: SequenceInsert
    doc: The sequence with one more tensor, by default at its end.
    inputs: {input_sequence: V, tensor: V, position: &position {type: i64, optional: true}}
    shape: sequence_insert

  - <<: *sequence
    name: SequenceErase
    doc: The sequence without one tensor, by default its last.
    inputs: {input_sequence: V, position: *position}
    shape: sequence_erase

  - <<: *sequence
    name: SplitToSequence
    version: 24
    doc: Cuts a tensor along an axis, into parts of the listed sizes, or of one size.
    inputs: {input: V, split: *position}
    attributes:
      axis: {type: int, default: 0}
      keepdims: {type: int, default: 1, doc: With 0 and no sizes the parts lose the axis.}
    shape: split_to_sequence

  - <<: *sequence
    name: ConcatFromSequence
    doc: Joins or stacks the tensors along an axis.
    inputs: {input_sequence: V}
    attributes:
      axis: {type: int, required: true}
      new_axis: {type: int, default: 0}
    shape: concat_from_sequence

  - &optional
    <<: *sequence
    name: OptionalHasElement
    version: 18
    doc: Whether the input is there, and is no empty optional.
    inputs: {input: {type: V, optional: true}}
    outputs: {output: bool}
    shape: optional_has_element

  - <<: *optional
    name: OptionalGetElement
    doc: What an optional holds.
    inputs: {input: V}
    outputs: {output: V}
    shape: optional_get_element

  - <<: *optional
    name: Optional
    version: 15
    doc: An optional that holds the input, or nothing.
    outputs: {output: V}
    attributes: {type: {type: int}}
    shape: optional
