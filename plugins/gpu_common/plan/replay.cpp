#include "plan/replay.hpp"

#include <chrono>
#include <cmath>
#include <utility>

namespace tenon::gpu {
namespace {

using Kind = Storage::Kind;

constexpr size_t kMostScripts = 4;

// Until a run has been timed: a few hundredths of a second on the slowest GPU of each kind.
constexpr double kDiscreteSubmissionFlops = 2e10;
constexpr double kOtherSubmissionFlops = 4e9;

// A run can be cancelled between submissions. A dispatch is only cut where it would near a watchdog's two seconds.
constexpr double kSubmissionSeconds = 0.05;
constexpr double kDispatchSeconds = 0.5;

// A small run that seems slower than this has been waiting for something else, such as a late compilation.
constexpr double kLeastFlopsPerSecond = 4e8;

WorkLimits within_options(const Gpu& gpu, const WorkLimits& work_limits) {
  const double most = gpu.options().most_submission_flops.value_or(HUGE_VAL);
  return {std::min(work_limits.submission_flops, most), std::min(work_limits.dispatch_flops, most)};
}

// Regions side by side in a pool, whose memory is only known once they all are.
class Row {
 public:
  explicit Row(uint64_t alignment) : alignment_(alignment) {}

  void add(Region& region, uint64_t bytes) {
    region = {nullptr, sdk::round_up(total_, alignment_), bytes};
    total_ = region.offset + bytes;
    regions_.push_back(&region);
  }

  // Returns the memory's id.
  uint64_t place_in(GrowingBuffer& pool) const {
    Memory* memory = pool.reserve(total_);
    for (Region* region : regions_) region->memory = memory;
    return memory != nullptr ? memory->id() : 0;
  }

 private:
  uint64_t alignment_;
  uint64_t total_ = 0;
  std::vector<Region*> regions_;
};

}  // namespace

void compile_kernels(Recorder& recorder) {
  std::vector<Kernel> kernels;
  kernels.reserve(recorder.recording().launches.size());
  for (const RecordedLaunch& launch : recorder.recording().launches) kernels.push_back(launch.kernel);
  recorder.gpu().compile(std::move(kernels));
}

Replay::Replay(Gpu& gpu, Budget budget)
    : gpu_(gpu),
      arena_(gpu, budget),
      tables_(gpu, Use::kDevice, budget),
      ports_(gpu, Use::kDevice, budget),
      uploads_(gpu, Use::kUpload, budget),
      downloads_(gpu, Use::kDownload, budget) {
  const double flops = gpu.limits().is_discrete ? kDiscreteSubmissionFlops : kOtherSubmissionFlops;
  work_limits_ = within_options(gpu, {flops, flops});
}

void Replay::load(Recorder& recorder) {
  forget_command_lists();
  recording_ = &recorder.recording();
  status_storage_ = kNoStorage;
  if (std::ranges::any_of(recording_->launches, &RecordedLaunch::may_report)) {
    const Dims words{std::ssize(status_)};
    const Tensor status = recorder.allocate(TENON_U32, words);
    recorder.add_output(status);
    status_storage_ = status.storage;
    zeros_storage_ = recorder.table(TENON_U32, words, Status{}.data()).storage;
  }
  arena_.place(*recording_);
  table_memory_ = tables_.reserve(recording_->tables.size());
  gpu_.upload({table_memory_, 0, recording_->tables.size()}, recording_->tables.data());
  for (Storage& storage : recording_->storages) {
    if (storage.kind == Kind::kTable) storage.region.memory = table_memory_;
  }
  compile_kernels(recorder);
  flops_ = 0;
  for (const RecordedLaunch& launch : recording_->launches) flops_ += launch.flops;
  least_seconds_ = HUGE_VAL;
}

void Replay::forget_command_lists() {
  for (Entry& entry : entries_) entry.is_recorded = false;
}

// Each port's storage is bound where it lies, or else gets room of its own. On a card the host's bytes pass through
// staging memory on their way to that.
void Replay::place_ports(Entry& entry) {
  const bool stages = gpu_.driver().needs_staging();
  const std::span<const Port> ports = recording_->ports;
  Row on_device(gpu_.limits().alignment);
  Row uploaded = on_device;
  Row downloaded = on_device;
  std::vector<Region> staged(ports.size());
  std::vector<bool> is_placed(recording_->storages.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    Storage& storage = recording_->storages[ports[i].storage];
    const Location& location = locations_[i];
    Row& near = storage.kind == Kind::kInput ? uploaded : downloaded;
    if (location.is_bindable) {
      storage.region = location.region.part(0, storage.region.bytes);
    } else if (!is_placed[ports[i].storage]) {
      (stages ? on_device : near).add(storage.region, storage.region.bytes);
    }
    is_placed[ports[i].storage] = true;
    if (stages && location.region.memory == nullptr) near.add(staged[i], ports[i].bytes);
  }
  const std::array memories{on_device.place_in(ports_), uploaded.place_in(uploads_), downloaded.place_in(downloads_)};
  if (std::exchange(port_memories_, memories) != memories) forget_command_lists();

  CommandList& command_list = entry.command_list;
  for (auto* list : {&command_list.before, &command_list.after}) list->clear();
  for (auto* list : {&command_list.uploads, &command_list.downloads}) {
    list->clear();
    list->reserve(ports.size());
  }
  entry.host_copies.clear();
  for (size_t i = 0; i < ports.size(); ++i) {
    if (locations_[i].is_bindable || ports[i].bytes == 0) continue;
    const Storage& storage = recording_->storages[ports[i].storage];
    const bool is_input = storage.kind == Kind::kInput;
    const bool is_on_host = locations_[i].region.memory == nullptr;
    const Region own = storage.region.part(ports[i].offset, ports[i].bytes);
    const Region other = !is_on_host ? locations_[i].region : stages ? staged[i] : own;
    if (is_on_host)
      entry.host_copies.emplace_back(
          i, &(is_input ? command_list.uploads : command_list.downloads).emplace_back(HostCopy{other}));
    if (is_on_host && !stages) continue;
    is_input ? command_list.before.push_back({other, own}) : command_list.after.push_back({own, other});
  }
}

void Replay::record(Entry& entry) {
  entry.is_recorded = false;
  try {
    place_ports(entry);
  } catch (...) {
    forget_command_lists();
    throw;
  }
  Region status;
  if (status_storage_ != kNoStorage) {
    status = recording_->storages[status_storage_].region;
    entry.command_list.before.push_back({recording_->storages[zeros_storage_].region, status});
  }
  entry.command_list.record(*recording_, table_memory_, status, work_limits_, entry.is_profiled);
  entry.keys = keys_;
  entry.is_recorded = true;
}

Replay::Entry& Replay::entry_for(bool is_profiled) {
  auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.is_recorded && entry.is_profiled == is_profiled && entry.keys == keys_;
  });
  if (found == entries_.end()) {
    found = std::ranges::find(entries_, false, &Entry::is_recorded);
    if (found == entries_.end() && entries_.size() < kMostScripts) entries_.emplace_back(gpu_);
    if (found == entries_.end()) found = std::prev(entries_.end());
    found->is_profiled = is_profiled;
    record(*found);
  }
  entries_.splice(entries_.begin(), entries_, found);
  return entries_.front();
}

// Recording costs time too, so the limits only change when they are far off. The least time so far can only fall, so it
// soon settles.
void Replay::adjust_work_limits(Entry& entry, double seconds) {
  if (seconds >= least_seconds_ || flops_ == 0) return;
  least_seconds_ = seconds;
  const double rate = std::max(flops_ / seconds, kLeastFlopsPerSecond);
  const WorkLimits measured = within_options(gpu_, {rate * kSubmissionSeconds, rate * kDispatchSeconds});
  const auto count = static_cast<double>(entry.command_list.submission_count());
  const bool is_too_fine = count > 1 &&
                           measured.submission_flops >= std::min(flops_, 4 * work_limits_.submission_flops) &&
                           measured.submission_flops > work_limits_.submission_flops;
  const bool is_too_coarse =
      seconds > count * kDispatchSeconds && 4 * measured.submission_flops < work_limits_.submission_flops;
  if (!is_too_fine && !is_too_coarse) return;
  work_limits_ = measured;
  forget_command_lists();
  record(entry);
}

Status Replay::run(std::span<const Location> locations, const sdk::RunControl* control) {
  status_ = {};
  locations_.assign(locations.begin(), locations.end());
  if (status_storage_ != kNoStorage) locations_.push_back({status_.data()});
  keys_.clear();
  for (const auto& [host, region, is_bindable] : locations_)
    keys_.push_back({region.memory != nullptr ? region.memory->id() : 0, region.offset, is_bindable});
  Entry& entry = entry_for(control != nullptr && control->is_profiled());
  for (const auto& [port, copy] : entry.host_copies) copy->host = static_cast<std::byte*>(locations_[port].host);

  const auto start = std::chrono::steady_clock::now();
  entry.command_list.play(control);
  if (!entry.is_profiled)
    adjust_work_limits(entry, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return status_;
}

}  // namespace tenon::gpu
