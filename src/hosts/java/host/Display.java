package wavetank;

import java.awt.Color;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the robot shows an onlooker: its colours, its debug properties and its painting. */
final class Display {
  private static final int MOST_PROPERTIES = 64;
  private static final int MOST_CHARACTERS = 100_000;

  /** The colours of the body, the gun, the radar, the bullets and the scan. They last for the whole battle. */
  final Color[] colours = new Color[5];

  final Canvas canvas;
  private final boolean observed;
  private final Map<String, String> properties = new LinkedHashMap<>();

  Display(boolean observed) {
    this.observed = observed;
    canvas = new Canvas(new Figures(observed));
  }

  void startRound() {
    properties.clear();
  }

  void setProperty(String key, String value) {
    boolean hasRoom = properties.size() < MOST_PROPERTIES || properties.containsKey(key);
    if (value == null) {
      properties.remove(key);
    } else if (key != null && hasRoom) {
      properties.put(key, value.substring(0, Math.min(value.length(), MOST_CHARACTERS)));
    }
  }

  void drainInto(Packet packet) {
    packet.flag(observed);
    if (observed) {
      for (Color colour : colours) {
        packet.whole(colour == null ? 0 : colour.getRGB());
      }
      packet.whole(properties.size());
      properties.forEach((key, value) -> packet.text(key).text(value));
      properties.remove("wavetank.pause");
      canvas.figures.drainInto(packet);
    }
    canvas.reset();
  }
}
