// A bit of everything that an app does with Tenon.
#pragma once

#include "support/apps.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {

// Its files go in `folder`. `check` is called while all the handles are alive.
inline void do_chores(
    const std::filesystem::path& folder, const std::function<void()>& check = [] {}) {
  OnnxBuilder b;
  std::ofstream(folder / "model.onnx") << b.finish({b.op("Mul", {b.input("x", {1}), b.floats({1}, {0.5F})})});
  std::ofstream(folder / "tenon.yaml") << "{cache_dir: cache, min_offload_flops: 1234567, rules: [{id: mine, "
                                          "when: {memory_mb: {min: 0.5}}, then: {adjust: 1000}}]}";
  floats({3}).save(folder / "x.npy");
  for (const std::string isolation : {"none", "process"}) {
    const Host host(
        cpu_config("threads: 2").add_file(folder / "tenon.yaml").set("backends.cpu.isolation=" + isolation));
    EXPECT_EQ(host.flag("min_offload_flops"), "1234567");
    EXPECT_EQ(host.devices()[0].priority, 1010);
    const Session session(host, Model::fetch_async({folder / "model.onnx"}).result());
    const Profile profile;
    EXPECT_THAT(values_of(session.run({{"x", Tensor::load(folder / "x.npy")}}, {.profile = profile})[0]),
                ElementsAre(1.5));
    EXPECT_THAT(profile.trace(), testing::ContainsRegex(R"("dur": ?[0-9]+\.?[0-9e-]*[,}] ?[^0-9])"));

    const Scope op = Scope::eager(host);
    const Tensor text = op("Cast", {floats({1234.5F})}, {{"to", int{TENON_STRING}}});
    EXPECT_THAT(text.strings(), ElementsAre("1234.5"));
    EXPECT_THAT(values_of(op("Cast", {text}, {{"to", int{TENON_F32}}})), ElementsAre(1234.5));
    EXPECT_THAT(values_of(op("Round", {floats({0.5F, 1.25F, -1.75F})})), ElementsAre(0, 1, -2));
    const Tensor quotients = op("Div", {Tensor(TENON_F32, {1 << 20}), Tensor::scalar(0.0F)});
    EXPECT_TRUE(std::isnan(quotients.elements<float>().back()));
    EXPECT_THAT(error_of([&] { op("Reshape", {text, integers({12345})}); }), HasSubstr("12345"));
    check();
  }
  EXPECT_FALSE(std::filesystem::is_empty(folder / "cache"));
}

}  // namespace tenon::test
