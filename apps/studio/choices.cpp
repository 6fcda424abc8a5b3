#include "choices.hpp"

namespace tenon::studio {
namespace {

QString in_folder(QStandardPaths::StandardLocation kind, const char* name) {
  return QStandardPaths::writableLocation(kind) + "/tenon/" + name;
}

// The checksum tells whether anyone else has written to the file.
QByteArray heading_of(const QByteArray& body) {
  return "# Saved by Tenon Studio (" + QCryptographicHash::hash(body, QCryptographicHash::Sha256).toHex().left(12) +
         "). It won't replace this file once you edit it.\n";
}

std::optional<QByteArray> own_body(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) return std::nullopt;
  const QByteArray heading = file.readLine(1000);
  const QByteArray body = file.read(1 << 20);
  return heading == heading_of(body) ? std::optional(body) : std::nullopt;
}

void write_whole(const QString& path, const QByteArray& bytes) {
  QDir().mkpath(QFileInfo(path).path());
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit())
    throw Error(TENON_IO_ERROR, (path + ": " + file.errorString()).toStdString());
}

QByteArray json_of(const QJsonValue& value) {
  const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
  return list.mid(1, list.size() - 2);
}

}  // namespace

QString Choices::usual_file() { return in_folder(QStandardPaths::GenericConfigLocation, "studio.yaml"); }
QString Choices::plugin_folder() { return in_folder(QStandardPaths::GenericDataLocation, "plugins"); }

// Each backend's line is JSON too.
Choices Choices::saved() {
  QList<QByteArray> lines = own_body(usual_file()).value_or("").split('\n');
  lines.removeIf([](const QByteArray& line) { return !line.startsWith(' '); });
  Choices choices;
  choices.backends_ = QJsonDocument::fromJson('{' + lines.join(',') + '}').object();
  return choices;
}

void Choices::set(const QString& backend, const QString& key, const QJsonValue& value) {
  QJsonObject keys = backends_.value(backend).toObject();
  keys[key] = value;
  backends_[backend] = keys;
}

QByteArray Choices::yaml() const {
  QByteArray text = "version: 1\nbackends:";
  for (const QString& backend : backends_.keys()) {
    QList<QByteArray> entries;
    for (const QString& key : backends_[backend].toObject().keys())
      entries.append(json_of(key) + ": " + json_of(get(backend, key)));
    text += "\n  " + json_of(backend) + ": {" + entries.join(", ") + '}';
  }
  return text + (is_empty() ? " {}\n" : "\n");
}

Config Choices::config() const {
  Config config;
  config.use_environment();
  Choices all = *this;
  const QDir folder(plugin_folder());
  if (folder.exists()) config.add_plugin_dir(folder.path().toStdString());
  // One that hides the CPU plugin would otherwise be loaded into this process.
  for (const QString& file : folder.entryList(QDir::Files)) {
    if (!plugin_name(file).isEmpty()) all.set(plugin_name(file), "isolation", "process");
  }
  return config.add_text(all.yaml().toStdString());
}

void Choices::save(const QString& file) const {
  if (QFileInfo::exists(file) && !own_body(file))
    throw Error(TENON_INVALID,
                (file + " has settings of your own, so it is left as it is. Save under another name.").toStdString());
  write_whole(file, heading_of(yaml()) + yaml());
}

QString plugin_name(const QString& file) {
#if defined(Q_OS_WIN)
  const char* const pattern = R"(^tenon_(.+)\.dll$)";
#elif defined(Q_OS_MACOS)
  const char* const pattern = R"(^libtenon_(.+)\.dylib$)";
#else
  const char* const pattern = R"(^libtenon_(.+)\.so$)";
#endif
  return QRegularExpression(pattern).match(QFileInfo(file).fileName()).captured(1);
}

void install_plugin(const QString& file) {
  QFile source(file);
  if (!source.open(QIODevice::ReadOnly))
    throw Error(TENON_IO_ERROR, (file + ": " + source.errorString()).toStdString());
  write_whole(Choices::plugin_folder() + '/' + QFileInfo(file).fileName(), source.readAll());
}

}  // namespace tenon::studio
