// What the user changes in Studio, as a layer over their own config, which is never written.
#pragma once

#include <QtCore>
#include <map>
#include <tenon/tenon.hpp>

namespace tenon::studio {

class Choices {
 public:
  static QString usual_file();
  static QString plugin_folder();

  // Takes those in the usual file, if Studio wrote it.
  static Choices saved();

  void set(const QString& backend, const QString& key, const QJsonValue& value);
  void clear() { backends_ = {}; }
  bool is_empty() const { return backends_.isEmpty(); }
  QJsonValue get(const QString& backend, const QString& key) const { return backends_[backend][key]; }

  // The user's config, then these, and the plugins that Studio has installed.
  Config config() const;

  // It replaces only a file that Studio wrote, and that nobody has edited since. Throws otherwise.
  void save(const QString& file) const;

 private:
  QByteArray yaml() const;

  QJsonObject backends_;
};

// The backend's name if the file is called as a plugin is, and else nothing.
QString plugin_name(const QString& file);

// Copies it into the plugin folder.
void install_plugin(const QString& file);

}  // namespace tenon::studio
