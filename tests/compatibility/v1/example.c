/* A complete plugin in the small form: one device, which runs Relu, Neg and an op of its own on f32. The host sends
 * every other node elsewhere. docs/writing-a-plugin.md goes through it.
 *
 *   cc -std=c11 -shared -fPIC -Iplugin_api/include plugin_api/example/example.c -lm -o libtenon_example.so
 *   tenon check-plugin libtenon_example.so
 *   tenon devices --plugin-dir . */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tenon/abi/ext/custom_ops.h"
#include "tenon/abi/plugin.h"

/* ---- An op of its own. The host checks each node against this, and sizes the output. */

static const char definitions[] =
    "ops:\n"
    "  - name: Loudness\n"
    "    domain: com.example\n"
    "    version: 1\n"
    "    doc: The root mean square of each whole window along the last axis.\n"
    "    inputs: {x: f32}\n"
    "    attributes: {window: {type: int, default: 2}}\n"
    "    requires: ['rank(x) >= 1', 'window >= 1']\n"
    "    outputs: {y: {type: f32, shape: 'x[:-1], x[-1] / window'}}\n";

static const tenon_custom_ops custom_ops = {sizeof custom_ops, definitions};

static const void* TENON_CALL get_extension(tenon_backend* backend, const char* name, uint32_t revision) {
  (void)backend;
  return strcmp(name, TENON_CUSTOM_OPS_EXTENSION) == 0 && revision <= TENON_CUSTOM_OPS_REVISION ? &custom_ops : NULL;
}

/* ---- Kernels. Each gives one element of the output. */

typedef struct operands {
  const float* x;
  int64_t x_width; /* of the last axis */
  int64_t y_width;
  int64_t window;
} operands;

static float relu(const operands* given, int64_t at) { return given->x[at] < 0 ? 0 : given->x[at]; }

static float negative(const operands* given, int64_t at) { return -given->x[at]; }

static float loudness(const operands* given, int64_t at) {
  const float* first = given->x + at / given->y_width * given->x_width + at % given->y_width * given->window;
  double sum = 0;
  for (int64_t i = 0; i < given->window; ++i) sum += (double)first[i] * first[i];
  return (float)sqrt(sum / (double)given->window);
}

typedef struct kernel {
  const char* domain;
  const char* op;
  int32_t version;
  float (*element)(const operands* given, int64_t at);
} kernel;

static const kernel kernels[] = {
    {"", "Relu", 14, relu}, {"", "Neg", 13, negative}, {"com.example", "Loudness", 1, loudness}};

/* A version's meaning never changes, so one that we don't know may mean something else. */
static const kernel* kernel_for(const tenon_node* node) {
  for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; ++i) {
    const kernel* each = &kernels[i];
    if (strcmp(node->domain, each->domain) == 0 && strcmp(node->op, each->op) == 0 && node->version == each->version)
      return each;
  }
  return NULL;
}

/* ---- What the host calls. Several threads may call at once, so nothing here has state. */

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
    if (kernel_for(node) == NULL) {
      sink->decline(sink->context, i, "the example only has Relu, Neg and Loudness");
    } else if (graph->values[node->inputs[0]]->dtype != TENON_F32) {
      sink->decline(sink->context, i, "the example only has f32");
    } else {
      sink->accept(sink->context, i);
    }
  }
  return TENON_OK;
}

static int64_t integer_attribute(const tenon_node* node, const char* name, int64_t otherwise) {
  for (size_t i = 0; i < node->attribute_count; ++i) {
    if (strcmp(node->attributes[i]->name, name) == 0) return *(const int64_t*)node->attributes[i]->data;
  }
  return otherwise;
}

static int64_t width_of(tenon_shape shape) { return shape.rank > 0 ? shape.dims[shape.rank - 1] : 1; }

static tenon_status TENON_CALL compute(tenon_device* device, const tenon_node* node, const tenon_view* inputs,
                                       const tenon_view* outputs, const tenon_run_control* control,
                                       tenon_message* message) {
  const operands given = {inputs[0].data, width_of(inputs[0].shape), width_of(outputs[0].shape),
                          integer_attribute(node, "window", 1)};
  const kernel* chosen = kernel_for(node);
  const int64_t between_looks = 100000 / given.window + 1;
  float* y = outputs[0].data;
  int64_t count = 1;
  (void)device;
  for (int64_t axis = 0; axis < outputs[0].shape.rank; ++axis) count *= outputs[0].shape.dims[axis];
  for (int64_t i = 0; i < count; ++i) {
    if (i % between_looks == 0 && control->is_cancelled(control->context)) {
      (void)snprintf(message->text, message->capacity, "the run was cancelled");
      return TENON_CANCELLED;
    }
    y[i] = chosen->element(&given, i);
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
                                     .compute = compute,
                                     .get_extension = get_extension};
  return TENON_ABI_MAJOR(host_abi_version) == TENON_ABI_MAJOR(TENON_ABI_VERSION) ? &table : NULL;
}
