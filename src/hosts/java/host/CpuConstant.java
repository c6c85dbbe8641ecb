package wavetank;

/**
 * Prints the nanoseconds that Robocode would give a robot for a turn on this machine. That is the time
 * of a fixed number of cycles of arithmetic, each with a fixed number of logarithms and exponentials.
 */
public final class CpuConstant {
  private static final int CYCLES = 6250, LOGARITHMS = 6, EXPONENTIALS = 62;

  /** The quickest of this many tries is taken, since the first ones wait for the compiler. */
  private static final int TRIES = 80;

  private static volatile double sink;

  private CpuConstant() {}

  /** It takes no arguments. */
  public static void main(String[] arguments) {
    long quickest = Long.MAX_VALUE;
    for (int tries = 0; tries < TRIES; tries++) {
      long start = System.nanoTime();
      // Robocode reads the clock in each cycle too.
      for (int cycles = 0; cycles < CYCLES && System.currentTimeMillis() != 0; cycles++) {
        sink = cycle();
      }
      quickest = Math.min(quickest, System.nanoTime() - start);
    }
    System.out.print(quickest);
  }

  private static double cycle() {
    double angle = Math.atan(Math.random()), power = Math.random();
    double logarithms = 0, exponentials = 0;
    for (int count = 0; count < LOGARITHMS; count++) {
      logarithms += Math.log(angle);
    }
    for (int count = 0; count < EXPONENTIALS; count++) {
      exponentials += Math.exp(power);
    }
    return Math.hypot(Math.sqrt(Math.abs(logarithms)), Math.cbrt(10 * Math.random())) / exponentials;
  }
}
