#include "model_page.hpp"

#include "devices_page.hpp"

namespace tenon::studio {
namespace {

// One to a line, beside the model.
QStringList read_labels(const QString& model) {
  QFile file(QFileInfo(model).dir().filePath("labels.txt"));
  if (!file.open(QIODevice::ReadOnly | QIODevice::Text)) return {};
  return QTextStream(file.read(1 << 22)).readAll().trimmed().split('\n');
}

}  // namespace

ModelPage::ModelPage(Engine& engine) : engine_(engine), result_(new ResultView(engine)) {
  summary_->setObjectName("summary");
  auto* results = new QWidget;
  auto* column = new QVBoxLayout(results);
  column->setContentsMargins(8, 0, 8, 0);
  column->setSpacing(14);
  column->addWidget(titled("Result", result_));
  column->addWidget(titled("Time on each device", times_));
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
  panes->setSizes({240, 600, 270});
  (new QVBoxLayout(this))->addWidget(panes);
  update_buttons();
}

QWidget* ModelPage::make_controls() {
  inputs_->setObjectName("inputs");
  inputs_->setMaximumHeight(fontMetrics().height() * 8);
  inputs_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scaling_->addItems({"0 to 1", "ImageNet's mean and spread", "−1 to 1", "0 to 255"});
  device_->setObjectName("device");
  device_->addItem("The best", "");
  for (QComboBox* box : {scaling_, device_}) box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(scaling_, &QComboBox::activated, this, [this] { run_if_complete(); });
  connect(device_, &QComboBox::activated, this, [this] { run_if_complete(); });
  const auto choose_model = [this] {
    const QString file = QFileDialog::getOpenFileName(this, "Open a model", "", "ONNX models (*.onnx);;All files (*)");
    if (!file.isEmpty()) open_model(file, {});
  };
  const auto choose_input = [this] {
    const QString file = QFileDialog::getOpenFileName(
        this, "Open an input", "", "Images and tensors (*.png *.jpg *.jpeg *.bmp *.gif *.npy *.pb);;All files (*)");
    if (!file.isEmpty()) open_inputs({file});
  };
  needing_a_model_ = {make_button("Open &input…", choose_input), make_button("&Run", [this] { run(); }),
                      make_button("&Compare devices", [this] { compare(); })};

  auto* controls = new QWidget;
  auto* column = new QVBoxLayout(controls);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(titled("Model", title_));
  column->addWidget(make_button("&Open model…", choose_model));
  column->addSpacing(10);
  column->addWidget(titled("Inputs", inputs_));
  column->addWidget(needing_a_model_[0]);
  column->addSpacing(10);
  column->addWidget(titled("Scale an image's pixels to", scaling_));
  column->addSpacing(10);
  column->addWidget(titled("Device", device_));
  column->addWidget(needing_a_model_[1]);
  column->addWidget(needing_a_model_[2]);
  column->addWidget(summary_);
  column->addStretch(1);
  return controls;
}

void ModelPage::update_buttons() {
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
    return std::pair(Model(file.toStdString(), limits), read_labels(file));
  };
  engine_.start("model", "Opening the model", load, [this, file, inputs](const std::pair<Model, QStringList>& loaded) {
    std::tie(model_, labels_) = loaded;
    Engine::discard(session_);
    title_->setText(QFileInfo(file).fileName());
    files_ = QStringList(std::ssize(model_.inputs()));
    result_->clear();
    graph_->show_routing({});
    slowest_->set({});
    summary_->clear();
    inputs_->clear();
    open_inputs(inputs);
  });
}

// They go to the selected input, and those after it.
void ModelPage::open_inputs(const QStringList& files) {
  if (!model_) return engine_.notice("Open a model first.");
  const int first = std::max(inputs_->currentRow(), 0);
  if (first + files.size() > files_.size())
    return engine_.notice(QString("The model has only %1 inputs.").arg(files_.size()));
  std::ranges::copy(files, files_.begin() + first);
  times_->set({});
  show_inputs();
  inputs_->setCurrentRow(files_.contains("") ? static_cast<int>(files_.indexOf("")) : first);
  run_if_complete();
}

void ModelPage::show_inputs() {
  inputs_->clear();
  for (const tenon_port& port : model_.inputs()) {
    const QString file = files_[inputs_->count()];
    const QString type =
        type_text(port.dtype, {port.shape.dims, static_cast<size_t>(std::max<int64_t>(port.shape.rank, 0))});
    auto* item = new QListWidgetItem(
        QString("%1  %2\n%3")
            .arg(port.name, type, file.isEmpty() ? "zeros, until you open a file" : QFileInfo(file).fileName()),
        inputs_);
    item->setToolTip(plain_tip(item->text()));
  }
}

void ModelPage::show_devices() {
  if (session_host_ && session_host_->get() != engine_.host()->get()) times_->set({});
  const QVariant chosen = device_->currentData();
  while (device_->count() > 1) device_->removeItem(1);
  for (const tenon_device_report& device : engine_.devices()) {
    if (device.status == TENON_DEVICE_READY) device_->addItem(title_of(device), label_of(device));
  }
  device_->setCurrentIndex(std::max(device_->findData(chosen), 0));
  if (std::exchange(awaits_host_, false)) run_if_complete();
}

void ModelPage::run_if_complete() {
  awaits_host_ = !engine_.host();
  if (model_ && !files_.contains("") && !awaits_host_) run();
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
    graph_->show_routing(outcome.routing);
    slowest_->set(outcome.slowest_ops);
  });
}

void ModelPage::compare() {
  engine_.start(
      "model", "Comparing the devices", [all = work()] { return compare_devices(all); },
      [this](const QList<Bar>& bars) { times_->set(bars); });
}

}  // namespace tenon::studio
