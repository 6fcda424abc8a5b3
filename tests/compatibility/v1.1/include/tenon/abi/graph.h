/* How the host describes work to a plugin. The op definitions in plugin_api/ops/ give each op's meaning. */
#ifndef TENON_ABI_GRAPH_H
#define TENON_ABI_GRAPH_H

#include "tenon/abi/base.h"

/* Frozen. A dense, row-major tensor in host memory. `data` may be NULL when the tensor is empty. */
typedef struct tenon_view {
  tenon_shape shape;
  void* data;
  tenon_dtype dtype; /* TENON_DTYPE_NONE for an absent optional input or output */
} tenon_view;

typedef int32_t tenon_attribute_kind;
enum {
  TENON_ATTRIBUTE_INT = 1,    /* `data` points to one int64_t */
  TENON_ATTRIBUTE_INTS = 2,   /* ... to `count` int64_t */
  TENON_ATTRIBUTE_FLOAT = 3,  /* ... to one float */
  TENON_ATTRIBUTE_FLOATS = 4, /* ... to `count` floats */
  TENON_ATTRIBUTE_TEXT = 5,   /* ... to `count` bytes and a NUL */
  TENON_ATTRIBUTE_TENSOR = 6  /* ... to one tenon_view, which is read-only. A list of texts is a string tensor. */
};

typedef struct tenon_attribute {
  uint32_t struct_size;
  tenon_attribute_kind kind;
  const char* name;
  const void* data;
  size_t count;
} tenon_attribute;

/* Where a value's contents come from. */
typedef int32_t tenon_value_kind;
enum {
  TENON_VALUE_COMPUTED = 0, /* a node of this graph writes it */
  TENON_VALUE_INPUT = 1,    /* it arrives with each run */
  TENON_VALUE_CONSTANT = 2, /* it is in `tenon_value.data` */
  TENON_VALUE_BOUND = 3     /* it is small, and arrives with each bind; see tenon_bind_args */
};

typedef struct tenon_value {
  uint32_t struct_size;
  tenon_value_kind kind;
  tenon_dtype dtype;
  tenon_shape shape; /* what holds for every run; the rank or any dimension may be TENON_UNKNOWN */

  /* A constant's elements, dense and read-only. They may lie in a mapped file at ANY alignment: read them with memcpy
   * or unaligned loads. Constants of up to TENON_ALIGNED_CONSTANT_BYTES are aligned for their type. */
  const void* data;

  /* Within one host, constants with the same id have the same bytes, so an upload or a packing can be shared. */
  uint64_t constant_id;

  /* The type that the model gave it, if the host has widened it to f32, and otherwise TENON_DTYPE_NONE. A plugin may
   * keep it that narrow, as long as no finite result becomes infinite. Hosts before 1.1 end the struct above. */
  tenon_dtype declared_dtype;
} tenon_value;

#define TENON_ALIGNED_CONSTANT_BYTES 4096

/* Stands in a node's lists for an absent optional input or output. Absent ones at the end may also be left off. */
#define TENON_NO_VALUE UINT32_MAX

/* The host has checked the node against its definition, and has filled in every attribute that has a default. */
typedef struct tenon_node {
  uint32_t struct_size;
  int32_t version;    /* of the op's definition; decline one that you don't know */
  const char* domain; /* "" for ONNX's own ops */
  const char* op;
  const char* name;       /* for messages only; may be empty or repeated */
  const uint32_t* inputs; /* indexes into tenon_graph.values */
  size_t input_count;
  const uint32_t* outputs;
  size_t output_count;
  const tenon_attribute* const* attributes;
  size_t attribute_count;
  const char* part_of; /* for messages only: the composite op whose lowering this node is in, or "" */
} tenon_node;

typedef struct tenon_graph {
  uint32_t struct_size;
  const tenon_value* const* values;
  size_t value_count;
  const tenon_node* const* nodes; /* each after the nodes that it reads from */
  size_t node_count;
  const uint32_t* inputs; /* the TENON_VALUE_INPUT values, in the order that `run` gets them */
  size_t input_count;
  const uint32_t* outputs; /* distinct TENON_VALUE_COMPUTED values, in the order that `run` gets them */
  size_t output_count;
} tenon_graph;

#endif
