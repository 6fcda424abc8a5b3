#include "window.hpp"

namespace tenon::studio {

Window::Window()
    : cancel_(make_button("Cancel", [this] { engine_.cancel(); })),
      engine_({[this] {
                 devices_->show_devices();
                 model_->show_devices();
               },
               [this](const QString& text, bool is_warning) { notices_->add(text, is_warning); },
               [this](const QString& activity, const tenon_progress& progress) { show_progress(activity, progress); }}),
      model_(new ModelPage(engine_)),
      devices_(new DevicesPage(engine_)) {
  setWindowTitle("Tenon Studio");
  setAcceptDrops(true);
  tabs_->addTab(model_, "&Model");
  tabs_->addTab(devices_, "&Devices");
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(8, 2, 8, 0);
  column->addWidget(notices_);
  column->addWidget(tabs_, 1);

  activity_->setWordWrap(false);
  activity_->setContentsMargins(8, 0, 0, 0);
  progress_->setObjectName("progress");
  progress_->setMaximumWidth(220);
  progress_->setTextVisible(false);
  cancel_->setShortcut(Qt::Key_Escape);
  statusBar()->setMinimumHeight(cancel_->sizeHint().height() + 6);
  statusBar()->addWidget(activity_, 1);
  statusBar()->addPermanentWidget(progress_);
  statusBar()->addPermanentWidget(cancel_);
  resize(1240, 720);
  engine_.restart();
}

void Window::show_progress(const QString& activity, const tenon_progress& progress) {
  constexpr int kSteps = 1000;
  const bool is_busy = !activity.isEmpty();
  activity_->setText(is_busy ? activity + "…"
                             : "Drop a model, a picture, a recording, a tensor or a plugin on this window.");
  progress_->setVisible(is_busy);
  cancel_->setVisible(is_busy);
  progress_->setMaximum(progress.total == 0 ? 0 : kSteps);
  if (progress.total != 0) progress_->setValue(static_cast<int>(progress.done * kSteps / progress.total));
  model_->update_buttons();
}

void Window::open(const QStringList& files) {
  QString model;
  QStringList inputs;
  for (const QString& file : files) {
    if (QLibrary::isLibrary(file)) {
      tabs_->setCurrentWidget(devices_);
      devices_->offer_to_install(file);
    } else if (file.endsWith(".onnx", Qt::CaseInsensitive)) {
      model = file;
    } else {
      inputs.append(file);
    }
  }
  if (model.isEmpty() && inputs.isEmpty()) return;
  tabs_->setCurrentWidget(model_);
  model.isEmpty() ? model_->open_inputs(inputs) : model_->open_model(model, inputs);
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void Window::dropEvent(QDropEvent* event) {
  QStringList files;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) files.append(url.toLocalFile());
  }
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open(files);
}

QStringList demo_files(const QString& program_folder) {
  const QDir folder(program_folder + "/../share/tenon/digits");
  return folder.exists() ? QStringList{folder.filePath("digits.onnx"), folder.filePath("images.npy")} : QStringList();
}

}  // namespace tenon::studio
