// Studio's one window. Files may be dropped on it.
#pragma once

#include "devices_page.hpp"
#include "model_page.hpp"

namespace tenon::studio {

class Window : public QMainWindow {
 public:
  Window();

  // Plugins, a model and inputs, each known by its name.
  void open(const QStringList& files);

 private:
  void show_progress(const QString& activity, const tenon_progress& progress);
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

  Notices* notices_ = new Notices;
  QTabWidget* tabs_ = new QTabWidget;
  QLabel* activity_ = plain_label();
  QProgressBar* progress_ = new QProgressBar;
  QPushButton* cancel_;
  Engine engine_;
  ModelPage* model_;
  DevicesPage* devices_;
};

// The digits model and its images, for a program in this folder.
QStringList demo_files(const QString& program_folder);

}  // namespace tenon::studio
