// A recording with every address filled in, as commands: cut into submissions, with barriers where memory overlaps.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

// The most work in one submission, and in one dispatch.
struct WorkLimits {
  double submission_flops = 0;
  double dispatch_flops = 0;
};

class CommandList {
 public:
  explicit CommandList(Gpu& gpu) : gpu_(gpu) {}

  // What comes before the first launch and after the last. The caller fills these in.
  std::vector<HostCopy> uploads;
  std::vector<Copy> before;
  std::vector<Copy> after;
  std::vector<HostCopy> downloads;

  // `tables` has the recording's, and `status` is where kernels report. A profile goes by the device's timestamps. On
  // one that has none, each submission holds the work of one node.
  void record(const Recording& recording, Memory* tables, const Region& status, const WorkLimits& work_limits,
              bool is_profiled);

  // It keeps a submission queued behind the one that runs. `control` may be NULL.
  void play(const sdk::RunControl* control);

  size_t submission_count() const { return submissions_.size(); }

 private:
  void add_bindings(const Recording& recording, const RecordedLaunch& launch, Memory* tables, const Region& status);
  void submit(size_t submission);
  void finish(size_t submission, const sdk::RunControl* control);

  Gpu& gpu_;
  std::vector<Binding> bindings_;
  std::vector<Dispatch> dispatches_;
  std::vector<Submission> submissions_;
  bool is_profiled_ = false;
  bool is_timed_ = false;
  std::unique_ptr<Commands> commands_;
};

}  // namespace tenon::gpu
