#include "model_page.hpp"

#include "devices_page.hpp"
#include "toolkit/results.hpp"

namespace tenon::studio {

ModelPage::ModelPage(Engine& engine)
    : engine_(engine), inputs_(new InputPanel(engine, [this] { take_inputs(); })), result_(new ResultView(engine)) {
  summary_->setObjectName("summary");
  auto* results = new QWidget;
  auto* column = new QVBoxLayout(results);
  column->setContentsMargins(8, 0, 8, 0);
  column->setSpacing(14);
  column->addWidget(titled("Result", result_));
  column->addWidget(titled("Why it ran where it did", standings_));
  column->addWidget(titled("Time and error on each device", times_));
  column->addWidget(titled("Slowest ops", slowest_));
  column->addStretch(1);
  auto* scroller = new QScrollArea;
  scroller->setWidget(results);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->viewport()->setAutoFillBackground(false);
  results->setAutoFillBackground(false);

  auto* panes = new QSplitter;
  panes->setChildrenCollapsible(false);
  panes->addWidget(make_controls());
  panes->addWidget(scroller);
  panes->addWidget(titled("Where each node ran", graph_));
  panes->setStretchFactor(1, 1);
  panes->setSizes({270, 650, 280});
  (new QVBoxLayout(this))->addWidget(panes);
  update_buttons();
}

QWidget* ModelPage::make_controls() {
  device_->setObjectName("device");
  device_->addItem("The best", "");
  device_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(device_, &QComboBox::activated, this, [this] { run_if_complete(); });
  const auto choose_model = [this] {
    const QString file = QFileDialog::getOpenFileName(this, "Open a model", "", "ONNX models (*.onnx);;All files (*)");
    if (!file.isEmpty()) open_model(file, {});
  };
  needing_a_model_ = {make_button("&Run", [this] { run(); }), make_button("&Compare devices", [this] { compare(); })};

  auto* controls = new QWidget;
  auto* column = new QVBoxLayout(controls);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(titled("Model", title_));
  column->addWidget(make_button("&Open model…", choose_model));
  column->addSpacing(10);
  column->addWidget(titled("Inputs", inputs_));
  column->addSpacing(10);
  column->addWidget(titled("Device", device_));
  column->addWidget(needing_a_model_[0]);
  column->addWidget(needing_a_model_[1]);
  column->addWidget(summary_);
  column->addStretch(1);
  return controls;
}

void ModelPage::update_buttons() {
  inputs_->setEnabled(static_cast<bool>(model_));
  for (QPushButton* button : needing_a_model_)
    button->setEnabled(model_ && engine_.host() && !engine_.is_doing("model"));
}

void ModelPage::open_model(const QString& file, const QStringList& inputs) {
  const auto load = [file, choices = engine_.choices] {
    std::optional<Config> limits;
    try {
      limits = choices.config();
    } catch (const Error&) {
      // The engine tells of a config that is wrong.
    }
    return std::pair(Model(file.toStdString(), limits), toolkit::labels_beside(file.toStdString()));
  };
  engine_.start("model", "Opening the model", load, [this, file, inputs](const std::pair<Model, Labels>& loaded) {
    std::tie(model_, labels_) = loaded;
    Engine::discard(session_);
    title_->setText(QFileInfo(file).fileName());
    routing_ = {};
    show_standings();
    result_->clear();
    graph_->show_routing({});
    slowest_->set({});
    summary_->clear();
    inputs_->set_model(model_);
    open_inputs(inputs);
  });
}

void ModelPage::open_inputs(const QStringList& files) {
  if (!model_) return engine_.notice("Open a model first.");
  inputs_->give(files);
}

void ModelPage::take_inputs() {
  times_->set({});
  run_if_complete();
}

void ModelPage::show_standings() { standings_->show_standings(engine_.devices(), engine_.losses(), routing_); }

void ModelPage::show_devices() {
  if (session_host_ && session_host_->get() != engine_.host()->get()) times_->set({});
  const QVariant chosen = device_->currentData();
  while (device_->count() > 1) device_->removeItem(1);
  for (const tenon_device_report& device : engine_.devices()) {
    if (device.status == TENON_DEVICE_READY) device_->addItem(title_of(device), label_of(device));
  }
  device_->setCurrentIndex(std::max(device_->findData(chosen), 0));
  show_standings();
  if (std::exchange(awaits_host_, false)) run_if_complete();
}

void ModelPage::run_if_complete() {
  awaits_host_ = !engine_.host();
  if (model_ && inputs_->is_complete() && !awaits_host_) run();
}

void ModelPage::run() {
  const QString device = device_->currentData().toString();
  if (!session_host_ || session_host_->get() != engine_.host()->get() || session_device_ != device)
    Engine::discard(session_);
  Engine::discard(session_host_);
  session_host_ = engine_.host();
  session_device_ = device;
  const auto task = [all = work(), device, session = session_] {
    return run_model(all, device.toStdString(), session);
  };
  engine_.start("model", "Running the model", task, [this](const Outcome& outcome) {
    session_ = outcome.session;
    summary_->setText("One run took " + time_text(outcome.seconds) + '.');
    result_->show_result(outcome, labels_);
    inputs_->show_origins(outcome.inputs);
    routing_ = outcome.routing;
    show_standings();
    graph_->show_routing(routing_);
    slowest_->set(outcome.slowest_ops);
  });
}

void ModelPage::compare() {
  const auto task = [all = work(), choices = engine_.choices] { return compare_devices(all, choices); };
  engine_.start("model", "Comparing the devices", task, [this](const Compared& compared) {
    times_->set(compared.bars);
    for (const QString& finding : compared.findings) engine_.notice(finding);
  });
}

}  // namespace tenon::studio
