// The dialect of gpu_common/kernels/, in GLSL. The README there describes it.
#extension GL_EXT_control_flow_attributes : require
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#ifdef INTEGER_DOTS
#extension GL_EXT_spirv_intrinsics : require
#endif
#ifdef MATRICES
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif

#define Int int
#define STRUCT(name) struct name
#define LOCAL_STRUCT(name) struct name

#define READ(name, i) name##_words[i]
#define READ2(name, i) name##_pairs[i]
#define READ4(name, i) name##_vectors[i]
#define READ_WORDS4(name, i) name##_quads[i]
#define WRITE(name, i, x) name##_words[i] = (x)
#define WRITE2(name, i, x) name##_pairs[i] = (x)
#define WRITE4(name, i, x) name##_vectors[i] = (x)

// Other invocations may be writing the rest of the word.
#define WRITE_NARROW(name, i, has_two_bytes, x)                                   \
  {                                                                               \
    const int word = (has_two_bytes) ? (i) >> 1 : (i) >> 2;                       \
    const int shift = (has_two_bytes) ? ((i) & 1) << 4 : ((i) & 3) << 3;          \
    atomicAnd(name##_atomics[word], ~(((has_two_bytes) ? 0xffff : 0xff) << shift)); \
    atomicOr(name##_atomics[word], (x) << shift);                                 \
  }

#define FUNCTION
#define BUFFERS
#define PASS
#define SHARED_VECTORS(count) shared vec4 scratch[count];
#define KERNEL void main() {
#define KERNEL_SHARING KERNEL
#define END_KERNEL }
#define BARRIER() barrier()
#define PRECISE precise
#define UNROLL [[unroll]]
#define KEEP_LOOP [[dont_unroll]]
#define LOCAL_ID int(gl_LocalInvocationID.x)
#define GROUP_ID (int(gl_WorkGroupID.x) + dispatch.first_group)
#define NODE dispatch.node
#define SUBGROUP_ID gl_SubgroupID
#define SUBGROUP_COUNT gl_NumSubgroups
#define LEADS_SUBGROUP subgroupElect()

#define INT(x) int(x)
#define UINT(x) uint(x)
#define FLOAT(x) float(x)
#define FLOAT4(x) vec4(x)
#define AS_FLOAT(x) intBitsToFloat(x)
#define AS_INT(x) floatBitsToInt(x)
#define PAIR(low, high) ivec2(low, high)
#define ALL4(x) vec4(x)
#define VEC4(x, y, z, w) vec4(x, y, z, w)
#define IF_LESS4(a, b, then, otherwise) mix(otherwise, then, lessThan(a, b))
// A driver may assume that a float is never NaN, and can't assume that of its bits.
#define IF_NAN4(x, then, otherwise) \
  mix(otherwise, then, greaterThan(floatBitsToInt(x) & 0x7fffffff, ivec4(0x7f800000)))
#define FROM_HALVES4 from_halves4
#define TO_HALVES4 to_halves4
#define fabs abs
#define rint roundEven

vec4 from_halves4(ivec2 words) { return vec4(unpackHalf2x16(uint(words.x)), unpackHalf2x16(uint(words.y))); }

// A driver may round towards zero, which would shrink a model's results layer by layer. So they are rounded first.
ivec2 to_halves4(vec4 x) {
  const ivec4 size = min(floatBitsToInt(x) & 0x7fffffff, 0x7fc00000);
  ivec4 rounded = (size + 0xfff + (size >> 13 & 1)) & ~0x1fff;
  rounded = mix(rounded, floatBitsToInt(roundEven(abs(x) * 16777216.0) * 5.9604644775390625e-8), lessThan(size, ivec4(0x38800000)));
  rounded = mix(rounded, max(rounded, 0x7f800000), greaterThanEqual(rounded, ivec4(0x47800000)));
  const vec4 exact = intBitsToFloat(rounded | (floatBitsToInt(x) & ~0x7fffffff));
  return ivec2(packHalf2x16(exact.xy), packHalf2x16(exact.zw));
}

int high_product(int a, int b) {
  uint high, low;
  umulExtended(uint(a), uint(b), high, low);
  return int(high);
}
