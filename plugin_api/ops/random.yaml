# Random numbers. Each run of a session draws new ones. A node with a seed draws the same series in every session.
ops:
  - name: Random
    domain: tenon
    version: 1
    doc: Fractions that depend on the key and on their position alone, as tenon/sdk/random.hpp computes them.
    example: key=
    inputs:
      shape: {type: i64, at_bind: true}
      key: {type: i64, doc: One element.}
    outputs: {output: f32}
    shape: random

  - &uniform
    name: RandomUniform
    version: 22
    doc: Numbers that are spread evenly from low to high.
    example: shape=2,2
    inputs: {}
    outputs: {output: {type_from: dtype}}
    attributes:
      <<: &range
        high: {type: float, default: 1}
        low: {type: float, default: 0}
        seed: {type: float}
      dtype: {type: int, default: 1}
      shape: {type: ints, required: true}
    lowering: random_uniform
    never_folded: true

  - <<: *uniform
    name: RandomNormal
    doc: Numbers from a normal distribution.
    attributes:
      <<: &bell
        mean: {type: float, default: 0}
        scale: {type: float, default: 1}
        seed: {type: float}
      dtype: {type: int, default: 1}
      shape: {type: ints, required: true}
    lowering: random_normal

  - &like
    <<: *uniform
    name: RandomUniformLike
    doc: RandomUniform with the input's shape.
    types: {T: [any]}
    inputs: {input: T}
    outputs: {output: {type: T, type_from: dtype}}
    attributes: {<<: *range, dtype: {type: int}}
    moves: T

  - <<: *like
    name: RandomNormalLike
    doc: RandomNormal with the input's shape.
    attributes: {<<: *bell, dtype: {type: int}}
    lowering: random_normal

  - <<: *uniform
    name: Bernoulli
    doc: 1 with the probability that each element gives, and else 0.
    types: {T: [float]}
    inputs: {input: T}
    outputs: {output: {type: T, type_from: dtype}}
    attributes: {dtype: {type: int}, seed: {type: float}}
    lowering: bernoulli

  - <<: *uniform
    name: Multinomial
    doc: Draws classes for each row of logits.
    types: {T: [float]}
    inputs: {input: T}
    outputs: {output: {type_from: dtype}}
    attributes:
      dtype: {type: int, default: 6}
      sample_size: {type: int, default: 1}
      seed: {type: float}
    lowering: multinomial

  - name: Dropout
    version: 22
    doc: In training, zeroes a share of the elements and scales the rest up. Otherwise the importer removes it.
    types: {T: [float], T1: [float]}
    inputs:
      data: T
      ratio: {type: T1, optional: true}
      training_mode: {type: bool, optional: true}
    outputs:
      output: T
      mask: {type: bool, optional: true}
    attributes:
      seed: {type: int}
    lowering: dropout
    never_folded: true
