/* Numbers that the kernels and the host share. This file is C, GLSL and OpenCL C at once. */
#ifndef TENON_GPU_CODES_H
#define TENON_GPU_CODES_H

/* What an op computes in. A bool, or a narrower integer, is an I32. */
#define TYPE_F32 0
#define TYPE_I32 1
#define TYPE_I64 2
#define TYPE_U32 3

/* Activations: functions of an f32 and two parameters, which a product can apply itself. */
#define OP_COPY 0
#define OP_CLAMP 1
#define OP_LEAKY_RELU 2
#define OP_HARD_SIGMOID 3
#define OP_HARD_SWISH 4
#define OP_SIGMOID 5
#define OP_TANH 6
#define OP_GELU 7
#define OP_GELU_TANH 8
#define OP_ERF 9
#define OP_SWISH 10
#define OP_ELU 11
#define OP_LAST_ACTIVATION 11

#define OP_EXP 12
#define OP_LOG 13
#define OP_SQRT 14
#define OP_RECIPROCAL 15
#define OP_FLOOR 16
#define OP_CEIL 17
#define OP_ROUND 18
#define OP_SIN 19
#define OP_COS 20
#define OP_ABS 21
#define OP_NEG 22
#define OP_SIGN 23
#define OP_ADD 24
#define OP_SUB 25
#define OP_MUL 26
#define OP_DIV 27
#define OP_REMAINDER 28
#define OP_MODULO 29
#define OP_POW 30
#define OP_MIN 31
#define OP_MAX 32
#define OP_LESS 33
#define OP_LESS_EQUAL 34
#define OP_EQUAL 35
#define OP_UNEQUAL 36
#define OP_SAME 37    /* equal, or both NaN */
#define OP_ONE_HOT 38 /* a == b, or a + c == b */
#define OP_WHERE 39
#define OP_TO_F32 40
#define OP_TO_I32 41
#define OP_TO_I64 42
#define OP_ATAN 43
#define OP_EXPM1 44
#define OP_LOG1P 45
#define OP_AND 46
#define OP_OR 47
#define OP_XOR 48
#define OP_SHIFT_LEFT 49 /* by 64 or more gives 0 */
#define OP_SHIFT_RIGHT 50
#define OP_WRAP 51         /* to the bits in b, of which c is the sign's or 0 */
#define OP_RANDOM 52       /* the fraction at position a for the key b */
#define OP_ZERO_OUTSIDE 53 /* a if it is from b to c, and else 0 */
#define OP_FROM_F16 54
#define OP_TO_F16 55
#define OP_TO_BF16 56
#define OP_PRELU 57 /* a, or a * b where a is negative */

/* With the activations, these are the ops of chain_vectors.kernel. */
#define IS_BASIC_OP(op)                                                                                 \
  ((op) == OP_CLAMP || (op) == OP_RECIPROCAL || (op) == OP_NEG || ((op) >= OP_ADD && (op) <= OP_DIV) || \
   (op) == OP_MIN || (op) == OP_MAX || (op) == OP_PRELU)

/* A format tells how a tensor's elements lie in memory: their bits, and any of these flags. An element of under 8 bits
 * has a byte to itself. The format of an absent tensor is 0. */
#define FORMAT_BITS 127
#define FORMAT_SIGNED 128
#define FORMAT_HALF 256      /* an f32 that is kept as an f16 */
#define FORMAT_UNCHECKED 512 /* ... and may become infinite by that */
#define FORMAT_BOOL 1024
#define FORMAT_POSITION 2048 /* it has no memory, and each element is its own offset */
#define FORMAT_SPREAD 4096   /* where a kernel takes four elements at a time, one stands for all four */
#define FORMAT_BF16 8192

/* The words in which kernels report to the host. An error is 4 times the node's number, plus its code. */
#define STATUS_ERROR 0
#define STATUS_OVERFLOW 1
#define ERROR_INDEX 1
#define ERROR_DIVISION 2

/* Which rows of attention are zeros in place of NaN: none, those that see no key, or all. */
#define ZEROS_FOR_NONE 0
#define ZEROS_FOR_BLIND 1
#define ZEROS_FOR_NAN 2

/* A walk turns an element's number into an offset for each of six operands. */
#define MOST_WALK_AXES 12
STRUCT(Steps) {
  Int size;
  Int to;
  Int a;
  Int b;
  Int c;
  Int d;
  Int e;
};
STRUCT(Walk) {
  Steps start;                /* its size counts the elements */
  Steps axes[MOST_WALK_AXES]; /* from the innermost out */
};

#endif
