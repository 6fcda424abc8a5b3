#include "result_view.hpp"

#include "toolkit/results.hpp"

namespace tenon::studio {
namespace {

constexpr int kSide = 180;
constexpr size_t kMostNumbers = 200;

struct Shown {
  QImage input;
  QImage output;
  Waveform::Outline input_sound{};
  Waveform::Outline output_sound{};
  QList<Bar> classes{};
  QString numbers{};
};

struct Subject {
  Tensor input;
  Tensor output;
  int64_t item = 0;
  Labels labels;
  std::optional<int64_t> rate;
  bool is_bgr = false;
  bool has_a_recording = false;  // as its input
};

int64_t item_count(const Tensor& tensor) {
  const size_t rank = tensor.dims().size();
  return rank == 2 || rank == 4 ? std::max<int64_t>(tensor.dims()[0], 1) : 1;
}

QImage picture_of(const Tensor& tensor, const Subject& subject, int side) {
  const std::optional<toolkit::Drawing> drawing =
      tensor ? toolkit::draw(tensor, {.is_bgr = subject.is_bgr, .item = subject.item}) : std::nullopt;
  if (!drawing) return {};
  const toolkit::Picture& picture = drawing->picture;
  const QImage image(picture.row(0), static_cast<int>(picture.width), static_cast<int>(picture.height),
                     QImage::Format_RGBA8888);
  return image
      .scaled(side, side, Qt::KeepAspectRatio,
              image.width() < side / 4 ? Qt::FastTransformation : Qt::SmoothTransformation)
      .copy();
}

Waveform::Outline outline_of(const Tensor& tensor, const Subject& subject, bool is_surely_sound) {
  std::optional<toolkit::Sound> sound = tensor ? toolkit::sound_of(tensor) : std::nullopt;
  if (!sound || !(is_surely_sound || toolkit::sounds_like_a_recording(*sound))) return {};
  sound->rate = subject.rate.value_or(0);
  return Waveform::Outline::of(*sound);
}

QWidget* captioned(QLabel* picture, const QString& caption) {
  auto* both = new QWidget;
  auto* column = new QVBoxLayout(both);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(picture);
  column->addWidget(plain_label(caption));
  return both;
}

Shown interpret(const Subject& subject) {
  const Tensor& output = subject.output;
  Shown shown{picture_of(subject.input, subject, kSide), picture_of(output, subject, 340)};
  if (shown.input.isNull()) shown.input_sound = outline_of(subject.input, subject, subject.has_a_recording);
  if (!shown.output.isNull()) return shown;
  shown.output_sound =
      outline_of(output, subject, subject.has_a_recording && std::ranges::equal(subject.input.dims(), output.dims()));
  if (!shown.output_sound.columns.empty()) return shown;
  const size_t each = toolkit::element_count(output) / static_cast<size_t>(item_count(output));
  const size_t first = each * static_cast<size_t>(subject.item);
  for (const toolkit::Class& best : toolkit::top_classes(output, first, each, subject.labels)) {
    shown.classes.append({best.label.empty() ? QString("Class %1").arg(best.index) : QString::fromStdString(best.label),
                          best.chance, QLocale().toString(best.chance * 100, 'f', 1) + '%'});
  }
  if (!shown.classes.isEmpty()) return shown;
  const std::string numbers = toolkit::joined(toolkit::values_text(output, first, std::min(each, kMostNumbers)), "  ");
  shown.numbers = numbers.empty() ? "There is nothing that Studio can show."
                                  : QString::fromStdString(numbers) + (each > kMostNumbers ? "  …" : "");
  return shown;
}

}  // namespace

ResultView::ResultView(Engine& engine) : engine_(engine) {
  output_->setAccessibleName("output");
  output_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  item_->setObjectName("item");
  item_->setPrefix("Item ");
  input_picture_->setObjectName("input picture");
  output_picture_->setObjectName("output picture");
  numbers_->setReadOnly(true);
  numbers_->setMaximumHeight(kSide);
  connect(output_, &QComboBox::activated, this, [this] { show_item(); });
  connect(item_, &QSpinBox::valueChanged, this, [this] { show_item(); });
  auto* top = new QHBoxLayout;
  top->addWidget(output_, 1);
  top->addWidget(item_);
  auto* body = new QHBoxLayout;
  body->setSpacing(16);
  body->addWidget(captioned(input_picture_, "Input"), 0, Qt::AlignTop);
  body->addWidget(captioned(output_picture_, "Output"), 1, Qt::AlignTop);
  body->addWidget(classes_, 1, Qt::AlignTop);
  body->addWidget(numbers_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addLayout(top);
  column->addWidget(input_sound_);
  column->addWidget(output_sound_);
  column->addLayout(body);
  clear();
}

void ResultView::clear() {
  outputs_.clear();
  classes_->set({});
  classes_->show();
  for (QWidget* each :
       std::initializer_list<QWidget*>{output_, item_, input_picture_->parentWidget(), output_picture_->parentWidget(),
                                       input_sound_, output_sound_, numbers_})
    each->hide();
}

void ResultView::show_result(const Outcome& outcome, const Labels& labels) {
  const std::vector<tenon_port> ports = outcome.session.model().inputs();
  input_ = ports.empty() ? Tensor() : outcome.inputs.tensors.at(ports[0].name);
  has_a_recording_ = !ports.empty() && outcome.inputs.origins.at(ports[0].name).is_recording;
  rate_ = outcome.inputs.rate;
  is_bgr_ = outcome.is_bgr;
  outputs_.assign(outcome.outputs.begin(), outcome.outputs.end());
  labels_ = labels;
  const int chosen = output_->currentIndex();
  output_->clear();
  for (const tenon_port& port : outcome.session.model().outputs()) {
    const Tensor& output = outputs_[static_cast<size_t>(output_->count())];
    output_->addItem(QString(port.name) + "  " + QString::fromStdString(toolkit::type_text(output)));
  }
  output_->setCurrentIndex(std::clamp(chosen, 0, output_->count() - 1));
  output_->show();
  show_item();
}

void ResultView::show_item() {
  if (outputs_.empty()) return;
  const Tensor output = outputs_[static_cast<size_t>(output_->currentIndex())];
  const auto count = static_cast<int>(std::min<int64_t>(item_count(output), INT_MAX));
  const QSignalBlocker quiet(item_);
  item_->setRange(1, count);
  item_->setSuffix(QString(" of %1").arg(count));
  item_->setVisible(count > 1);
  const Subject subject{input_, output, item_->value() - 1, labels_, rate_, is_bgr_, has_a_recording_};
  const auto work = [subject] { return interpret(subject); };
  engine_.start("show", "Drawing the result", work, [this](const Shown& shown) {
    if (outputs_.empty()) return;
    for (const auto& [label, image] : {std::pair(input_picture_, shown.input), {output_picture_, shown.output}}) {
      label->setPixmap(QPixmap::fromImage(image));
      label->setFixedHeight(image.height());
      label->parentWidget()->setVisible(!image.isNull());
    }
    input_sound_->set(shown.input_sound);
    output_sound_->set(shown.output_sound);
    classes_->set(shown.classes, 1);
    classes_->setVisible(!shown.classes.isEmpty());
    numbers_->setPlainText(shown.numbers);
    numbers_->setVisible(!shown.numbers.isEmpty());
  });
}

}  // namespace tenon::studio
