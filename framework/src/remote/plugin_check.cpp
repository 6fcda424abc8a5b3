#include "remote/plugin_check.hpp"

#include "base/silence.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"
#include "platform/library.hpp"
#include "platform/process.hpp"
#include "platform/processors.hpp"
#include "platform/system.hpp"
#include "remote/message_socket.hpp"

namespace tenon::core {
namespace {

using Kind = CheckNote::Kind;

constexpr size_t kMostFromADriver = 4096;  // bytes of printing
constexpr uint64_t kLongestNote = 1 << 20;

struct Hung {};

class Supervisor {
 public:
  Supervisor(Milliseconds timeout, std::pair<Channel, Channel> ends)
      : timeout_(timeout),
        process_(helper_path(library_folder(), "tenon-checker"), ends.second),
        socket_(std::move(ends.first)) {}

  std::vector<CheckNote> run(const CheckRequest& request) {
    try {
      encode(socket_.begin(), request);
      socket_.send(patient_wait());
      while (!take_note() && printed_.size() <= kMostFromADriver) {
      }
    } catch (const ChannelClosed&) {
      const std::string ending = process_.stop(Milliseconds(1000)).text;
      blame("it " + (ending.empty() ? "closed the worker's channel" : ending),
            "Return a status, and never crash or exit. To debug it, run a model with isolation set to none.");
    } catch (const Malformed&) {
      blame("it wrote to the worker's channel", "Use only the descriptors that you opened.");
    } catch (const Hung&) {
      blame(concat("it hung for ", timeout_.count(), " ms (probe_timeout_ms)"),
            "Give each wait a time-out, and return TENON_DEVICE_LOST when it runs out.");
    }
    judge_printing();
    return findings_;
  }

 private:
  MessageSocket::Wait patient_wait() {
    return [this, waited = WatchedTime()](const Channel& channel, Channel::For what) mutable {
      throw_if_cancelled();
      printed_ += process_.take_output();
      if (channel.wait(what, kCancelCheck)) return;
      if (process_.has_ended() && !channel.wait(what, Milliseconds(0))) throw ChannelClosed();
      if (waited.look() > timeout_) throw Hung();
    };
  }

  // Returns true for the last.
  bool take_note() {
    const auto note = socket_.receive(patient_wait(), {}, kLongestNote).read<CheckNote>();
    if (note.kind > Kind::kFailed) throw Malformed();
    if (note.kind >= Kind::kPassed) findings_.push_back(note);
    if (note.kind == Kind::kCheck) check_ = note;
    if (note.kind == Kind::kCheck || note.kind == Kind::kCase) case_ = note.text;
    if (note.kind == Kind::kCall) call_ = note.text;
    return note.kind == Kind::kEnd;
  }

  void blame(const std::string& what, const char* mend) {
    findings_.push_back({Kind::kFailed, concat(what, " in or after ", call_, case_.empty() ? "" : ", on ", case_), mend,
                         check_.device, check_.check});
  }

  void judge_printing() {
    const bool has_failed = std::ranges::count(findings_, Kind::kFailed, &CheckNote::kind) != 0;
    printed_ += process_.take_output();
    if (trim(printed_).empty()) {
      if (!has_failed) findings_.push_back({Kind::kPassed, "it printed nothing", "", "", "silence"});
      return;
    }
    const bool is_much = printed_.size() > kMostFromADriver;
    findings_.push_back({is_much ? Kind::kFailed : Kind::kWarning,
                         concat("it printed ", is_much ? "much, starting with " : "",
                                quote(to_valid_utf8(split(trim(printed_).substr(0, 200), '\n')[0]))),
                         is_much ? "Print nothing, and use the log in tenon_services."
                                 : "Unless that was its driver, use the log in tenon_services.",
                         "", "silence"});
  }

  Milliseconds timeout_;
  ChildProcess process_;
  MessageSocket socket_;
  std::string printed_;
  CheckNote check_{.check = "loading"};
  std::string case_;
  std::string call_ = "loading the library";
  std::vector<CheckNote> findings_;
};

}  // namespace

PluginCheck check_plugin(const Config& config, const Path& file) {
  if (file_stamp(file).empty()) fail(TENON_NOT_FOUND, to_utf8(file), ": there is no such file");
  const std::string name = plugin_name_of(file);
  if (name.empty())
    invalid(to_utf8(file), ": no host would find it; a plugin's file is called ", plugin_file_name("NAME"));
  const CheckRequest request{
      name,
      to_utf8(std::filesystem::absolute(file)),
      config.backend(name).options,
      config.cache_dir.empty() ? "" : to_utf8(config.cache_dir / "plugins" / path_from_utf8(name)),
      to_utf8(library_folder()),
      config.threads > 0 ? static_cast<size_t>(config.threads) : std::max<size_t>(usual_thread_count(), 2)};
  Supervisor supervisor(Milliseconds(config.probe_timeout_ms), Channel::make_pair());
  return {name, supervisor.run(request)};
}

}  // namespace tenon::core
