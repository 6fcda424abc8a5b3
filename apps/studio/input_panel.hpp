// Where each of a model's inputs comes from, and how it is fitted.
#pragma once

#include "engine.hpp"
#include "toolkit/inputs.hpp"
#include "widgets.hpp"

namespace tenon::studio {

class InputPanel : public QWidget {
 public:
  InputPanel(const Engine& engine, std::function<void()> on_change);

  void set_model(const Model& model);

  // Files or typed values, for the selected input and those after it. One .npz file alone serves them all.
  void give(const QStringList& sources);

  bool is_complete() const { return !archive_.isEmpty() || !sources_.contains(""); }
  toolkit::InputRequest request() const;

  // What a run made of them.
  void show_origins(const toolkit::PreparedInputs& inputs);

 private:
  void list_inputs();

  const Engine& engine_;
  std::function<void()> on_change_;
  Model model_;
  QStringList sources_;
  QString archive_;
  QListWidget* list_ = new QListWidget;
  QLineEdit* values_ = new QLineEdit;
  QLineEdit* sizes_ = new QLineEdit;
  QComboBox* pixels_ = new QComboBox;
  QComboBox* channels_ = new QComboBox;
  QComboBox* fit_ = new QComboBox;
  QSpinBox* rate_ = new QSpinBox;
};

}  // namespace tenon::studio
