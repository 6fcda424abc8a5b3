// The ranked devices, with their facts and rules, and the user's say in them.
#pragma once

#include "engine.hpp"
#include "widgets.hpp"

namespace tenon::studio {

class DevicesPage : public QWidget {
 public:
  explicit DevicesPage(Engine& engine);

  void show_devices();
  void offer_to_install(const QString& file);

 private:
  void add_row(int row, const tenon_device_report& device, const QJsonObject& why);
  void show_details();
  void choose(const QString& backend, const QString& key, const QJsonValue& value);
  void save();
  void remove_plugin();

  Engine& engine_;
  QJsonArray explained_;
  QStringList labels_;  // of the rows
  QTableWidget* table_ = make_table("devices", {"Rank", "Backend", "Device", "Base priority", "With rules", "Status"});
  QTableWidget* facts_ = make_table("facts", {"Fact", "Value"});
  QPlainTextEdit* rules_ = new QPlainTextEdit;
  QPushButton* remove_ = nullptr;
  QPushButton* reset_ = nullptr;
};

// "vulkan: Radeon 780M"
QString title_of(const tenon_device_report& device);
QString label_of(const tenon_device_report& device);  // NAME:ID

}  // namespace tenon::studio
