#include "remote/worker.hpp"

#include <set>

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
void never_wait(const Channel& /*channel*/, Channel::For /*what*/) { throw ChannelClosed(); }

bool compiles(Call call) { return call == Call::kSupports || call == Call::kPrepare; }

Outcome read_outcome(Decoder& reply) {
  auto outcome = reply.read<Outcome>();
  if (outcome.status < TENON_OK || outcome.status > TENON_OVER_BUDGET) throw Malformed();
  if (outcome.memory_change < -kMostMemory || outcome.memory_change > kMostMemory) throw Malformed();
  if (outcome.status != TENON_OK && outcome.message.empty()) throw Malformed();
  return outcome;
}

}  // namespace

class Worker::Caller {
 public:
  Caller(Worker& worker, const char* activity) : worker_(worker), activity_(activity) {
    const std::lock_guard lock(worker_.mutex_);
    worker_.callers_.push_back(activity_);
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() {
    const std::lock_guard lock(worker_.mutex_);
    worker_.callers_.erase(std::ranges::find(worker_.callers_, activity_));
  }

 private:
  Worker& worker_;
  const char* activity_;
};

Worker::Worker(const Path& program, std::string backend, Log log) : backend_(std::move(backend)), log_(std::move(log)) {
  auto [ours, theirs] = Channel::make_pair();
  process_.emplace(program, theirs);
  control_.emplace(std::move(ours));
}

Worker::~Worker() {
  waiters_.reset();
  control_.reset();
  process_->stop(kTimeToExit);
  sdk::catch_all([&] { log_output(); }, [](tenon_status, const char*) {});
}

std::unique_ptr<MessageSocket> Worker::new_socket() {
  auto [ours, theirs] = control_->channel().make_sibling();
  control_->begin();
  control_->send(never_wait, std::array{theirs.handle().get()});
  return std::make_unique<MessageSocket>(std::move(ours));
}

std::unique_ptr<MessageSocket> Worker::take_socket() {
  const std::lock_guard lock(mutex_);
  if (!loss_.empty()) throw ChannelClosed();
  if (idle_.empty()) return new_socket();
  std::unique_ptr<MessageSocket> socket = std::move(idle_.back());
  idle_.pop_back();
  return socket;
}

template <class Body>
void Worker::guard_against_loss(const PendingCall& pending, const Body& body) {
  try {
    body();
  } catch (const ChannelClosed&) {
    lose(pending.activity, {});
  } catch (const Malformed&) {
    lose(pending.activity, {"sent a malformed reply"});
  } catch (const TimedOut&) {
    lose(pending.activity, {concat("timed out after ", pending.watchdog.timeout().count(), " ms")});
  }
}

void Worker::exchange(const Request& request, const std::function<void(std::string&)>& write,
                      const std::function<void(Decoder&)>& read) {
  wait_for_abandoned(request.call);
  const Caller caller(*this, request.activity);
  PendingCall pending{request.call, request.activity, request.most_reply_bytes, {request.timeout, request.signals}};
  Outcome outcome;
  try {
    guard_against_loss(pending, [&] {
      pending.socket = take_socket();
      std::string& message = pending.socket->begin();
      encode(message, request.call);
      encode(message, request.charge != nullptr ? request.charge->room() : INT64_MAX);
      write(message);
      outcome = send_and_receive(pending, request, read);
    });
  } catch (const Abandoned&) {
    if (!pending.socket->has_sent_nothing()) abandon(std::move(pending), request.objects);
    throw;
  }
  complete(pending, outcome);
  if (outcome.status != TENON_OK) fail(outcome.status, to_valid_utf8(outcome.message));
}

Outcome Worker::send_and_receive(PendingCall& pending, const Request& request,
                                 const std::function<void(Decoder&)>& read) {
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
    watch(pending, what);
  };
  pending.socket->send(std::cref(wait), request.handles);
  Decoder reply = pending.socket->receive(std::cref(wait), request.spin, request.most_reply_bytes);
  Outcome outcome = read_outcome(reply);
  if (request.charge != nullptr) request.charge->add(outcome.memory_change);
  if (outcome.status == TENON_CANCELLED && !cancelled_at) outcome.status = TENON_FAILED;
  if (outcome.status == TENON_OK) read(reply);
  reply.expect_end();
  return outcome;
}

// Waits a moment for the socket, and throws if the worker has ended or been silent for too long.
void Worker::watch(PendingCall& pending, Channel::For what) {
  const Channel& channel = pending.socket->channel();
  if (channel.wait(what, kCancelCheck)) return;
  log_output();
  const std::lock_guard lock(mutex_);
  const bool has_ended = process_->has_ended();
  const bool is_late = pending.watchdog.has_run_out();
  // The reply may have come meanwhile.
  if ((!has_ended && !is_late) || channel.wait(what, Milliseconds(0))) return;
  if (has_ended) throw ChannelClosed();
  throw TimedOut();
}

void Worker::complete(PendingCall& pending, const Outcome& outcome) {
  for (const LogLine& line : outcome.log)
    log_(std::clamp<int>(line.level, TENON_LOG_DEBUG, TENON_LOG_ERROR), to_valid_utf8(line.text));
  if (pending.call != Call::kRun) log_output();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(pending.socket));
  if (outcome.status == TENON_DEVICE_LOST && loss_.empty()) {
    loss_ = to_valid_utf8(outcome.message);
    process_->stop(Milliseconds(0));
  }
}

// A worker that nobody can watch has to go, or later calls could overtake this one.
void Worker::abandon(PendingCall pending, std::span<const ObjectId> objects) {
  const char* const activity = pending.activity;
  const auto hand_over = [&] {
    std::list<PendingCall> added;
    added.emplace_back(std::move(pending)).objects.assign(objects.begin(), objects.end());
    const std::lock_guard lock(mutex_);
    waiters_->start([this, entry = added.begin()] {
      { const std::lock_guard handed_over(mutex_); }
      sdk::catch_all([&] { await_abandoned(*entry); }, [](tenon_status, const char*) {});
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
void Worker::await_abandoned(PendingCall& pending) {
  const auto wait = [&](const Channel& /*channel*/, Channel::For what) {
    throw_if_cancelled();
    watch(pending, what);
  };
  guard_against_loss(pending, [&] {
    pending.socket->send(wait);
    Decoder reply = pending.socket->receive(wait, {}, pending.most_reply_bytes);
    complete(pending, read_outcome(reply));
  });
}

// So the worker never has more to do than its callers may ask at once, and nothing overtakes a write to a buffer.
void Worker::wait_for_abandoned(Call call) {
  const auto is_alike = [call](const PendingCall& other) { return compiles(other.call) == compiles(call); };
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

std::string Worker::activities_in_flight(const char* own) const {
  std::set<std::string> all(callers_.begin(), callers_.end());
  all.insert(own);
  for (const PendingCall& each : abandoned_) all.insert(each.activity);
  return join({all.begin(), all.end()}, " and ");
}

// With no `cause`, the way in which the process ended is the cause. Any call in flight may have ended it, whichever of
// them notices first.
void Worker::lose(const char* activity, Ending cause) {
  const std::string last_words = log_output();
  const std::lock_guard lock(mutex_);
  if (loss_.empty()) {
    const Ending ending = process_->stop(cause.text.empty() ? kTimeToEnd : Milliseconds(0));
    const std::string activities = cause.text.empty() ? activities_in_flight(activity) : activity;
    if (cause.text.empty()) cause = ending;
    is_blameless_ = cause.is_blameless;
    loss_ = concat("the worker ", cause.text.empty() ? "closed its channel" : cause.text, " while ", activities);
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
                               [id](const PendingCall& each) { return std::ranges::count(each.objects, id) != 0; });
  };
  const auto post = [&] {
    if (!loss_.empty()) return unreleased_.clear();
    for (ptrdiff_t free = std::ssize(std::ranges::partition(unreleased_, is_in_use)); free > 0;) {
      if (!releases_) releases_ = new_socket();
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
