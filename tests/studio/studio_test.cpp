// Drives Studio's window as a user would.
#include <QtTest>

#include "support/apps.hpp"
#include "support/onnx_builder.hpp"
#include "toolkit/formats/wav.hpp"
#include "window.hpp"

namespace tenon::test {
namespace {

using namespace studio;

QString text_of(const std::filesystem::path& path) { return QString::fromStdString(path.string()); }

class Studio : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) qputenv(name, home_.path().c_str());
    std::filesystem::create_directories(home_.path() / "tenon/plugins");
  }

  void start(const std::string& yaml = "", bool with_gpus = false) {
    own_config_ =
        "# mine\n" + std::string(with_gpus ? "" : "backends: {vulkan: {enabled: no}, opencl: {enabled: no}}\n") + yaml;
    home_.write("tenon/tenon.yaml", own_config_);
    window_.emplace().show();
    window_->open(demo_files(text_of(build_path("bin"))));
    ASSERT_TRUE(QTest::qWaitForWindowExposed(&*window_));
    settle();
  }

  template <class T>
  T& find(const QString& name = {}) {
    // A table's old rows stay a moment, hidden.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    T* found = window_->findChild<T*>(name);
    if (found == nullptr) throw std::runtime_error("there is no " + name.toStdString());
    return *found;
  }

  static bool soon(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 100'000); }
  void settle() {
    ASSERT_TRUE(soon([&] { return !find<QProgressBar>("progress").isVisible(); }));
  }
  void click(const QString& button) { QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton, {}, {8, 8}); }
  void go_to(int tab) { find<QTabWidget>().setCurrentIndex(tab); }
  QList<Bar> bars(const char* name) { return static_cast<Bars&>(find<QWidget>(name)).bars(); }

  void drop(const QList<std::filesystem::path>& files) {
    QMimeData data;
    QList<QUrl> urls;
    for (const auto& file : files) urls.append(QUrl::fromLocalFile(text_of(file)));
    data.setUrls(urls);
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&*window_, &enter);
    QApplication::sendEvent(&*window_, &release);
    settle();
  }

  void install(const std::filesystem::path& plugin) {
    drop({plugin});
    click("Install");
    settle();
  }

  void plant(const char* orders) const { home_.write("tenon/plugins/libtenon_fault.so.fault", orders); }

  void run_on(const QString& device) {
    go_to(0);
    find<QComboBox>("device").setCurrentIndex(find<QComboBox>("device").findData(device));
    click("Run");
  }

  void save_as(const std::filesystem::path& file) {
    click("Save as YAML…");
    find<QLineEdit>("fileNameEdit").setText(text_of(file));
    QTest::keyClick(&find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
  }

  std::vector<std::string> ranking() {
    std::vector<std::string> names;
    const auto& table = find<QTableWidget>("devices");
    for (int row = 0; row < table.rowCount() && table.item(row, 0)->text() != "–"; ++row)
      names.push_back(static_cast<QCheckBox*>(table.cellWidget(row, 1))->text().toStdString());
    return names;
  }

  std::string notices() {
    QString all;
    for (const QLabel* label : find<QWidget>("notices").findChildren<QLabel*>()) all += label->text() + '\n';
    return all.toStdString();
  }

  std::string legend() { return find<QListWidget>("legend").item(0)->text().trimmed().toStdString(); }

  std::string standing(const QString& device) {
    return (find<QLabel>("standing of " + device).text() + ": " + find<QLabel>("why " + device).text()).toStdString();
  }

  void type(const char* field, const QString& text) {
    find<QLineEdit>(field).setText(text);
    QTest::keyClick(&find<QLineEdit>(field), Qt::Key_Return);
    settle();
  }

  // It poses as a GPU, and goes wrong as `orders` say once it has passed its self-test.
  void start_with_a_gpu(const char* orders, const std::string& yaml = "") {
    std::filesystem::copy_file(build_path("tests/miscompiled/libtenon_miscompiled.so"),
                               home_.path() / "tenon/plugins/libtenon_gpu.so");
    start("min_offload_flops: 0\n" + yaml);
    home_.write("tenon/plugins/libtenon_gpu.so.fault", orders);
    OnnxBuilder roots;
    const std::string x = roots.input("x", {100});
    drop({home_.write("roots.onnx", roots.finish({roots.op("Neg", {roots.op("Sqrt", {roots.op("Abs", {x})})})}))});
    std::string values = "0";
    for (int i = 1; i < 100; ++i) values += ',' + std::to_string(i);
    type("values", QString::fromStdString(values));
  }

  void photograph(const char* name) {
    QTest::qWait(100);
    EXPECT_TRUE(window_->grab().save(text_of(build_path("tests/studio") / name)));
  }

  static std::string contents(const std::filesystem::path& file) {
    std::ifstream stream(file);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  static inline QApplication* application = [] {
    static int count = 1;
    static std::array<char*, 2> words{const_cast<char*>("studio_tests"), nullptr};
    return new QApplication(count, words.data());
  }();

  TemporaryFolder home_;
  std::string own_config_;
  std::optional<Window> window_;
};

TEST_F(Studio, FirstStartReadsDigitsAndComparesEveryDevice) {
  start("probe_timeout_ms: 90000\n", true);
  const Tensor truth = Tensor::load(TENON_DIGITS_DIR "/labels.npy");
  for (const int item : {1, 2, 3}) {
    find<QSpinBox>("item").setValue(item);
    settle();
    EXPECT_EQ(bars("classes").at(0).label, QString("Class %1").arg(truth.elements<uint8_t>()[item - 1]));
  }
  EXPECT_EQ(legend(), "8 on cpu");
  EXPECT_FALSE(bars("slowest ops").isEmpty());
  install(build_path("tests/example/libtenon_example.so"));
  find<QTableWidget>("devices").selectRow(2);
  EXPECT_THAT(find<QPlainTextEdit>("rules").toPlainText().toStdString(), HasSubstr("Rule software-gpu"));
  photograph("devices.png");
  run_on("example:0");
  settle();
  EXPECT_EQ(find<QListWidget>("legend").count(), 2);
  click("Compare devices");
  settle();
  std::set<std::string> timed;
  for (const Bar& bar : bars("device times"))
    timed.insert(bar.length > 0 ? bar.backend.toStdString() : bar.text.toStdString());
  EXPECT_THAT(timed, ElementsAre("cpu", "example", "opencl", "vulkan"));
  EXPECT_EQ(notices(), "");
  photograph("model.png");
}

TEST_F(Studio, APluginIsInstalledOnlyAfterAskingAndCanBeRemoved) {
  start();
  const auto plugin = build_path("tests/example/libtenon_example.so");
  drop({plugin});
  QTest::mouseClick(find<QMessageBox>().button(QMessageBox::Cancel), Qt::LeftButton);
  settle();
  EXPECT_TRUE(std::filesystem::is_empty(home_.path() / "tenon/plugins"));
  install(plugin);
  EXPECT_THAT(ranking(), ElementsAre("example", "cpu"));
  find<QTableWidget>("devices").selectRow(0);
  click("Remove plugin…");
  click("Remove");
  settle();
  EXPECT_THAT(ranking(), ElementsAre("cpu"));
}

TEST_F(Studio, ChangesApplyAtOnceAndAreSavedBesideTheUsersFile) {
  start("min_offload_flops: 0\n");
  install(build_path("tests/example/libtenon_example.so"));
  find<QSpinBox>("priority of cpu").setValue(99);
  settle();
  EXPECT_THAT(ranking(), ElementsAre("cpu", "example"));
  click("use cpu");
  settle();
  EXPECT_THAT(ranking(), ElementsAre("example"));

  save_as(home_.path() / "tenon/tenon.yaml");
  EXPECT_THAT(notices(), HasSubstr("has settings of your own"));
  EXPECT_EQ(contents(home_.path() / "tenon/tenon.yaml"), own_config_);
  const auto saved = home_.path() / "tenon/studio.yaml";
  click("use cpu");
  settle();
  save_as(saved);
  EXPECT_EQ(Host(cpu_config().add_file(saved)).flag("backends.cpu.priority"), "99");
  start();
  EXPECT_THAT(ranking(), ElementsAre("cpu", "example"));

  go_to(1);
  const std::string edited = contents(saved) + "threads: 1\n";
  home_.write("tenon/studio.yaml", edited);
  save_as(saved);
  EXPECT_EQ(contents(saved), edited);
  click("Undo my changes");
  settle();
  EXPECT_THAT(ranking(), ElementsAre("example", "cpu"));
}

TEST_F(Studio, TheCopiedReportIsOneThatTheCommandLineReads) {
  start();
  go_to(1);
  click("Copy device report");
  const auto file = home_.write("report.json", QGuiApplication::clipboard()->text().toStdString());
  QProcess tenon;
  tenon.start(text_of(build_path("bin/tenon")), {"devices", "--json", "--device-info", text_of(file)});
  ASSERT_TRUE(tenon.waitForFinished());
  EXPECT_EQ(QJsonDocument::fromJson(tenon.readAll())["devices"][0]["backend"].toString(), "cpu");
}

TEST_F(Studio, AnImageGoesInAndAnImageComesOut) {
  start();
  QImage photo(40, 20, QImage::Format_RGB32);
  photo.fill(QColor(255, 128, 0));
  ASSERT_TRUE(photo.save(text_of(home_.path() / "phöto.png")));
  OnnxBuilder squares;
  const std::string x = squares.input("x", {1, 3, -1, -1});
  drop({home_.write("squares.onnx", squares.finish({squares.op("Mul", {x, x})})), home_.path() / "phöto.png"});
  const QImage shown = find<QLabel>("output picture").pixmap().toImage();
  EXPECT_EQ(shown.width(), 2 * shown.height());
  EXPECT_EQ(shown.pixelColor(5, 5), QColor(255, 64, 0));
  type("sizes", "x = 1x3x30x10");
  const QSize scaled = find<QLabel>("output picture").pixmap().size();
  EXPECT_NEAR(scaled.height(), 3 * scaled.width(), 3);
  EXPECT_THAT(find<QListWidget>("inputs").item(0)->text().toStdString(), HasSubstr("stretched to 10x30"));
  photograph("image.png");
  type("sizes", "m=4");
  EXPECT_THAT(notices(), HasSubstr("no free size called \"m\"; it has n"));
}

TEST_F(Studio, ARecordingAndATypedValueGoInAndAWaveformComesOut) {
  start();
  toolkit::Sound sound{16000, 1, std::vector<float>(24000)};
  for (int i = 0; float& sample : sound.samples) {
    sample = static_cast<float>(0.8 * std::sin(i * 0.2) * std::sin(i * 0.0005));
    ++i;
  }
  OnnxBuilder amplifier;
  const std::string x = amplifier.input("sound", {1, -1});
  const std::string gain = amplifier.input("gain", {});
  drop({home_.write("amplifier.onnx", amplifier.finish({amplifier.op("Mul", {x, gain})})),
        home_.write("speech.wav", toolkit::encode_wav(sound))});
  type("values", "0.25");
  const auto caption = [&](const char* name) { return find<QWidget>(name).accessibleDescription().toStdString(); };
  EXPECT_EQ(caption("input waveform"), "1.5 s at 16000 Hz, with a peak of 0.8");
  EXPECT_EQ(caption("output waveform"), "1.5 s at 16000 Hz, with a peak of 0.2");
  find<QSpinBox>("rate").setValue(8000);
  settle();
  EXPECT_EQ(caption("output waveform"), "1.5 s at 8000 Hz, with a peak of 0.2");
  EXPECT_EQ(notices(), "");
  photograph("sound.png");
}

TEST_F(Studio, AWrongDeviceIsCalledThatAndItsFirstWrongNodeIsNamed) {
  start_with_a_gpu("scale Sqrt");
  EXPECT_THAT(standing("gpu:0"), testing::StartsWith("Wrong: "));
  EXPECT_THAT(standing("cpu:0"), testing::StartsWith("Reference: It ran every node"));
  click("Compare devices");
  settle();
  EXPECT_THAT(notices(), HasSubstr("gpu:0 differs from the reference, first at Sqrt"));
  photograph("wrong.png");
}

TEST_F(Studio, ASlowDeviceShowsBothTimes) {
  start_with_a_gpu("slow any");
  EXPECT_THAT(standing("gpu:0"), testing::AllOf(testing::StartsWith("Slower: It took "), HasSubstr(" on cpu:0")));
}

TEST_F(Studio, ADeviceThatHasTheModelWasChecked) {
  start_with_a_gpu("", "policy: priority\n");
  EXPECT_THAT(standing("gpu:0"), HasSubstr("It ran every node. It agreed with cpu:0."));
}

TEST_F(Studio, ADeniedDeviceShowsItsRule) {
  start_with_a_gpu("", "rules: [{id: old, when: {backend: gpu}, then: {deny: true}, reason: It is too old.}]\n");
  EXPECT_THAT(standing("gpu:0"), testing::AllOf(testing::StartsWith("Denied: "), HasSubstr("It is too old.")));
}

TEST(StudioProgram, GivesItsHelpWithNoDisplay) {
  QProcess studio;
  studio.setEnvironment({"LANG=C.UTF-8"});
  studio.start(text_of(build_path("bin/tenon-studio")), {"--help"});
  ASSERT_TRUE(studio.waitForFinished());
  EXPECT_EQ(studio.exitStatus(), QProcess::NormalExit);
  EXPECT_TRUE(studio.readAll().startsWith("Usage: tenon-studio"));
}

TEST_F(Studio, ALostDeviceIsANoticeAndTheWorkGoesOn) {
  start();
  install(build_path("tests/faults/libtenon_fault.so"));
  plant("crash run");
  run_on("fault:0");
  settle();
  EXPECT_THAT(notices(), HasSubstr("fault:0 was lost"));
  EXPECT_EQ(legend(), "8 on cpu");
  EXPECT_THAT(standing("fault:0"), testing::StartsWith("Lost: "));
  photograph("loss.png");
}

TEST_F(Studio, AHungRunLeavesTheWindowAliveAndCanBeCancelled) {
  start();
  install(build_path("tests/faults/libtenon_fault.so"));
  plant("hang run");
  run_on("fault:0");
  ASSERT_TRUE(soon(
      [&] { return contents(home_.path() / "tenon/plugins/libtenon_fault.so.calls").ends_with("run faulted\n"); }));
  EXPECT_TRUE(find<QProgressBar>("progress").isVisible());
  EXPECT_FALSE(find<QPushButton>("Run").isEnabled());
  photograph("busy.png");
  click("Cancel");
  settle();
  EXPECT_EQ(notices(), "Running the model was cancelled.\n");
  EXPECT_TRUE(find<QPushButton>("Run").isEnabled());
}

TEST_F(Studio, NamesAndErrorsStayPlainText) {
  start("rules: [{id: x, when: {backend: cpu}, then: {set: {note: '<h1>big</h1>'}}, reason: '<b>bold</b>'}]");
  drop({home_.write("<img src=x>.onnx", "<html>")});
  EXPECT_THAT(notices(), HasSubstr("<img src=x>.onnx: this is a web page"));
  drop({home_.write("notes.txt", "no image")});
  EXPECT_THAT(notices(), HasSubstr("notes.txt: not a"));
  for (const QLabel* label : window_->findChildren<QLabel*>()) EXPECT_EQ(label->textFormat(), Qt::PlainText);
  EXPECT_THAT(find<QPlainTextEdit>("rules").toPlainText().toStdString(), HasSubstr("<b>bold</b>"));
  EXPECT_EQ(QTextDocumentFragment::fromHtml(plain_item("<h1>big</h1>")->toolTip()).toPlainText(), "<h1>big</h1>");
}

TEST_F(Studio, ABrokenConfigIsNamedAndTheDefaultsServe) {
  start("priorty: 3\n");
  EXPECT_THAT(notices(), HasSubstr("tenon.yaml:3:1: unknown key"));
  EXPECT_EQ(legend(), "8 on cpu");
}

}  // namespace
}  // namespace tenon::test
