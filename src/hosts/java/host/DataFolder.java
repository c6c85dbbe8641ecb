package wavetank;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import net.sf.robocode.core.ContainerBase;
import net.sf.robocode.security.IThreadManagerBase;

/** The robot's data folder. {@code RobocodeFileOutputStream} gets this object from Robocode's container. */
final class DataFolder extends ContainerBase implements IThreadManagerBase {
  private static final int MOST_STREAMS = 5;

  private final Path folder;
  private final boolean makesFiles;
  private final long quota;
  private final PrintStream console;
  private final Set<Stream> open = new HashSet<>();

  /** The bytes in the folder. While any stream is open, writes are added up and the disk is not measured. */
  private long used;

  private boolean hasSaidFull;

  private DataFolder(Briefing briefing, PrintStream console) {
    folder = briefing.dataFolder.normalize();
    makesFiles = briefing.makesDataFiles;
    quota = briefing.quota;
    this.console = console;
  }

  static DataFolder install(Briefing briefing, PrintStream console) {
    DataFolder data = new DataFolder(briefing, console);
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
      // As in Robocode, the robot finds out when it opens the file.
    }
    return path.toFile();
  }

  synchronized long quotaLeft() {
    if (open.isEmpty()) {
      used = size(directory());
    }
    return quota - used;
  }

  private static long size(File file) {
    File[] inside = file.listFiles();
    return inside == null ? file.length() : Arrays.stream(inside).mapToLong(DataFolder::size).sum();
  }

  private IOException full() {
    String why = "You have reached your filesystem quota of: " + quota + " bytes.";
    if (!hasSaidFull) {
      console.println("SYSTEM: " + why);
      hasSaidFull = true;
    }
    return new IOException(why);
  }

  private Path inside(Path path) {
    Path whole = folder.resolve(path).normalize();
    if (!whole.startsWith(folder)) {
      throw new SecurityException(path + " is outside the robot's data folder");
    }
    return whole;
  }

  @Override
  public synchronized FileOutputStream createRobotFileStream(String name, boolean append)
      throws IOException {
    File file = inside(Path.of(name)).toFile();
    if (open.size() >= MOST_STREAMS) {
      throw new SecurityException("You may only have " + MOST_STREAMS + " streams open at a time.");
    }
    long replaced = append ? 0 : file.length();
    if (quotaLeft() + replaced <= 0) {
      throw full();
    }
    Stream stream = new Stream(file, append);
    used -= replaced;
    open.add(stream);
    return stream;
  }

  @Override
  public boolean isSafeThread() {
    return false;
  }

  @Override
  protected <T> T getBaseComponent(Class<T> wanted) {
    return wanted.isInstance(this) ? wanted.cast(this) : null;
  }

  /** As in Robocode, a write that would pass the quota writes nothing, and closes the stream. */
  private final class Stream extends FileOutputStream {
    Stream(File file, boolean append) throws IOException {
      super(file, append);
    }

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte});
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      synchronized (DataFolder.this) {
        if (used + length > quota) {
          close();
          throw full();
        }
        super.write(bytes, offset, length);
        used += length;
      }
    }

    @Override
    public void close() throws IOException {
      synchronized (DataFolder.this) {
        open.remove(this);
      }
      super.close();
    }
  }
}
