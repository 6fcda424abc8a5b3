// The dialect of gpu_common/kernels/, in GLSL. kernels/README.md describes it.
#extension GL_EXT_control_flow_attributes : require
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#ifdef MATRICES
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif

layout(local_size_x = GROUP) in;

layout(binding = 0, std140) uniform Parameters { ivec4 parameters[64]; };

// Each buffer is seen both as words and as vectors.
#define BUFFER(slot, access, name)                                          \
  layout(binding = slot) access buffer Words##slot { int name[]; };         \
  layout(binding = slot) access buffer Vectors##slot { vec4 name##_vec[]; };
BUFFER(1, readonly, in0)
BUFFER(2, readonly, in1)
BUFFER(3, readonly, in2)
BUFFER(4, readonly, in3)
BUFFER(5, writeonly, result)
layout(binding = 6) writeonly buffer Status { int status[]; };

#define CONSTANT(i) layout(constant_id = i) const int constant##i = 0;
CONSTANT(0) CONSTANT(1) CONSTANT(2) CONSTANT(3) CONSTANT(4) CONSTANT(5) CONSTANT(6) CONSTANT(7) CONSTANT(8)
#define BAKED constant0
#define HINT(i) constant##i

#define P(i) parameters[(i) >> 2][(i) & 3]
#define READ(name, i) name[i]
#define READ4(name, i) name##_vec[i]
#define WRITE(i, x) result[i] = (x)
#define WRITE4(i, x) result_vec[i] = (x)
#define REPORT(code) status[0] = (code)

#define FUNCTION
#define BUFFERS
#define PASS
#define SHARED shared
#define KERNEL void main() {
#define KERNEL_SHARING(declarations) declarations KERNEL
#define END_KERNEL }
#define BARRIER() barrier()
#define PRECISE precise
#define UNROLL [[unroll]]
#define LOCAL_ID int(gl_LocalInvocationID.x)
#define GROUP_ID (int(gl_WorkGroupID.x) + P(0))
#define SUBGROUP_ID gl_SubgroupID
#define SUBGROUP_COUNT gl_NumSubgroups
#define LEADS_SUBGROUP subgroupElect()

#define INT(x) int(x)
#define UINT(x) uint(x)
#define FLOAT(x) float(x)
#define AS_FLOAT(x) intBitsToFloat(x)
#define AS_INT(x) floatBitsToInt(x)
#define PAIR(low, high) ivec2(low, high)
#define ALL4(x) vec4(x)
#define VEC4(x, y, z, w) vec4(x, y, z, w)
#define IF_LESS4(a, b, then, otherwise) mix(otherwise, then, lessThan(a, b))
// A driver may assume that a float is never NaN, and can't assume that of its bits.
#define IF_NAN4(x, then, otherwise) \
  mix(otherwise, then, greaterThan(floatBitsToInt(x) & 0x7fffffff, ivec4(0x7f800000)))
#define HALVES4(low, high) vec4(unpackHalf2x16(uint(low)), unpackHalf2x16(uint(high)))
#define fabs abs
#define rint roundEven

int high_product(int a, int b) {
  uint high, low;
  umulExtended(uint(a), uint(b), high, low);
  return int(high);
}
