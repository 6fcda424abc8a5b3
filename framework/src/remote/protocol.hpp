// What the host and a worker say to each other.
//
// Each message on the control socket brings the worker a new socket, which a thread of its own then serves. A request
// on a socket is a Call, the bytes that the budget has left, and the arguments. The reply is an Outcome, and after
// TENON_OK the results. The host numbers all objects.
#pragma once

#include "loading/source.hpp"

namespace tenon::core {

using ObjectId = uint64_t;

// A worker is only ever paired with the library that it was built with. Raise this with any change here.
inline constexpr uint32_t kProtocol = 8;

enum class Call : uint32_t {
  kLoad,          // kProtocol, LoadRequest -> LoadReply
  kList,          // the driver to select, or nothing -> vector<ListedDevice>
  kOpen,          // id, options, disabled features
  kSupports,      // a graph -> a reason for each node
  kPrepare,       // the program's id, a graph -> Plugin::shared_inputs
  kRun,           // RunRequest -> vector<DynamicOutput>, vector<NodeTime>, the outputs' strings
  kCreateBuffer,  // id, bytes
  kUpload,        // id, count, and a handle to shared memory that has the bytes
  kDownload,      // the same, for the worker to fill
  kAttach,        // id, whether runs may write it, and a handle to a block of shared memory
  kRelease,       // ids that no unanswered call uses. It has no reply, so a worker that hangs holds nobody up.
};

struct LogLine {
  tenon_log_level level = TENON_LOG_DEBUG;
  std::string text;
  TENON_FIELDS(level, text)
};

struct Outcome {
  tenon_status status = TENON_OK;
  std::string message;
  std::vector<LogLine> log;
  int64_t memory_change = 0;  // during the call. It counts against the call's object, until that is released.
  TENON_FIELDS(status, message, log, memory_change)
};

struct LoadRequest {
  std::string name;
  std::string file;
  std::string build;
  std::string cache_folder;
  uint64_t threads = 1;
  TENON_FIELDS(name, file, build, cache_folder, threads)
};

struct LoadReply {
  PluginInfo plugin;
  std::vector<std::string> drivers;
  std::vector<std::string> watched_paths;
  std::vector<std::string> watched_variables;
  TENON_FIELDS(plugin, drivers, watched_paths, watched_variables)
};

// The arguments of a bind, in flat lists that keep their memory from one bind to the next.
struct Binding {
  std::vector<int64_t> shapes;    // for each value its rank, and then its dimensions
  std::vector<int64_t> contents;  // for each value where in `words` its contents start, or -1
  std::vector<int64_t> words;
  TENON_FIELDS(shapes, contents, words)
};

// In a buffer, an attached block, or if both are 0 the execution's shared memory. A dynamic output is in none.
struct OperandPlace {
  ObjectId buffer = 0;
  ObjectId block = 0;
  uint64_t offset = 0;
  TENON_FIELDS(buffer, block, offset)
};

// One request creates the execution if it is new, binds it, runs it and waits for it.
struct RunRequest {
  ObjectId program = 0;
  ObjectId execution = 0;
  bool is_profiled = false;
  bool spins = false;  // the worker should too, for the next request
  bool brings_memory = false;
  bool binds = false;                  // a Binding follows
  std::vector<OperandPlace> operands;  // the inputs, and then the outputs
  std::vector<std::string> strings;    // the elements of all string inputs, whose pointers mean nothing in the worker
  TENON_FIELDS(program, execution, is_profiled, spins, brings_memory, binds, operands, strings)
};

struct DynamicOutput {
  uint64_t index = 0;
  std::vector<int64_t> dims;
  std::string_view bytes;
  TENON_FIELDS(index, dims, bytes)
};

struct NodeTime {
  uint64_t node = 0;
  double seconds = 0;
  TENON_FIELDS(node, seconds)
};

// The start of an execution's shared memory.
struct alignas(128) RunSignals {
  std::atomic<uint32_t> cancelled;
  std::atomic<uint32_t> is_binding;  // the host sets it, and the worker clears it
  std::atomic<uint32_t> progress;
  std::atomic<uint32_t> node;  // that it was last made in
};

}  // namespace tenon::core
