#include "runtime/eager.hpp"

#include "base/text.hpp"
#include "runtime/pipeline.hpp"

namespace tenon::core {
namespace {

constexpr size_t kMostOps = 512;
constexpr size_t kMostLargeOps = 8;
constexpr size_t kLargeBytes = size_t{256} << 10;

std::string input_name(const OpCall& call, size_t index) {
  const OpSchema* schema = call.custom ? &call.custom->schema() : find_op(call.op);
  const bool is_named = schema != nullptr && index < schema->inputs.size() && !schema->inputs[index].variadic;
  return is_named ? std::string(schema->inputs[index].name) : concat(index);
}

Graph graph_of_one(OpCall call) {
  const auto recording = std::make_shared<Recording>();
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const Tensor& given = call.inputs[i].tensor;
    if (given)
      call.inputs[i] = {
          recording->add_input({input_name(call, i), given.dtype, !is_container(given.dtype), given.dims})};
  }
  std::vector<std::pair<std::string, Operand>> outputs;
  for (Symbol& output : recording->add_op(call)) outputs.emplace_back("", Operand{std::move(output)});
  return recording->finish(outputs).graph;
}

}  // namespace

Eager::Eager(std::shared_ptr<Host> host, const SessionOptions& options)
    : host_(std::move(host)),
      routing_request_(options.routing_request(*host_)),
      concurrency_(options.concurrency()),
      runner_(*host_, options.realtime) {
  if (!options.realtime) subscription_ = host_->subscribe([this] { is_outdated_ = true; });
}

void Eager::run(KeyWriter& key, const std::function<OpCall()>& describe, std::span<const Tensor* const> inputs,
                std::span<Tensor> outputs, const AppOptions& given) {
  const CancelScope scope(given.cancel);
  size_t bytes = 0;
  for (const Tensor* input : inputs) {
    key.add_number(input->dtype);
    key.add_list(input->dims.data(), input->dims.size() * sizeof(int64_t));
    bytes += input->bytes();
  }
  if (is_outdated_ && is_outdated_.exchange(false)) forget_all();
  OpPtr op = find(key.bytes());
  if (!op) op = prepare(key.bytes(), describe());
  try {
    runner_.run(op->deployment.value(), inputs, outputs, given);
  } catch (const Error& error) {
    // The scratch memory of other ops may be what is in the way. Outputs that were made are used again.
    if (error.status() != TENON_OVER_BUDGET) throw;
    forget_all();
    runner_.run(op->deployment.value(), inputs, outputs, given);
  }
  for (const Tensor& output : outputs) bytes += output.bytes();
  if (bytes >= kLargeBytes) note_large(op);
}

Eager::OpPtr Eager::find(std::string_view key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  ops_.splice(ops_.begin(), ops_, found->second);
  return ops_.front();
}

Eager::OpPtr Eager::prepare(std::string_view key, OpCall call) {
  auto op = std::make_shared<Op>();
  op->key = key;
  op->graph = optimized(graph_of_one(std::move(call)), *host_);
  op->deployment.emplace(Deployment::Setup{*host_, op->graph, "", concurrency_}, routing_request_);

  OpPtr dropped;
  const std::lock_guard lock(mutex_);
  if (by_key_.contains(key)) return op;
  ops_.push_front(op);
  by_key_.emplace(op->key, ops_.begin());
  if (ops_.size() > kMostOps) {
    dropped = ops_.back();
    by_key_.erase(dropped->key);
    ops_.pop_back();
  }
  return op;
}

void Eager::note_large(const OpPtr& op) {
  OpPtr oldest;
  {
    const std::lock_guard lock(mutex_);
    large_.remove_if([&](const std::weak_ptr<Op>& each) { return !each.owner_before(op) && !op.owner_before(each); });
    large_.emplace_front(op);
    if (large_.size() <= kMostLargeOps) return;
    oldest = large_.back().lock();
    large_.pop_back();
  }
  if (oldest) oldest->deployment.value().trim();
}

void Eager::forget_all() {
  std::list<OpPtr> dropped;
  const std::lock_guard lock(mutex_);
  by_key_.clear();
  dropped.swap(ops_);
}

}  // namespace tenon::core
