// Tensors that stay on a device in a worker.
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using KeptTensors = Rig;

TEST_F(KeptTensors, FeedLaterRunsWithNoTransfer) {
  const Session session(host(), unary_model("Neg"));
  Tensor x = session.run({{"x", floats({1, 2})}}, {.keep_on_device = {"y"}})[0];
  plant("");
  for (int i = 0; i < 4; ++i) x = session.run({{"x", x}}, {.keep_on_device = {"y"}})[0];
  EXPECT_EQ(x.device(), "bad:0");
  EXPECT_EQ(calls("run"), 4U);
  EXPECT_EQ(calls("upload") + calls("download"), 0U);
  EXPECT_THAT(x.elements<float>(), ElementsAre(-1, -2));
  EXPECT_EQ(calls("download"), 1U);
}

TEST_F(KeptTensors, MayBeOutputsAndMayCrossDevices) {
  add_plugin("other");
  const Host own = host();
  const Tensor x = own.upload(floats({1, 2}), "other");
  for (const char* runner : {"bad", "cpu"}) {
    for (const char* place : {"bad", "other", "cpu"}) {
      std::array outputs{own.upload(floats({0, 0}), place)};
      Session(own, unary_model("Neg"), {runner, true}).run_into({{"x", x}}, outputs);
      EXPECT_THAT(values_of(outputs[0]), ElementsAre(-1, -2)) << runner << place;
    }
  }
}

TEST_F(KeptTensors, DrawSmallWorkToTheirDevice) {
  const Host own = host("min_offload_flops: 1000000");
  const Scope op = Scope::eager(own);
  const Session session(own, unary_model("Neg"));
  EXPECT_EQ(op("Neg", {floats({1})}).device(), "");
  EXPECT_EQ(op("Neg", {own.upload(floats({1}))}).device(), "bad:0");
  EXPECT_EQ(session.run({{"x", floats({1})}}, {.keep_on_device = {"y"}})[0].device(), "");
  EXPECT_EQ(session.run({{"x", own.upload(floats({1}))}}, {.keep_on_device = {"y"}})[0].device(), "bad:0");
}

TEST_F(KeptTensors, AreLostWithTheirDevice) {
  for (const char* orders : {"crash run", "lost run", "crash download"}) {
    plant("");
    const Host own = host("", TENON_SCAN_RETEST);
    const Session session(own, unary_model("Neg"));
    const Scope op = Scope::eager(own);
    const Tensor kept = op("Neg", {floats({1})});
    plant(orders);
    EXPECT_EQ(status_of([&] { session.run({{"x", kept}}), values_of(kept); }), TENON_DATA_LOST) << orders;
    plant("");
    EXPECT_THAT(error_of([&] { kept.bytes(); }), HasSubstr("bad:0, which has been lost"));
    EXPECT_EQ(status_of([&] { op("Neg", {kept}); }), TENON_DATA_LOST);
    EXPECT_EQ(events_of(own, TENON_EVENT_DEVICE_LOST).size(), 1U);
    EXPECT_THAT(values_of(op("Neg", {floats({1})})), ElementsAre(-1));
    EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(-1));
  }
}

TEST_F(KeptTensors, AResultThatCannotBeKeptIsComputedElsewhere) {
  for (const char* orders : {"crash create_buffer", "full create_buffer", "crash run", "fail wait"}) {
    plant("");
    const Host own = host("", TENON_SCAN_RETEST);
    own.devices();
    plant(orders);
    EXPECT_THAT(values_of(Scope::eager(own)("Neg", {floats({1})})), ElementsAre(-1)) << orders;
  }
}

}  // namespace
}  // namespace tenon::test
