/* An app's own GPU objects, as it lends them to a plugin. No GPU API's header is needed. */
#ifndef TENON_ABI_NATIVE_H
#define TENON_ABI_NATIVE_H

#include "tenon/abi/base.h"

/* For the `vulkan` backend. The instance has Vulkan 1.1 or later, and the queue can compute. */
typedef struct tenon_vulkan_handles {
  uint32_t struct_size;
  uint32_t queue_family;
  void* instance;        /* VkInstance */
  void* physical_device; /* VkPhysicalDevice */
  void* device;          /* VkDevice */
  void* queue;           /* VkQueue */
} tenon_vulkan_handles;

/* For the `opencl` backend. The queue is in order. */
typedef struct tenon_opencl_handles {
  uint32_t struct_size;
  void* context; /* cl_context */
  void* queue;   /* cl_command_queue */
} tenon_opencl_handles;

typedef struct tenon_native_context {
  uint32_t struct_size;

  /* One of the structs above, or another that the backend defines. It starts with its size, and is copied by that. */
  const void* handles;

  /* Words of the `features` fact, or NULL. A feature that has to be enabled when a device is made is only used if it is
   * in the first list. One in the second is never used. */
  const char* enabled_features;
  const char* masked_features;

  /* Optional, as a pair. They are called around each submission to the queue, and never nested.
   * Threads: any, Tenon's own included. */
  void(TENON_CALL* lock)(void* context);
  void(TENON_CALL* unlock)(void* context);
  void* context;
} tenon_native_context;

/* Bytes within a buffer of a lent context. A VkBuffer must be usable as the source and the target of transfers. */
typedef struct tenon_native_buffer {
  uint32_t struct_size;
  uint64_t handle; /* VkBuffer or cl_mem */
  uint64_t offset;
  uint64_t bytes;
} tenon_native_buffer;

#endif
