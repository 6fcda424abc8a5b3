package tenon;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;

/**
 * Finds the library, its worker and its plugins, which have to be files, and unpacks them from the
 * jar if need be.
 */
final class RuntimeFiles {
  private RuntimeFiles() {}

  static void load() {
    Path folder = folder();
    // Windows doesn't seek what a library needs in that library's folder.
    if (system().equals("windows")) System.load(folder.resolve("libtenon.dll").toString());
    System.load(folder.resolve(System.mapLibraryName("tenon_jni")).toString());
  }

  private static Path folder() {
    String given = System.getProperty("tenon.runtime");
    if (given != null) return Path.of(given).toAbsolutePath();
    try {
      List<String> index;
      try (InputStream stream = open("index")) {
        index = new String(stream.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
      }
      try {
        return unpack(index, cache());
      } catch (IOException unwritable) {
        return unpack(index, Files.createTempDirectory("tenon"));
      }
    } catch (IOException error) {
      throw new UnsatisfiedLinkError("Tenon can't unpack its native files: " + error);
    }
  }

  private static String system() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return name.startsWith("windows") ? "windows" : name.startsWith("mac") ? "darwin" : name;
  }

  private static InputStream open(String file) throws IOException {
    String platform = system() + '-' + System.getProperty("os.arch").replace("amd64", "x86_64");
    InputStream stream = RuntimeFiles.class.getResourceAsStream("runtime/" + platform + '/' + file);
    if (stream == null) throw new IOException("the jar has no " + file + " for " + platform);
    return stream;
  }

  private static Path cache() throws IOException {
    String set = System.getenv(system().equals("windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    Path base =
        set != null && !set.isEmpty()
            ? Path.of(set)
            : Path.of(
                System.getProperty("user.home"),
                system().equals("darwin") ? "Library/Caches" : ".cache");
    if (!base.isAbsolute()) throw new IOException("the user has no cache folder");
    return base.resolve("tenon/java");
  }

  /**
   * The index has a checksum of all the files, and then each one's size and path. Processes may do
   * this at once.
   */
  private static Path unpack(List<String> index, Path parent) throws IOException {
    Path folder = parent.resolve(index.get(0));
    for (String line : index.subList(1, index.size())) {
      String[] entry = line.split(" ", 2);
      Path file = folder.resolve(entry[1]);
      if (Files.isRegularFile(file) && Files.size(file) == Long.parseLong(entry[0])) continue;
      Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), ".", ".part");
      try (InputStream stream = open(entry[1])) {
        Files.copy(stream, partial, StandardCopyOption.REPLACE_EXISTING);
        if (!partial.toFile().setExecutable(true))
          throw new IOException("can't make " + file + " executable");
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return folder;
  }
}
