/* The public headers compile as strict C11, and their structs lie as plugins and apps that were built earlier expect.
 */
#include <stddef.h>

#include "tenon/abi/ext/borrowing.h"
#include "tenon/abi/ext/cache.h"
#include "tenon/abi/ext/drivers.h"
#include "tenon/abi/ext/memory.h"
#include "tenon/abi/ext/options.h"
#include "tenon/abi/ext/pages.h"
#include "tenon/abi/ext/progress.h"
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
FIELD_AT(tenon_host_options, platform, 48);
FIELD_AT(tenon_device_report, is_misconfigured, 96);
FIELD_AT(tenon_port, dim_names, 32);
FIELD_AT(tenon_session_options, realtime, 24);
FIELD_AT(tenon_run_options, keep_on_device, 24);
FIELD_AT(tenon_node_report, reason, 40);
FIELD_AT(tenon_event, message, 24);
FIELD_AT(tenon_flag, choices, 32);
FIELD_AT(tenon_options, flag_count, 16);
FIELD_AT(tenon_drivers, select, 16);
FIELD_AT(tenon_driver_sink, watch_variable, 32);
FIELD_AT(tenon_borrowing, borrow_buffer, 16);
FIELD_AT(tenon_memory, give_back, 16);
FIELD_AT(tenon_preparation, advance, 8);
FIELD_AT(tenon_vulkan_handles, queue, 32);
FIELD_AT(tenon_opencl_handles, queue, 16);
FIELD_AT(tenon_native_context, context, 48);
FIELD_AT(tenon_native_buffer, bytes, 24);
FIELD_AT(tenon_request, timeout_ms, 56);
FIELD_AT(tenon_response_sink, write, 24);
FIELD_AT(tenon_response, body_bytes, 40);
FIELD_AT(tenon_platform_functions, fetch, 48);
FIELD_AT(tenon_app_backend, release, 40);
FIELD_AT(tenon_memory_use, peak_bytes, 32);
FIELD_AT(tenon_download_options, cache_dir, 24);
FIELD_AT(tenon_progress, total, 16);
FIELD_AT(tenon_task_functions, on_end, 40);
FIELD_AT(tenon_timing, wall_seconds, 48);
FIELD_AT(tenon_op, attribute_count, 48);
