// What the host reads that no user writes: its cache, a worker's replies, and a plugin's op definitions.
#include "base/text.hpp"
#include "device_tests/one_link.hpp"
#include "fuzz/scripted_worker.hpp"
#include "fuzz/target.hpp"
#include "graph/example.hpp"
#include "registry/backend.hpp"
#include "remote/protocol.hpp"
#include "remote/remote_source.hpp"
#include "runtime/execution.hpp"

namespace tenon::fuzz {
namespace {

using namespace core;

template <class Body>
bool is_accepted(const Body& body) try {
  body();
  return true;
} catch (const Error&) {
  return false;
}

// An input is several records, which a mutation can't easily merge.
constexpr std::string_view kBetween = "\xfe<>\xfe";

std::vector<std::string> records_in(std::string_view input) {
  std::vector<std::string> records;
  for (size_t at = 0; at <= input.size(); at += records.back().size() + kBetween.size())
    records.emplace_back(input.substr(at, input.find(kBetween, at) - at));
  return records;
}

const Config& config() {
  static const auto* const shipped = new Config(shipped_config({}));
  return *shipped;
}

std::unique_ptr<Source> worker_source(const Path& file = {}) {
  return remote_source({"fake", file, "", [](tenon_log_level, const std::string&) {}}, "", 1);
}

PluginInfo typical_plugin() {
  const tenon_flag flag{sizeof(flag), TENON_FLAG_CHOICE, "mode", "A mode.", "a", "a b"};
  return {50,
          true,
          true,
          {Flag::of(flag)},
          "ops: [{name: A, domain: b, version: 1, doc: c, inputs: {x: f32}, outputs: {y: {type: f32, shape: x}}}]"};
}

const ListedDevice kDevice{"0", "", {{"device_type", "discrete_gpu"}, {"features", "fp16"}, {"memory_mb", "8"}}};

// ---- The cache. Each record is first a damaged file, and then an entry whose checksum holds.

bool run_cache(std::string_view input) {
  Config own = config();
  own.cache_dir = scratch_folder() / "cache";
  std::filesystem::remove_all(own.cache_dir);
  std::vector<std::string> records = records_in(input);
  records.resize(3);
  const FileCache files(own.cache_dir / "health/fake", concat(HealthRecord::kFormat, ' '));
  files.put("key", "data");
  write_file_atomically(std::filesystem::directory_iterator(own.cache_dir / "health/fake")->path(), {input});
  if (files.get("key").value_or("data") != "data" && !input.starts_with(concat(HealthRecord::kFormat))) std::abort();

  files.put("listing  ", records[0]);
  Events events;
  Backend first({.backend = "fake"}, worker_source(), own);
  if (!first.adopt_saved_listing(events)) return false;
  for (const DeviceEntryPtr& entry : first.entries()) {
    files.put(entry->key, records[1]);
    files.put("losses " + entry->listed.identity(), records[2]);
  }
  Backend second({.backend = "fake"}, worker_source(), own);
  second.adopt_saved_listing(events);
  for (const DeviceEntryPtr& entry : second.entries()) {
    second.count_loss(*entry, "a test", events);
    second.adopt_test(*entry, {.is_final = false}, events);
  }
  std::vector<DeviceReport> rows = second.rows();
  sort_devices(rows);
  CustomOps().add("fake", second.plugin().op_definitions);
  second.adopt_listing({.failures = {{"", TENON_DEVICE_LOST, "a test"}}}, second.drivers_to_avoid(), events);
  return true;
}

std::vector<std::string> cache_seeds() {
  SavedListing saved{{"", typical_plugin(), {kDevice}, {{"other", TENON_NOT_FOUND, "none"}}, {"/absent"}, {"ABSENT"}}};
  saved.environment = environment_of(saved.listing);
  const Backoff backoff{2, 5, "20000 60000", "it crashed"};
  return {
      concat(encoded(saved), kBetween, encoded(TestResult{true, true, "why", {"fp16"}}), kBetween, encoded(backoff)),
      concat(encoded(saved), kBetween, encoded(TestResult{false, false, "why", {}, backoff}), kBetween,
             encoded(backoff))};
}

// ---- A worker's replies to listing, opening, three kinds of run and a buffer.

void run_op(const char* op, tenon_dtype dtype, const LinkPtr& link) {
  const Example example = example_of({find_op(op)}, dtype);
  OneLink connector(link);
  RoutedGraph routed = route(graph_of(example), {&connector, {std::make_shared<const Device>()}});
  require_all_placed(routed.placements);
  const Plan plan(std::move(routed));
  std::array<Tensor, 1> result;
  PlanExecution(plan, nullptr).run(std::array{example.inputs.data()}, result, {});
  Tensor::copy_of(result[0].dtype, result[0].dims, result[0].data);
}

bool run_worker(std::string_view input) {
  set_replies(records_in(input));
  return is_accepted([] {
    constexpr Milliseconds kPatience{5000};
    const std::unique_ptr<Source> source = worker_source("/dev/null");
    Backend backend({.backend = "fake"}, worker_source(), config());
    Events events;
    backend.adopt_listing(source->list(kPatience, {}), {}, events);
    if (backend.entries().empty()) invalid("no device");
    const auto ledger = std::make_shared<Ledger>();
    const LinkPtr link = source->open(source->build(), backend.entries()[0]->listed, {"0"}, {kPatience, kPatience},
                                      ledger->account("fake"));
    run_op("Neg", TENON_F32, link);
    run_op("NonZero", TENON_F32, link);
    run_op("Transpose", TENON_STRING, link);
    if (link->has_buffers())
      create_in_plugin(link->steps().release_buffer, link->steps().create_buffer, link->handle(), uint64_t{8});
  });
}

std::vector<std::string> worker_seeds() {
  const std::string done = encoded(Outcome{TENON_OK, "", {{TENON_LOG_INFO, "a line"}}, 16});
  const std::string loaded = done + encoded(LoadReply{typical_plugin()});
  const std::string listed = done + encoded(std::vector{kDevice});
  const std::string accepted = done + encoded(std::vector<std::string>{""});
  const std::string prepared = done + encoded(std::vector<uint64_t>{0});
  const std::string times = encoded(std::vector{NodeTime{0, 0.5}});
  const std::string none = encoded(uint64_t{0});
  const std::string indices = encoded(std::vector{DynamicOutput{0, {2, 1}, "0123456789abcdef"}});
  const std::string texts = concat(encoded("a"), encoded(""), encoded("bc"), encoded("d"));
  return {join({loaded, listed, loaded, listed, done, accepted, prepared, done + none + times, accepted, prepared,
                done + indices + times, accepted, prepared, done + none + times + texts, done},
               kBetween),
          encoded(Outcome{TENON_NOT_FOUND, "no driver"})};
}

// ---- Op definitions, through to the shapes of a node.

bool run_definitions(std::string_view input) {
  return is_accepted([&] {
    CustomOps ops;
    ops.add("fake", std::string(input));
    for (const CustomOpPtr& op : ops.all()) {
      Example example = example_of({&op->schema(), op});
      for (const bool is_free : {true, false}) {
        example.has_free_sizes = example.feeds_all = is_free;
        graph_of(example);
      }
    }
  });
}

}  // namespace

std::vector<Target> targets() {
  return {{"cache", run_cache, cache_seeds}, {"worker", run_worker, worker_seeds}, {"definitions", run_definitions}};
}

}  // namespace tenon::fuzz
