/* Ops by name. A scope either runs each one at once, or records them as a graph. */
#ifndef TENON_C_SCOPE_H
#define TENON_C_SCOPE_H

#include "tenon/abi/graph.h"
#include "tenon/c/session.h"

TENON_BEGIN_DECLARATIONS

typedef struct tenon_scope tenon_scope;

/* Each op is routed as a model of one node is, and kept prepared for the next call with such inputs. */
TENON_API tenon_status TENON_CALL tenon_scope_create_eager(const tenon_host* host, const tenon_session_options* options,
                                                           tenon_scope** out_scope, tenon_error** error);

/* Its results have a type and a shape, and no elements. A tensor that has elements is copied into it as a constant,
 * each time that it is given. With `outer`, it is a body for one of that scope's If, Loop, Scan or SequenceMap, and may
 * read its tensors. A graph knows a plugin's own ops only if an eager scope is around it. */
TENON_API tenon_status TENON_CALL tenon_scope_create_graph(const tenon_scope* outer, tenon_scope** out_scope,
                                                           tenon_error** error);

/* A view of the same scope whose nodes are called "name/...". In a graph, a name that is taken gains a number. */
TENON_API tenon_status TENON_CALL tenon_scope_within(const tenon_scope* scope, const char* name,
                                                     tenon_scope** out_scope, tenon_error** error);

/* A view whose ops come after those that make `tensors`, which then run even if nothing reads them. Nothing is fused
 * across such an op, and its tensors pass through host memory. */
TENON_API tenon_status TENON_CALL tenon_scope_after(const tenon_scope* scope, const tenon_tensor* const* tensors,
                                                    size_t count, tenon_scope** out_scope, tenon_error** error);

/* More kinds of tenon_attribute. */
enum {
  TENON_ATTRIBUTE_GRAPH = 100, /* `data` is a tenon_model */
  TENON_ATTRIBUTE_TEXTS = 101  /* `data` points to `count` tenon_string */
};

/* docs/ops.md lists the ops. They mean what they do in ONNX's opset 26. */
typedef struct tenon_op {
  uint32_t struct_size;
  const char* op;                    /* "Conv", or with a domain "com.microsoft.MatMulNBits" */
  const char* name;                  /* of the node; by default the op's */
  const tenon_tensor* const* inputs; /* NULL for an absent one */
  size_t input_count;
  const tenon_attribute* const* attributes; /* integers will do for floats, and for an empty list of texts */
  size_t attribute_count;
} tenon_op;

/* Gives the op's first `output_count` outputs. Eagerly it is as tenon_session_run, but new tensors stay on their device
 * unless `keep_on_device` says otherwise. In a graph each entry must be NULL, and `options` has no effect.
 * After a failure the scope is as it was. */
TENON_API tenon_status TENON_CALL tenon_scope_apply(tenon_scope* scope, const tenon_op* op, tenon_tensor** outputs,
                                                    size_t output_count, const tenon_run_options* options,
                                                    tenon_error** error);

/* Adds an input to a graph. The rank or any dimension may be TENON_UNKNOWN. */
TENON_API tenon_status TENON_CALL tenon_scope_input(tenon_scope* scope, const char* name, tenon_dtype dtype,
                                                    tenon_shape shape, tenon_tensor** out_tensor, tenon_error** error);

/* Makes a model of all the graph's inputs and these outputs. One with no name has its node's. The graph may go on
 * growing. */
TENON_API tenon_status TENON_CALL tenon_scope_build(const tenon_scope* scope, const tenon_input* outputs, size_t count,
                                                    tenon_model** out_model, tenon_error** error);

TENON_API void TENON_CALL tenon_scope_retain(tenon_scope* scope);
TENON_API void TENON_CALL tenon_scope_release(tenon_scope* scope);

TENON_END_DECLARATIONS

#endif
