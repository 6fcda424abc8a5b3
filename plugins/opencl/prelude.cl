// The dialect of gpu_common/kernels/, in OpenCL C 1.2. The README there describes it.
typedef float4 vec4;
typedef int2 ivec2;
typedef uint4 uvec4;
typedef int Int;
#define STRUCT(name) typedef struct name name; struct __attribute__((aligned(16))) name
#define LOCAL_STRUCT(name) typedef struct name name; struct name

#define READ(name, i) name##_words[i]
#define READ2(name, i) ((__global const int2*)name##_words)[i]
#define READ4(name, i) ((__global const float4*)name##_words)[i]
#define READ_WORDS4(name, i) ((__global const uint4*)name##_words)[i]
#define WRITE(name, i, x) name##_words[i] = (x)
#define WRITE2(name, i, x) ((__global int2*)name##_words)[i] = (x)
#define WRITE4(name, i, x) ((__global float4*)name##_words)[i] = (x)
#define WRITE_NARROW(name, i, has_two_bytes, x)       \
  if (has_two_bytes) {                                \
    ((__global ushort*)name##_words)[i] = (ushort)(x); \
  } else {                                            \
    ((__global uchar*)name##_words)[i] = (uchar)(x);  \
  }

#ifdef __OPTIMIZE__
#define FUNCTION static inline __attribute__((always_inline))
#else
#define FUNCTION static inline
#endif
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define PRECISE  // only operations within one expression are ever fused
#define UNROLL _Pragma("unroll")
#define KEEP_LOOP _Pragma("unroll 1")
#define LOCAL_ID ((int)get_local_id(0))

#if defined(SUBGROUPS) && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define SUBGROUP_ID get_sub_group_id()
#define SUBGROUP_COUNT get_num_sub_groups()
#define LEADS_SUBGROUP (get_sub_group_local_id() == 0)
#define subgroupAdd sub_group_reduce_add
#define subgroupMax sub_group_reduce_max

#define INT(x) ((int)(x))
#define UINT(x) ((uint)(x))
#define FLOAT(x) ((float)(x))
#define FLOAT4(x) convert_float4(x)
#define AS_FLOAT(x) as_float(x)
#define AS_INT(x) as_int(x)
#define PAIR(low, high) ((int2)(low, high))
#define ALL4(x) ((float4)(x))
#define VEC4(x, y, z, w) ((float4)(x, y, z, w))
#define IF_LESS4(a, b, then, otherwise) select(otherwise, then, isless(a, b))
#define IF_NAN4(x, then, otherwise) select(otherwise, then, isnan(x))
#define FROM_HALVES4 from_halves4
#define TO_HALVES4 to_halves4

// Loading and storing halves needs no extension; only arithmetic on them does.
FUNCTION float4 from_halves4(int2 words) { return vload_half4(0, (const __private half*)&words); }

FUNCTION int2 to_halves4(float4 x) {
  int2 words;
  vstore_half4_rte(x, 0, (__private half*)&words);
  return words;
}

FUNCTION int high_product(int a, int b) { return (int)mul_hi((uint)a, (uint)b); }
