// A channel is a named pipe. Each message from the host starts with a count of handles, and their values in the worker.
#include <array>
#include <atomic>
#include <cstring>
#include <random>

#include "base/error.hpp"
#include "platform/channel.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

constexpr DWORD kPieceBytes = 32 << 10;
constexpr std::string_view kAction = "make a channel";

// One read or write, which the system may be busy with.
class Transfer {
 public:
  explicit Transfer(HANDLE pipe) : pipe_(pipe) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    DWORD count = 0;
    if (is_pending_ && ::CancelIoEx(pipe_, &state_) != 0) ::GetOverlappedResult(pipe_, &state_, &count, TRUE);
  }

  char* bytes() { return bytes_.data(); }

  // These return false once the other end has closed.
  bool start_reading() {
    return is_pending_ || started(::ReadFile(pipe_, bytes_.data(), kPieceBytes, nullptr, &fresh_state()));
  }
  bool start_writing(size_t count) {
    return started(::WriteFile(pipe_, bytes_.data(), static_cast<DWORD>(count), nullptr, &fresh_state()));
  }

  // ERROR_IO_INCOMPLETE while it goes on.
  DWORD finish(DWORD& count) {
    if (!is_pending_) return ERROR_SUCCESS;
    const DWORD code = ::GetOverlappedResult(pipe_, &state_, &count, FALSE) != 0 ? ERROR_SUCCESS : ::GetLastError();
    is_pending_ = code == ERROR_IO_INCOMPLETE;
    return code;
  }

  bool wait(std::chrono::milliseconds timeout) const {
    const DWORD time = timeout.count() < 0 ? INFINITE : static_cast<DWORD>(timeout.count());
    return !is_pending_ || ::WaitForSingleObject(native(ended_), time) == WAIT_OBJECT_0;
  }

 private:
  OVERLAPPED& fresh_state() {
    state_ = {};
    state_.hEvent = native(ended_);
    return state_;
  }
  bool started(BOOL result) { return is_pending_ = result != 0 || ::GetLastError() == ERROR_IO_PENDING; }

  HANDLE pipe_;
  Handle ended_ = make_event();
  OVERLAPPED state_{};
  bool is_pending_ = false;
  std::array<char, kPieceBytes> bytes_{};
};

// Returns the length of what it wrote.
size_t write_handles(std::span<const RawHandle> handles, const Handle& worker, char* bytes) {
  bytes[0] = static_cast<char>(handles.size());
  for (size_t i = 0; i < handles.size(); ++i) {
    HANDLE copy = nullptr;
    if (::DuplicateHandle(::GetCurrentProcess(), native(handles[i]), native(worker), &copy, 0, FALSE,
                          DUPLICATE_SAME_ACCESS) == 0) {
      return 0;
    }
    std::memcpy(bytes + 1 + i * sizeof(copy), &copy, sizeof(copy));
  }
  return 1 + handles.size() * sizeof(HANDLE);
}

void read_handles(std::string_view& bytes, std::deque<Handle>& handles) {
  const size_t count = static_cast<uint8_t>(bytes[0]);
  bytes.remove_prefix(1);
  for (size_t i = 0; i < count && bytes.size() >= sizeof(HANDLE); ++i, bytes.remove_prefix(sizeof(HANDLE))) {
    HANDLE handle = nullptr;
    std::memcpy(&handle, bytes.data(), sizeof(handle));
    handles.push_back(own(handle, "receive a handle"));
  }
}

}  // namespace

struct Channel::Pipe {
  explicit Pipe(const Handle& given) : handle(copy_of(native(given), false)) {}

  Handle handle;  // a copy, which outlives the transfers
  Transfer in{native(handle)};
  Transfer out{native(handle)};
  std::string_view unread;
  bool is_hosts = false;
  std::shared_ptr<Handle> worker;
};

Channel::Channel(Handle handle) : handle_(std::move(handle)), pipe_(std::make_shared<Pipe>(handle_)) {}

// The pipe has one instance, which must be the first. So if another program connects before us, this fails.
std::pair<Channel, Channel> Channel::make_pair() {
  static std::atomic<uint64_t> serial;
  const Path name = concat(R"(\\.\pipe\tenon-)", ::GetCurrentProcessId(), '-', ++serial, '-', std::random_device()());
  Channel hosts(
      own(::CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                             PIPE_TYPE_MESSAGE | PIPE_READMODE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, 4 * kPieceBytes,
                             4 * kPieceBytes, 0, nullptr),
          kAction));
  Channel workers(own(::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                                    FILE_FLAG_OVERLAPPED, nullptr),
                      kAction));
  DWORD mode = PIPE_READMODE_MESSAGE;
  if (::SetNamedPipeHandleState(native(workers.handle_), &mode, nullptr, nullptr) == 0)
    fail_to(kAction, ::GetLastError());
  hosts.pipe_->is_hosts = true;
  hosts.pipe_->worker = workers.pipe_->worker = std::make_shared<Handle>();
  return {std::move(hosts), std::move(workers)};
}

std::pair<Channel, Channel> Channel::make_sibling() const {
  std::pair<Channel, Channel> ends = make_pair();
  ends.first.pipe_->worker = pipe_->worker;
  return ends;
}

void Channel::set_worker(Handle process) const { *pipe_->worker = std::move(process); }

std::optional<size_t> Channel::send(std::string_view bytes, std::span<const RawHandle> handles) const {
  DWORD written = 0;
  if (const DWORD code = pipe_->out.finish(written); code != ERROR_SUCCESS)
    return code == ERROR_IO_INCOMPLETE ? std::optional<size_t>(0) : std::nullopt;
  const size_t start = pipe_->is_hosts ? write_handles(handles, *pipe_->worker, pipe_->out.bytes()) : 0;
  if (pipe_->is_hosts && start == 0) return std::nullopt;
  const size_t count = bytes.copy(pipe_->out.bytes() + start, kPieceBytes - start);
  return pipe_->out.start_writing(start + count) ? std::optional(count) : std::nullopt;
}

std::optional<size_t> Channel::receive(std::span<char> bytes, std::deque<Handle>& handles) const {
  std::string_view& unread = pipe_->unread;
  if (unread.empty()) {
    if (!pipe_->in.start_reading()) return std::nullopt;
    DWORD count = 0;
    const DWORD code = pipe_->in.finish(count);
    // The system gives up on a read when the thread that started it ends.
    if (code == ERROR_IO_INCOMPLETE || code == ERROR_OPERATION_ABORTED) return 0;
    if (code != ERROR_SUCCESS) return std::nullopt;
    unread = {pipe_->in.bytes(), count};
    if (!pipe_->is_hosts && count != 0) read_handles(unread, handles);
  }
  const size_t count = unread.copy(bytes.data(), bytes.size());
  unread.remove_prefix(count);
  return count;
}

bool Channel::wait(For what, std::chrono::milliseconds timeout) const {
  if (what == For::kSending) return pipe_->out.wait(timeout);
  return !pipe_->unread.empty() || !pipe_->in.start_reading() || pipe_->in.wait(timeout);
}

}  // namespace tenon::core
