package wavetank;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The pipes to wavetank. A message is its length, its kind and its fields, all big-endian; {@code
 * request.rs} and {@code reply/} are the other end.
 */
final class Link {
  /** The kinds of request. */
  static final int BRIEF = 0, DESCRIBE = 1, SET = 2, TURN = 3, END_BATTLE = 4;

  /** INSPECT is answered with MEMORY. SKIPPED is a turn that the robot only hears of, and has no answer. */
  static final int INSPECT = 5, SKIPPED = 6, MEMORY = 5;

  /** Answered with DONE once the JVM is ready for another BRIEF. If it cannot be made ready, it ends. */
  static final int RESET = 7;

  /** The kinds of reply. The robot can play the next round after a FAULT, but a COLLAPSE ends the JVM. */
  static final int DESCRIPTION = 0, ORDERS = 1, DONE = 2, FAULT = 3, COLLAPSE = 4;

  /** A robot can close its console, so each battle has a new one. */
  volatile Console console = new Console(true);

  private final DataInputStream in =
      new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final Watchdog watchdog = new Watchdog(this);
  private final Packet reply = new Packet();
  private ByteBuffer request;

  Link() {
    System.setIn(InputStream.nullInputStream());
  }

  void startBattle(Briefing briefing) throws ReflectiveOperationException, InterruptedException {
    console = new Console(briefing.observed);
    System.setOut(console.stream);
    System.setErr(console.stream);
    watchdog.watch(briefing);
  }

  /** Waits for the next request, and returns its kind. If wavetank has exited, this JVM halts. */
  int receive() {
    watchdog.rest();
    try {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      request = ByteBuffer.wrap(bytes);
    } catch (IOException gone) {
      Runtime.getRuntime().halt(0);
    }
    watchdog.work();
    return request.get();
  }

  /** Gives the robot a whole turn's time again. */
  void renewTime() {
    watchdog.work();
  }

  int tag() {
    return request.get();
  }

  boolean flag() {
    return request.get() != 0;
  }

  int whole() {
    return request.getInt();
  }

  double number() {
    return request.getDouble();
  }

  byte[] bytes() {
    byte[] bytes = new byte[whole()];
    request.get(bytes);
    return bytes;
  }

  String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  /** Starts a reply with what has been printed, to be filled in and then sent. */
  Packet reply(int kind) {
    return console.drainInto(reply.restart().tag(kind));
  }

  void send() {
    send(reply);
  }

  /** Tells wavetank why this JVM cannot go on, from any thread, and ends it. */
  synchronized void giveUp(String why) {
    send(console.drainInto(new Packet().restart().tag(COLLAPSE)).text(why));
    Runtime.getRuntime().halt(1);
  }

  private synchronized void send(Packet packet) {
    try {
      packet.writeTo(out);
    } catch (IOException gone) {
      Runtime.getRuntime().halt(0);
    }
  }
}
