#include "remote/worker.hpp"

#include "base/text.hpp"

namespace tenon::core {
namespace {

constexpr Milliseconds kTimeToObey{80};
constexpr Milliseconds kTimeToExit{40};
constexpr size_t kLongestQuote = 200;
constexpr int64_t kMostMemory = int64_t{1} << 48;

struct TimedOut {};

// For a message of a few bytes, on a channel that has room.
void never_wait(const Channel& /*channel*/, Channel::For /*what*/) { throw LaneClosed(); }

// Decides how long one call may go on.
class Patience {
 public:
  explicit Patience(const Request& request) : request_(request), deadline_(Clock::now() + request.timeout) {}

  bool is_cancelled() const { return cancelled_at_.has_value(); }

  void check_cancellation() {
    const tenon_run_control* control = request_.control;
    if (!cancelled_at_ &&
        (core::is_cancelled() || (control != nullptr && control->is_cancelled(control->context) != 0))) {
      if (request_.signals == nullptr) throw Abandoned();
      request_.signals->cancelled = 1;
      cancelled_at_ = Clock::now();
    }
    if (cancelled_at_ && Clock::now() > *cancelled_at_ + kTimeToObey) throw Abandoned();
  }

  bool has_run_out() {
    const uint32_t progress = request_.signals != nullptr ? request_.signals->progress.load() : 0;
    if (std::exchange(progress_, progress) != progress) deadline_ = Clock::now() + request_.timeout;
    return Clock::now() > deadline_;
  }

 private:
  const Request& request_;
  Clock::time_point deadline_;
  std::optional<Clock::time_point> cancelled_at_;
  uint32_t progress_ = 0;
};

}  // namespace

Worker::Worker(const Path& program, std::string backend, Log log) : backend_(std::move(backend)), log_(std::move(log)) {
  auto [ours, theirs] = Channel::make_pair();
  process_.emplace(program, theirs);
  lifeline_.emplace(std::move(ours));
}

Worker::~Worker() {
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

void Worker::exchange(const Request& request, const std::function<void(std::string&)>& write,
                      const std::function<void(Decoder&)>& read) {
  std::unique_ptr<Lane> lane;
  Outcome outcome;
  try {
    lane = take_lane();
    std::string& message = lane->begin();
    encode(message, request.call);
    encode(message, request.charge != nullptr ? request.charge->room() : INT64_MAX);
    write(message);
    outcome = converse(*lane, request, read);
  } catch (const LaneClosed&) {
    lose(request, "");
  } catch (const Malformed&) {
    lose(request, "sent a malformed reply");
  } catch (const TimedOut&) {
    lose(request, concat("timed out after ", request.timeout.count(), " ms"));
  }
  for (const LogLine& line : outcome.log)
    log_(std::clamp<int>(line.level, TENON_LOG_DEBUG, TENON_LOG_ERROR), to_valid_utf8(line.text));
  if (request.call != Call::kRun) log_output();
  {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(lane));
    if (outcome.status == TENON_DEVICE_LOST && loss_.empty()) {
      loss_ = outcome.message;
      process_->stop(Milliseconds(0));
    }
  }
  if (outcome.status != TENON_OK) fail(outcome.status, to_valid_utf8(outcome.message));
}

Outcome Worker::converse(Lane& lane, const Request& request, const std::function<void(Decoder&)>& read) {
  Patience patience(request);
  const auto wait = [&](const Channel& channel, Channel::For what) {
    patience.check_cancellation();
    if (channel.wait(what, kCancelCheck)) return;
    log_output();
    if (request.signals != nullptr && request.signals->progress != 0)
      request.control->note_progress(request.control->context, request.signals->node);
    const std::lock_guard lock(mutex_);
    // The reply may have come meanwhile, or while this process was stopped.
    const bool has_ended = process_->has_ended();
    const bool is_late = patience.has_run_out();
    if ((!has_ended && !is_late) || channel.wait(what, Milliseconds(0))) return;
    if (has_ended) throw LaneClosed();
    throw TimedOut();
  };
  lane.send(std::cref(wait), request.handles);
  Decoder reply = lane.receive(std::cref(wait), request.spin, request.most_reply_bytes);
  auto outcome = reply.read<Outcome>();
  if (outcome.status < TENON_OK || outcome.status > TENON_OVER_BUDGET) throw Malformed();
  if (outcome.memory_change < -kMostMemory || outcome.memory_change > kMostMemory) throw Malformed();
  if (request.charge != nullptr) request.charge->add(outcome.memory_change);
  if (outcome.status != TENON_OK && outcome.message.empty()) throw Malformed();
  if (outcome.status == TENON_CANCELLED && !patience.is_cancelled()) outcome.status = TENON_FAILED;
  if (outcome.status == TENON_OK) read(reply);
  reply.expect_end();
  return outcome;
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
void Worker::lose(const Request& request, const std::string& cause) {
  const std::string last_words = log_output();
  const std::lock_guard lock(mutex_);
  if (loss_.empty()) {
    const std::string ending = process_->stop(cause.empty() ? kTimeToObey : Milliseconds(0));
    const std::string what = cause.empty() ? ending : cause;
    loss_ = concat("the worker ", what.empty() ? "closed its channel" : what, " while ", request.activity);
    if (!last_words.empty()) loss_ += "; it last printed " + quote(to_valid_utf8(last_words.substr(0, kLongestQuote)));
    idle_.clear();
  }
  fail(TENON_DEVICE_LOST, loss_);
}

// What a busy worker has no room for waits for the next release, or for the worker's end.
void Worker::release(ObjectId id) noexcept {
  constexpr size_t kMostAtOnce = 256;
  const auto post = [&] {
    const std::lock_guard lock(mutex_);
    if (!loss_.empty()) return;
    unreleased_.push_back(id);
    if (!releases_) releases_ = new_lane();
    while (!unreleased_.empty() && releases_->channel().wait(Channel::For::kSending, Milliseconds(0))) {
      const size_t count = std::min(unreleased_.size(), kMostAtOnce);
      std::string& message = releases_->begin();
      encode(message, Call::kRelease);
      encode(message, INT64_MAX);
      encode(message, std::span(unreleased_).last(count));
      releases_->send(never_wait);
      unreleased_.resize(unreleased_.size() - count);
    }
  };
  sdk::catch_all(post, [](tenon_status, const char*) {});
}

}  // namespace tenon::core
