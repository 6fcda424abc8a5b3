// An opened device, behind the full form of the ABI. It may be in this process or in a worker.
#pragma once

#include <atomic>

#include "loading/plugin.hpp"
#include "resources/ledger.hpp"

namespace tenon::core {

inline constexpr const char* kNoReasonGiven = "declined, with no reason given";

class Link {
 public:
  // A small plugin gets an adapter, whose memory counts in `account`.
  Link(std::shared_ptr<const Plugin> plugin, const sdk::OpenArgs& args, AccountPtr account = nullptr);

  // `table` calls `proxy`, and `shared_inputs` answers for its programs.
  using SharedInputs = std::vector<uint64_t> (*)(const sdk::Program& program);
  Link(std::unique_ptr<sdk::Device> proxy, const tenon_plugin& table, std::function<bool()> is_blameless,
       SharedInputs shared_inputs);

  // For each node, why the device declines it, or nothing if it accepts.
  std::vector<std::string> reasons_to_decline(const tenon_graph* graph) const;

  // The full form's functions, and the device to pass them.
  const tenon_plugin& steps() const { return steps_; }
  tenon_device* handle() const { return wrapper_ ? reinterpret_cast<tenon_device*>(wrapper_.get()) : opened_.get(); }

  bool has_buffers() const { return steps_.create_buffer != nullptr; }

  // For a device of a lent context.
  Owned<tenon_buffer> borrow_buffer(const tenon_native_buffer& native) const {
    return plugin_->borrow_buffer(opened_.get(), native);
  }

  // As Plugin::shared_inputs. An adapter's programs aren't the plugin's, and share nothing.
  std::vector<uint64_t> shared_inputs(const tenon_program* program, size_t output_count) const;

  // Afterwards only releases may be called. Returns false if the loss was known already.
  bool mark_lost() { return !lost_.exchange(true); }
  bool is_lost() const { return lost_; }

  // Whether its worker has ended through no fault of the device: it ran out of memory, or somebody killed it.
  bool is_lost_blamelessly() const { return is_blameless_ && is_blameless_(); }

 private:
  std::shared_ptr<const Plugin> plugin_;
  Owned<tenon_device> opened_;
  std::unique_ptr<sdk::Device> wrapper_;
  tenon_plugin steps_;
  std::function<bool()> is_blameless_;
  SharedInputs proxys_shared_inputs_ = nullptr;
  std::atomic<bool> lost_{false};
};

using LinkPtr = std::shared_ptr<Link>;

}  // namespace tenon::core
