// Where a model's bytes are: in a file that others may change, or in the app's memory.
#include "support/apps.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

// y = table[x], which reads the model's own bytes in every run.
std::string lookup(int64_t rows, float value) {
  OnnxBuilder b;
  const auto table = b.floats({rows}, std::vector<float>(static_cast<size_t>(rows), value));
  return b.finish({b.op("Gather", {table, b.input("x", {2}, TENON_I64)})});
}

// The same, with the table in the file "sub/table.bin".
std::string lookup_in_file(int64_t rows) {
  OnnxBuilder b;
  return b.finish({b.op("Gather", {b.external({rows}, "./sub/table.bin"), b.input("x", {2}, TENON_I64)})});
}

std::string table_of(int64_t rows, float value) {
  const std::vector<float> values(static_cast<size_t>(rows), value);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

std::vector<float> ends_of(const Session& session) { return values_of(session.run({{"x", integers({0, -1})}})[0]); }

std::span<const std::byte> bytes_of(const std::string& text) { return std::as_bytes(std::span(text)); }

TEST(ModelFiles, ATensorServesInPlaceOfAnInitializerWhoseDataIsNotThere) {
  const std::string bytes = lookup_in_file(3);
  const auto borrow = [&](std::map<std::string, Tensor> initializers, bool skips = false) {
    return Model::borrow(
        {.bytes = bytes_of(bytes), .initializers = std::move(initializers), .skips_unknown_initializers = skips});
  };
  const Tensor table = floats({4, 5, 6});
  EXPECT_THAT(ends_of(Session(Host(cpu_config()), borrow({{"c0", table}}))), ElementsAre(4, 6));
  EXPECT_THAT(error_of([&] {
                borrow({{"c0", floats({4, 5})}});
              }),
              HasSubstr("is f32[3], but the tensor given for it is f32[2]"));
  EXPECT_THAT(error_of([&] { borrow({{"c0", table}, {"c9", table}}); }), HasSubstr("no initializer \"c9\""));
  EXPECT_EQ(error_of([&] { borrow({{"c0", table}, {"c9", table}}, true); }), "no error");
}

TEST(ModelFiles, AFieldThatIsLeftOutIsToldFromAnEmptyOne) {
  const std::string empty_domain("\x22\x00", 2);
  const Model model(bytes_of(lookup(1, 0) + empty_domain));
  EXPECT_EQ(model.field("ir_version"), "8");
  EXPECT_EQ(model.field("domain"), "");
  EXPECT_EQ(model.field("producer_name"), std::nullopt);
  EXPECT_STREQ(model.inputs()[0].dim_denotations[0], "");
}

TEST(ModelFiles, OverwritingOrCuttingThemChangesNoAnswer) {
  const Host in_process(cpu_config());
  const Host isolated(cpu_config("backends: {cpu: {isolation: process}}"));
  // A small model is kept in memory, and a large one on the disk.
  for (const int64_t rows : {10'000, 1'500'000}) {
    const TemporaryFolder folder;
    std::filesystem::create_directory(folder.path() / "sub");
    folder.write("sub/table.bin", table_of(rows, 1));
    std::vector<Session> sessions;
    const std::array models{Model(folder.write("whole.onnx", lookup(rows, 1))),
                            Model(folder.write("split.onnx", lookup_in_file(rows)))};
    for (const Model& model : models)
      sessions.insert(sessions.end(), {Session(in_process, model), Session(isolated, model)});
    for (const bool is_cut : {false, true}) {
      folder.write("whole.onnx", is_cut ? "" : lookup(rows, 2));
      folder.write("sub/table.bin", is_cut ? "" : table_of(rows, 2));
      for (const Session& session : sessions) EXPECT_THAT(ends_of(session), ElementsAre(1, 1));
      for (const Model& model : models) EXPECT_THAT(ends_of(Session(in_process, model)), ElementsAre(1, 1));
    }
  }
}

TEST(ModelFiles, AnAppThatOwnsThemMayHaveThemMapped) {
  const TemporaryFolder folder;
  const Config config = cpu_config("model_files: map");
  const std::string bytes = lookup(10'000, 1);
  const Session session(Host(config), Model(folder.write("m.onnx", bytes), config));
  EXPECT_THAT(ends_of(session), ElementsAre(1, 1));
  std::fstream(folder.path() / "m.onnx", std::ios::in | std::ios::out | std::ios::binary) << lookup(10'000, 2);
  EXPECT_THAT(ends_of(session), ElementsAre(2, 2));
}

TEST(ModelFiles, OneInTheAppsMemoryIsUsedInPlaceUntilItsLastSessionGoes) {
  auto bytes = std::make_shared<std::string>(lookup(10'000, 1));
  const std::weak_ptr<std::string> watched = bytes;
  std::optional<Session> session(std::in_place, Host(cpu_config()),
                                 Model::borrow({.bytes = bytes_of(*bytes), .owner = bytes}));
  EXPECT_THAT(ends_of(*session), ElementsAre(1, 1));
  // No app may do this, and only a copy would hide it.
  std::ranges::copy(lookup(10'000, 2), bytes->begin());
  bytes.reset();
  EXPECT_THAT(ends_of(*session), ElementsAre(2, 2));
  session.reset();
  EXPECT_TRUE(watched.expired());
}

TEST(ModelFiles, ItsDataMayBeInMemoryOrInAFolder) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "sub");
  folder.write("sub/table.bin", table_of(10'000, 3));
  const std::string graph = lookup_in_file(10'000);
  const std::string unaligned = '.' + table_of(10'000, 4);
  for (const char* yaml : {"", "backends: {cpu: {isolation: process}}"}) {
    const Host host(cpu_config(yaml));
    ModelMemory memory{.bytes = bytes_of(graph), .data_folder = folder.path()};
    EXPECT_THAT(ends_of(Session(host, Model::borrow(memory))), ElementsAre(3, 3));
    memory.data_files["sub/table.bin"] = bytes_of(unaligned).subspan(1);
    EXPECT_THAT(ends_of(Session(host, Model::borrow(memory))), ElementsAre(4, 4));
  }
  const auto owner = std::make_shared<int>();
  EXPECT_THAT(error_of([&] { Model::borrow({.bytes = bytes_of(graph), .owner = owner}); }),
              HasSubstr("its data is in \"./sub/table.bin\""));
  EXPECT_THAT(error_of([&] {
                Model::borrow({bytes_of(graph), {{"sub/table.bin", bytes_of(unaligned).first(9)}}});
              }),
              HasSubstr("has 9 bytes; expected at least 40000"));
  EXPECT_EQ(owner.use_count(), 1);
}

}  // namespace
}  // namespace tenon::test
