#include "player.hpp"

#include <utility>

#include "tenon/sdk/charge.hpp"

namespace tenon::gpu {
namespace {

using Kind = Storage::Kind;

constexpr uint64_t kParameterBytes = (kParameterWords + kHints) * 4;

// Whether `next` touches what one of `running` writes, or writes what one of them reads.
bool conflicts(const Dispatch& next, std::span<const Dispatch> running) {
  const auto writes_into = [](const Dispatch& writer, const Dispatch& other) {
    return std::ranges::any_of(other.regions, [&](const Region& region) {
      return writer.regions[kResult].overlaps(region) || writer.regions[kStatus].overlaps(region);
    });
  };
  return std::ranges::any_of(
      running, [&](const Dispatch& other) { return writes_into(other, next) || writes_into(next, other); });
}

}  // namespace

void Player::load(Recorder& recorder) {
  script_.upload = place_in_row(recorder, Kind::kUpload, uploads_, Use::kUpload);
  script_.download = place_in_row(recorder, Kind::kDownload, downloads_, Use::kDownload);
  place_in_row(recorder, Kind::kExchange, exchanges_, Use::kDevice);
  find_lifetimes(recorder);
  place_arena(recorder);
  write_tables(recorder);
  list_dispatches(recorder);
  if (!commands_) commands_ = gpu_.driver().create_commands();
  commands_->record(script_);
}

Memory* Player::reserve(Pool& pool, uint64_t bytes, Use use) {
  if (bytes > pool.capacity) {
    // What grew once tends to grow again.
    const uint64_t wanted =
        std::max(bytes, std::min(pool.capacity + pool.capacity / 4, gpu_.limits().allocation_bytes));
    pool = {};
    pool.capacity =
        sdk::allocate_within_budget(bytes, wanted, [&](uint64_t size) { pool.memory = gpu_.allocate(size, use); });
  }
  return pool.memory.get();
}

Region Player::place_in_row(Recorder& recorder, Kind kind, Pool& pool, Use use) {
  uint64_t total = 0;
  for (Storage& storage : recorder.storages_) {
    if (storage.kind != kind) continue;
    storage.region.offset = sdk::round_up(total, gpu_.limits().alignment);
    total = storage.region.offset + storage.region.bytes;
  }
  Memory* memory = reserve(pool, total, use);
  for (Storage& storage : recorder.storages_) {
    if (storage.kind == kind) storage.region.memory = memory;
  }
  return {memory, 0, total};
}

void Player::find_lifetimes(const Recorder& recorder) {
  temporaries_.clear();
  for (size_t i = 0; i < recorder.storages_.size(); ++i)
    temporaries_.push_back({{SIZE_MAX, 0, recorder.storages_[i].region.bytes}, i});
  for (size_t step = 0; step < recorder.launches_.size(); ++step) {
    const auto touch = [&](size_t storage) {
      if (storage == kNoStorage || recorder.storages_[storage].kind != Kind::kArena) return;
      sdk::Block& block = temporaries_[storage].block;
      block.first = std::min(block.first, step);
      block.last = step;
    };
    std::ranges::for_each(recorder.launches_[step].inputs, touch);
    touch(recorder.launches_[step].result);
  }
  std::erase_if(temporaries_, [](const Temporary& each) { return each.block.first == SIZE_MAX; });
  std::ranges::sort(temporaries_, {}, [](const Temporary& each) { return std::pair(each.block.first, each.storage); });
}

// What doesn't fit within one allocation is planned again, for the next.
void Player::place_arena(Recorder& recorder) {
  const uint64_t limit = gpu_.limits().allocation_bytes;
  for (size_t arena = 0; !temporaries_.empty(); ++arena) {
    blocks_.clear();
    for (const Temporary& each : temporaries_) blocks_.push_back(each.block);
    planner_.plan(blocks_, gpu_.limits().alignment);
    uint64_t total = 0;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      temporaries_[i].block = blocks_[i];
      if (const uint64_t end = blocks_[i].offset + blocks_[i].bytes; end <= limit) total = std::max(total, end);
    }
    arenas_.resize(std::max(arenas_.size(), arena + 1));
    Memory* memory = reserve(arenas_[arena], total, Use::kDevice);
    std::erase_if(temporaries_, [&](const Temporary& each) {
      recorder.storages_[each.storage].region = {memory, each.block.offset, each.block.bytes};
      return each.block.offset + each.block.bytes <= limit;
    });
  }
}

uint64_t Player::parameter_stride() const { return sdk::round_up(kParameterBytes, gpu_.limits().alignment); }

// The parameters of each launch, and then the tables.
void Player::write_tables(Recorder& recorder) {
  const uint64_t first_table = recorder.launches_.size() * parameter_stride();
  const uint64_t total = first_table + recorder.tables_.size() * 4;
  if (total == 0) return;
  Memory* memory = reserve(tables_, total, Use::kDevice);
  memory->write(0, total, [&](std::byte* to) {
    for (const Launch& launch : recorder.launches_) {
      int32_t* hints = std::ranges::copy(launch.parameters, reinterpret_cast<int32_t*>(to)).out;
      std::copy_n(launch.kernel.constants.begin() + 1, kHints, hints);
      to += parameter_stride();
    }
    std::ranges::copy(recorder.tables_, reinterpret_cast<int32_t*>(to));
  });
  for (Storage& storage : recorder.storages_) {
    if (storage.kind == Kind::kTable)
      storage.region = {memory, first_table + storage.first_word * 4, storage.region.bytes};
  }
}

void Player::list_dispatches(const Recorder& recorder) {
  dispatches_.resize(recorder.launches_.size());
  script_.submissions.clear();
  nodes_.assign(1, 0);
  dispatch_nodes_.clear();
  const std::span<const Dispatch> all = dispatches_;
  size_t submitted = 0;
  size_t finished = 0;
  double flops = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const Launch& launch = recorder.launches_[i];
    const auto region_of = [&](size_t storage) { return recorder.storages_[storage].region; };
    Dispatch& dispatch = dispatches_[i];
    dispatch = {.kernel = launch.kernel, .groups = static_cast<uint32_t>(launch.groups)};
    // Every binding needs memory. One that isn't used gets what the dispatch reads or writes anyway.
    dispatch.regions.fill({tables_.memory.get(), i * parameter_stride(), kParameterBytes});
    for (size_t k = 0; k < launch.inputs.size(); ++k) {
      if (launch.inputs[k] != kNoStorage) dispatch.regions[kInput0 + k] = region_of(launch.inputs[k]);
    }
    dispatch.regions[kResult] = region_of(launch.result);
    dispatch.regions[kStatus] = region_of(launch.may_fail ? kStatusStorage : launch.result);

    dispatch.waits = conflicts(dispatch, all.subspan(finished, i - finished));
    if (dispatch.waits) finished = i;
    const auto node = static_cast<size_t>(launch.parameters[2]);
    if (i > submitted && (flops + launch.flops > gpu_.options().submission_flops ||
                          (is_profiled_ && !script_.is_timed && node != nodes_.back()))) {
      nodes_.emplace_back();
      script_.submissions.push_back(all.subspan(submitted, i - submitted));
      submitted = i;
      flops = 0;
    }
    flops += launch.flops;
    nodes_.back() = node;
    dispatch_nodes_.push_back(node);
  }
  script_.submissions.push_back(all.subspan(submitted));
}

void Player::upload(const std::function<void(std::byte*)>& fill) {
  if (script_.upload.bytes != 0) script_.upload.memory->write(0, script_.upload.bytes, fill);
}

void Player::download(const std::function<void(const std::byte*)>& take) {
  if (script_.download.bytes != 0) script_.download.memory->read(script_.download.bytes, take);
}

void Player::set_profiled(const Recorder& recorder, bool is_profiled) {
  if (std::exchange(is_profiled_, is_profiled) == is_profiled) return;
  script_.is_timed = is_profiled && commands_->can_time();
  list_dispatches(recorder);
  commands_->record(script_);
}

void Player::run(size_t submission, std::span<const Copy> before, std::span<const Copy> after,
                 sdk::RunControl control) {
  if (!script_.is_timed) return control.step(nodes_[submission], [&] { run(submission, before, after); });
  control.throw_if_cancelled();
  run(submission, before, after);
  const tenon_run_control& abi = *control.abi();
  abi.note_progress(abi.context, nodes_[submission]);
  auto at = static_cast<size_t>(script_.submissions[submission].data() - dispatches_.data());
  const std::vector<double> times = commands_->times(submission);
  double seconds = 0;
  for (size_t i = 0; i < times.size(); ++i, ++at) {
    seconds += times[i];
    if (i + 1 == times.size() || dispatch_nodes_[at + 1] != dispatch_nodes_[at])
      abi.note_time(abi.context, dispatch_nodes_[at], std::exchange(seconds, 0));
  }
}

}  // namespace tenon::gpu
