// An output as its top classes, a picture, a waveform or numbers, with the input's picture or waveform.
#pragma once

#include "engine.hpp"
#include "runs.hpp"
#include "waveform.hpp"

namespace tenon::studio {

using Labels = std::vector<std::string>;

class ResultView : public QWidget {
 public:
  explicit ResultView(Engine& engine);

  // `labels` names the classes, if it has one for each.
  void show_result(const Outcome& outcome, const Labels& labels);
  void clear();

 private:
  void show_item();

  Engine& engine_;
  Tensor input_;
  std::vector<Tensor> outputs_;
  Labels labels_;
  std::optional<int64_t> rate_;
  bool is_bgr_ = false;
  bool has_a_recording_ = false;
  QComboBox* output_ = new QComboBox;
  QSpinBox* item_ = new QSpinBox;
  QLabel* input_picture_ = plain_label();
  QLabel* output_picture_ = plain_label();
  Waveform* input_sound_ = new Waveform("input waveform", "Input");
  Waveform* output_sound_ = new Waveform("output waveform", "Output");
  Bars* classes_ = new Bars("classes", "Run the model to see its result.");
  QPlainTextEdit* numbers_ = new QPlainTextEdit;
};

}  // namespace tenon::studio
