/* Preloaded into a process, this makes lavapipe the least that Vulkan allows: a portability driver for a card, with the
 * minimum limits, awkward kinds of memory, and lists that change while they are read. Its quotients and roots are as
 * loose as is allowed. It aborts where a real driver could do anything. With STRICT_IN_SECRET set it reports lavapipe's
 * own limits and still enforces these. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <pthread.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define LOADER "libvulkan.so.1"
#include "strict.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
enum { GROUP = 128, GROUPS = 65535, ALIGNMENT = 256, RANGE = 1 << 27, UNIFORM_RANGE = 16384, SHARED = 16384 };
enum { ALLOCATIONS = 4096, FULL_HEAP = 2 };
enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
  COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
  PROTECTED = VK_MEMORY_PROPERTY_PROTECTED_BIT
};
static const char subset[] = "VK_KHR_portability_subset";
static const VkPhysicalDeviceMemoryProperties kinds = {
    6,
    {{0, 1},
     {LOCAL | PROTECTED, 0},
     {LOCAL | VISIBLE | COHERENT, FULL_HEAP},
     {LOCAL, 0},
     {VISIBLE | CACHED, 1},
     {VISIBLE | COHERENT, 1}},
    3,
    {{1U << 31, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {1U << 31, 0}, {1U << 28, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct Block {
  VkDeviceMemory memory;
  VkMemoryPropertyFlags flags;
} blocks[ALLOCATIONS];

/* Finds the entry for `memory`, and returns its flags after putting `with`, if there is one, in its place. */
static VkMemoryPropertyFlags exchange(VkDeviceMemory memory, const struct Block* with) {
  pthread_mutex_lock(&mutex);
  size_t i = 0;
  while (i < ALLOCATIONS && blocks[i].memory != memory) ++i;
  REQUIRE(i < ALLOCATIONS);
  const VkMemoryPropertyFlags flags = blocks[i].flags;
  if (with != NULL) blocks[i] = *with;
  pthread_mutex_unlock(&mutex);
  return flags;
}

TENON_EXPORT VkResult vkCreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* own,
                                       VkInstance* out) {
  REQUIRE((info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR) != 0);
  return REAL(vkCreateInstance)(info, own, out);
}

/* Every other time, the count is one short. */
TENON_EXPORT VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                                           VkExtensionProperties* list) {
  static _Thread_local uint32_t counts;
  uint32_t real = 0;
  REAL(vkEnumerateDeviceExtensionProperties)(device, layer, &real, NULL);
  if (list == NULL) {
    *count = real + counts++ % 2;
    return VK_SUCCESS;
  }
  const uint32_t room = *count;
  const VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, list);
  if (room <= real) return VK_INCOMPLETE;
  memcpy(list[(*count)++].extensionName, subset, sizeof subset);
  return result;
}

TENON_EXPORT VkResult vkCreateDevice(VkPhysicalDevice device, const VkDeviceCreateInfo* info,
                                     const VkAllocationCallbacks* own, VkDevice* out) {
  REQUIRE(info->enabledExtensionCount != 0 && strcmp(info->ppEnabledExtensionNames[0], subset) == 0);
  VkDeviceCreateInfo rest = *info;
  --rest.enabledExtensionCount;
  ++rest.ppEnabledExtensionNames;
  return REAL(vkCreateDevice)(device, &rest, own, out);
}

static void lower(VkPhysicalDeviceProperties* properties) {
  VkPhysicalDeviceLimits* limits = &properties->limits;
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  if (is_secret()) return;
  limits->maxComputeWorkGroupInvocations = limits->maxComputeWorkGroupSize[0] = GROUP;
  limits->maxComputeWorkGroupCount[0] = GROUPS;
  limits->maxComputeSharedMemorySize = SHARED;
  limits->minStorageBufferOffsetAlignment = limits->minUniformBufferOffsetAlignment = ALIGNMENT;
  limits->maxStorageBufferRange = RANGE;
  limits->maxUniformBufferRange = UNIFORM_RANGE;
  limits->maxMemoryAllocationCount = ALLOCATIONS;
}

TENON_EXPORT void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* out) {
  REAL(vkGetPhysicalDeviceProperties)(device, out);
  lower(out);
}

TENON_EXPORT void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* out) {
  REAL(vkGetPhysicalDeviceProperties2)(device, out);
  lower(&out->properties);
}

TENON_EXPORT void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* out) {
  (void)device;
  *out = kinds;
}

TENON_EXPORT void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                                       VkPhysicalDeviceMemoryProperties2* out) {
  vkGetPhysicalDeviceMemoryProperties(device, &out->memoryProperties);
}

TENON_EXPORT void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* out) {
  REAL(vkGetBufferMemoryRequirements)(device, buffer, out);
  out->memoryTypeBits = (1U << kinds.memoryTypeCount) - 1;
}

TENON_EXPORT VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                                       const VkAllocationCallbacks* own, VkDeviceMemory* out) {
  const VkMemoryType kind = kinds.memoryTypes[info->memoryTypeIndex];
  REQUIRE((kind.propertyFlags & PROTECTED) == 0);
  if (kind.heapIndex == FULL_HEAP) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo only_kind = *info;
  only_kind.memoryTypeIndex = 0;
  const VkResult result = REAL(vkAllocateMemory)(device, &only_kind, own, out);
  if (result == VK_SUCCESS) exchange(VK_NULL_HANDLE, &(struct Block){*out, kind.propertyFlags});
  return result;
}

TENON_EXPORT void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* own) {
  if (memory != VK_NULL_HANDLE) exchange(memory, &(struct Block){VK_NULL_HANDLE, 0});
  REAL(vkFreeMemory)(device, memory, own);
}

/* The plugin never flushes, so it must map coherent memory only. */
TENON_EXPORT VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize bytes,
                                  VkMemoryMapFlags flags, void** out) {
  REQUIRE((exchange(memory, NULL) & COHERENT) != 0);
  return REAL(vkMapMemory)(device, memory, offset, bytes, flags, out);
}

TENON_EXPORT void vkUpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet* writes,
                                         uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (uint32_t i = 0; i < count; ++i) {
    const VkDescriptorBufferInfo* part = writes[i].pBufferInfo;
    REQUIRE(part->offset % ALIGNMENT == 0 && part->range != 0);
    REQUIRE(part->range <= (writes[i].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? UNIFORM_RANGE : RANGE));
  }
  REAL(vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

TENON_EXPORT void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  REQUIRE(x <= GROUPS && y <= GROUPS && z <= GROUPS);
  REAL(vkCmdDispatch)(commands, x, y, z);
}

/* Copies a module, and makes each quotient and root one or two units in the last place too small. Returns its words. */
static size_t loosen(const uint32_t* code, size_t count, uint32_t* copy) {
  enum { EXTENDED = 12, FLOAT = 22, CONSTANT = 43, MULTIPLY = 133, DIVIDE = 136, SCALE = 142, SQRT = 31 };
  uint32_t* end = (uint32_t*)memcpy(copy, code, 5 * sizeof *code) + 5;
  const uint32_t factor = copy[3]++;
  uint32_t single = 0;
  for (const uint32_t* word = code + 5; word < code + count; word += *word >> 16) {
    const uint32_t op = *word & 0xffff;
    uint32_t* own = memcpy(end, word, (*word >> 16) * sizeof *word);
    end += *word >> 16;
    if (op == FLOAT && word[2] == 32) {
      single = word[1];
      end = (uint32_t*)memcpy(end, (uint32_t[]){4 << 16 | CONSTANT, single, factor, 0x3f7ffffe}, 16) + 4;
    }
    if (op != DIVIDE && (op != EXTENDED || word[4] != SQRT)) continue;
    own[2] = copy[3]++;
    const uint32_t times = word[1] == single ? MULTIPLY : SCALE;
    end = (uint32_t*)memcpy(end, (uint32_t[]){5 << 16 | times, word[1], word[2], own[2], factor}, 20) + 5;
  }
  return (size_t)(end - copy);
}

/* The plugin makes each module just before its pipeline, on the same thread. */
static _Thread_local const uint32_t* module_code;
static _Thread_local size_t module_words;

/* The operations that the sizes of arrays use. Any other gives 0, which no size may be. */
static uint32_t evaluate(const uint32_t* word, const uint32_t* of) {
  enum { ADD = 128, SUBTRACT = 130, MULTIPLY = 132, DIVIDE = 135, SELECT = 169, EQUAL = 170, GREATER = 173 };
  if (*word >> 16 < 6 || word[3] < ADD) return 0;
  const uint32_t a = of[word[4]];
  const uint32_t b = of[word[5]];
  switch (word[3]) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return b != 0 ? a / b : 0;
    case SELECT: return a != 0 ? b : of[word[6]];
    case EQUAL: return a == b;
    case GREATER: return a > b;
    default: return 0;
  }
}

/* Works out the size of a group, and of its shared arrays, from the SPIR-V and its constants. */
TENON_EXPORT VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                               const VkComputePipelineCreateInfo* info,
                                               const VkAllocationCallbacks* own, VkPipeline* out) {
  enum { MODE = 16, INT = 21, FLOAT = 22, VECTOR = 23, ARRAY = 28, POINTER = 32, CONSTANT = 43, VARIABLE = 59 };
  enum { COMPOSITE = 51, OPERATION = 52, DECORATE = 71, SPEC_ID = 1, WORKGROUP = 4, PRESERVE = 4461 };
  const VkSpecializationInfo* given = info->stage.pSpecializationInfo;
  uint32_t* of = calloc(module_code[3], sizeof *of); /* a type's bytes, or a constant's value */
  uint32_t shared = 0;
  uint32_t group = 0;
  int keeps_infinities = 0;
  for (const uint32_t* word = module_code + 5; word < module_code + module_words; word += *word >> 16) {
    const uint32_t op = *word & 0xffff;
    for (uint32_t i = 0; op == DECORATE && word[2] == SPEC_ID && i < given->mapEntryCount; ++i) {
      if (given->pMapEntries[i].constantID == word[3])
        memcpy(&of[word[1]], (const char*)given->pData + given->pMapEntries[i].offset, sizeof *of);
    }
    keeps_infinities |= op == MODE && word[2] == PRESERVE;
    if (op == INT || op == FLOAT) of[word[1]] = word[2] / 8;
    if (op == VECTOR || op == ARRAY) of[word[1]] = of[word[2]] * (op == ARRAY ? of[word[3]] : word[3]);
    if (op == POINTER) of[word[1]] = of[word[3]];
    if (op == CONSTANT) of[word[2]] = word[3];
    if (op == OPERATION) of[word[2]] = evaluate(word, of);
    if (op == COMPOSITE && *word >> 16 == 6) group = of[word[3]] * of[word[4]] * of[word[5]];
    if (op != VARIABLE || word[3] != WORKGROUP) continue;
    REQUIRE(of[word[1]] != 0);
    shared += of[word[1]];
  }
  free(of);
  REQUIRE(count == 1 && group != 0 && group <= GROUP);
  REQUIRE(shared <= SHARED);
  REQUIRE(keeps_infinities);
  return REAL(vkCreateComputePipelines)(device, cache, count, info, own, out);
}

TENON_EXPORT VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                                           const VkAllocationCallbacks* own, VkShaderModule* out) {
  module_code = info->pCode;
  module_words = info->codeSize / 4;
  uint32_t* code = malloc(3 * info->codeSize);
  VkShaderModuleCreateInfo loose = *info;
  loose.codeSize = 4 * loosen(info->pCode, info->codeSize / 4, code);
  loose.pCode = code;
  const VkResult result = REAL(vkCreateShaderModule)(device, &loose, own, out);
  free(code);
  return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
