// Answers the calls of remote/protocol.hpp, with one plugin and at most one of its devices.
#pragma once

#include "objects.hpp"

namespace tenon::worker {

class Server {
 public:
  // Until the socket closes. Each socket has a thread.
  void serve(Channel channel) noexcept;

  void release_everything();

 private:
  // What one socket's thread keeps from call to call.
  struct Conversation {
    MessageSocket socket;
    std::string results;
    RunRequest run;
    std::vector<Holder> holders;
  };

  void answer(Call call, Decoder& request, Conversation& own);
  void load(Decoder& request, std::string& results);
  void list(Decoder& request, std::string& results);
  void open(Decoder& request);
  void run(Decoder& request, Conversation& own);
  void use_buffer(Call call, Decoder& request, Conversation& own);
  void add(ObjectId id, Object object);
  void release(ObjectId id);

  template <class T>
  std::shared_ptr<T> find(ObjectId id);

  template <class T>
  T locked(const T& member) {
    const std::lock_guard lock(mutex_);
    if (!member) fail(TENON_FAILED, "the worker isn't ready for this call");
    return member;
  }

  std::mutex mutex_;
  std::vector<LogLine> log_;  // goes with the next reply
  std::shared_ptr<ThreadPool> pool_;
  std::shared_ptr<const Plugin> plugin_;
  LinkPtr link_;
  std::map<ObjectId, Object> objects_;
};

}  // namespace tenon::worker
