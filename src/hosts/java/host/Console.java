package wavetank;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What the robot prints, and the errors that it gets away with. */
final class Console extends OutputStream {
  /** More than this in a turn is dropped. wavetank has limits of its own, which are lower. */
  private static final int MOST_BYTES = 64 * 1024;

  private static final int MOST_ERRORS = 5;
  private static final int MOST_FRAMES = 8;

  final PrintStream stream = new PrintStream(this, true, StandardCharsets.UTF_8);

  /** If nobody is listening, nothing printed is kept. */
  volatile boolean heard = true;

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final List<String> errors = new ArrayList<>();

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    if (heard) {
      printed.write(bytes, offset, Math.min(length, MOST_BYTES - printed.size()));
    }
  }

  synchronized void report(Throwable error) {
    if (errors.size() < MOST_ERRORS) {
      errors.add(describe(error));
    }
  }

  synchronized Packet drainInto(Packet packet) {
    packet.bytes(printed.toByteArray()).whole(errors.size());
    errors.forEach(packet::text);
    printed.reset();
    errors.clear();
    return packet;
  }

  static String describe(Throwable error) {
    boolean isWrapper =
        error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
    return isWrapper && error.getCause() != null
        ? describe(error.getCause())
        : error + frames(error.getStackTrace());
  }

  /** The robot's own, each on a line. */
  static String frames(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> RobotClass.LOADER.equals(frame.getClassLoaderName()))
        .map(frame -> "\n  at " + frame.toString().replace(RobotClass.LOADER + "//", ""))
        .distinct()
        .limit(MOST_FRAMES)
        .collect(Collectors.joining());
  }
}
