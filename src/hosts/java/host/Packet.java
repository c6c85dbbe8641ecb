package wavetank;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A message for wavetank, or a part of one, being put together. */
final class Packet {
  private ByteBuffer bytes = ByteBuffer.allocate(1024);

  /** Empties the packet, and reserves four bytes for its length. */
  Packet restart() {
    bytes.clear().putInt(0);
    return this;
  }

  Packet tag(int tag) {
    room(1).put((byte) tag);
    return this;
  }

  Packet flag(boolean flag) {
    return tag(flag ? 1 : 0);
  }

  Packet whole(int whole) {
    room(Integer.BYTES).putInt(whole);
    return this;
  }

  Packet number(double number) {
    room(Double.BYTES).putDouble(number);
    return this;
  }

  Packet bytes(byte[] more) {
    whole(more.length).room(more.length).put(more);
    return this;
  }

  Packet text(String text) {
    return bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Moves all of another packet onto the end of this one. */
  Packet take(Packet part) {
    room(part.bytes.position()).put(part.bytes.flip());
    part.bytes.clear();
    return this;
  }

  void writeTo(OutputStream out) throws IOException {
    bytes.putInt(0, bytes.position() - Integer.BYTES);
    out.write(bytes.array(), 0, bytes.position());
  }

  private ByteBuffer room(int more) {
    if (bytes.remaining() < more) {
      bytes = ByteBuffer.allocate(2 * (bytes.position() + more)).put(bytes.flip());
    }
    return bytes;
  }
}
