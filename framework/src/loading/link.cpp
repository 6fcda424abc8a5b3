#include "loading/link.hpp"

#include "loading/compute_adapter.hpp"

namespace tenon::core {
namespace {

using Verdicts = Collector<std::vector<std::string>>;

void set_verdict(void* context, size_t node, const char* reason) {
  Verdicts::add(context, [&](std::vector<std::string>& reasons) {
    if (node >= reasons.size()) fail(TENON_FAILED, "the plugin judged node ", node, " of ", reasons.size());
    reasons[node] = reason;
  });
}

}  // namespace

Link::Link(std::shared_ptr<const Plugin> plugin, const sdk::OpenArgs& args, AccountPtr account)
    : plugin_(std::move(plugin)), opened_(plugin_->open_device(args)), steps_(plugin_->table()) {
  if (steps_.prepare != nullptr) return;
  wrapper_ = adapt_compute(plugin_->table(), opened_.get(), std::move(account));
  steps_ = sdk::device_table();
}

Link::Link(std::unique_ptr<sdk::Device> proxy, const tenon_plugin& table, std::function<bool()> is_blameless,
           SharedInputs shared_inputs)
    : wrapper_(std::move(proxy)),
      steps_(table),
      is_blameless_(std::move(is_blameless)),
      proxys_shared_inputs_(shared_inputs) {}

std::vector<uint64_t> Link::shared_inputs(const tenon_program* program, size_t output_count) const {
  if (proxys_shared_inputs_ != nullptr) return proxys_shared_inputs_(*reinterpret_cast<const sdk::Program*>(program));
  return wrapper_ ? std::vector<uint64_t>() : plugin_->shared_inputs(program, output_count);
}

std::vector<std::string> Link::reasons_to_decline(const tenon_graph* graph) const {
  Verdicts verdicts{.result = std::vector<std::string>(graph->node_count, kNoReasonGiven)};
  const tenon_verdict_sink sink{
      .struct_size = sizeof(tenon_verdict_sink),
      .context = &verdicts,
      .accept = [](void* context, size_t node) { set_verdict(context, node, ""); },
      .decline =
          [](void* context, size_t node, const char* why) {
            set_verdict(context, node, why != nullptr && *why != '\0' ? why : kNoReasonGiven);
          },
  };
  call_plugin(plugin_ ? plugin_->table().supports : steps_.supports, plugin_ ? opened_.get() : handle(), graph, &sink);
  return verdicts.take();
}

}  // namespace tenon::core
