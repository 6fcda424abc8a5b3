// An output as its top classes, as an image or as numbers, beside the input's image.
#pragma once

#include "engine.hpp"
#include "runs.hpp"

namespace tenon::studio {

class ResultView : public QWidget {
 public:
  explicit ResultView(Engine& engine);

  // `labels` names the classes, if it has one for each.
  void show_result(const Outcome& outcome, const QStringList& labels);
  void clear();

 private:
  void show_item();

  Engine& engine_;
  Tensor input_;
  std::vector<Tensor> outputs_;
  QStringList labels_;
  QComboBox* output_ = new QComboBox;
  QSpinBox* item_ = new QSpinBox;
  QLabel* input_picture_ = plain_label();
  QLabel* output_picture_ = plain_label();
  Bars* classes_ = new Bars("classes", "Run the model to see its result.");
  QPlainTextEdit* numbers_ = new QPlainTextEdit;
};

}  // namespace tenon::studio
