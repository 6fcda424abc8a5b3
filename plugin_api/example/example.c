/* A complete plugin in the small form: one device, which runs Relu and Neg on f32. The host sends every other node
 * elsewhere. Build it, and drop the result into a plugin folder:
 *
 *   cc -shared -fPIC -I plugin_api/include plugin_api/example/example.c -o libtenon_example.so
 *   tenon devices --plugin-dir . */
#include <stdio.h>
#include <string.h>

#include "tenon/abi/plugin.h"

static int is_op(const tenon_node* node, const char* op, int32_t version) {
  return node->domain[0] == '\0' && strcmp(node->op, op) == 0 && node->version == version;
}

static tenon_status TENON_CALL list_devices(tenon_backend* backend, const tenon_device_sink* sink,
                                            tenon_message* message) {
  static const tenon_pair facts[] = {{"device_type", "accelerator"}, {"device_name", "Example"}};
  const tenon_device_info device = {sizeof device, "0", facts, sizeof facts / sizeof facts[0]};
  (void)backend;
  (void)message;
  sink->add(sink->context, &device);
  return TENON_OK;
}

static tenon_status TENON_CALL supports(tenon_device* device, const tenon_graph* graph, const tenon_verdict_sink* sink,
                                        tenon_message* message) {
  (void)device;
  (void)message;
  for (size_t i = 0; i < graph->node_count; ++i) {
    const tenon_node* node = graph->nodes[i];
    if (!is_op(node, "Relu", 14) && !is_op(node, "Neg", 13)) {
      sink->decline(sink->context, i, "the example only has Relu and Neg");
    } else if (graph->values[node->inputs[0]]->dtype != TENON_F32) {
      sink->decline(sink->context, i, "the example only has f32");
    } else {
      sink->accept(sink->context, i);
    }
  }
  return TENON_OK;
}

static tenon_status TENON_CALL compute(tenon_device* device, const tenon_node* node, const tenon_view* inputs,
                                       const tenon_view* outputs, const tenon_run_control* control,
                                       tenon_message* message) {
  const float* x = inputs[0].data;
  float* y = outputs[0].data;
  const int negates = is_op(node, "Neg", 13);
  int64_t count = 1;
  (void)device;
  for (int64_t axis = 0; axis < inputs[0].shape.rank; ++axis) count *= inputs[0].shape.dims[axis];
  for (int64_t i = 0; i < count; ++i) {
    if (i % 1000000 == 0 && control->is_cancelled(control->context)) {
      (void)snprintf(message->text, message->capacity, "the run was cancelled");
      return TENON_CANCELLED;
    }
    y[i] = negates ? -x[i] : x[i] < 0 ? 0 : x[i];
  }
  return TENON_OK;
}

const tenon_plugin* TENON_CALL tenon_plugin_entry(uint32_t host_abi_version) {
  static const tenon_plugin table = {.struct_size = sizeof table,
                                     .abi_version = TENON_ABI_VERSION,
                                     .version = "1.0",
                                     .default_priority = 15,
                                     .list_devices = list_devices,
                                     .supports = supports,
                                     .compute = compute};
  return TENON_ABI_MAJOR(host_abi_version) == TENON_ABI_MAJOR(TENON_ABI_VERSION) ? &table : NULL;
}
