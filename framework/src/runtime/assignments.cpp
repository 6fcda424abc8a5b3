#include "runtime/assignments.hpp"

namespace tenon::core {

AssignmentPtr Assignments::sole() const {
  const std::shared_ptr<List> list = list_.get();
  return list->size() == 1 && list->front()->is_sole ? list->front() : nullptr;
}

AssignmentPtr Assignments::find(const Workload& workload) const {
  const std::shared_ptr<List> list = list_.get();
  const auto found = std::ranges::find_if(
      *list, [&](const AssignmentPtr& each) { return each->is_sole || each->workload == workload; });
  return found != list->end() ? *found : nullptr;
}

AssignmentPtr Assignments::latest() const {
  const std::shared_ptr<List> list = list_.get();
  const auto found = std::ranges::find(*list, latest_.load(), &AssignmentPtr::get);
  return found != list->end() ? *found : list->empty() ? nullptr : list->back();
}

void Assignments::add(const AssignmentPtr& assignment) {
  constexpr size_t kMostWorkloads = 256;
  auto next = std::make_shared<List>(all());
  std::erase_if(*next, [&](const AssignmentPtr& old) {
    const bool is_replaced = assignment->is_sole || old->is_sole || old->workload == assignment->workload ||
                             old->workload.size_class == Workload::kUnknownClass;
    if (is_replaced && latest_ == old.get()) note_use(assignment);
    return is_replaced;
  });
  if (next->size() >= kMostWorkloads) next->erase(next->begin());
  next->push_back(assignment);
  list_.exchange(std::move(next));
}

void Assignments::remove_if(const std::function<bool(const Assignment&)>& is_outdated) {
  auto next = std::make_shared<List>(all());
  if (std::erase_if(*next, [&](const AssignmentPtr& each) { return is_outdated(*each); }) != 0)
    list_.exchange(std::move(next));
}

}  // namespace tenon::core
