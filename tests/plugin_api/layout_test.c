/* The public headers compile as strict C11, and their structs lie as plugins and apps that were built earlier expect.
 */
#include <stddef.h>

#include "tenon/abi/ext/cache.h"
#include "tenon/abi/ext/drivers.h"
#include "tenon/abi/ext/options.h"
#include "tenon/abi/ext/pages.h"
#include "tenon/abi/plugin.h"
#include "tenon/tenon.h"

#define FROZEN(type, size) _Static_assert(sizeof(void*) != 8 || sizeof(type) == (size), #type " changed")
#define FIELD_AT(type, field, offset) \
  _Static_assert(sizeof(void*) != 8 || offsetof(type, field) == (offset), #type " changed")

FROZEN(tenon_shape, 16);
FROZEN(tenon_pair, 16);
FROZEN(tenon_view, 32);
FROZEN(tenon_message, 16);
FROZEN(tenon_operand, 16);
FROZEN(tenon_input, 16);
FROZEN(tenon_string, 16);

/* These may grow after the field named. */
FIELD_AT(tenon_attribute, count, 24);
FIELD_AT(tenon_value, constant_id, 40);
FIELD_AT(tenon_node, part_of, 80);
FIELD_AT(tenon_graph, output_count, 64);
FIELD_AT(tenon_services, get_extension, 40);
FIELD_AT(tenon_device_info, fact_count, 24);
FIELD_AT(tenon_device_sink, add, 16);
FIELD_AT(tenon_open_args, disabled_features, 32);
FIELD_AT(tenon_verdict_sink, decline, 24);
FIELD_AT(tenon_bind_args, contents, 24);
FIELD_AT(tenon_run_control, allocate_text, 48);
FIELD_AT(tenon_plugin, get_extension, 168);
FIELD_AT(tenon_cache, put, 16);
FIELD_AT(tenon_pages, done_reading, 8);
FIELD_AT(tenon_host_options, scan, 32);
FIELD_AT(tenon_device_report, is_misconfigured, 96);
FIELD_AT(tenon_port, dim_names, 32);
FIELD_AT(tenon_session_options, max_concurrent_runs, 16);
FIELD_AT(tenon_run_options, profile, 16);
FIELD_AT(tenon_node_report, reason, 40);
FIELD_AT(tenon_event, message, 24);
FIELD_AT(tenon_flag, choices, 32);
FIELD_AT(tenon_options, flag_count, 16);
FIELD_AT(tenon_drivers, select, 16);
FIELD_AT(tenon_driver_sink, watch_variable, 32);
