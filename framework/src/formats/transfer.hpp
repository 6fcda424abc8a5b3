// One file from a server, over a network that fails now and then.
#pragma once

#include "base/error.hpp"
#include "platform/fetch.hpp"

namespace tenon::core {

// By which a server tells one version of a file from another. Either may be empty.
struct Validators {
  std::string etag;
  std::string last_modified;
};

struct Transfer {
  WebRequest request;
  Validators known;         // of a copy that the caller has
  uint64_t most_bytes = 0;  // what max_download_mb leaves
  bool is_needed = true;    // else an unwilling server isn't asked twice

  // These may throw, which is not tried again. `start` drops whatever has been written before.
  std::function<void()> start;
  std::function<void(std::string_view)> write;
};

// The server, or the way to it, has failed. A copy from an earlier day is as good as it ever was.
class Unavailable : public Error {
 public:
  using Error::Error;
};

// Tries a GET again after a short wait, and from where it stopped if the server allows. Gives nothing if the known copy
// is current.
std::optional<Validators> transfer(const Fetcher& fetcher, const Transfer& wanted);

}  // namespace tenon::core
