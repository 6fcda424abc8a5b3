#include "input_panel.hpp"

#include "toolkit/formats/wav.hpp"

namespace tenon::studio {
namespace {

// Qt reads a few more formats than the command line does.
std::optional<toolkit::Picture> read_with_qt(const std::string& file) {
  QImageReader reader(QString::fromStdString(file));
  reader.setAutoTransform(true);
  reader.setDecideFormatFromContent(true);
  const QImage image = reader.read().convertToFormat(QImage::Format_RGBA8888);
  if (image.isNull()) return std::nullopt;
  toolkit::Picture picture;
  picture.allocate(image.width(), image.height());
  for (int y = 0; y < image.height(); ++y) std::copy_n(image.constScanLine(y), 4 * picture.width, picture.row(y));
  return picture;
}

QString name_of(const QString& source) { return QFileInfo::exists(source) ? QFileInfo(source).fileName() : source; }

}  // namespace

InputPanel::InputPanel(const Engine& engine, std::function<void()> on_change)
    : engine_(engine), on_change_(std::move(on_change)) {
  list_->setObjectName("inputs");
  list_->setMaximumHeight(fontMetrics().height() * 11);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setWordWrap(true);
  list_->setSpacing(2);
  values_->setObjectName("values");
  values_->setPlaceholderText("0.667, 1, 0.8");
  values_->setToolTip("For the selected input. Press Enter to use them.");
  sizes_->setObjectName("sizes");
  sizes_->setPlaceholderText("batch=4 x=1x3x64x64");
  sizes_->setToolTip(
      "Sizes that the model leaves free: one by its name, or all of an input's. Press Enter to use them.");
  pixels_->addItem("0 to 1", "0..1");
  pixels_->addItem("As for ImageNet", "imagenet");
  pixels_->addItem("−1 to 1", "-1..1");
  pixels_->addItem("0 to 255", "0..255");
  channels_->addItems({"RGB", "BGR"});
  fit_->addItems({"Stretch", "Crop", "Pad"});
  rate_->setObjectName("rate");
  rate_->setRange(toolkit::kLeastRate - 1, toolkit::kMostRate);
  rate_->setSpecialValueText("Automatic");
  rate_->setSuffix(" Hz");
  rate_->setSingleStep(1000);
  rate_->setKeyboardTracking(false);
  rate_->setToolTip("The model's sample rate. Automatic takes it from the model, or else leaves a recording as it is.");

  connect(values_, &QLineEdit::returnPressed, this, [this] {
    const QString text = values_->text().trimmed();
    values_->clear();
    if (!text.isEmpty()) give({text});
  });
  connect(sizes_, &QLineEdit::returnPressed, this, on_change_);
  connect(rate_, &QSpinBox::valueChanged, this, on_change_);
  for (QComboBox* box : {pixels_, channels_, fit_}) connect(box, &QComboBox::activated, this, on_change_);
  const auto choose = [this] {
    const QString file = QFileDialog::getOpenFileName(
        this, "Open an input", "",
        "Pictures, recordings and tensors (*.png *.jpg *.jpeg *.bmp *.gif *.wav *.npy *.npz *.pb);;All files (*)");
    if (!file.isEmpty()) give({file});
  };

  auto* form = new QFormLayout(this);
  form->setContentsMargins(0, 0, 0, 0);
  form->addRow(list_);
  form->addRow(make_button("Open &input…", choose));
  using Field = std::pair<const char*, QWidget*>;
  for (const auto& [name, field] : {Field("Values", values_),
                                    {"Sizes", sizes_},
                                    {"Pixels", pixels_},
                                    {"Colours", channels_},
                                    {"Fit", fit_},
                                    {"Rate", rate_}}) {
    field->setAccessibleName(name);
    form->addRow(plain_label(name), field);
  }
}

void InputPanel::set_model(const Model& model) {
  model_ = model;
  sources_ = QStringList(std::ssize(model.inputs()));
  archive_.clear();
  sizes_->clear();
  list_->clear();
  list_inputs();
}

void InputPanel::give(const QStringList& sources) {
  const int first = std::max(list_->currentRow(), 0);
  if (sources.size() == 1 && sources[0].endsWith(".npz", Qt::CaseInsensitive)) {
    archive_ = sources[0];
    sources_.fill("");
  } else if (first + sources.size() > sources_.size()) {
    return engine_.notice(QString("The model has only %1 inputs.").arg(sources_.size()));
  } else {
    std::ranges::copy(sources, sources_.begin() + first);
  }
  list_inputs();
  list_->setCurrentRow(is_complete() ? first : static_cast<int>(sources_.indexOf("")));
  on_change_();
}

void InputPanel::list_inputs() {
  list_->clear();
  for (const tenon_port& port : model_.inputs()) {
    const QString source = sources_[list_->count()].isEmpty() ? archive_ : sources_[list_->count()];
    auto* item = new QListWidgetItem(
        QString("%1  %2\n%3")
            .arg(port.name, QString::fromStdString(toolkit::type_text(port)),
                 source.isEmpty() ? "zeros, until you open a file or type values" : name_of(source)),
        list_);
    item->setToolTip(plain_tip(item->text()));
  }
}

void InputPanel::show_origins(const toolkit::PreparedInputs& inputs) {
  const int selected = list_->currentRow();
  list_inputs();
  list_->setCurrentRow(selected);
  for (int row = 0; const tenon_port& port : model_.inputs()) {
    QListWidgetItem* item = list_->item(row++);
    const toolkit::InputOrigin& origin = inputs.origins.at(port.name);
    if (origin.how.empty()) continue;
    const QString file = origin.file.empty() ? "" : name_of(QString::fromStdString(origin.file)) + ": ";
    const QString type = QString::fromStdString(toolkit::type_text(inputs.tensors.at(port.name)));
    item->setText(QString("%1  %2\n%3%4").arg(port.name, type, file, QString::fromStdString(origin.how)));
    item->setToolTip(plain_tip(item->text()));
  }
}

toolkit::InputRequest InputPanel::request() const {
  toolkit::InputRequest request{.pixels = toolkit::PixelOptions::named(pixels_->currentData().toString().toStdString()),
                                .missing = toolkit::Missing::kZeros,
                                .read_other_picture = read_with_qt};
  request.pixels.is_bgr = channels_->currentIndex() == 1;
  request.pixels.fit = static_cast<toolkit::Fit>(fit_->currentIndex());
  if (rate_->value() >= toolkit::kLeastRate) request.rate = rate_->value();
  if (!archive_.isEmpty()) request.given.push_back(archive_.toStdString());
  const std::vector<tenon_port> ports = model_.inputs();
  for (qsizetype i = 0; const tenon_port& port : ports) {
    if (const QString& source = sources_[i++]; !source.isEmpty())
      request.given.push_back(port.name + ('=' + source.toStdString()));
  }
  // A setting ends where the next NAME= begins.
  const QString sizes = sizes_->text().replace(QRegularExpression(R"(\s*=\s*)"), "=").trimmed();
  for (const QString& setting : sizes.split(QRegularExpression(R"([\s,;]+(?=[^\s,;]+=))"), Qt::SkipEmptyParts)) {
    std::string rest = setting.toStdString();
    const std::optional<std::string> name = toolkit::take_name(rest, ports);
    const bool is_shape = !name || std::ranges::count(ports, *name, &tenon_port::name) != 0;
    (is_shape ? request.shapes : request.dims).push_back(setting.toStdString());
  }
  return request;
}

}  // namespace tenon::studio
