#include "devices_page.hpp"

#include "toolkit/privacy.hpp"

namespace tenon::studio {
namespace {

QJsonValue without_user(const QJsonValue& value) {
  if (value.isString()) return QString::fromStdString(toolkit::without_user(value.toString().toStdString()));
  QJsonArray list = value.toArray();
  for (QJsonValueRef each : list) each = without_user(each);
  QJsonObject object = value.toObject();
  for (QJsonValueRef each : object) each = without_user(each);
  return value.isArray() ? list : value.isObject() ? object : value;
}

QString status_text(const tenon_device_report& device) {
  const QStringList names{"Ready", "Denied", "Off", "Failed", "Being tested"};
  const bool has_reason =
      *device.reason != '\0' && device.status != TENON_DEVICE_PENDING && device.status != TENON_DEVICE_DISABLED;
  return names.value(device.status) + (has_reason ? QString(": ") + device.reason : "");
}

QString rules_text(const tenon_device_report& device, const QJsonObject& why) {
  QStringList parts{status_text(device),
                    QString("Its base priority is %1, from %2.")
                        .arg(QString::number(why["base_priority"].toInteger()), why["base_priority_from"].toString())};
  for (const auto& entry : why["rules"].toArray()) {
    const QJsonObject rule = entry.toObject();
    QString effects = QJsonDocument(rule["then"].toObject()).toJson(QJsonDocument::Compact);
    effects.remove('"').replace(":", ": ").replace(",", ", ");
    parts.append(QString("Rule %1, at %2\n%3\n%4")
                     .arg(rule["id"].toString(), rule["where"].toString(), effects.mid(1, effects.size() - 2),
                          rule["reason"].toString())
                     .trimmed());
  }
  if (device.rule_count == 0) parts.append("No rule fired.");
  if (*device.plugin_file != '\0') parts.append(QString("Its plugin is ") + device.plugin_file);
  return parts.join("\n\n");
}

}  // namespace

QString label_of(const tenon_device_report& device) { return QString(device.backend) + ':' + device.id; }

QString title_of(const tenon_device_report& device) {
  const QString name = QString::fromStdString(fact(device, "device_name"));
  return name.isEmpty() ? label_of(device) : QString(device.backend) + ": " + name;
}

DevicesPage::DevicesPage(Engine& engine) : engine_(engine) {
  // The check boxes keep their dark text in a selected row.
  table_->setStyleSheet(
      "QTableView::item { padding: 0 8px } QTableView::item:selected { background: #5535a0e0; color: palette(text) } "
      "QHeaderView::section { padding: 2px 10px }");
  rules_->setObjectName("rules");
  rules_->setReadOnly(true);
  facts_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  connect(table_, &QTableWidget::itemSelectionChanged, this, [this] { show_details(); });

  auto* buttons = new QHBoxLayout;
  buttons->addWidget(make_button("&Copy device report", [this] {
    if (engine_.devices().size() == 0) return engine_.notice("There is no device to report yet.");
    const QJsonObject report = QJsonDocument::fromJson(QByteArray::fromStdString(engine_.devices().report())).object();
    QGuiApplication::clipboard()->setText(QJsonDocument(without_user(report).toObject()).toJson());
    engine_.notice("The device report is on the clipboard.", false);
  }));
  buttons->addWidget(make_button("&Install plugin…", [this] {
    const QString file = QFileDialog::getOpenFileName(this, "Install a plugin", "", "Plugins (*tenon_*)");
    if (!file.isEmpty()) offer_to_install(file);
  }));
  buttons->addWidget(remove_ = make_button("Remove plugin…", [this] { remove_plugin(); }));
  buttons->addStretch();
  buttons->addWidget(reset_ = make_button("&Undo my changes", [this] {
                       engine_.choices.clear();
                       engine_.restart();
                     }));
  buttons->addWidget(make_button("&Save as YAML…", [this] { save(); }));

  auto* details = new QSplitter;
  details->addWidget(titled("Facts", facts_));
  details->addWidget(titled("Why it ranks there", rules_));
  details->setSizes({1000, 1000});
  auto* column = new QVBoxLayout(this);
  column->addLayout(buttons);
  column->addWidget(table_, 2);
  column->addWidget(details, 3);
}

void DevicesPage::show_devices() {
  const DeviceList& devices = engine_.devices();
  const QString selected = labels_.value(table_->currentRow());
  const QWidget* focused = table_->focusWidget();
  const QString had_focus = focused != nullptr && focused->hasFocus() ? focused->objectName() : "";
  explained_ = QJsonDocument::fromJson(QByteArray::fromStdString(devices.explain()))["devices"].toArray();
  labels_.clear();
  table_->setRowCount(0);
  table_->setRowCount(static_cast<int>(devices.size()));
  for (const tenon_device_report& device : devices) {
    add_row(static_cast<int>(labels_.size()), device, explained_[labels_.size()].toObject());
    labels_.append(label_of(device));
  }
  table_->selectRow(std::max(static_cast<int>(labels_.indexOf(selected)), 0));
  for (int row = 0; row < table_->rowCount() && !had_focus.isEmpty(); ++row) {
    for (QWidget* each : {table_->cellWidget(row, 1), table_->cellWidget(row, 3)}) {
      if (each != nullptr && each->objectName() == had_focus) each->setFocus();
    }
  }
  reset_->setEnabled(!engine_.choices.is_empty());
  show_details();
}

void DevicesPage::add_row(int row, const tenon_device_report& device, const QJsonObject& why) {
  const QString backend = device.backend;
  const bool is_on = device.status != TENON_DEVICE_DISABLED;
  table_->setItem(row, 0, plain_item(device.status == TENON_DEVICE_READY ? QString::number(row + 1) : "–"));
  table_->item(row, 0)->setData(Qt::DecorationRole, color_of(backend));
  table_->setItem(row, 2, plain_item(QString::fromStdString(fact(device, "device_name"))));
  table_->setItem(row, 4, plain_item(is_on ? QString::number(device.priority) : ""));
  table_->setItem(row, 5, plain_item(status_text(device)));

  auto* enabled = new QCheckBox(QString(backend).replace("&", "&&"));
  enabled->setObjectName("use " + backend);
  enabled->setToolTip("Switches the whole backend on or off");
  enabled->setChecked(is_on);
  enabled->setMinimumWidth(enabled->sizeHint().width() + 8);
  connect(enabled, &QCheckBox::toggled, this, [this, backend](bool on) { choose(backend, "enabled", on); });
  table_->setItem(row, 1, plain_item(""));
  table_->setCellWidget(row, 1, enabled);
  if (!is_on) return;
  auto* priority = new QSpinBox;
  priority->setObjectName("priority of " + backend);
  priority->setAccessibleName(priority->objectName());
  priority->setRange(-1'000'000, 1'000'000);
  priority->setKeyboardTracking(false);
  priority->setValue(why["base_priority"].toInt());
  connect(priority, &QSpinBox::valueChanged, this, [this, backend](int value) { choose(backend, "priority", value); });
  table_->setCellWidget(row, 3, priority);
}

void DevicesPage::show_details() {
  const int row = table_->currentRow();
  facts_->setRowCount(0);
  rules_->clear();
  remove_->setVisible(false);
  if (row < 0 || row >= labels_.size()) return;
  const tenon_device_report& device = engine_.devices()[static_cast<size_t>(row)];
  for (const tenon_pair& each : std::span(device.facts, device.fact_count)) {
    facts_->insertRow(facts_->rowCount());
    facts_->setItem(facts_->rowCount() - 1, 0, plain_item(each.name));
    facts_->setItem(facts_->rowCount() - 1, 1, plain_item(each.value));
  }
  rules_->setPlainText(rules_text(device, explained_[row].toObject()));
  remove_->setVisible(QFileInfo(device.plugin_file).dir() == QDir(Choices::plugin_folder()));
}

void DevicesPage::choose(const QString& backend, const QString& key, const QJsonValue& value) {
  engine_.choices.set(backend, key, value);
  engine_.restart();
}

void DevicesPage::save() {
  QDir().mkpath(QFileInfo(Choices::usual_file()).path());
  auto* dialog = new QFileDialog(this, "Save your changes", Choices::usual_file(), "YAML (*.yaml)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  dialog->setDefaultSuffix("yaml");
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
    try {
      engine_.choices.save(file);
      engine_.notice("Saved " + file + (file == Choices::usual_file() ? ", which Studio reads when it starts." : ".") +
                         " The command line takes it as --config.",
                     false);
    } catch (const Error& error) {
      engine_.notice(error.what());
    }
  });
  dialog->open();
}

void DevicesPage::offer_to_install(const QString& file) {
  const QString name = plugin_name(file);
  if (name.isEmpty())
    return engine_.notice(QFileInfo(file).fileName() +
                          " isn't called as a plugin is, such as libtenon_NAME.so or tenon_NAME.dll.");
  const bool is_known = !labels_.filter(QRegularExpression('^' + QRegularExpression::escape(name) + ':')).isEmpty();
  const QString detail =
      QString(
          "A plugin is a program, and runs with all your rights. Install only one that you trust. It is copied to %1%2")
          .arg(Choices::plugin_folder(), is_known ? ", and takes the place of the backend of that name." : ".");
  ask(this, QString("Install %1 as the backend \"%2\"?").arg(QFileInfo(file).fileName(), name), detail, "Install",
      [this, file] {
        engine_.start(
            "install", "Installing the plugin", [file] { return install_plugin(file), true; },
            [this](bool /*done*/) { engine_.restart(); });
      });
}

void DevicesPage::remove_plugin() {
  const QString file = engine_.devices()[static_cast<size_t>(table_->currentRow())].plugin_file;
  ask(this, "Remove this plugin?", file + " is deleted.", "Remove", [this, file] {
    if (!QFile::remove(file)) engine_.notice(file + " can't be deleted.");
    engine_.restart();
  });
}

}  // namespace tenon::studio
