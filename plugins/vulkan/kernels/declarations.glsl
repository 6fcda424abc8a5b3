// Declares what a kernel's interface lists. pipelines.cpp sets the two constants that are numbered here.

layout(local_size_x_id = 62) in;
layout(constant_id = 63) const int is_specialized = 0;

#define DECLARE_FIXED(id, name) layout(constant_id = id) const int name = 16;
#define DECLARE_HINT(id, name) layout(constant_id = id) const int fixed_##name = 0;
#define DECLARE_FIELD(id, name) int name;
CONSTANTS(DECLARE_FIXED, DECLARE_HINT)
struct Hints { CONSTANTS(DECLARE_FIELD, DECLARE_FIELD) };
#define IS_SPECIALIZED is_specialized
#define HINT(name) (IS_SPECIALIZED != 0 ? fixed_##name : hints.name)

layout(push_constant) uniform Dispatch { int first_group; int node; } dispatch;
layout(binding = 0, std140) uniform Block { Hints hints; PARAMETERS p; };
layout(binding = 1) writeonly buffer Status { int status_words[]; };

// Each buffer is seen in several widths. The views that a kernel doesn't use are dropped.
#define DECLARE_BUFFER(slot, access, name)                                    \
  layout(binding = slot) access buffer Words##slot { int name##_words[]; };   \
  layout(binding = slot) access buffer Pairs##slot { ivec2 name##_pairs[]; }; \
  layout(binding = slot) access buffer Quads##slot { uvec4 name##_quads[]; }; \
  layout(binding = slot) access buffer Vectors##slot { vec4 name##_vectors[]; };
#define DECLARE_INPUT(slot, name) DECLARE_BUFFER(slot, readonly, name)
#define DECLARE_OUTPUT(slot, name)      \
  DECLARE_BUFFER(slot, writeonly, name) \
  layout(binding = slot) buffer Atomics##slot { int name##_atomics[]; };
BINDINGS(DECLARE_INPUT, DECLARE_OUTPUT)
