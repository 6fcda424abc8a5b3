/* A few elementwise ops over up to four strided inputs. With no op it is a copy. The walk's operands are the result and
 * the inputs. */
#ifndef TENON_GPU_CHAIN_H
#define TENON_GPU_CHAIN_H

/* An instruction is op | type << 6 | a << 8 | b << 12 | c << 16, where a, b and c are one of these. */
#define FROM_INPUT 0       /* to 3 */
#define FROM_INSTRUCTION 4 /* to 11: the result of an earlier one */
#define FROM_LITERAL 12    /* and 13 */
#define CHAIN_SOURCES 14
#define MOST_INSTRUCTIONS 8

/* clang-format off */
#define CHAIN_BINDINGS(IN, OUT) \
  IN(2, a) IN(3, b) IN(4, c) IN(5, d) OUT(6, result)
#define CHAIN_CONSTANTS(FIXED, HINT) \
  FIXED(0, group_size) HINT(1, walk_axes) HINT(2, a_format) HINT(3, b_format) HINT(4, c_format) HINT(5, d_format) \
  HINT(6, result_format) HINT(7, instruction_count) HINT(8, code0) HINT(9, code1) HINT(10, code2) HINT(11, code3) \
  HINT(12, code4) HINT(13, code5) HINT(14, code6) HINT(15, code7)
/* clang-format on */

STRUCT(Literals) {
  Int first_low;
  Int first_high;
  Int second_low;
  Int second_high;
};

STRUCT(ChainParameters) {
  Walk walk;
  Literals literals[MOST_INSTRUCTIONS];
};

#define CHAIN_CODE(i)                                             \
  ((i) < 4 ? ((i) < 2    ? ((i) == 0 ? HINT(code0) : HINT(code1)) \
              : (i) == 2 ? HINT(code2)                            \
                         : HINT(code3))                           \
           : ((i) < 6    ? ((i) == 4 ? HINT(code4) : HINT(code5)) \
              : (i) == 6 ? HINT(code6)                            \
                         : HINT(code7)))

#endif
