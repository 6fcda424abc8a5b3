#include <future>

#include "support/apps.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

TEST(Task, EndsWithAResultACallbackAndAReadableHandle) {
  std::promise<void> go;
  const auto told = std::make_shared<std::promise<int>>();
  const Task<int> task = start_task([gone = go.get_future().share()] { return gone.wait(), 7; },
                                    {.on_end = [told](const Task<int>& ended) { told->set_value(ended.result()); }});
  EXPECT_FALSE(task.wait(10));
  EXPECT_FALSE(is_ready(task.pollable_handle(), 0));
  go.set_value();
  EXPECT_TRUE(is_ready(task.pollable_handle(), 20000));
  EXPECT_TRUE(task.has_ended());
  EXPECT_EQ(task.result(), 7);
  EXPECT_EQ(told->get_future().get(), 7);
}

TEST(Task, GivesTheErrorOfItsWork) {
  EXPECT_THROW(start_task([] { throw std::range_error("mine"); }).result(), std::range_error);
  const Task<Model> task = Model::fetch_async({"/nonexistent/model.onnx"});
  EXPECT_THAT(error_of([&] { task.result(); }), HasSubstr("/nonexistent/model.onnx"));
  EXPECT_EQ(tenon_task_result(task.get(), nullptr), status_of([&] { task.result(); }));
  EXPECT_TRUE(is_ready(task.pollable_handle(), 0));
}

// Under load, some of their threads end before the starter has let go of them. See platform/detachable_thread.hpp.
TEST(Task, ThousandsThatEndAtOnceAllGiveTheirResults) {
  std::array<std::jthread, 8> starters;
  for (std::jthread& starter : starters) {
    starter = std::jthread([] {
      for (int i = 0; i < 300; ++i) {
        const Task<int> task = start_task([i] { return i; });
        ASSERT_TRUE(task.wait(20000));
        EXPECT_EQ(task.result(), i);
      }
    });
  }
}

TEST(Task, GoesOnWhenItsHandleIsDropped) {
  const auto told = std::make_shared<std::promise<std::vector<float>>>();
  Session(Host(cpu_config()), unary_model("Neg"))
      .run_async({{"x", floats({1})}}, {},
                 {.on_end = [told](const Task<Outputs>& task) { told->set_value(values_of(task.result()[0])); }});
  EXPECT_THAT(told->get_future().get(), ElementsAre(-1));
}

std::string long_chain() {
  OnnxBuilder b;
  std::string y = b.input("x", {1, 64});
  for (int i = 0; i < 50; ++i) y = b.op("MatMul", {y, b.floats({64, 64}, std::vector<float>(4096, 1.0F / 64))});
  return b.finish({y});
}

void start_load_and_run(const std::string& isolation) {
  const Host host(cpu_config().set("backends.cpu.isolation=" + isolation));
  host.devices();
  const std::string bytes = long_chain();
  Session(host, Model(std::as_bytes(std::span(bytes)))).run({{"x", Tensor(TENON_F32, {1, 64})}});
}

TEST(Task, TellsEachActivitysProgress) {
  std::map<tenon_activity, std::vector<tenon_progress>> seen;
  const auto note = [&](const tenon_progress& now) { seen[now.activity].push_back(now); };
  start_task([] { start_load_and_run("none"); }, {note}).result();
  for (const tenon_activity activity :
       {TENON_ACTIVITY_STARTING, TENON_ACTIVITY_READING, TENON_ACTIVITY_PREPARING, TENON_ACTIVITY_RUNNING}) {
    const std::vector<tenon_progress>& steps = seen[activity];
    ASSERT_GE(steps.size(), activity == TENON_ACTIVITY_STARTING ? 2U : 10U) << activity;
    EXPECT_EQ(steps.back().done, steps.back().total) << activity;
    for (const tenon_progress& step : steps) EXPECT_LE(step.done, step.total) << activity;
    if (activity != TENON_ACTIVITY_STARTING) EXPECT_TRUE(std::ranges::is_sorted(steps, {}, &tenon_progress::done));
  }
}

TEST(Task, CanBeCancelledInEachActivity) {
  for (const char* isolation : {"none", "process"}) {
    for (const tenon_activity activity :
         {TENON_ACTIVITY_STARTING, TENON_ACTIVITY_READING, TENON_ACTIVITY_PREPARING, TENON_ACTIVITY_RUNNING}) {
      std::promise<const Task<void>*> started;
      const auto cancel = [activity, own = started.get_future().share()](const tenon_progress& now) {
        if (now.activity == activity) own.get()->cancel();
      };
      const Task<void> task = start_task([=] { start_load_and_run(isolation); }, {cancel});
      started.set_value(&task);
      EXPECT_EQ(status_of([&] { task.result(); }), TENON_CANCELLED) << isolation << activity;
      EXPECT_EQ(task.progress().activity, activity) << isolation;
    }
  }
}

// Left alone, this run would take many minutes.
TEST(Task, CancellingEndsARunAndAWaitForItsTurn) {
  const Scope op = Scope::graph();
  const std::vector<int64_t> any{1, 1, TENON_UNKNOWN, TENON_UNKNOWN};
  const Tensor x = op.input("x", TENON_F32, any);
  const Session session(Host(cpu_config()), op.build({{"y", op("Conv", {x, op.input("w", TENON_F32, any)})}}),
                        {.max_concurrent_runs = 1});
  const Inputs large{{"x", Tensor(TENON_F32, {1, 1, 4000, 4000})}, {"w", Tensor(TENON_F32, {1, 1, 400, 400})}};
  const Task<Outputs> first = session.run_async(large);
  EXPECT_FALSE(first.wait(100));
  const Task<Outputs> second = session.run_async(large);
  EXPECT_FALSE(second.wait(50));
  for (const Task<Outputs>& task : {second, first}) {
    task.cancel();
    EXPECT_EQ(status_of([&] { task.result(); }), TENON_CANCELLED);
  }
  const Tensor small({1, 1, 1, 1}, std::vector<float>{3});
  EXPECT_THAT(values_of(session.run({{"x", small}, {"w", small}})[0]), ElementsAre(9));
}

}  // namespace
}  // namespace tenon::test
