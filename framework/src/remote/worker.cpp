#include "remote/worker.hpp"

#include "base/text.hpp"

namespace tenon::core {
namespace {

constexpr Milliseconds kTimeToObey{80};
constexpr Milliseconds kTimeToExit{40};

// A process whose channel has closed is most likely ending. One that holds much memory takes a while to.
constexpr Milliseconds kTimeToEnd{1000};

constexpr size_t kLongestQuote = 200;
constexpr int64_t kMostMemory = int64_t{1} << 48;

struct TimedOut {};

// For a message of a few bytes, on a channel that has room.
void never_wait(const Channel& /*channel*/, Channel::For /*what*/) { throw LaneClosed(); }

bool compiles(Call call) { return call == Call::kSupports || call == Call::kPrepare; }

Outcome read_outcome(Decoder& reply) {
  auto outcome = reply.read<Outcome>();
  if (outcome.status < TENON_OK || outcome.status > TENON_OVER_BUDGET) throw Malformed();
  if (outcome.memory_change < -kMostMemory || outcome.memory_change > kMostMemory) throw Malformed();
  if (outcome.status != TENON_OK && outcome.message.empty()) throw Malformed();
  return outcome;
}

}  // namespace

Worker::Worker(const Path& program, std::string backend, Log log) : backend_(std::move(backend)), log_(std::move(log)) {
  auto [ours, theirs] = Channel::make_pair();
  process_.emplace(program, theirs);
  lifeline_.emplace(std::move(ours));
}

Worker::~Worker() {
  stand_ins_.reset();
  lifeline_.reset();
  process_->stop(kTimeToExit);
  sdk::catch_all([&] { log_output(); }, [](tenon_status, const char*) {});
}

std::unique_ptr<Lane> Worker::new_lane() {
  auto [ours, theirs] = lifeline_->channel().make_sibling();
  lifeline_->begin();
  lifeline_->send(never_wait, std::array{theirs.handle().get()});
  return std::make_unique<Lane>(std::move(ours));
}

std::unique_ptr<Lane> Worker::take_lane() {
  const std::lock_guard lock(mutex_);
  if (!loss_.empty()) throw LaneClosed();
  if (idle_.empty()) return new_lane();
  std::unique_ptr<Lane> lane = std::move(idle_.back());
  idle_.pop_back();
  return lane;
}

template <class Body>
void Worker::or_lose(const Flight& flight, const Body& body) {
  try {
    body();
  } catch (const LaneClosed&) {
    lose(flight.activity, {});
  } catch (const Malformed&) {
    lose(flight.activity, {"sent a malformed reply"});
  } catch (const TimedOut&) {
    lose(flight.activity, {concat("timed out after ", flight.watchdog.timeout().count(), " ms")});
  }
}

void Worker::exchange(const Request& request, const std::function<void(std::string&)>& write,
                      const std::function<void(Decoder&)>& read) {
  wait_for_abandoned(request.call);
  Flight flight{request.call, request.activity, request.most_reply_bytes, {request.timeout, request.signals}};
  Outcome outcome;
  try {
    or_lose(flight, [&] {
      flight.lane = take_lane();
      std::string& message = flight.lane->begin();
      encode(message, request.call);
      encode(message, request.charge != nullptr ? request.charge->room() : INT64_MAX);
      write(message);
      outcome = converse(flight, request, read);
    });
  } catch (const Abandoned&) {
    if (!flight.lane->has_sent_nothing()) abandon(std::move(flight), request.objects);
    throw;
  }
  land(flight, outcome);
  if (outcome.status != TENON_OK) fail(outcome.status, to_valid_utf8(outcome.message));
}

Outcome Worker::converse(Flight& flight, const Request& request, const std::function<void(Decoder&)>& read) {
  const tenon_run_control* control = request.control;
  std::optional<Clock::time_point> cancelled_at;
  const auto wait = [&](const Channel& /*channel*/, Channel::For what) {
    if (!cancelled_at && (is_cancelled() || (control != nullptr && control->is_cancelled(control->context) != 0))) {
      if (!request.signals) throw Abandoned();
      request.signals->cancelled = 1;
      cancelled_at = Clock::now();
    }
    if (cancelled_at && Clock::now() > *cancelled_at + kTimeToObey) throw Abandoned();
    if (control != nullptr && request.signals->progress != 0)
      control->note_progress(control->context, request.signals->node);
    watch(flight, what);
  };
  flight.lane->send(std::cref(wait), request.handles);
  Decoder reply = flight.lane->receive(std::cref(wait), request.spin, request.most_reply_bytes);
  Outcome outcome = read_outcome(reply);
  if (request.charge != nullptr) request.charge->add(outcome.memory_change);
  if (outcome.status == TENON_CANCELLED && !cancelled_at) outcome.status = TENON_FAILED;
  if (outcome.status == TENON_OK) read(reply);
  reply.expect_end();
  return outcome;
}

// Waits a moment for the lane, and throws if the worker has ended or been silent for too long.
void Worker::watch(Flight& flight, Channel::For what) {
  const Channel& channel = flight.lane->channel();
  if (channel.wait(what, kCancelCheck)) return;
  log_output();
  const std::lock_guard lock(mutex_);
  const bool has_ended = process_->has_ended();
  const bool is_late = flight.watchdog.has_run_out();
  // The reply may have come meanwhile.
  if ((!has_ended && !is_late) || channel.wait(what, Milliseconds(0))) return;
  if (has_ended) throw LaneClosed();
  throw TimedOut();
}

void Worker::land(Flight& flight, const Outcome& outcome) {
  for (const LogLine& line : outcome.log)
    log_(std::clamp<int>(line.level, TENON_LOG_DEBUG, TENON_LOG_ERROR), to_valid_utf8(line.text));
  if (flight.call != Call::kRun) log_output();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(flight.lane));
  if (outcome.status == TENON_DEVICE_LOST && loss_.empty()) {
    loss_ = to_valid_utf8(outcome.message);
    process_->stop(Milliseconds(0));
  }
}

// A worker that nobody can watch has to go, or later calls could overtake this one.
void Worker::abandon(Flight flight, std::span<const ObjectId> objects) {
  const char* const activity = flight.activity;
  const auto hand_over = [&] {
    std::list<Flight> added;
    added.emplace_back(std::move(flight)).objects.assign(objects.begin(), objects.end());
    const std::lock_guard lock(mutex_);
    stand_ins_->start([this, entry = added.begin()] {
      { const std::lock_guard handed_over(mutex_); }
      sdk::catch_all([&] { see_through(*entry); }, [](tenon_status, const char*) {});
      const std::lock_guard again(mutex_);
      abandoned_.erase(entry);
      send_releases();
      drained_.notify_all();
    });
    abandoned_.splice(abandoned_.end(), added);
  };
  if (sdk::catch_all(hand_over, [](tenon_status, const char*) {}) == TENON_OK) return;
  sdk::catch_all([&] { lose(activity, {"was ended for want of a thread", true}); }, [](tenon_status, const char*) {});
}

// What the call made is released next, so its results and its memory are of no interest.
void Worker::see_through(Flight& flight) {
  const auto wait = [&](const Channel& /*channel*/, Channel::For what) {
    throw_if_cancelled();
    watch(flight, what);
  };
  or_lose(flight, [&] {
    flight.lane->send(wait);
    Decoder reply = flight.lane->receive(wait, {}, flight.most_reply_bytes);
    land(flight, read_outcome(reply));
  });
}

// So the worker never has more to do than its callers may ask at once, and nothing overtakes a write to a buffer.
void Worker::wait_for_abandoned(Call call) {
  const auto is_alike = [call](const Flight& other) { return compiles(other.call) == compiles(call); };
  std::unique_lock lock(mutex_);
  while (loss_.empty() && std::ranges::any_of(abandoned_, is_alike)) {
    throw_if_cancelled();
    drained_.wait_for(lock, kCancelCheck);
  }
}

// Returns the last line.
std::string Worker::log_output() {
  std::string last;
  for (const std::string& line : split(process_->take_output(), '\n')) {
    if (trim(line).empty()) continue;
    last = to_valid_utf8(line);
    log_(TENON_LOG_DEBUG, concat(backend_, " printed: ", last));
  }
  return last;
}

// With no `cause`, the way in which the process ended is the cause.
void Worker::lose(const char* activity, Ending cause) {
  const std::string last_words = log_output();
  const std::lock_guard lock(mutex_);
  if (loss_.empty()) {
    const Ending ending = process_->stop(cause.text.empty() ? kTimeToEnd : Milliseconds(0));
    if (cause.text.empty()) cause = ending;
    is_blameless_ = cause.is_blameless;
    loss_ = concat("the worker ", cause.text.empty() ? "closed its channel" : cause.text, " while ", activity);
    if (!last_words.empty()) loss_ += "; it last printed " + quote(to_valid_utf8(last_words.substr(0, kLongestQuote)));
    idle_.clear();
  }
  fail(TENON_DEVICE_LOST, loss_);
}

void Worker::release(ObjectId id) noexcept {
  const std::lock_guard lock(mutex_);
  sdk::catch_all([&] { unreleased_.push_back(id); }, [](tenon_status, const char*) {});
  send_releases();
}

// What a busy worker has no room for waits for the next release, or for the worker's end.
void Worker::send_releases() noexcept {
  constexpr ptrdiff_t kMostAtOnce = 256;
  const auto is_in_use = [&](ObjectId id) {
    return std::ranges::any_of(abandoned_,
                               [id](const Flight& each) { return std::ranges::count(each.objects, id) != 0; });
  };
  const auto post = [&] {
    if (!loss_.empty()) return unreleased_.clear();
    for (ptrdiff_t free = std::ssize(std::ranges::partition(unreleased_, is_in_use)); free > 0;) {
      if (!releases_) releases_ = new_lane();
      if (!releases_->channel().wait(Channel::For::kSending, Milliseconds(0))) return;
      const ptrdiff_t count = std::min(free, kMostAtOnce);
      std::string& message = releases_->begin();
      encode(message, Call::kRelease);
      encode(message, INT64_MAX);
      encode(message, std::span(unreleased_).last(static_cast<size_t>(count)));
      releases_->send(never_wait);
      unreleased_.erase(unreleased_.end() - count, unreleased_.end());
      free -= count;
    }
  };
  sdk::catch_all(post, [](tenon_status, const char*) {});
}

}  // namespace tenon::core
