// How Studio embeds Tenon. Each call that may wait is made in a task, and a timer on the window's thread looks for
// progress, ends and events. So no callback meets a widget from another thread.
#pragma once

#include <list>

#include "choices.hpp"

namespace tenon::studio {

class Engine {
 public:
  // These are called on the window's thread.
  struct Listener {
    std::function<void()> devices_changed;
    std::function<void(const QString& text, bool is_warning)> notice;
    std::function<void(const QString& activity, const tenon_progress& progress)> busy;  // empty when it no longer is
  };

  explicit Engine(Listener listener);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { cancel(); }

  // Nothing until it has started.
  const std::optional<Host>& host() const { return host_; }
  const DeviceList& devices() const { return devices_; }

  // What became of each device that this host has lost, by NAME:ID.
  const QMap<QString, QString>& losses() const { return losses_; }

  // Makes a new host under `choices`. Work in progress ends on the old one.
  void restart();
  Choices choices = Choices::saved();

  // Runs `work` in the background, and then gives its result to `then`. An error becomes a notice. A later job of the
  // same `kind` cancels it.
  template <class Work, class Then>
  void start(const QString& kind, const QString& activity, Work work, Then then) {
    const auto task = start_task(std::move(work));
    add({kind, activity, [task] { return task.has_ended(); }, [task] { return task.progress(); },
         [task] { task.cancel(); }, [task, then] { then(task.result()); }});
  }

  bool is_doing(const QString& kind) const { return std::ranges::count(jobs_, kind, &Job::kind) != 0; }
  void cancel();
  void notice(const QString& text, bool is_warning = true) const { listener_.notice(text, is_warning); }

  // Releasing a session or a host waits for its workers, so that too is left to a task.
  template <class T>
  static void discard(std::optional<T>& held) {
    if (held) start_task([last = std::exchange(held, std::nullopt)] {});
  }

 private:
  struct Job {
    QString kind;
    QString activity;
    std::function<bool()> has_ended;
    std::function<tenon_progress()> progress;
    std::function<void()> cancel;
    std::function<void()> finish;
  };

  void add(Job job);
  void look();
  void list_devices();

  Listener listener_;
  std::optional<Host> host_;
  DeviceList devices_;
  QMap<QString, QString> losses_;
  std::list<Job> jobs_;
  QTimer timer_;
};

}  // namespace tenon::studio
