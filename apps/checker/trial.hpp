// One node on the plugin's device, and on the reference.
#pragma once

#include "registry/host.hpp"
#include "runtime/execution.hpp"
#include "subject.hpp"

namespace tenon::checker {

// A host of the plugins that Tenon trusts in an app's process.
std::shared_ptr<Host> reference_host(const Path& library_folder);

// The outputs. For an op of the plugin's own they have a shape, unless it is dynamic, and no elements. There are none
// if the node or its inputs break the op's rules.
std::vector<Tensor> expected_of(Host& reference, const Example& example);

// Why the device declines the node, or nothing.
std::string why_declined(const OpenDevice& device, const Graph& graph);

// NULL if the node is no legal one, or the device doesn't take it.
std::unique_ptr<Plan> prepared(const OpenDevice& device, const Example& example);

// `example` may differ from the plan's in its sizes. Returns false if the device turns those down.
bool run_plainly(PlanExecution& execution, const Example& example, std::span<Tensor> outputs);

// The same between guard bytes, with no more alignment than the ABI promises. Throws a Fault for anything amiss.
bool run_and_compare(PlanExecution& execution, const Example& example, const std::vector<Tensor>& expected);

}  // namespace tenon::checker
