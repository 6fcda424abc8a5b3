// Ends while it holds handles, and while tasks are at work. Usage: careless_app return|exit|static|early
#include "support/apps.hpp"

using namespace tenon;

namespace {

// The handles stay reachable from here, so that a leak checker has nothing to say.
std::vector<Session>* abandoned = new std::vector<Session>();  // NOLINT(cert-err58-cpp)
std::vector<Session> destroyed_at_exit;

// It runs after the destructors of all that Tenon has made since, and gives the tasks time to miss those.
void linger() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

void keep_busy(const Host& host, const Session& session) {
  start_task([session] {
    for (;;) session.run({{"x", Tensor(TENON_F32, {256, 256})}});
  });
  start_task([] {
    for (;;) test::cpu_config("cache_dir: 'a''b' # the parser has statics for each kind of token");
  });
  start_task([host] {
    for (;;) {
      Scope::eager(host)("Softmax", {Scope::eager(host)("Gelu", {Tensor(TENON_F32, {3, 3})})});
      Host(test::cpu_config()).flags();
    }
  });
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::string way = argv[1];
  if (std::atexit(linger) != 0) return 1;
  if (way == "early") {
    static const Host* const starting = new Host();
    return starting->get() == nullptr ? 1 : 0;
  }
  for (const std::string isolation : {"none", "process"}) {
    const Host host(test::cpu_config("threads: 2").set("backends.cpu.isolation=" + isolation));
    const Session session(host, test::product_model(256));
    (way == "static" ? destroyed_at_exit : *abandoned).push_back(session);
    if (way != "static") keep_busy(host, session);
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  if (way == "exit") std::thread([] { std::exit(0); }).join();
  return 0;
} catch (const std::exception&) {
  return 1;
}
