#include "remote/checked_source.hpp"

#include "remote/remote_source.hpp"

namespace tenon::core {
namespace {

constexpr std::string_view kProofKey = "it has survived in a worker";

class CheckedSource final : public Source {
 public:
  // A worker can't have the app's context, so with one only the loading is tried, and no driver can spoil that.
  CheckedSource(const PluginSetup& setup, AppParts parts, std::shared_ptr<ThreadPool> pool, const Path& program)
      : file_(setup.file),
        is_lent_(parts.lent != nullptr),
        isolated_(remote_source(setup, program, pool->worker_count(), is_lent_)),
        local_(local_source(setup, std::move(parts), std::move(pool))),
        proofs_(setup.cache_folder, local_->build()) {}

  bool is_isolated() const override { return false; }
  bool starts_late() const override { return local_->starts_late(); }
  std::string build() const override { return local_->build(); }

  // What is loaded already may be older than the file, and then no worker can stand in for it.
  Source* sandbox() override { return is_lent_ || isolated_->build() != build() ? nullptr : isolated_.get(); }

  Listing list(Milliseconds timeout, const std::vector<ListingFailure>& avoided) override {
    if (!proofs_.get(kProofKey) && isolated_->build() == build()) {
      const Listing tried = isolated_->list(timeout, {});
      const auto whole = std::ranges::find(tried.failures, "", &ListingFailure::driver);
      if (whole == tried.failures.end()) {
        proofs_.put(kProofKey, "");
      } else if (whole->status == TENON_DEVICE_LOST || whole->is_shortage()) {
        return {.build = build(),
                .failures = {{"", whole->status, concat(to_utf8(file_), " failed its trial: ", whole->reason)}}};
      }
    }
    return local_->list(timeout, avoided);
  }

  LinkPtr open(const std::string& listed_build, const ListedDevice& device, const sdk::OpenArgs& args,
               const Timeouts& timeouts, const AccountPtr& account) override {
    return local_->open(listed_build, device, args, timeouts, account);
  }

 private:
  Path file_;
  bool is_lent_;
  std::unique_ptr<Source> isolated_;
  std::unique_ptr<Source> local_;
  FileCache proofs_;
};

}  // namespace

std::unique_ptr<Source> checked_source(const PluginSetup& setup, AppParts parts, std::shared_ptr<ThreadPool> pool,
                                       const Path& worker_program) {
  return std::make_unique<CheckedSource>(setup, std::move(parts), std::move(pool), worker_program);
}

}  // namespace tenon::core
