#include "server.hpp"

#include "platform/process.hpp"

namespace tenon::worker {
namespace {

// An app that runs small models back to back sends the next request within this time.
constexpr std::chrono::microseconds kSpinAfterRun{200};
constexpr size_t kMostLogLines = 1000;
constexpr size_t kLongestLogLine = 4096;

// Of the call that this thread is serving.
thread_local int64_t memory_room = 0;
thread_local int64_t memory_change = 0;

void count_memory(const char* /*device_id*/, int64_t bytes) {
  if (bytes > 0 && memory_change + bytes > memory_room) fail_over_budget(bytes, memory_room - memory_change);
  if (bytes > 0) note_allocation(static_cast<size_t>(bytes));
  memory_change += bytes;
}

void wait_for_ever(const Channel& channel, Channel::For what) { channel.wait(what, Milliseconds(-1)); }

}  // namespace

void Server::serve(Channel channel) noexcept {
  Conversation own{MessageSocket(std::move(channel))};
  const auto converse = [&] {
    for (Call call = Call::kLoad;;) {
      Decoder request = own.socket.receive(
          wait_for_ever, call == Call::kRun && own.run.spins ? kSpinAfterRun : Clock::duration(), SIZE_MAX / 2);
      call = request.read<Call>();
      memory_room = request.read<int64_t>();
      memory_change = 0;
      if (call != Call::kRelease) forget_shortages();
      Outcome outcome;
      own.results.clear();
      outcome.status = sdk::catch_all([&] { answer(call, request, own); },
                                      [&](tenon_status, const char* text) { outcome.message = text; });
      for (const Holder& holder : own.holders) {
        if (holder.block) holder.block->end_run();
      }
      own.holders.clear();
      outcome.memory_change = memory_change;
      if (call == Call::kRelease) continue;
      {
        const std::lock_guard lock(mutex_);
        outcome.log.swap(log_);
      }
      std::string& reply = own.socket.begin();
      encode(reply, outcome);
      if (outcome.status == TENON_OK) reply += own.results;
      own.socket.send(wait_for_ever);
    }
  };
  // A socket that merely closed would look like a crash to the host.
  if (sdk::catch_all(converse, [](tenon_status, const char*) {}) == TENON_OUT_OF_MEMORY) exit_exhausted();
}

void Server::answer(Call call, Decoder& request, Conversation& own) {
  switch (call) {
    case Call::kLoad: return load(request, own.results);
    case Call::kList: return list(request, own.results);
    case Call::kOpen: return open(request);
    case Call::kSupports:
      return encode(own.results, locked(link_)->reasons_to_decline(receive_graph(request, own.socket)->abi()));
    case Call::kPrepare: {
      const auto id = request.read<ObjectId>();
      const ThreadPool::Run keep_workers_awake(*locked(pool_));
      const auto program = std::make_shared<Program>(locked(link_), request, own.socket);
      encode(own.results, program->link->shared_inputs(program->handle.get(), program->graph->abi()->output_count));
      return add(id, program);
    }
    case Call::kRun: return run(request, own);
    case Call::kAttach: {
      const auto id = request.read<ObjectId>();
      return add(id, Block::map(own.socket.take_handle(), request.read<bool>()));
    }
    case Call::kRelease:
      for (const ObjectId id : request.read<std::vector<ObjectId>>()) release(id);
      return;
    default: return use_buffer(call, request, own);
  }
}

void Server::load(Decoder& request, std::string& results) {
  if (request.read<uint32_t>() != kProtocol) unsupported("tenon-worker is from another version of Tenon");
  const auto given = request.read<LoadRequest>();
  const auto pool = std::make_shared<ThreadPool>(given.threads);
  const Log log = [this](tenon_log_level level, const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (log_.size() < kMostLogLines) log_.push_back({level, text.substr(0, kLongestLogLine)});
  };
  const tenon_plugin* table = load_plugin_table(path_from_utf8(given.file));
  if (content_id(path_from_utf8(given.file)) != given.build) fail(TENON_NOT_FOUND, "the plugin's file has changed");
  const auto plugin = std::make_shared<const Plugin>(
      table,
      std::make_unique<LentServices>(given.name, pool, log, FileCache(path_from_utf8(given.cache_folder), given.build),
                                     count_memory, find_extension));
  const sdk::DriverList drivers = plugin->list_drivers();
  encode(results, LoadReply{plugin->info(), drivers.names, drivers.watched_paths, drivers.watched_variables});
  const std::lock_guard lock(mutex_);
  pool_ = pool;
  plugin_ = plugin;
}

void Server::list(Decoder& request, std::string& results) {
  const auto driver = request.read<std::string>();
  if (!driver.empty()) locked(plugin_)->select_driver(driver);
  std::vector<ListedDevice> devices;
  for (const sdk::DeviceInfo& device : locked(plugin_)->list_devices())
    devices.push_back({device.id, driver, device.facts});
  encode(results, devices);
}

void Server::open(Decoder& request) {
  const sdk::OpenArgs args{request.read<std::string>(), request.read<Properties>(), request.read<std::string>()};
  const auto link = std::make_shared<Link>(locked(plugin_), args);
  const std::lock_guard lock(mutex_);
  link_ = link;
}

void Server::run(Decoder& request, Conversation& own) {
  request.into(own.run);
  const Handle memory = own.run.brings_memory ? own.socket.take_handle() : Handle();
  std::shared_ptr<WorkerExecution> execution = find<WorkerExecution>(own.run.execution);
  if (!execution) {
    const std::shared_ptr<Program> program = find<Program>(own.run.program);
    if (!program) fail(TENON_FAILED, "the program has been released");
    execution = std::make_shared<WorkerExecution>(program);
    add(own.run.execution, execution);
  }
  if (memory) execution->use_memory(memory);
  for (const OperandPlace& place : own.run.operands) {
    const auto& [buffer, block] =
        own.holders.emplace_back(Holder{place.buffer != 0 ? find<Buffer>(place.buffer) : nullptr,
                                        place.block != 0 ? find<Block>(place.block) : nullptr});
    if ((place.buffer != 0 && !buffer) || (place.block != 0 && !block))
      fail(TENON_FAILED, "an operand's memory has been released");
    if (block) block->begin_run();
  }
  const ThreadPool::Run keep_workers_awake(*locked(pool_));
  if (own.run.binds) execution->bind(request);
  execution->run(own.run, own.holders, own.results);
}

void Server::use_buffer(Call call, Decoder& request, Conversation& own) {
  const LinkPtr link = locked(link_);
  const tenon_plugin& steps = link->steps();
  const auto id = request.read<ObjectId>();
  if (call == Call::kCreateBuffer) {
    auto handle = create_in_plugin(steps.release_buffer, steps.create_buffer, link->handle(), request.read<uint64_t>());
    return add(id, std::make_shared<Buffer>(Buffer{link, std::move(handle)}));
  }
  const SharedMemory memory(own.socket.take_handle(), true);
  const auto bytes = request.read<uint64_t>();
  const std::shared_ptr<Buffer> buffer = find<Buffer>(id);
  if (!buffer) fail(TENON_FAILED, "the buffer has been released");
  if (call == Call::kUpload) return call_plugin(steps.upload, buffer->handle.get(), memory.data(), bytes);
  call_plugin(steps.download, buffer->handle.get(), memory.data(), bytes);
}

template <class T>
std::shared_ptr<T> Server::find(ObjectId id) {
  const std::lock_guard lock(mutex_);
  const auto found = objects_.find(id);
  return found != objects_.end() ? std::get<std::shared_ptr<T>>(found->second) : nullptr;
}

void Server::add(ObjectId id, Object object) {
  const std::lock_guard lock(mutex_);
  objects_.emplace(id, std::move(object));
}

// The plugin is called with no lock held, since it may log, or hang.
void Server::release(ObjectId id) {
  std::unique_lock lock(mutex_);
  const auto gone = objects_.extract(id);
  lock.unlock();
}

void Server::release_everything() {
  std::unique_lock lock(mutex_);
  const auto gone = std::tuple(std::exchange(plugin_, {}), std::exchange(link_, {}), std::exchange(objects_, {}));
  lock.unlock();
}

}  // namespace tenon::worker
