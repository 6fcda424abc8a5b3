// For each device, why the model is or isn't on it: checked, timed, denied or lost.
#pragma once

#include <tenon/tenon.hpp>

#include "widgets.hpp"

namespace tenon::studio {

class Standings : public QWidget {
 public:
  Standings();

  // `losses` are by NAME:ID. `routing` explains the last run, and is empty before the first.
  void show_standings(const DeviceList& devices, const QMap<QString, QString>& losses, const QJsonObject& routing);

 private:
  QGridLayout* grid_ = new QGridLayout(this);
};

}  // namespace tenon::studio
