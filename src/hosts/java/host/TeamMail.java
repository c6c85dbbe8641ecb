package wavetank;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The messages that the robot has sent on this turn. */
final class TeamMail {
  private static final int MOST_BYTES = 32_768;
  private static final int MOST_MESSAGES = 256;

  /** Each message's recipient and bytes. The recipient is empty for the whole team. */
  final List<Map.Entry<String, byte[]>> letters = new ArrayList<>();

  void send(String recipient, Serializable message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(message);
    }
    if (bytes.size() > MOST_BYTES || letters.size() >= MOST_MESSAGES) {
      throw new IOException(
          "a robot can send " + MOST_MESSAGES + " messages a turn, of " + MOST_BYTES + " bytes");
    }
    letters.add(Map.entry(recipient == null ? "" : recipient, bytes.toByteArray()));
  }

  void writeInto(Packet packet) {
    packet.whole(letters.size());
    letters.forEach(letter -> packet.text(letter.getKey()).bytes(letter.getValue()));
  }
}
