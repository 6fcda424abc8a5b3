// The dialect of gpu_common/kernels/, in OpenCL C 1.2. kernels/README.md describes it.
typedef float4 vec4;
typedef int2 ivec2;

// BAKED comes as a build option. A program takes long to build, so hints stay variables, behind the parameters.
#define P(i) parameters[i]
#define HINT(i) parameters[255 + (i)]

#define READ(name, i) name[i]
#define READ4(name, i) ((__global const float4*)name)[i]
#define WRITE(i, x) result[i] = (x)
#define WRITE4(i, x) ((__global float4*)result)[i] = (x)
#define REPORT(code) status[0] = (code)

#ifdef __OPTIMIZE__
#define FUNCTION static inline __attribute__((always_inline))
#else
#define FUNCTION static inline
#endif
#define ARGUMENTS(input, output) input parameters, input in0, input in1, input in2, input in3, output result, __global int* status,
#define BUFFERS ARGUMENTS(__global const int*, __global int*)
// oclgrind can't run an inlined function that has restrict pointers.
#define KERNEL_BUFFERS ARGUMENTS(__global const int* restrict, __global int* restrict)
#define PASS parameters, in0, in1, in2, in3, result, status,
#define SHARED __local

// A buffer holds many tensors, so each comes with an offset in words.
#define KERNEL_SHARING(declarations)                                                                  \
  __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void run(KERNEL_BUFFERS uint8 offsets) {\
    declarations parameters += offsets.s0;                                                            \
    in0 += offsets.s1;                                                                                \
    in1 += offsets.s2;                                                                                \
    in2 += offsets.s3;                                                                                \
    in3 += offsets.s4;                                                                                \
    result += offsets.s5;                                                                             \
    status += offsets.s6;
#define KERNEL KERNEL_SHARING()
#define END_KERNEL }
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define PRECISE  // only operations within one expression are ever fused
#define UNROLL _Pragma("unroll")
#define LOCAL_ID ((int)get_local_id(0))
#define GROUP_ID ((int)get_group_id(0) + P(0))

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
#define AS_FLOAT(x) as_float(x)
#define AS_INT(x) as_int(x)
#define PAIR(low, high) ((int2)(low, high))
#define ALL4(x) ((float4)(x))
#define VEC4(x, y, z, w) ((float4)(x, y, z, w))
#define IF_LESS4(a, b, then, otherwise) select(otherwise, then, isless(a, b))
#define IF_NAN4(x, then, otherwise) select(otherwise, then, isnan(x))
#define HALVES4(low, high) halves4(low, high)

// Loading halves needs no extension; only arithmetic on them does.
FUNCTION float4 halves4(int low, int high) {
  const int2 bits = (int2)(low, high);
  return vload_half4(0, (const __private half*)&bits);
}

FUNCTION int high_product(int a, int b) { return (int)mul_hi((uint)a, (uint)b); }
