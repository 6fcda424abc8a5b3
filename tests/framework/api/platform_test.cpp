#include "support/apps.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

using namespace std::string_literals;

TEST(Text, TheWrongByteIsNamed) {
  const Platform own;
  for (const char* text : {"ab\xff", "ab\xc0\x80", "ab\xed\xa0\x80", "ab\xe2\x82", "ab\xf4\x90\x80\x80"}) {
    EXPECT_THAT(error_of([&] { own.decode("utf-8", text); }), HasSubstr("at byte 2"));
    EXPECT_THAT(error_of([&] { own.encode("utf-16", text); }), HasSubstr("at byte 2"));
  }
  for (const std::string& bytes : {"a\0b"s, "a\0\0\xd8"s, "a\0\0\xdc\x61\0"s})
    EXPECT_THAT(error_of([&] { own.decode("utf-16", bytes); }), HasSubstr("at byte 2"));
  EXPECT_THAT(error_of([&] { own.encode("latin1", "ab\u20ac"); }), HasSubstr("at byte 2"));
  EXPECT_THAT(error_of([&] { own.encode("ebcdic", ""); }), HasSubstr("\"ebcdic\""));
}

TEST(Text, AnAppAddsEncodingsAndKeepsTheRest) {
  const auto backwards = [](const std::string& encoding, std::string_view given) {
    if (encoding != "backwards") throw Error(TENON_UNSUPPORTED, "");
    return std::string(given.rbegin(), given.rend());
  };
  const Platform platform({.encode = backwards, .decode = backwards});
  EXPECT_EQ(platform.encode("Backwards", "abc"), "cba");
  EXPECT_EQ(platform.decode("latin1", "\xe9"), "\u00e9");
  EXPECT_THAT(error_of([&] { platform.decode("backwards", "\u00e9"); }), HasSubstr("UTF-8"));
}

TEST(Clock, TheAppsTimesAProfile) {
  const int64_t before = Platform().now();
  EXPECT_GT(Platform().now(), before - 1);
  const auto now = [ticks = std::make_shared<std::atomic<int64_t>>()] { return *ticks += 1'000'000'000; };
  const Profile profile;
  Scope::eager(Host(cpu_config(), {.platform = Platform({.now = now})}))("Neg", {floats({1})}, {},
                                                                         {.profile = profile});
  EXPECT_GE(profile.timings()[0].wall_seconds, 1);
}

TEST(Fetch, TenonsOwnReadsFilesOnly) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a b", "\0\1"s).string();
  for (const std::string& url :
       {path, (kIsWindows ? "file:///" : "file://") + folder.path().generic_string() + "/a%20b"}) {
    const Response response = Platform().fetch({url});
    EXPECT_EQ(response.status, 200);
    EXPECT_EQ(response.body, "\0\1"s);
    EXPECT_EQ(response.headers.at("content-length"), "2");
  }
  EXPECT_EQ(Platform().fetch({path + "c"}).status, 404);
  EXPECT_EQ(Platform().fetch({path, "POST"}).status, 405);
  EXPECT_THAT(error_of([] { Platform().fetch({"app://model"}); }), HasSubstr("only reads files"));
}

TEST(Fetch, AnAppsGetsTheWholeRequest) {
  Request seen;
  const Platform platform({.fetch = [&](const Request& request, const ResponseSink& sink) {
    seen = request;
    sink.begin(201, "app://there", {{"Vary", " a "}, {"VARY", "b"}});
    sink.write("\0\1"s);
    sink.write("\xff");
  }});
  const Response response = platform.fetch({"app://here", "PUT", {{"X-Key", "1"}}, "a\0b"s, TENON_CREDENTIALS_OMIT, 9});
  EXPECT_EQ(std::tuple(seen.url, seen.method, seen.body, seen.credentials, seen.timeout_ms),
            std::tuple("app://here", "PUT", "a\0b"s, TENON_CREDENTIALS_OMIT, 9));
  EXPECT_THAT(seen.headers, ElementsAre(testing::Pair("X-Key", "1")));
  EXPECT_EQ(std::tuple(response.status, response.final_url, response.body),
            std::tuple(201, "app://there", "\0\1\xff"s));
  EXPECT_THAT(response.headers, ElementsAre(testing::Pair("vary", "a, b")));
  EXPECT_THAT(error_of([&] { platform.fetch({"app://here", "GET", {{"a", "b\r\nc: d"}}}); }), HasSubstr("line break"));
}

std::string negation_bytes() {
  OnnxBuilder b;
  return b.finish({b.op("Neg", {b.input("x", {1})})});
}

TEST(Download, AFailureLeavesNoFile) {
  const std::string bytes = negation_bytes();
  const TemporaryFolder cache;
  const auto attempt = [&](int32_t status, const std::string& body, size_t promised, const std::string& sha256 = "") {
    const Platform platform({.fetch = [&](const Request& request, const ResponseSink& sink) {
      sink.begin(status, request.url, {{"Content-Length", std::to_string(promised)}});
      sink.write(body);
    }});
    return error_of([&] { Model::fetch({"app://me:secret@there/m?token=secret"}, {platform, sha256, cache.path()}); });
  };
  EXPECT_EQ(attempt(404, bytes, bytes.size()), "app://there/m: the server answered with status 404");
  EXPECT_THAT(attempt(200, bytes, bytes.size() + 1), HasSubstr("cut off"));
  EXPECT_THAT(attempt(200, bytes, bytes.size(), std::string(64, 'a')), HasSubstr("its SHA-256 is"));
  EXPECT_THAT(attempt(200, "<html>", 6), HasSubstr("ONNX"));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
  EXPECT_EQ(attempt(200, bytes, bytes.size()), "no error");
  EXPECT_FALSE(std::filesystem::is_empty(cache.path()));
}

TEST(Download, TellsItsProgressAndCanBeCancelled) {
  const TemporaryFolder cache;
  const Platform stalling({.fetch = [](const Request& request, const ResponseSink& sink) {
    sink.begin(200, request.url, {{"content-length", "10"}});
    sink.write("abc");
    soon([&] { return sink.write(""), false; });
  }});
  const Task<Model> task = Model::fetch_async({"app://m"}, {stalling, "", cache.path()});
  ASSERT_TRUE(soon([&] { return task.progress().done == 3; }));
  EXPECT_EQ(task.progress().activity, TENON_ACTIVITY_FETCHING);
  EXPECT_EQ(task.progress().total, 10U);
  task.cancel();
  EXPECT_EQ(status_of([&] { task.result(); }), TENON_CANCELLED);
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

}  // namespace
}  // namespace tenon::test
