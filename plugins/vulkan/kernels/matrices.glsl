// What the kernels on cooperative matrices share. Factors are f16 and sums are f32. Both pass through shared memory,
// whose unit is 16 bytes: which invocation holds which element of a matrix is the driver's secret.

#define MATRIX_A coopmat<float16_t, gl_ScopeSubgroup, matrix_rows, matrix_depth, gl_MatrixUseA>
#define MATRIX_B coopmat<float16_t, gl_ScopeSubgroup, matrix_depth, matrix_columns, gl_MatrixUseB>
#define MATRIX_SUMS coopmat<float, gl_ScopeSubgroup, matrix_rows, matrix_columns, gl_MatrixUseAccumulator>
#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor
#define LANE int(gl_SubgroupInvocationID)

// `k` equals `i`, and is a constant. A compiler may decline to unroll a long loop, and an array that such a loop indexes
// would leave the registers.
#define ONLY(k, count, i) EACH(k, count) if (k == (i))

uvec2 narrowed(vec4 x) {
  check_range(x, FORMAT_HALF);
  return uvec2(to_halves4(x));
}

// Vector `i` of a tensor in either format, as halves.
#define HALVES(name, i, format) (IS_HALF(format) ? uvec2(READ2(name, i)) : narrowed(READ4(name, i)))
