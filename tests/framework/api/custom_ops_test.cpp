#include "support/apps.hpp"

namespace tenon::test {
namespace {

Host host_with_example() {
  return Host(cpu_config("startup_wait_ms: 0").add_plugin_dir(build_path("tests/example").string()));
}

TEST(CustomOps, RunEagerlyAsSoonAsTheHostIsMade) {
  const Scope eager = Scope::eager(host_with_example());
  const Tensor x = floats({1, 7, -2, 2, 9});
  EXPECT_THAT(values_of(eager("com.example.Loudness", {x})), ElementsAre(5, 2));
  EXPECT_THAT(values_of(eager("com.example.Loudness", {x}, {{"window", 6}})), IsEmpty());
  EXPECT_THAT(error_of([&] { eager("com.example.Loudness", {Tensor::scalar(1.0F)}); }),
              HasSubstr("requires rank(x) >= 1"));
  EXPECT_THAT(error_of([&] { eager("com.example.Loudness", {integers({1})}); }), HasSubstr("expected f32"));
  EXPECT_THAT(error_of([&] { eager("com.example.Quietness", {x}); }), HasSubstr("there is no op"));
}

TEST(CustomOps, AreRecordedWithinAnEagerScopeAndOutliveItsHost) {
  const Model model = [] {
    const Scope graph = Scope::eager(host_with_example()).body();
    return graph.build({{"y", graph("com.example.Loudness", {graph.input("x", TENON_F32, {TENON_UNKNOWN})})}});
  }();
  EXPECT_THAT(values_of(Session(host_with_example(), model).run({{"x", floats({1, 7})}})[0]), ElementsAre(5));
  EXPECT_THAT(error_of([&] { Session(Host(cpu_config()), model); }), HasSubstr("the op is example's own"));
}

}  // namespace
}  // namespace tenon::test
