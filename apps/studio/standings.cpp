#include "standings.hpp"

#include "devices_page.hpp"

namespace tenon::studio {
namespace {

struct Standing {
  QString word;
  QString why;
};

bool is_about(const QJsonValue& entry, const tenon_device_report& device) {
  return entry["backend"].toString() == device.backend && entry["device_id"].toString() == device.id;
}

// The trial that is nearest in size to the last run speaks for it, unless one found a fault.
QJsonObject trial_of(const tenon_device_report& device, const QJsonObject& routing) {
  const auto distance = [&](const QJsonObject& trial) {
    return std::abs(std::log((trial["input_elements"].toDouble() + 1) / (routing["input_elements"].toDouble() + 1)));
  };
  QJsonObject nearest;
  for (const QJsonValue each : routing["trials"].toArray()) {
    if (!is_about(each, device)) continue;
    if (each["verdict"] == "wrong") return each.toObject();
    if (nearest.isEmpty() || distance(each.toObject()) < distance(nearest)) nearest = each.toObject();
  }
  return nearest;
}

// Of the first node that better devices passed on, if it speaks of this one.
QString reason_for(const tenon_device_report& device, const QJsonArray& nodes) {
  for (const QJsonValue node : nodes) {
    for (const QString& part : node["reason"].toString().split("; ")) {
      if (part.startsWith(label_of(device) + ": ")) return part.mid(label_of(device).size() + 2);
    }
  }
  return "";
}

Standing standing_of(const tenon_device_report& device, const QString& loss, const QJsonObject& routing) {
  const QJsonArray nodes = routing["nodes"].toArray();
  const auto own =
      std::count_if(nodes.begin(), nodes.end(), [&](const QJsonValue& node) { return is_about(node, device); });
  const auto all =
      std::count_if(nodes.begin(), nodes.end(), [](const QJsonValue& node) { return node["place"] == "device"; });
  const QString share = own == 0     ? ""
                        : own == all ? "It ran every node. "
                                     : QString("It ran %1 of %2 nodes. ").arg(own).arg(all);
  if (own == 0 && !loss.isEmpty()) return {"Lost", loss};
  if (device.status == TENON_DEVICE_DENIED) return {"Denied", device.reason};
  if (device.status == TENON_DEVICE_FAILED) return {"Failed", device.reason};
  if (device.status == TENON_DEVICE_PENDING) return {"Untested", "Its self-test is still to come."};
  if (fact(device, "is_reference") == "true") return {"Reference", share + "Other devices are checked against it."};

  const QJsonObject trial = trial_of(device, routing);
  if (trial["verdict"] == "wrong")
    return {"Wrong", trial["reason"].toString().replace(QRegularExpression("^it "), "It ") + '.'};
  const QString reference = trial["reference"].toString();
  const QString times = trial["ms"].isDouble() ? QString("It took %1, against %2 on %3.")
                                                     .arg(time_text(trial["ms"].toDouble() / 1e3),
                                                          time_text(trial["reference_ms"].toDouble() / 1e3), reference)
                                               : "";
  if (trial["verdict"] == "slower") return {"Slower", share + (times.isEmpty() ? trial["reason"].toString() : times)};
  if (!trial.isEmpty())
    return {times.isEmpty() ? "Checked" : "Checked and timed", share + "It agreed with " + reference + ". " + times};
  if (own != 0) return {"Unchecked", share};
  const QString reason = reason_for(device, nodes);
  return {"Not needed", reason.isEmpty() ? "Another device ranks higher." : reason};
}

// A GPU's id is long, and its backend's name is enough where that has no other device.
QString short_name(const tenon_device_report& device, const DeviceList& devices) {
  for (const tenon_device_report& other : devices) {
    if (&other != &device && std::string_view(other.backend) == device.backend) return title_of(device);
  }
  return device.backend;
}

}  // namespace

Standings::Standings() {
  setObjectName("standings");
  grid_->setContentsMargins(0, 0, 0, 0);
  grid_->setHorizontalSpacing(14);
  grid_->setColumnStretch(2, 1);
  show_standings({}, {}, {});
}

void Standings::show_standings(const DeviceList& devices, const QMap<QString, QString>& losses,
                               const QJsonObject& routing) {
  qDeleteAll(findChildren<QLabel*>());
  if (routing.isEmpty()) {
    QLabel* hint = plain_label("Run the model to see it.");
    hint->setForegroundRole(QPalette::PlaceholderText);
    return grid_->addWidget(hint, 0, 0, 1, 3);
  }
  for (int row = 0; const tenon_device_report& device : devices) {
    if (*device.id == '\0' || device.status == TENON_DEVICE_DISABLED) continue;
    const Standing standing = standing_of(device, losses.value(label_of(device)), routing);
    const std::array cells{plain_label(short_name(device, devices)), plain_label(standing.word),
                           plain_label(standing.why.trimmed())};
    cells[0]->setToolTip(plain_tip(title_of(device)));
    cells[1]->setObjectName("standing of " + label_of(device));
    cells[1]->setStyleSheet("font-weight: bold");
    cells[2]->setObjectName("why " + label_of(device));
    for (int column = 0; QLabel * cell : cells) {
      cell->setWordWrap(column == 2);
      cell->setAlignment(Qt::AlignTop);
      grid_->addWidget(cell, row, column++);
    }
    ++row;
  }
}

}  // namespace tenon::studio
