#include "plan/command_list.hpp"

#include <utility>

namespace tenon::gpu {
namespace {

// Past so many, a barrier costs less than looking for the need of one.
constexpr size_t kMostOverlapping = 64;

// Whether `next` touches what one of `running` writes, or writes what one of them reads.
bool conflicts(const Dispatch& next, std::span<const Dispatch> running) {
  for (const Dispatch& other : running) {
    for (const Binding& theirs : other.bindings) {
      const auto clashes = [&](const Binding& own) {
        return (own.is_written || theirs.is_written) && own.region.overlaps(theirs.region);
      };
      if (std::ranges::any_of(next.bindings, clashes)) return true;
    }
  }
  return running.size() >= kMostOverlapping;
}

bool is_skipped(const Recording& recording, const RecordedLaunch& launch) {
  if (!launch.is_skipped_in_place) return false;
  const Region& from = recording.storages[launch.uses[0].storage].region;
  const Region& to = recording.storages[launch.uses.back().storage].region;
  return from.memory == to.memory && from.offset == to.offset;
}

size_t last_node(const Submission& submission) {
  return submission.dispatches.empty() ? 0 : static_cast<size_t>(submission.dispatches.back().node);
}

}  // namespace

// Every binding needs memory. One that isn't used gets what the dispatch reads or writes anyway.
void CommandList::add_bindings(const Recording& recording, const RecordedLaunch& launch, Memory* tables,
                               const Region& status) {
  const Binding parameters{{tables, launch.parameter_offset, launch.parameter_bytes}};
  const auto* written = std::ranges::find_if(launch.uses, &RecordedLaunch::Use::is_written);
  const Binding result{recording.storages[written->storage].region, true};
  bindings_.push_back(parameters);
  bindings_.push_back(launch.may_report ? Binding{status, true} : result);
  for (const auto& [storage, is_written] : launch.uses) {
    const Binding& unused = is_written ? result : parameters;
    bindings_.push_back(storage != kNoStorage ? Binding{recording.storages[storage].region, is_written} : unused);
  }
}

void CommandList::record(const Recording& recording, Memory* tables, const Region& status,
                         const WorkLimits& work_limits, bool is_profiled) {
  is_profiled_ = is_profiled;
  is_timed_ = is_profiled && gpu_.driver().can_time();
  bindings_.clear();
  for (const RecordedLaunch& launch : recording.launches) {
    if (!is_skipped(recording, launch)) add_bindings(recording, launch, tables, status);
  }

  dispatches_.clear();
  std::vector<size_t> starts{0};
  std::span<const Binding> bindings = bindings_;
  size_t finished = 0;
  double flops = 0;
  for (const RecordedLaunch& launch : recording.launches) {
    if (is_skipped(recording, launch)) continue;
    const double flops_each = std::max(launch.flops / static_cast<double>(launch.groups), 1.0);
    const auto most = static_cast<int64_t>(
        std::clamp(work_limits.dispatch_flops / flops_each, 1.0, static_cast<double>(gpu_.limits().group_count)));
    for (int64_t first = 0; first < launch.groups; first += most) {
      Dispatch dispatch{&launch.kernel, bindings.first(launch.kernel.binding_count), static_cast<int32_t>(first),
                        static_cast<int32_t>(launch.node),
                        static_cast<uint32_t>(std::min(most, launch.groups - first))};
      dispatch.waits = conflicts(dispatch, std::span(dispatches_).subspan(finished));
      if (dispatch.waits) finished = dispatches_.size();
      const double own_flops = flops_each * dispatch.groups;
      if (dispatches_.size() > starts.back() &&
          (flops + own_flops > work_limits.submission_flops ||
           (is_profiled && !is_timed_ && dispatch.node != dispatches_.back().node))) {
        starts.push_back(dispatches_.size());
        flops = 0;
      }
      flops += own_flops;
      dispatches_.push_back(dispatch);
    }
    bindings = bindings.subspan(launch.kernel.binding_count);
  }
  starts.push_back(dispatches_.size());

  submissions_.clear();
  for (size_t i = 0; i + 1 < starts.size(); ++i)
    submissions_.push_back({.dispatches = std::span(dispatches_).subspan(starts[i], starts[i + 1] - starts[i])});
  submissions_.front().before = before;
  submissions_.back().after = after;
  if (!commands_) commands_ = gpu_.driver().create_commands();
  commands_->record(submissions_, is_timed_);
}

void CommandList::submit(size_t submission) {
  const std::span<const HostCopy> none;
  commands_->submit(submission, submission == 0 ? uploads : none,
                    submission + 1 == submissions_.size() ? downloads : none);
}

void CommandList::finish(size_t submission, const sdk::RunControl* control) {
  commands_->wait(submission);
  if (control == nullptr) return;
  const tenon_run_control& abi = *control->abi();
  abi.note_progress(abi.context, last_node(submissions_[submission]));
  if (!is_timed_) return;
  const std::span<const Dispatch> dispatches = submissions_[submission].dispatches;
  const std::vector<double> times = commands_->times(submission);
  double seconds = 0;
  for (size_t i = 0; i < times.size(); ++i) {
    seconds += times[i];
    if (i + 1 == times.size() || dispatches[i + 1].node != dispatches[i].node)
      abi.note_time(abi.context, static_cast<size_t>(dispatches[i].node), std::exchange(seconds, 0));
  }
}

void CommandList::play(const sdk::RunControl* control) try {
  for (size_t i = 0; i < submissions_.size(); ++i) {
    if (is_profiled_ && !is_timed_) {
      control->step(last_node(submissions_[i]), [&] {
        submit(i);
        commands_->wait(i);
      });
      continue;
    }
    if (control != nullptr) control->throw_if_cancelled();
    if (i == 0) submit(0);
    if (i + 1 < submissions_.size()) submit(i + 1);
    finish(i, control);
  }
} catch (...) {
  commands_->drain();
  throw;
}

}  // namespace tenon::gpu
