/* Where each node runs, once constants are folded and composites are recognised. */
#ifndef TENON_C_NODES_H
#define TENON_C_NODES_H

#include "tenon/c/session.h"

TENON_BEGIN_DECLARATIONS

typedef int32_t tenon_node_place;
enum {
  TENON_NODE_ON_DEVICE = 0,
  TENON_NODE_ON_HOST = 1, /* shape arithmetic, control flow, or an op that is routed once a run tells its shapes */
  TENON_NODE_UNSUPPORTED = 2,
  TENON_NODE_UNCHECKED = 3 /* an op that Tenon doesn't know is in the way */
};

/* Text is empty, never NULL, where it doesn't apply. */
typedef struct tenon_node_report {
  uint32_t struct_size;
  tenon_node_place place;
  const char* name;
  const char* op;
  const char* backend;
  const char* device_id;
  const char* reason; /* why it is unsupported, or why better devices declined it */
} tenon_node_report;

typedef struct tenon_node_list tenon_node_list;

/* As they were in the last run, and then those of each branch and loop body that has run. */
TENON_API tenon_status TENON_CALL tenon_session_nodes(const tenon_session* session, tenon_node_list** out_list,
                                                      tenon_error** error);

/* The same for a session that isn't made: nothing is prepared, and an unsupported op is no error. */
TENON_API tenon_status TENON_CALL tenon_host_preview_nodes(const tenon_host* host, const tenon_model* model,
                                                           const tenon_session_options* options,
                                                           tenon_node_list** out_list, tenon_error** error);

/* The nodes, their partitions and the bytes between them, as JSON. */
TENON_API tenon_status TENON_CALL tenon_node_list_explain(const tenon_node_list* list, tenon_text** out_json,
                                                          tenon_error** error);

TENON_API size_t TENON_CALL tenon_node_list_count(const tenon_node_list* list);
TENON_API const tenon_node_report* TENON_CALL tenon_node_list_at(const tenon_node_list* list, size_t index);
TENON_API void TENON_CALL tenon_node_list_retain(tenon_node_list* list);
TENON_API void TENON_CALL tenon_node_list_release(tenon_node_list* list);

TENON_END_DECLARATIONS

#endif
