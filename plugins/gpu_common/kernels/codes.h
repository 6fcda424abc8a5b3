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
#define OP_LAST_ACTIVATION 9

#define OP_EXP 10
#define OP_LOG 11
#define OP_SQRT 12
#define OP_RECIPROCAL 13
#define OP_FLOOR 14
#define OP_CEIL 15
#define OP_ROUND 16
#define OP_SIN 17
#define OP_COS 18
#define OP_ABS 19
#define OP_NEG 20
#define OP_SIGN 21
#define OP_ADD 22
#define OP_SUB 23
#define OP_MUL 24
#define OP_DIV 25
#define OP_REMAINDER 26
#define OP_MODULO 27
#define OP_POW 28
#define OP_MIN 29
#define OP_MAX 30
#define OP_LESS 31
#define OP_LESS_EQUAL 32
#define OP_EQUAL 33
#define OP_UNEQUAL 34
#define OP_SAME 35    /* equal, or both NaN */
#define OP_ONE_HOT 36 /* a == b, or a + c == b */
#define OP_WHERE 37
#define OP_TO_F32 38
#define OP_TO_I32 39
#define OP_TO_I64 40
#define OP_ATAN 41
#define OP_EXPM1 42
#define OP_LOG1P 43
#define OP_AND 44
#define OP_OR 45
#define OP_XOR 46
#define OP_SHIFT_LEFT 47 /* by 64 or more gives 0 */
#define OP_SHIFT_RIGHT 48
#define OP_WRAP 49         /* to the bits in b, of which c is the sign's or 0 */
#define OP_RANDOM 50       /* the fraction at position a for the key b */
#define OP_ZERO_OUTSIDE 51 /* a if it is from b to c, and else 0 */
#define OP_FROM_F16 52
#define OP_TO_F16 53
#define OP_TO_BF16 54

/* An instruction of a chain is op | type << 6 | a << 8 | b << 11 | c << 14, where a, b and c are one of these. */
#define FROM_INPUT 0   /* to 3 */
#define FROM_LAST 4    /* the result of the instruction before */
#define FROM_LITERAL 5 /* and 6 */
#define MOST_INSTRUCTIONS 6

/* A walk turns an element's number into an offset for each of five operands. Its parameters are the offsets of the
 * first element, and then a size and five strides for each axis, from the innermost out. */
#define WALK_START 8
#define WALK_AXES 16
#define WALK_AXIS_WORDS 8
#define MOST_WALK_AXES 12

/* A kernel's own parameters start here. */
#define OWN 112

#define ERROR_INDEX 1
#define ERROR_DIVISION 2

#define WINDOW_DEPTHWISE 0
#define WINDOW_MAX 1
#define WINDOW_MEAN 2

#endif
