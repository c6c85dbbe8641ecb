package wavetank;

import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Ellipse2D;
import java.awt.geom.PathIterator;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;

/** One turn's painting, as the lines, circles and text that wavetank keeps. */
final class Figures {
  private static final int LINE = 0, CIRCLE = 1, TEXT = 2;
  private static final int MOST_FIGURES = 1000;
  private static final int MOST_POINTS = 400;
  private static final int MOST_CHARACTERS = 200;

  /** How far the straight segments that approximate a curve may stray from it. */
  private static final double FLATNESS = 0.4;

  private final boolean observed;
  private final Packet packet = new Packet();
  private int count;

  Figures(boolean observed) {
    this.observed = observed;
  }

  void add(Shape shape, AffineTransform transform, Color colour, boolean filled) {
    if (!observed || count >= MOST_FIGURES) {
      return;
    }
    Ellipse2D oval = shape instanceof Ellipse2D ? (Ellipse2D) shape : null;
    if (oval != null && oval.getWidth() == oval.getHeight() && transform.isIdentity()) {
      begin(CIRCLE, colour, filled).number(oval.getCenterX()).number(oval.getCenterY());
      packet.number(oval.getWidth() / 2);
      return;
    }
    List<double[]> points = new ArrayList<>();
    PathIterator path = shape.getPathIterator(transform, FLATNESS);
    for (; !path.isDone() && points.size() < MOST_POINTS && count < MOST_FIGURES; path.next()) {
      double[] point = new double[6];
      int step = path.currentSegment(point);
      if (step == PathIterator.SEG_MOVETO) {
        addLine(points, colour, filled);
      }
      points.add(step == PathIterator.SEG_CLOSE && !points.isEmpty() ? points.get(0) : point);
    }
    addLine(points, colour, filled);
  }

  private void addLine(List<double[]> points, Color colour, boolean filled) {
    if (points.size() > 1) {
      begin(LINE, colour, filled).whole(points.size());
      points.forEach(point -> packet.number(point[0]).number(point[1]));
    }
    points.clear();
  }

  void add(String text, Point2D at, Color colour) {
    if (observed && count < MOST_FIGURES) {
      begin(TEXT, colour, false).number(at.getX()).number(at.getY());
      packet.text(text.substring(0, Math.min(text.length(), MOST_CHARACTERS)));
    }
  }

  private Packet begin(int kind, Color colour, boolean filled) {
    count++;
    return packet.tag(kind).whole(colour.getRGB()).flag(filled);
  }

  void drainInto(Packet reply) {
    reply.whole(count).take(packet);
    count = 0;
  }
}
