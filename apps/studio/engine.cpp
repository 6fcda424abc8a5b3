#include "engine.hpp"

namespace tenon::studio {

Engine::Engine(Listener listener) : listener_(std::move(listener)) {
  QObject::connect(&timer_, &QTimer::timeout, [this] { look(); });
  timer_.start(30);
}

void Engine::restart() {
  const auto make = [chosen = choices] {
    try {
      return std::pair(Host(chosen.config(), {.scan = TENON_SCAN_AFRESH}), std::string());
    } catch (const Error& error) {
      // This is the tool for finding out what is wrong, so it starts anyway.
      if (error.status() == TENON_CANCELLED) throw;
      return std::pair(Host(), std::string(error.what()));
    }
  };
  start("host", "Looking for devices", make, [this](const std::pair<Host, std::string>& made) {
    if (!made.second.empty()) notice("Using the default settings, since " + QString::fromStdString(made.second));
    discard(host_);
    host_ = made.first;
    losses_.clear();
    list_devices();
  });
}

void Engine::list_devices() {
  const auto show = [this](const DeviceList& devices) {
    devices_ = devices;
    listener_.devices_changed();
  };
  if (devices_.size() == 0) show(host_->devices(0));
  start(
      "host", "Testing the devices", [host = *host_] { return host.devices(); }, show);
}

void Engine::add(Job job) {
  for (const Job& earlier : jobs_) {
    if (earlier.kind == job.kind) earlier.cancel();
  }
  jobs_.remove_if([&](const Job& earlier) { return earlier.kind == job.kind; });
  jobs_.push_back(std::move(job));
  listener_.busy(jobs_.back().activity, jobs_.back().progress());
}

void Engine::cancel() {
  for (const Job& job : jobs_) job.cancel();
}

void Engine::look() {
  while (const std::optional<Event> event = host_ ? host_->next_event() : std::nullopt) {
    if (event->kind != TENON_EVENT_DEVICE_LOST && event->kind != TENON_EVENT_DEVICE_QUARANTINED &&
        event->kind != TENON_EVENT_RESULT_REJECTED)
      continue;
    if (event->kind != TENON_EVENT_RESULT_REJECTED)
      losses_[QString::fromStdString(event->backend + ':' + event->device_id)] = QString::fromStdString(event->message);
    notice(QString::fromStdString(event->message) +
           (event->kind == TENON_EVENT_DEVICE_LOST ? ". The work goes on without it." : ""));
    if (!is_doing("host")) list_devices();
  }
  const auto ended = std::ranges::find_if(jobs_, [](const Job& job) { return job.has_ended(); });
  if (ended != jobs_.end()) {
    const Job job = std::move(*ended);
    jobs_.erase(ended);
    try {
      job.finish();
    } catch (const Error& error) {
      const bool is_cancelled = error.status() == TENON_CANCELLED;
      notice(is_cancelled ? job.activity + " was cancelled." : QString(error.what()), !is_cancelled);
    } catch (const std::exception& error) {
      notice(job.activity + " failed: " + error.what());
    }
  }
  jobs_.empty() ? listener_.busy("", {}) : listener_.busy(jobs_.back().activity, jobs_.back().progress());
}

}  // namespace tenon::studio
