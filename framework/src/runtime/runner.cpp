#include "runtime/runner.hpp"

#include <random>

#include "platform/processors.hpp"

namespace tenon::core {

size_t SessionOptions::concurrency() const {
  return max_concurrent_runs != 0 ? max_concurrent_runs : available_processors();
}

Runner::Runner(Host& host, bool is_alone)
    : host_(host),
      is_alone_(is_alone),
      fresh_seed_(static_cast<int64_t>(uint64_t{std::random_device()()} << 32 | std::random_device()())) {}

void Runner::run(Deployment& deployment, std::span<const Tensor* const> inputs, std::span<Tensor> outputs,
                 const AppOptions& given) {
  const ThreadPool::Run keep_workers_awake(host_.pool());
  const ThreadPool::Alone alone(is_alone_);
  RunOptions options = RunOptions{given.profile, 0, fresh_seed_, &host_}.derived(count_++);
  options.is_outermost = true;
  options.keep_on_device = given.keep_on_device;
  options.replaced_inputs = given.replaced_inputs;
  options.contributors = given.contributors;
  deployment.run(inputs, outputs, options);
}

}  // namespace tenon::core
