// Declares what a kernel's interface lists. Its constants come as build options, and so does IS_SPECIALIZED.

#define DECLARE_FIXED(id, name) enum { name = CONSTANT_##id };
#define DECLARE_HINT(id, name) enum { fixed_##name = CONSTANT_##id };
#define DECLARE_FIELD(id, name) int name;
CONSTANTS(DECLARE_FIXED, DECLARE_HINT)
STRUCT(Hints) { CONSTANTS(DECLARE_FIELD, DECLARE_FIELD) };
STRUCT(Block) {
  Hints hints;
  PARAMETERS own;
};
#define p (own_block->own)
#if IS_SPECIALIZED
#define HINT(name) ((int)fixed_##name)
#else
#define HINT(name) (own_block->hints.name)
#endif

#define GROUP_ID ((int)get_group_id(0) + dispatch.x)
#define NODE dispatch.y

#define INPUT_PARAMETER(slot, name) __global const int* name##_words,
#define OUTPUT_PARAMETER(slot, name) __global int* name##_words,
#define ARGUMENT(slot, name) name##_words,
#define BUFFERS __global const Block* own_block, int2 dispatch, __local vec4* scratch, __global int* status_words, BINDINGS(INPUT_PARAMETER, OUTPUT_PARAMETER)
#define PASS own_block, dispatch, scratch, status_words, BINDINGS(ARGUMENT, ARGUMENT)

// A buffer holds many tensors, so each comes with an offset in words. Only the entry point has restrict pointers, since
// oclgrind can't run an inlined function that has them.
#define INPUT_ENTRY(slot, name) __global const int* restrict name##_words, uint name##_offset,
#define OUTPUT_ENTRY(slot, name) __global int* restrict name##_words, uint name##_offset,
#define MOVE_INPUT(slot, name) name##_words += name##_offset;
#define MOVE_OUTPUT(slot, name) name##_words += name##_offset;
#define ENTRY(shared_memory)                                                                                        \
  __kernel __attribute__((reqd_work_group_size(CONSTANT_0, 1, 1))) void run(                                        \
      INPUT_ENTRY(0, block) OUTPUT_ENTRY(1, status) BINDINGS(INPUT_ENTRY, OUTPUT_ENTRY) int2 dispatch) {            \
    shared_memory;                                                                                                  \
    __global const Block* own_block = (__global const Block*)(block_words + block_offset);                          \
    status_words += status_offset;                                                                                  \
    BINDINGS(MOVE_INPUT, MOVE_OUTPUT)

#define SHARED_VECTORS(count) enum { scratch_vectors = (count) };
#define KERNEL ENTRY(__local vec4* scratch = 0)
#define KERNEL_SHARING ENTRY(__local vec4 scratch[scratch_vectors])
#define END_KERNEL }
