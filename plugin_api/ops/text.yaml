# Ops on strings. Those that read characters need UTF-8.
ops:
  - name: StringConcat
    version: 20
    doc: Each element of X followed by that of Y. They broadcast.
    inputs: {X: string, Y: string}
    outputs: {Z: string}
    shape: broadcast

  - name: RegexFullMatch
    version: 20
    doc: Whether each element matches a pattern in RE2's syntax, from start to end.
    example: pattern=a+
    inputs: {X: string}
    outputs: {Y: bool}
    attributes:
      pattern: {type: text, required: true}
    shape: same

  - name: StringSplit
    version: 20
    doc: The pieces of each element along a new last axis, which is padded with empty strings, and their number.
    inputs: {X: string}
    outputs: {Y: string, Z: i64}
    attributes:
      delimiter: {type: text, doc: "If it is absent or empty, each run of white space is one."}
      maxsplit: {type: int}
    shape: string_split
    dynamic: true

  - name: StringNormalizer
    version: 10
    doc: Drops the stop words from [count] or [1, count], and changes the case of the rest. One empty string stands for none.
    example: X=2
    inputs: {X: string}
    outputs: {Y: string}
    attributes:
      case_change_action: {type: text, default: NONE, values: [NONE, LOWER, UPPER]}
      is_case_sensitive: {type: int, default: 0}
      locale: {type: text, doc: Has no effect. Case follows Unicode's simple mappings.}
      stopwords: {type: texts}
    shape: string_normalizer
    dynamic: true

  - name: TfIdfVectorizer
    version: 9
    doc: Counts the n-grams of a pool in each row, and weighs the counts.
    example: max_skip_count=0 ngram_counts=0 ngram_indexes=0 pool_int64s=1
    types: {T: [i32, i64, string]}
    inputs: {X: T}
    outputs: {Y: f32}
    attributes:
      max_gram_length: {type: int, required: true}
      max_skip_count: {type: int, required: true}
      min_gram_length: {type: int, required: true}
      mode: {type: text, required: true, values: [TF, IDF, TFIDF]}
      ngram_counts: {type: ints, required: true, doc: Where in the pool the n-grams of each length start.}
      ngram_indexes: {type: ints, required: true, doc: Each n-gram's column of Y.}
      pool_int64s: {type: ints}
      pool_strings: {type: texts}
      weights: {type: floats}
    shape: tf_idf
