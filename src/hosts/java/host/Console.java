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

/** Collects what the robot prints, and the exceptions that it throws without being stopped. */
final class Console extends OutputStream {
  /** Output beyond this in one turn is dropped. The Rust side has lower limits of its own. */
  private static final int MOST_BYTES = 64 * 1024;

  private static final int MOST_ERRORS = 5;
  private static final int MOST_FRAMES = 8;

  final PrintStream stream = new PrintStream(this, true, StandardCharsets.UTF_8);

  /** Whether the battle is being watched or recorded. If not, printed text is dropped. */
  private final boolean heard;

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final List<String> errors = new ArrayList<>();

  Console(boolean heard) {
    this.heard = heard;
  }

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

  void report(Throwable error) {
    report(describe(error));
  }

  synchronized void report(String error) {
    if (errors.size() < MOST_ERRORS) {
      errors.add(error);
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

  /** The stack frames of the robot's own code, one on each line. */
  static String frames(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> RobotClass.LOADER.equals(frame.getClassLoaderName()))
        .map(frame -> "\n  at " + frame.toString().replace(RobotClass.LOADER + "//", ""))
        .distinct()
        .limit(MOST_FRAMES)
        .collect(Collectors.joining());
  }
}
