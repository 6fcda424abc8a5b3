#include "runs.hpp"

#include "devices_page.hpp"

namespace tenon::studio {
namespace {

constexpr size_t kMostOps = 8;

Inputs read_inputs(const Work& work) {
  Inputs inputs;
  for (const tenon_port& port : work.model.inputs()) {
    const QString file = work.files.value(std::ssize(inputs));
    std::vector<int64_t> dims(port.shape.dims, port.shape.dims + std::max<int64_t>(port.shape.rank, 0));
    std::ranges::replace(dims, TENON_UNKNOWN, 1);
    inputs[port.name] = file.isEmpty() ? Tensor(port.dtype, dims) : read_input(file, port, work.scaling);
  }
  return inputs;
}

template <class Body>
double seconds_of(const Body& body) {
  QElapsedTimer timer;
  timer.start();
  body();
  return static_cast<double>(timer.nsecsElapsed()) / 1e9;
}

// Of up to 15 runs, or of those that fit a second. The session is warm.
double median_seconds(const Session& session, const Inputs& inputs) {
  std::vector<double> times;
  for (double total = 0; times.size() < 15 && total < 1; total += times.back())
    times.push_back(seconds_of([&] { session.run(inputs); }));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Bar time_on(const tenon_device_report& device, const Work& work, const Inputs& inputs) {
  Bar bar{title_of(device), 0, "", device.backend};
  try {
    const Session session(work.host, work.model, {label_of(device).toStdString()});
    session.run(inputs);
    const double seconds = median_seconds(session, inputs);
    int own = 0;
    int all = 0;
    for (const tenon_node_report& node : session.nodes()) {
      all += node.place == TENON_NODE_ON_DEVICE ? 1 : 0;
      own += bar.backend == node.backend && std::string_view(device.id) == node.device_id ? 1 : 0;
    }
    if (own == 0 && all != 0) return {bar.label, 0, "ran none of the nodes"};
    bar.length = seconds;
    bar.text = time_text(seconds) + (own == all ? "" : QString(", with %1 of %2 nodes").arg(own).arg(all));
  } catch (const Error& error) {
    // These would be the same on any device.
    if (error.status() == TENON_CANCELLED || error.status() == TENON_INVALID) throw;
    bar.text = error.what();
  }
  return bar;
}

}  // namespace

Outcome run_model(const Work& work, const std::string& backend, const std::optional<Session>& session) {
  const Inputs inputs = read_inputs(work);
  const std::vector<tenon_port> ports = work.model.inputs();
  Outcome outcome{session ? *session : Session(work.host, work.model, {backend}),
                  ports.empty() ? Tensor() : inputs.at(ports[0].name), Outputs(work.model)};
  // A first run also sizes memory, compiles kernels and starts the devices' trials.
  if (!session) {
    outcome.session.run(inputs);
    outcome.session.settle();
  }
  outcome.seconds = seconds_of([&] { outcome.outputs = outcome.session.run(inputs); });
  const Profile profile;
  outcome.session.run(inputs, {.profile = profile});
  for (const tenon_timing& op : profile.timings()) {
    if (static_cast<size_t>(outcome.slowest_ops.size()) == kMostOps) break;
    outcome.slowest_ops.append({QString(op.op) + "  " + op.name, op.wall_seconds, time_text(op.wall_seconds),
                                QString(op.device).section(':', 0, 0)});
  }
  outcome.routing = QJsonDocument::fromJson(QByteArray::fromStdString(outcome.session.nodes().explain())).object();
  return outcome;
}

QList<Bar> compare_devices(const Work& work) {
  const Inputs inputs = read_inputs(work);
  QList<Bar> bars;
  for (const tenon_device_report& device : work.host.devices()) {
    if (device.status == TENON_DEVICE_READY) bars.append(time_on(device, work, inputs));
  }
  return bars;
}

}  // namespace tenon::studio
