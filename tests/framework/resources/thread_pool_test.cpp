#include "resources/thread_pool.hpp"

#include <functional>

#include "support/checks.hpp"

namespace tenon::test {
namespace {

using Body = std::function<void(size_t begin, size_t end, size_t worker)>;

void parallel_for(core::ThreadPool& pool, size_t count, double cost, Body body) {
  const tenon_range_work task = [](void* context, size_t begin, size_t end, size_t worker) {
    (*static_cast<Body*>(context))(begin, end, worker);
  };
  pool.parallel_for(count, cost, task, &body);
}

TEST(ThreadPool, EachItemIsDoneOnceEvenWithSeveralCallers) {
  core::ThreadPool pool(4);
  const auto call_often = [&](unsigned seed) {
    const core::ThreadPool::Run run(pool);
    std::mt19937 random(seed);
    for (int job = 0; job < 300; ++job) {
      std::vector<int> done(random() % 300);
      std::array<std::atomic<int>, 4> inside{};
      parallel_for(pool, done.size(), static_cast<double>(random() % 5000),
                   [&](size_t begin, size_t end, size_t worker) {
                     EXPECT_EQ(++inside.at(worker), 1);
                     for (size_t i = begin; i < end; ++i) ++done.at(i);
                     --inside.at(worker);
                   });
      ASSERT_THAT(done, testing::Each(1));
    }
  };
  const std::jthread other(call_often, 1);
  call_often(2);
}

TEST(ThreadPool, SleepingWorkersWakeForAJob) {
  core::ThreadPool pool(3);
  for (int job = 0; job < 20; ++job) {
    std::atomic<int> inside{0};  // MinGW's std::latch can miss its wake-up
    std::array<std::thread::id, 3> threads;
    parallel_for(pool, 3, 1e9, [&](size_t /*begin*/, size_t /*end*/, size_t worker) {
      threads.at(worker) = std::this_thread::get_id();
      for (++inside; inside < 3;) std::this_thread::yield();
    });
    EXPECT_EQ(threads[0], std::this_thread::get_id());
    EXPECT_NE(threads[1], threads[2]);
  }
}

TEST(ThreadPool, SmallOrNestedWorkRunsOnTheCaller) {
  core::ThreadPool pool(2);
  const auto expect_inline = [&](double cost) {
    std::vector<std::thread::id> calls;
    parallel_for(pool, 10, cost, [&](size_t, size_t, size_t) { calls.push_back(std::this_thread::get_id()); });
    EXPECT_THAT(calls, ElementsAre(std::this_thread::get_id()));
  };
  expect_inline(1);
  parallel_for(pool, 2, 1e9, [&](size_t, size_t, size_t) { expect_inline(1e9); });
}

}  // namespace
}  // namespace tenon::test
