// A model, its inputs, and what came of running it.
#pragma once

#include "graph_view.hpp"
#include "input_panel.hpp"
#include "result_view.hpp"
#include "standings.hpp"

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
  void take_inputs();
  void show_standings();
  void run_if_complete();
  void run();
  void compare();
  Work work() const { return {*engine_.host(), model_, inputs_->request()}; }

  Engine& engine_;
  Model model_;
  Labels labels_;
  QJsonObject routing_;  // of the last run
  bool awaits_host_ = false;

  // The session, and what it was made for.
  std::optional<Session> session_;
  std::optional<Host> session_host_;
  QString session_device_;

  QLabel* title_ = plain_label("No model is open.");
  QLabel* summary_ = plain_label();
  InputPanel* inputs_;
  QComboBox* device_ = new QComboBox;
  QList<QPushButton*> needing_a_model_;
  ResultView* result_;
  Standings* standings_ = new Standings;
  GraphView* graph_ = new GraphView;
  Bars* times_ = new Bars("device times", "Compare devices to time and check the model on each of them.");
  Bars* slowest_ = new Bars("slowest ops", "Run the model to see them.");
};

}  // namespace tenon::studio
