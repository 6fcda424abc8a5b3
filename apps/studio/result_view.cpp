#include "result_view.hpp"

#include <numeric>

namespace tenon::studio {
namespace {

constexpr int kSide = 180;
constexpr size_t kTopClasses = 5;
constexpr size_t kMostNumbers = 200;

struct Shown {
  QImage input;
  QImage output;
  QList<Bar> classes;
  QString numbers;
};

int64_t item_count(const Tensor& tensor) {
  const size_t rank = tensor.dims().size();
  return rank == 2 || rank == 4 ? std::max<int64_t>(tensor.dims()[0], 1) : 1;
}

QImage fitted(const QImage& image, int side) {
  if (image.isNull()) return image;
  return image.scaled(side, side, Qt::KeepAspectRatio,
                      image.width() < side / 4 ? Qt::FastTransformation : Qt::SmoothTransformation);
}

QWidget* captioned(QLabel* picture, const QString& caption) {
  auto* both = new QWidget;
  auto* column = new QVBoxLayout(both);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(picture);
  column->addWidget(plain_label(caption));
  return both;
}

// Scores that aren't chances already go through a softmax.
QList<Bar> top_classes(std::vector<double> scores, const QStringList& labels) {
  if (!std::ranges::all_of(scores, [](double each) { return std::isfinite(each); })) return {};
  const auto [least, most] = std::ranges::minmax(scores);
  if (least < 0 || most > 1) {
    for (double& score : scores) score = std::exp(score - most);
    const double total = std::reduce(scores.begin(), scores.end());
    for (double& score : scores) score /= total;
  }
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return scores[i]; });
  QList<Bar> bars;
  for (const size_t i : std::span(order).first(std::min(kTopClasses, order.size()))) {
    const QString name =
        labels.size() == std::ssize(scores) ? labels[static_cast<qsizetype>(i)] : QString("Class %1").arg(i);
    bars.append({name, scores[i], QLocale().toString(scores[i] * 100, 'f', 1) + '%'});
  }
  return bars;
}

Shown interpret(const Tensor& input, const Tensor& output, int64_t item, const QStringList& labels) {
  Shown shown{fitted(picture_of(input, item), kSide), fitted(picture_of(output, item), 340)};
  if (!shown.output.isNull()) return shown;
  const std::span<const int64_t> dims = output.dims();
  const auto each =
      static_cast<size_t>(std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies()) / item_count(output));
  const size_t first = each * static_cast<size_t>(item);
  const bool is_real = output.dtype() == TENON_F32 || output.dtype() == TENON_F16 || output.dtype() == TENON_F64;
  const bool is_one_row = !dims.empty() && std::ranges::count(dims, static_cast<int64_t>(each)) != 0;
  if (is_real && each > 1 && is_one_row) shown.classes = top_classes(numbers_in(output, first, each), labels);
  if (!shown.classes.isEmpty()) return shown;
  QStringList numbers;
  for (const double number : numbers_in(output, first, std::min(each, kMostNumbers)))
    numbers.append(QString::number(number));
  if (output.dtype() == TENON_STRING) {
    for (const tenon_string& text : output.elements<tenon_string>().subspan(first, std::min(each, kMostNumbers)))
      numbers.append(QString::fromUtf8(text.data, static_cast<qsizetype>(std::min<size_t>(text.bytes, 1000))));
  }
  shown.numbers = numbers.isEmpty() ? "There is nothing that Studio can show."
                                    : numbers.join("  ") + (each > kMostNumbers ? "  …" : "");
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
  column->addLayout(body);
  clear();
}

void ResultView::clear() {
  outputs_.clear();
  classes_->set({});
  classes_->show();
  for (QWidget* each : std::initializer_list<QWidget*>{output_, item_, input_picture_->parentWidget(),
                                                       output_picture_->parentWidget(), numbers_})
    each->hide();
}

void ResultView::show_result(const Outcome& outcome, const QStringList& labels) {
  input_ = outcome.first_input;
  outputs_.assign(outcome.outputs.begin(), outcome.outputs.end());
  labels_ = labels;
  const int chosen = output_->currentIndex();
  output_->clear();
  for (const tenon_port& port : outcome.session.model().outputs()) {
    const Tensor& output = outputs_[static_cast<size_t>(output_->count())];
    output_->addItem(QString(port.name) + "  " + type_text(output.dtype(), output.dims()));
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
  const auto work = [input = input_, output, item = item_->value() - 1, labels = labels_] {
    return interpret(input, output, item, labels);
  };
  engine_.start("show", "Drawing the result", work, [this](const Shown& shown) {
    if (outputs_.empty()) return;
    for (const auto& [label, image] : {std::pair(input_picture_, shown.input), {output_picture_, shown.output}}) {
      label->setPixmap(QPixmap::fromImage(image));
      label->parentWidget()->setVisible(!image.isNull());
    }
    classes_->set(shown.classes, 1);
    classes_->setVisible(!shown.classes.isEmpty());
    numbers_->setPlainText(shown.numbers);
    numbers_->setVisible(!shown.numbers.isEmpty());
  });
}

}  // namespace tenon::studio
