#include <future>

#include "base/text.hpp"
#include "cases.hpp"
#include "checks.hpp"
#include "device_tests/self_test.hpp"
#include "runtime/comparison.hpp"

namespace tenon::checker {
namespace {

constexpr int kMostFailures = 20;  // of one check
constexpr size_t kMostSamples = 8;

class DeviceChecks {
 public:
  DeviceChecks(const Subject& subject, const std::string& id, Host& reference)
      : device_(subject.open(id)), reference_(reference) {
    ops_ = subject.ops();
  }

  std::string check_ops() {
    const auto own = [](const Example& example) { return example.op.custom != nullptr; };
    const std::string count = for_each_claim(false, [&](Example example) {
      for (const bool feeds_all : {false, true}) {
        example.feeds_all = feeds_all;
        if (try_once(example) && feeds_all && (claimed_.empty() || claimed_.back().op.schema != example.op.schema))
          claimed_.push_back(example);
      }
      if (!example.op.schema->example.empty()) return;
      for (const Dims& dims : {Dims(), Dims{7}, Dims{2, 3, 5}}) try_once(resized(example, dims));
    });
    const DeviceListPtr device_list = reference_.device_list();
    if (device_list->devices.empty())
      tell(Kind::kWarning, "there is no reference, so its results are unchecked",
           "Put Tenon's CPU plugin back into its folder.");
    const auto owned = std::ranges::count_if(claimed_, own);
    return concat(count, " match ", device_list->devices.empty() ? "nothing" : device_list->devices[0]->backend,
                  owned == 0 ? "" : concat("; ", owned, " of its own can't be compared, and write just their outputs"));
  }

  std::string check_empty_tensors() {
    return for_each_claim(true, [&](const Example& example) {
      if (example.inputs.empty() || example.inputs[0].dims.empty()) return;
      for (const size_t axis : {size_t{0}, example.inputs[0].dims.size() - 1}) {
        Dims dims = example.inputs[0].dims;
        dims[axis] = 0;
        try_once(resized(example, dims));
      }
    });
  }

  std::string check_rebinding() {
    return for_each_claim(true,
                          [&](Example example) {
                            example.has_free_sizes = true;
                            const std::unique_ptr<Plan> plan = prepared(device_, example);
                            if (!plan) return;
                            PlanExecution execution(*plan, nullptr);
                            for (const Dims& dims : other_sizes(example)) compare(execution, resized(example, dims));
                          }) +
           ", with one execution for all sizes of each";
  }

  std::string check_threads() {
    constexpr int kThreads = 4;
    for (const Example& example : samples()) {
      attempt(describe(example), [&] {
        const Example larger = resized(example, other_sizes(example).size() > 2 ? other_sizes(example)[2] : Dims());
        const Example& chosen =
            !expected_of(reference_, larger).empty() && prepared(device_, larger) ? larger : example;
        const std::vector<Tensor> expected = expected_of(reference_, chosen);
        const std::unique_ptr<Plan> shared = prepared(device_, chosen);
        const auto work = [&] {
          const std::unique_ptr<Plan> own = prepared(device_, chosen);
          for (const Plan* plan : {shared.get(), own.get()}) {
            require(plan != nullptr, "it declined the node", "");
            PlanExecution execution(*plan, nullptr);
            for (int i = 0; i < 25; ++i) run_and_compare(execution, chosen, expected);
          }
        };
        std::array<std::future<void>, kThreads> threads;
        for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
        try {
          for (std::future<void>& thread : threads) thread.get();
        } catch (const Fault& fault) {
          throw Fault{fault.what,
                      "Keep scratch memory in the execution, or on the stack: devices and programs are shared between "
                      "threads."};
        }
      });
    }
    return concat(kThreads, " prepare and run at once");
  }

  std::string check_cancellation() {
    constexpr Milliseconds kTimeToObey{50};
    for (Example example : samples()) {
      example.has_free_sizes = true;
      if (example.inputs.empty() || example.inputs[0].dims.size() != 2) continue;
      const Example large = resized(example, Dims{512, 512});
      attempt(describe(large), [&] {
        const std::unique_ptr<Plan> plan = prepared(device_, example);
        if (!plan) return;
        PlanExecution execution(*plan, nullptr);
        // The first run also binds, which may be slow.
        cancelled_run(execution, large);
        const auto taken = std::min(cancelled_run(execution, large), cancelled_run(execution, large));
        require(taken < kTimeToObey, concat("it was cancelled, and still ran to its end for ", taken.count(), " ms"),
                "Ask the run's is_cancelled every few milliseconds, and return TENON_CANCELLED.");
        compare(execution, example);
      });
    }
    return "a cancelled run ends soon, and the next is right";
  }

  // Returns false if it has no buffers.
  bool check_tensors_on_device() {
    if (!device_.link->has_buffers()) return false;
    for (Example example : samples()) {
      const std::vector<Tensor> expected = expected_of(reference_, example);
      if (example.op.custom || example.op.schema->dynamic) continue;
      attempt(describe(example), [&] {
        const std::unique_ptr<Plan> plan = prepared(device_, example);
        for (size_t i = 0; i < example.inputs.size(); ++i) {
          if (example.is_fed(i)) example.inputs[i] = on_device(example.inputs[i], true);
        }
        std::vector<Tensor> results;
        results.reserve(expected.size());
        for (const Tensor& each : expected) results.push_back(on_device(each, false));
        PlanExecution execution(*plan, nullptr);
        if (!run_plainly(execution, example, results)) return;
        for (size_t i = 0; i < results.size(); ++i) {
          const std::string difference =
              describe_difference(in_host_memory(results[i]), expected[i], {kDeviceTolerance});
          require(difference.empty(), difference, "Use an operand's buffer wherever it has one, for outputs too.");
        }
      });
    }
    return true;
  }

 private:
  // One failure of an op is enough. With `usual_only` it takes one form of each op that has passed.
  std::string for_each_claim(bool usual_only, const std::function<void(const Example&)>& body) {
    runs_ = 0;
    int failures = 0;
    int ops = 0;
    const auto attempt_all = [&](const std::vector<Example>& examples) {
      const size_t before = runs_;
      if (failures < kMostFailures && !attempt("", [&] { std::ranges::for_each(examples, body); })) ++failures;
      if (runs_ != before) ++ops;
    };
    for (const Example& example : usual_only ? claimed_ : std::vector<Example>()) attempt_all({example});
    for (const Definition& op : usual_only ? std::vector<Definition>() : ops_) attempt_all(variants_of(op));
    return concat(runs_, " cases of ", ops, ops == 1 ? " op" : " ops");
  }

  template <class Body>
  static auto naming(const Example& example, const Body& body) {
    std::string name = describe(example);
    tell(Kind::kCase, name);
    try {
      return with_context([&] { return name; }, body);
    } catch (const Fault& fault) {
      throw Fault{name + ": " + fault.what, fault.mend};
    }
  }

  bool compare(PlanExecution& execution, const Example& example) {
    const std::vector<Tensor> expected = expected_of(reference_, example);
    const bool has_run =
        !expected.empty() && naming(example, [&] { return run_and_compare(execution, example, expected); });
    runs_ += has_run ? 1 : 0;
    return has_run;
  }

  bool try_once(const Example& example) {
    if (expected_of(reference_, example).empty()) return false;
    const std::unique_ptr<Plan> plan = naming(example, [&] { return prepared(device_, example); });
    if (!plan) return false;
    PlanExecution execution(*plan, nullptr);
    return compare(execution, example);
  }

  // Products, which take longest, and some from all over the catalogue.
  std::vector<Example> samples() const {
    std::vector<Example> some;
    const size_t step = sdk::ceil_div(claimed_.size(), kMostSamples);
    for (size_t i = 0; i < claimed_.size(); ++i) {
      if (i % step == 0 || claimed_[i].op.custom || claimed_[i].op.schema->name == std::string_view("MatMul"))
        some.push_back(claimed_[i]);
    }
    return some;
  }

  // How long it took to run to its end, or 0 if it didn't.
  static Milliseconds cancelled_run(PlanExecution& execution, const Example& example) {
    CancelFlag flag{false};
    const CancelScope scope(&flag);
    std::vector<Tensor> outputs(example.output_count);
    Subject::cancel_next_run(&flag);
    const auto start = Clock::now();
    bool has_run = false;
    std::optional<Error> failure;
    try {
      has_run = run_plainly(execution, example, outputs);
    } catch (const Error& error) {
      // A size may break the op's rules.
      if (flag && error.status() != TENON_CANCELLED && error.status() != TENON_INVALID) failure = error;
    }
    Subject::cancel_next_run(nullptr);
    if (failure) throw Fault{concat("it was cancelled, and failed: ", failure->what()), "Return TENON_CANCELLED."};
    return has_run ? std::chrono::duration_cast<Milliseconds>(Clock::now() - start) : Milliseconds(0);
  }

  Tensor on_device(const Tensor& tensor, bool with_elements) const {
    if (!fits_a_buffer(tensor.dtype, tensor.dims)) return with_elements ? tensor : Tensor();
    Tensor copy = DeviceBuffer::allocate(reference_, device_.device, device_.link, tensor.dtype, tensor.dims);
    if (with_elements) copy_elements(tensor, copy);
    return copy;
  }

  OpenDevice device_;
  Host& reference_;
  std::vector<Definition> ops_;
  std::vector<Example> claimed_;  // one of each op
  size_t runs_ = 0;
};

// It is the one check whose answers come from plain loops.
std::string check_self_test(const Subject& subject, const sdk::DeviceInfo& info) {
  const auto features = info.facts.find("features");
  for (const std::string& disabled : std::set<std::string>{"", features != info.facts.end() ? features->second : ""}) {
    const OpenDevice device = subject.open(info.id, disabled);
    try {
      run_self_test(device.device, device.link);
    } catch (const Error& error) {
      throw Fault{concat(disabled.empty() ? "" : "with its features disabled, ", error.what()),
                  "Correct that op, or decline it: no host uses a device that fails this."};
    }
  }
  return "it passes, with and without its features";
}

}  // namespace

void check_device(const Subject& subject, const sdk::DeviceInfo& info, Host& reference) {
  const std::string& id = info.id;
  if (!check(id, "self-test", [&] { return check_self_test(subject, info); })) return;
  std::optional<DeviceChecks> checks;
  if (!check(id, "ops", [&] { return checks.emplace(subject, id, reference).check_ops(); })) return;
  // Each of these takes the earlier ones for granted.
  const bool is_sound = check(id, "empty tensors", [&] { return checks->check_empty_tensors(); }) &&
                        check(id, "rebinding", [&] { return checks->check_rebinding(); });
  if (!is_sound) return;
  check(id, "device tensors",
        [&] { return checks->check_tensors_on_device() ? "it reads and writes its buffers" : ""; });
  check(id, "threads", [&] { return checks->check_threads(); });
  check(id, "cancellation", [&] { return checks->check_cancellation(); });
}

}  // namespace tenon::checker
