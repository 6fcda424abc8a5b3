#include "cases.hpp"
#include "checks.hpp"
#include "platform/usage.hpp"

namespace tenon::checker {
namespace {

void check_table(const Subject& subject) {
  const tenon_plugin* table = subject.entry(TENON_ABI_VERSION);
  require(subject.entry(TENON_ABI_VERSION + 1) != nullptr, "it refuses a host of a later minor version",
          "Compare TENON_ABI_MAJOR of the host's version with that of yours, and nothing else.");
  require(subject.entry(TENON_ABI_VERSION) == table, "it gives another table each time", "Return a static table.");
  require(read_sized(table).version != nullptr, "its table has no version", "Set `version`, which reports show.");
  try {
    subject.create();
  } catch (const Error& error) {
    if (error.status() == TENON_NOT_FOUND) throw;
    throw Fault{error.what(),
                "Set struct_size and abi_version, fill in the table as tenon/abi/plugin.h says, and let create_backend "
                "succeed."};
  }
}

void check_facts(const sdk::DeviceInfo& device) {
  const std::set<std::string> types{"discrete_gpu", "integrated_gpu", "virtual_gpu", "accelerator", "cpu"};
  const auto type = device.facts.find("device_type");
  require(type != device.facts.end() && types.contains(type->second),
          concat("device ", device.id, " has no known device_type"),
          "Give that fact as discrete_gpu, integrated_gpu, virtual_gpu, accelerator or cpu.");
}

// A simple node that the device takes.
std::optional<Example> first_claimed(const OpenDevice& device, const std::vector<Definition>& ops) {
  for (const bool is_simple : {true, false}) {
    for (const Definition& op : ops) {
      if (op.schema->example.empty() != is_simple) continue;
      for (Example& example : variants_of(op)) {
        if (prepared(device, example)) return example;
      }
    }
  }
  return std::nullopt;
}

void check_verdicts(const OpenDevice& device, const Example& example) {
  const auto declines = [&](const char* what, const auto& change) {
    Graph graph = graph_of(example);
    OpSchema schema = *graph.nodes[0].schema;
    change(schema);
    graph.nodes[0].schema = &schema;
    const std::string reason = why_declined(device, graph);
    require(!reason.empty(), concat("it accepts ", example.op.schema->name, " with ", what),
            "Compare a node's domain, op and version with what you know.");
    require(reason != kNoReasonGiven, "it declines a node without a reason",
            "Call the sink's decline with a reason, which users will see.");
  };
  declines("a version that doesn't exist yet", [](OpSchema& op) { op.version += 1000; });
  declines("another domain", [](OpSchema& op) { op.domain = "org.unheard"; });
  declines("another name", [](OpSchema& op) { op.op = "Unheard"; });
}

void check_options(const Subject& subject, const std::string& id) {
  const std::shared_ptr<const Plugin> plugin = subject.create();
  plugin->list_devices();
  // The host refuses for a plugin that declares its options.
  if (plugin->info().declares_options) return;
  try {
    plugin->open_device({id, {{"no_such_option", "1"}}});
  } catch (const Error&) {
    return;
  }
  tell(Kind::kWarning, "it takes an option that it can't know",
       "Fail in open_device, or offer tenon.options, so that users hear of a typing mistake.");
}

void copy_through_buffer(const Link& link, size_t bytes) {
  if (!link.has_buffers()) return;
  const tenon_plugin& steps = link.steps();
  std::vector<uint8_t> sent(bytes);
  for (size_t i = 0; i < bytes; ++i) sent[i] = static_cast<uint8_t>(i % 251 + 1);
  const auto buffer = create_in_plugin(steps.release_buffer, steps.create_buffer, link.handle(), uint64_t{bytes});
  call_plugin(steps.upload, buffer.get(), sent.data(), bytes);
  for (const size_t wanted : {bytes, (bytes + 1) / 2}) {
    std::vector<uint8_t> received(bytes + 64);
    call_plugin(steps.download, buffer.get(), received.data(), wanted);
    std::vector<uint8_t> right(sent.begin(), sent.begin() + static_cast<ptrdiff_t>(wanted));
    right.resize(received.size());
    require(received == right, concat(wanted, " bytes of a buffer of ", bytes, " came back wrong"),
            "Copy exactly the bytes that are asked for, whatever their count.");
  }
}

void run_often(const OpenDevice& device, const Example& example, int count) {
  const std::unique_ptr<Plan> plan = prepared(device, example);
  require(plan != nullptr, "it declines a node that it took before", "Give the same verdict each time.");
  PlanExecution execution(*plan, nullptr);
  std::vector<Tensor> outputs(plan->graph().outputs.size());
  Clock::duration quickest = Clock::duration::max();
  for (int i = 0; i < count; ++i) {
    const auto start = Clock::now();
    run_plainly(execution, example, outputs);
    quickest = std::min(quickest, Clock::now() - start);
    require(i == 0 || quickest < std::chrono::seconds(1), "a warm run of " + describe(example) + " takes over a second",
            "Compile, allocate and wait for nothing in run that prepare or bind could.");
  }
}

// A driver keeps some things for good, so only what grows with each round counts.
void require_no_leak(const std::string& each_round, int64_t most_bytes, const std::function<void()>& round) {
  constexpr int kRounds = 3;
  Usage least{INT64_MAX, INT64_MAX};
  round();
  for (int i = 0; i < kRounds; ++i) {
    const Usage before = current_usage();
    round();
    const Usage after = current_usage();
    least = {std::min(least.handles, after.handles - before.handles),
             std::min(least.heap_bytes, after.heap_bytes - before.heap_bytes)};
  }
  require(least.handles <= 0, concat("it leaks ", least.handles, " handles in ", each_round),
          "Close in each release function what its object opened.");
  require(least.heap_bytes <= most_bytes, concat("it leaks ", least.heap_bytes / 1024, " KB in ", each_round),
          "Free in each release function what its object allocated.");
}

}  // namespace

std::vector<sdk::DeviceInfo> check_listing(const Subject& subject) {
  std::vector<sdk::DeviceInfo> devices;
  const bool passes =
      check("", "table",
            [&] {
              check_table(subject);
              subject.ops();
              return "its versions and functions are in order";
            }) &&
      check("", "devices", [&] {
        const std::array two{subject.create(), subject.create()};
        devices = two[0]->list_devices();
        require(std::ranges::equal(devices, two[1]->list_devices(), {}, &sdk::DeviceInfo::id, &sdk::DeviceInfo::id),
                "two backends at once list different ids",
                "Share no state between backends, and take ids from the hardware.");
        std::ranges::for_each(devices, check_facts);
        require(!two[0]->offers("org.unheard", 1), "it offers an extension that doesn't exist",
                "Return NULL for a name that you don't know.");
        require(!two[0]->offers(TENON_OPTIONS_EXTENSION, 1000) && !two[0]->offers(TENON_CUSTOM_OPS_EXTENSION, 1000),
                "it offers a revision that doesn't exist", "Return NULL for a later revision than yours.");
        return concat("it lists ", devices.size(), ", the same to two hosts at once");
      });
  return passes ? devices : std::vector<sdk::DeviceInfo>();
}

bool check_abi_rules(const Subject& subject, const std::string& id) {
  std::optional<Example> example;
  return check(id, "verdicts",
               [&] {
                 const OpenDevice device = subject.open(id);
                 example = first_claimed(device, subject.ops());
                 require(example.has_value(), "it accepts no node",
                         "Call the sink's accept for each node that you can run.");
                 check_verdicts(device, *example);
                 check_options(subject, id);
                 return "it declines what it can't know, and says why";
               }) &&
         check(id, "leaks",
               [&] {
                 require_no_leak("each backend's life", int64_t{2} << 20, [&] {
                   subject.entry(TENON_ABI_VERSION);
                   subject.ops();
                   const OpenDevice device = subject.open(id);
                   run_often(device, *example, 2);
                   copy_through_buffer(*device.link, 4);
                 });
                 const OpenDevice device = subject.open(id);
                 require_no_leak("200 runs", int64_t{128} << 10, [&] { run_often(device, *example, 200); });
                 return "memory and handles stay flat";
               }) &&
         check(id, "buffers", [&] {
           const OpenDevice device = subject.open(id);
           for (const size_t bytes : {1, 7, 4096, 100'003}) copy_through_buffer(*device.link, bytes);
           if (!device.link->has_buffers()) tell(Kind::kSkipped, "it has none");
           return device.link->has_buffers() ? "they give back what they got" : "";
         });
}

}  // namespace tenon::checker
