# Ops that fold axes.
ops:
  - &reduce
    name: ReduceSum
    version: 13
    doc: The sum along some axes.
    types: {T: [float, i32, i64, u32, u64]}
    inputs:
      data: T
      axes: {type: i64, optional: true, at_bind: true}
    outputs: {reduced: T}
    attributes:
      keepdims: {type: int, default: 1, doc: With 1 the folded axes remain with size 1.}
      noop_with_empty_axes: {type: int, default: 0, doc: "Without axes, 0 folds them all and 1 folds none."}
    shape: reduce
  - {<<: *reduce, name: ReduceMean, version: 18, doc: The mean along some axes.}
  - {<<: *reduce, name: ReduceProd, version: 18, doc: The product along some axes.}
  - {<<: *reduce, name: ReduceMax, version: 20, types: {T: [number, bool]}, doc: The maximum along some axes.}
  - {<<: *reduce, name: ReduceMin, version: 20, types: {T: [number, bool]}, doc: The minimum along some axes.}
  - {<<: *reduce, name: ReduceL1, version: 18, doc: The sum of magnitudes along some axes., lowering: reduce_l1}
  - {<<: *reduce, name: ReduceL2, version: 18, doc: The Euclidean length along some axes., lowering: reduce_l2}
  - <<: *reduce
    name: ReduceSumSquare
    version: 18
    doc: The sum of squares along some axes.
    lowering: reduce_sum_square
  - {<<: *reduce, name: ReduceLogSum, version: 18, doc: The logarithm of ReduceSum., lowering: reduce_log_sum}
  - {<<: *reduce, name: ReduceLogSumExp, version: 18, doc: The logarithm of the sum of exponentials., lowering: reduce_log_sum_exp}

  - &arg
    name: ArgMax
    version: 13
    doc: The index of the largest element along an axis.
    types: {T: [number]}
    inputs: {data: T}
    outputs: {reduced: i64}
    attributes:
      axis: {type: int, default: 0}
      keepdims: {type: int, default: 1}
      select_last_index: {type: int, default: 0, doc: With 1 the last of equal elements wins.}
    shape: arg_reduce
  - {<<: *arg, name: ArgMin, doc: The index of the smallest element along an axis.}

  - &running
    name: CumSum
    version: 14
    doc: The running sum along an axis.
    types: {T: [float, i32, i64, u32, u64], T2: [i32, i64]}
    inputs:
      x: T
      axis: {type: T2, at_bind: true}
    outputs: {y: T}
    attributes:
      exclusive: {type: int, default: 0, doc: With 1 each sum leaves out its own element.}
      reverse: {type: int, default: 0, doc: With 1 the sums run from the end.}
    shape: cum_sum
  - {<<: *running, name: CumProd, version: 26, doc: The running product along an axis.}

  - name: LogCumSumExp
    version: 29
    doc: The logarithm of the running sum of exponentials along an axis.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes:
      axis: {type: int, default: 0}
    shape: same
    lowering: log_cum_sum_exp
