// A model, its inputs, and what came of running it.
#pragma once

#include "graph_view.hpp"
#include "result_view.hpp"

namespace tenon::studio {

class ModelPage : public QWidget {
 public:
  explicit ModelPage(Engine& engine);

  // Each runs the model, once it has all its inputs.
  void open_model(const QString& file, const QStringList& inputs);
  void open_inputs(const QStringList& files);

  void show_devices();
  void update_buttons();

 private:
  QWidget* make_controls();
  void show_inputs();
  void run_if_complete();
  void run();
  void compare();
  Work work() const { return {*engine_.host(), model_, files_, static_cast<Scaling>(scaling_->currentIndex())}; }

  Engine& engine_;
  Model model_;
  QStringList files_;
  QStringList labels_;
  bool awaits_host_ = false;

  // The session, and what it was made for.
  std::optional<Session> session_;
  std::optional<Host> session_host_;
  QString session_device_;

  QLabel* title_ = plain_label("No model is open.");
  QLabel* summary_ = plain_label();
  QListWidget* inputs_ = new QListWidget;
  QComboBox* scaling_ = new QComboBox;
  QComboBox* device_ = new QComboBox;
  QList<QPushButton*> needing_a_model_;
  ResultView* result_;
  GraphView* graph_ = new GraphView;
  Bars* times_ = new Bars("device times", "Compare devices to time the model on each of them.");
  Bars* slowest_ = new Bars("slowest ops", "Run the model to see them.");
};

}  // namespace tenon::studio
