// What a worker holds for its host. Each object keeps alive the one that it came from, so any order of release is safe.
#pragma once

#include <variant>

#include "extensions.hpp"
#include "remote/graph_transfer.hpp"
#include "remote/protocol.hpp"

namespace tenon::worker {

using namespace core;  // NOLINT(google-build-using-namespace): the worker is the host's other half

struct Buffer {
  LinkPtr link;
  Owned<tenon_buffer> handle;
};

struct Program {
  Program(LinkPtr device, Decoder& message, MessageSocket& socket);

  LinkPtr link;
  std::unique_ptr<const AbiGraph> graph;
  Owned<tenon_program> handle;
};

// What an operand lies in, if not the execution's own memory.
struct Holder {
  std::shared_ptr<Buffer> buffer;
  std::shared_ptr<Block> block;
};

class WorkerExecution {
 public:
  explicit WorkerExecution(std::shared_ptr<const Program> program);

  void use_memory(const Handle& handle) { memory_.emplace(handle, true); }
  void bind(Decoder& message);

  // `holders` has an entry for each operand. Appends what the reply holds.
  void run(const RunRequest& request, std::span<const Holder> holders, std::string& results);

 private:
  RunSignals& signals() const { return *reinterpret_cast<RunSignals*>(memory_->data()); }
  void* allocate(size_t index, const tenon_shape& shape);

  std::span<tenon_string> strings_in(sdk::ValueId id, void* data) const;
  void encode_strings(std::string& results) const;

  struct Allocated {
    DynamicOutput output;
    std::vector<int64_t> words;
  };

  std::shared_ptr<const Program> program_;
  const tenon_plugin& steps_;
  std::optional<SharedMemory> memory_;
  Binding binding_;
  std::vector<tenon_shape> shapes_;
  std::vector<const void*> contents_;
  tenon_bind_args args_{};
  bool is_bound_ = false;
  std::vector<tenon_operand> operands_;
  std::vector<Allocated> allocated_;
  std::vector<NodeTime> times_;
  std::deque<std::string> texts_;
  Owned<tenon_execution> handle_;
};

using Object = std::variant<std::shared_ptr<Block>, std::shared_ptr<Buffer>, std::shared_ptr<Program>,
                            std::shared_ptr<WorkerExecution>>;

}  // namespace tenon::worker
