package wavetank;

import java.awt.AlphaComposite;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Composite;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.GraphicsConfiguration;
import java.awt.Image;
import java.awt.Paint;
import java.awt.Polygon;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.font.FontRenderContext;
import java.awt.font.GlyphVector;
import java.awt.geom.AffineTransform;
import java.awt.geom.Arc2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.RoundRectangle2D;
import java.awt.image.BufferedImage;
import java.awt.image.BufferedImageOp;
import java.awt.image.ImageObserver;
import java.awt.image.RenderedImage;
import java.awt.image.renderable.RenderableImage;
import java.text.AttributedCharacterIterator;
import java.util.Map;

/** What a robot paints on, in the field's own coordinates. */
final class Canvas extends Graphics2D {
  private static final Font FONT = new Font(Font.DIALOG, Font.PLAIN, 11);

  /** Robocode's drawArc and fillArc start from north, but an {@code Arc2D} starts from east. */
  private static final int QUARTER = 90;

  final Figures figures;
  private final AffineTransform transform = new AffineTransform();
  private Color colour = Color.WHITE;

  Canvas(Figures figures) {
    this.figures = figures;
  }

  /** Nothing carries over from one turn's painting to the next. */
  void reset() {
    transform.setToIdentity();
    colour = Color.WHITE;
  }

  // Shapes and text.

  @Override
  public void draw(Shape shape) {
    figures.add(shape, transform, colour, false);
  }

  @Override
  public void fill(Shape shape) {
    figures.add(shape, transform, colour, true);
  }

  @Override
  public void drawString(String text, float x, float y) {
    figures.add(text, transform.transform(new Point2D.Float(x, y), null), colour);
  }

  @Override
  public void drawString(String text, int x, int y) {
    drawString(text, (float) x, (float) y);
  }

  @Override
  public void drawLine(int x1, int y1, int x2, int y2) {
    draw(new Line2D.Double(x1, y1, x2, y2));
  }

  @Override
  public void drawRect(int x, int y, int width, int height) {
    draw(new Rectangle(x, y, width, height));
  }

  @Override
  public void fillRect(int x, int y, int width, int height) {
    fill(new Rectangle(x, y, width, height));
  }

  @Override
  public void drawRoundRect(int x, int y, int width, int height, int arcWidth, int arcHeight) {
    draw(new RoundRectangle2D.Double(x, y, width, height, arcWidth, arcHeight));
  }

  @Override
  public void fillRoundRect(int x, int y, int width, int height, int arcWidth, int arcHeight) {
    fill(new RoundRectangle2D.Double(x, y, width, height, arcWidth, arcHeight));
  }

  @Override
  public void drawOval(int x, int y, int width, int height) {
    draw(new Ellipse2D.Double(x, y, width, height));
  }

  @Override
  public void fillOval(int x, int y, int width, int height) {
    fill(new Ellipse2D.Double(x, y, width, height));
  }

  @Override
  public void drawArc(int x, int y, int width, int height, int start, int extent) {
    draw(new Arc2D.Double(x, y, width, height, start - QUARTER, extent, Arc2D.OPEN));
  }

  @Override
  public void fillArc(int x, int y, int width, int height, int start, int extent) {
    fill(new Arc2D.Double(x, y, width, height, start - QUARTER, extent, Arc2D.PIE));
  }

  @Override
  public void drawPolyline(int[] xs, int[] ys, int count) {
    for (int point = 1; point < count; point++) {
      drawLine(xs[point - 1], ys[point - 1], xs[point], ys[point]);
    }
  }

  @Override
  public void drawPolygon(int[] xs, int[] ys, int count) {
    draw(new Polygon(xs, ys, count));
  }

  @Override
  public void fillPolygon(int[] xs, int[] ys, int count) {
    fill(new Polygon(xs, ys, count));
  }

  // Colour and transforms.

  @Override
  public Color getColor() {
    return colour;
  }

  @Override
  public void setColor(Color colour) {
    this.colour = colour == null ? this.colour : colour;
  }

  @Override
  public Paint getPaint() {
    return colour;
  }

  @Override
  public void setPaint(Paint paint) {
    setColor(paint instanceof Color ? (Color) paint : null);
  }

  @Override
  public AffineTransform getTransform() {
    return new AffineTransform(transform);
  }

  @Override
  public void setTransform(AffineTransform other) {
    transform.setTransform(other);
  }

  @Override
  public void transform(AffineTransform more) {
    transform.concatenate(more);
  }

  @Override
  public void translate(int x, int y) {
    transform.translate(x, y);
  }

  @Override
  public void translate(double x, double y) {
    transform.translate(x, y);
  }

  @Override
  public void rotate(double angle) {
    transform.rotate(angle);
  }

  @Override
  public void rotate(double angle, double x, double y) {
    transform.rotate(angle, x, y);
  }

  @Override
  public void scale(double x, double y) {
    transform.scale(x, y);
  }

  @Override
  public void shear(double x, double y) {
    transform.shear(x, y);
  }

  @Override
  public Graphics create() {
    Canvas copy = new Canvas(figures);
    copy.setColor(colour);
    copy.setTransform(transform);
    return copy;
  }

  // The remaining methods can be called, but have no effect.

  @Override
  public Font getFont() {
    return FONT;
  }

  @Override
  public FontMetrics getFontMetrics(Font font) {
    return new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).getGraphics().getFontMetrics(font);
  }

  @Override
  public FontRenderContext getFontRenderContext() {
    return new FontRenderContext(null, false, false);
  }

  @Override
  public Stroke getStroke() {
    return new BasicStroke();
  }

  @Override
  public Composite getComposite() {
    return AlphaComposite.SrcOver;
  }

  @Override
  public Color getBackground() {
    return Color.BLACK;
  }

  @Override
  public Shape getClip() {
    return null;
  }

  @Override
  public Rectangle getClipBounds() {
    return null;
  }

  @Override
  public Object getRenderingHint(RenderingHints.Key key) {
    return null;
  }

  @Override
  public RenderingHints getRenderingHints() {
    return new RenderingHints(null);
  }

  @Override
  public GraphicsConfiguration getDeviceConfiguration() {
    return null;
  }

  @Override
  public boolean hit(Rectangle rectangle, Shape shape, boolean onStroke) {
    return shape.intersects(rectangle);
  }

  @Override
  public void setFont(Font font) {}

  @Override
  public void setStroke(Stroke stroke) {}

  @Override
  public void setComposite(Composite composite) {}

  @Override
  public void setBackground(Color colour) {}

  @Override
  public void setPaintMode() {}

  @Override
  public void setXORMode(Color colour) {}

  @Override
  public void setClip(Shape clip) {}

  @Override
  public void setClip(int x, int y, int width, int height) {}

  @Override
  public void clip(Shape clip) {}

  @Override
  public void clipRect(int x, int y, int width, int height) {}

  @Override
  public void clearRect(int x, int y, int width, int height) {}

  @Override
  public void copyArea(int x, int y, int width, int height, int dx, int dy) {}

  @Override
  public void setRenderingHint(RenderingHints.Key key, Object value) {}

  @Override
  public void setRenderingHints(Map<?, ?> hints) {}

  @Override
  public void addRenderingHints(Map<?, ?> hints) {}

  @Override
  public void drawString(AttributedCharacterIterator text, int x, int y) {}

  @Override
  public void drawString(AttributedCharacterIterator text, float x, float y) {}

  @Override
  public void drawGlyphVector(GlyphVector glyphs, float x, float y) {}

  @Override
  public void drawImage(BufferedImage image, BufferedImageOp filter, int x, int y) {}

  @Override
  public void drawRenderedImage(RenderedImage image, AffineTransform place) {}

  @Override
  public void drawRenderableImage(RenderableImage image, AffineTransform place) {}

  @Override
  public void dispose() {}

  @Override
  public boolean drawImage(Image image, AffineTransform place, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(Image image, int x, int y, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(Image image, int x, int y, Color back, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(Image image, int x, int y, int w, int h, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(
      Image image, int x, int y, int w, int h, Color back, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(
      Image image, int a, int b, int c, int d, int e, int f, int g, int h, ImageObserver observer) {
    return true;
  }

  @Override
  public boolean drawImage(
      Image image, int a, int b, int c, int d, int e, int f, int g, int h, Color back, ImageObserver observer) {
    return true;
  }
}
