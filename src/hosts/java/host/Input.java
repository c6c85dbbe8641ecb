package wavetank;

import java.awt.Component;
import java.awt.event.KeyEvent;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import net.sf.robocode.security.SafeComponent;
import robocode.Event;
import robocode.KeyPressedEvent;
import robocode.KeyReleasedEvent;
import robocode.KeyTypedEvent;
import robocode.MouseClickedEvent;
import robocode.MouseDraggedEvent;
import robocode.MouseEnteredEvent;
import robocode.MouseExitedEvent;
import robocode.MouseMovedEvent;
import robocode.MousePressedEvent;
import robocode.MouseReleasedEvent;
import robocode.MouseWheelMovedEvent;

/** Makes the events of an interactive robot. As in Robocode, the mouse is in the field's coordinates. */
final class Input {
  private Input() {}

  static Event read(Link link) {
    Component source = SafeComponent.getSafeEventComponent();
    int id = link.whole();
    int held = link.whole();
    int x = (int) Math.round(link.number());
    int y = (int) Math.round(link.number());
    int code = link.whole();
    char typed = (char) link.whole();
    if (id <= KeyEvent.KEY_LAST) {
      return of(new KeyEvent(source, id, 0, held, code, typed));
    }
    if (id == MouseEvent.MOUSE_WHEEL) {
      int kind = MouseWheelEvent.WHEEL_UNIT_SCROLL;
      return new MouseWheelMovedEvent(
          new MouseWheelEvent(source, id, 0, held, x, y, x, y, 0, false, kind, 3, code));
    }
    return of(new MouseEvent(source, id, 0, held, x, y, x, y, code == 0 ? 0 : 1, false, code));
  }

  private static Event of(KeyEvent key) {
    switch (key.getID()) {
      case KeyEvent.KEY_PRESSED:
        return new KeyPressedEvent(key);
      case KeyEvent.KEY_RELEASED:
        return new KeyReleasedEvent(key);
      default:
        return new KeyTypedEvent(key);
    }
  }

  private static Event of(MouseEvent mouse) {
    switch (mouse.getID()) {
      case MouseEvent.MOUSE_CLICKED:
        return new MouseClickedEvent(mouse);
      case MouseEvent.MOUSE_PRESSED:
        return new MousePressedEvent(mouse);
      case MouseEvent.MOUSE_RELEASED:
        return new MouseReleasedEvent(mouse);
      case MouseEvent.MOUSE_ENTERED:
        return new MouseEnteredEvent(mouse);
      case MouseEvent.MOUSE_EXITED:
        return new MouseExitedEvent(mouse);
      case MouseEvent.MOUSE_DRAGGED:
        return new MouseDraggedEvent(mouse);
      default:
        return new MouseMovedEvent(mouse);
    }
  }
}
