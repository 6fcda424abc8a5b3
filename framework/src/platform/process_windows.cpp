#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "platform/pages.hpp"
#include "platform/process.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

using std::chrono::milliseconds;

constexpr std::wstring_view kLifelineOption = L" --lifeline=";
constexpr DWORD kOutputBytes = 64 << 10;
constexpr DWORD kAborted = 0x40000015;
constexpr DWORD kExhausted = STATUS_NO_MEMORY;

bool tells_exhaustion = false;
std::atomic<size_t> largest_allocation{0};

std::string describe_end(DWORD code) {
  switch (code) {
    case EXCEPTION_ACCESS_VIOLATION: return "crashed (access violation)";
    case EXCEPTION_ILLEGAL_INSTRUCTION: return "crashed (illegal instruction)";
    case EXCEPTION_INT_DIVIDE_BY_ZERO: return "crashed (division by zero)";
    case EXCEPTION_STACK_OVERFLOW: return "crashed (stack overflow)";
    case STATUS_STACK_BUFFER_OVERRUN:
    case kAborted: return "crashed (abort)";
    case kExhausted: return "ran out of memory or handles";
    default: break;
  }
  if (code < 0x80000000) return concat("exited with status ", code);
  std::string digits;
  for (; code != 0; code >>= 4) digits.insert(0, 1, "0123456789ABCDEF"[code & 15]);
  return "crashed (exception 0x" + digits + ")";
}

// Its processes end when this one does, and a crash in them shows no dialog.
Handle make_job() {
  Handle job = own(::CreateJobObjectW(nullptr, nullptr), "make a job");
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (::SetInformationJobObject(native(job), JobObjectExtendedLimitInformation, &limits, sizeof(limits)) == 0)
    fail_to("make a job", ::GetLastError());
  return job;
}

// The end to read, and the end to write, which never blocks.
std::pair<Handle, Handle> make_pipe() {
  HANDLE read = nullptr;
  HANDLE write = nullptr;
  if (::CreatePipe(&read, &write, nullptr, kOutputBytes) == 0) fail_to("make a pipe", ::GetLastError());
  DWORD mode = PIPE_NOWAIT;
  ::SetNamedPipeHandleState(write, &mode, nullptr, nullptr);
  return {own(read, "make a pipe"), own(write, "make a pipe")};
}

// It is suspended, and inherits these handles alone.
PROCESS_INFORMATION start(const Path& program, const Handle& output, const Handle& lifeline) {
  const std::string action = "start the worker " + to_utf8(program);
  const Handle nothing =
      own(::CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr),
          action);
  const std::array copies{copy_of(native(nothing), true), copy_of(native(output), true),
                          copy_of(native(lifeline), true)};
  std::array inherited{native(copies[0]), native(copies[1]), native(copies[2])};

  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> storage(size);
  STARTUPINFOEXW startup{};
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  if (::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) == 0) fail_to(action, ::GetLastError());
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&::DeleteProcThreadAttributeList)> cleaner(
      startup.lpAttributeList, &::DeleteProcThreadAttributeList);
  if (::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                  sizeof(inherited), nullptr, nullptr) == 0) {
    fail_to(action, ::GetLastError());
  }
  startup.StartupInfo.cb = sizeof(startup);
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
  startup.StartupInfo.hStdInput = inherited[0];
  startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = inherited[1];

  const std::wstring file = system_path(program);
  std::wstring command = (L'"' + file + L'"').append(kLifelineOption) + std::to_wstring(copies[2].get());
  PROCESS_INFORMATION started{};
  const QuietErrors no_dialog;
  // Without a console, it has no window and is spared the terminal's Ctrl-C.
  if (::CreateProcessW(file.c_str(), command.data(), nullptr, nullptr, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | DETACHED_PROCESS, nullptr, nullptr,
                       &startup.StartupInfo, &started) == 0) {
    fail_to(action, ::GetLastError());
  }
  return started;
}

[[noreturn]] void end_with(DWORD code) {
  ::TerminateProcess(::GetCurrentProcess(), code);
  std::_Exit(static_cast<int>(code));
}

[[noreturn]] void end_after_crash(DWORD code) {
  const bool is_exhausted = is_shortage(::GetLastError()) || errno == ENOMEM ||
                            (largest_allocation != 0 && map_pages(largest_allocation) == nullptr);
  end_with(tells_exhaustion && is_exhausted ? kExhausted : code);
}

}  // namespace

ChildProcess::ChildProcess(const Path& program, const Channel& lifeline) : job_(make_job()) {
  auto [from_child, to_parent] = make_pipe();
  output_ = std::move(from_child);
  const PROCESS_INFORMATION started = start(program, to_parent, lifeline.handle());
  process_ = own(started.hProcess, "start the worker");
  const Handle thread = own(started.hThread, "start the worker");
  if (::AssignProcessToJobObject(native(job_), started.hProcess) == 0) {
    const DWORD code = ::GetLastError();
    ::TerminateProcess(started.hProcess, 1);
    fail_to("put the worker in a job", code);
  }
  lifeline.set_worker(copy_of(started.hProcess, false));
  ::ResumeThread(started.hThread);
  id_ = started.dwProcessId;
}

bool ChildProcess::has_ended() const { return ends_within(milliseconds(0)); }

bool ChildProcess::ends_within(milliseconds time) const {
  return id_ == 0 || ::WaitForSingleObject(native(process_), static_cast<DWORD>(time.count())) != WAIT_TIMEOUT;
}

Ending ChildProcess::stop(milliseconds grace) {
  constexpr milliseconds kTimeToDie{50};
  if (id_ == 0) return {};
  const bool by_itself = ends_within(grace);
  ::TerminateJobObject(native(job_), 1);
  ends_within(kTimeToDie);
  id_ = 0;
  DWORD code = 0;
  ::GetExitCodeProcess(native(process_), &code);
  return by_itself ? Ending{describe_end(code), code == kExhausted} : Ending();
}

std::string ChildProcess::take_output() const {
  DWORD count = 0;
  if (::PeekNamedPipe(native(output_), nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return "";
  std::string text(count, '\0');
  if (::ReadFile(native(output_), text.data(), count, &count, nullptr) == 0) return "";
  text.resize(count);
  std::erase(text, '\r');
  return text;
}

std::optional<Channel> become_worker() {
  const std::wstring_view command = ::GetCommandLineW();
  const size_t option = command.rfind(kLifelineOption);
  if (option == std::wstring_view::npos) return std::nullopt;
  const auto lifeline =
      static_cast<RawHandle>(std::wcstoll(command.data() + option + kLifelineOption.size(), nullptr, 10));
  if (::GetFileType(native(lifeline)) != FILE_TYPE_PIPE) return std::nullopt;
  ::SetHandleInformation(native(lifeline), HANDLE_FLAG_INHERIT, 0);
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  ::SetUnhandledExceptionFilter(
      [](EXCEPTION_POINTERS* crash) -> LONG { end_after_crash(crash->ExceptionRecord->ExceptionCode); });
  static_cast<void>(std::signal(SIGABRT, [](int /*signal*/) { end_after_crash(kAborted); }));
  // What a driver loads later must not come from the working directory either.
  ::SetDllDirectoryW(L"");
  return Channel(Handle(lifeline, "take the lifeline"));
}

// The job would have ended this process with it.
bool parent_has_ended() { return false; }

void exit_at_once() { end_with(0); }

void exit_exhausted() { end_with(kExhausted); }

void tell_exhaustion_from_crashes() { tells_exhaustion = true; }

void note_allocation(size_t bytes) { largest_allocation = std::max(largest_allocation.load(), bytes); }

void forget_shortages() {
  largest_allocation = 0;
  errno = 0;
  ::SetLastError(ERROR_SUCCESS);
}

Path helper_path(const Path& library_folder, const char* name) {
  return library_folder / "tenon" / concat(name, ".exe");
}

}  // namespace tenon::core
