package wavetank;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import net.sf.robocode.core.ContainerBase;
import net.sf.robocode.security.IThreadManagerBase;

/** The robot's own folder. {@code RobocodeFileOutputStream} asks Robocode's container for this. */
final class DataFolder extends ContainerBase implements IThreadManagerBase {
  /** Robocode's usual quota, in bytes. It is reported and not enforced. */
  private static final long QUOTA = 200_000;

  private final Path folder;
  private final boolean makesFiles;

  private DataFolder(Briefing briefing) {
    folder = briefing.dataFolder.normalize();
    makesFiles = briefing.makesDataFiles;
  }

  static DataFolder install(Briefing briefing) {
    DataFolder data = new DataFolder(briefing);
    instance = data;
    return data;
  }

  File directory() {
    return folder.toFile();
  }

  File file(String name) {
    // A development robot's name ends in a star, and robots name files after their enemies.
    Path path = inside(new File(directory(), name.replace("*", "")).toPath());
    try {
      if (makesFiles && !Files.exists(path) && Files.isDirectory(path.getParent())) {
        path.toFile().createNewFile();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return path.toFile();
  }

  long quotaLeft() {
    File[] files = directory().listFiles();
    return QUOTA - (files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum());
  }

  private Path inside(Path path) {
    Path whole = folder.resolve(path).normalize();
    if (!whole.startsWith(folder)) {
      throw new SecurityException(path + " is outside the robot's data folder");
    }
    return whole;
  }

  @Override
  public FileOutputStream createRobotFileStream(String name, boolean append) throws IOException {
    return new FileOutputStream(inside(Path.of(name)).toFile(), append);
  }

  @Override
  public boolean isSafeThread() {
    return false;
  }

  @Override
  protected <T> T getBaseComponent(Class<T> wanted) {
    return wanted.isInstance(this) ? wanted.cast(this) : null;
  }
}
