//! Java robots that fight many battles in one JVM, and that sleep through quiet turns. All need Robocode and a JDK.

use std::process::Command;

use serde_json::Value;

use crate::home::Home;
use crate::run;

/// A robot whose every move depends on all that a careless reset would carry from one battle to the next.
const HOARDER: &str = r#"
    enum Side { LEFT, RIGHT, AHEAD, BEHIND }
    static class Token implements java.io.Serializable { static int made; final int number = ++made; }
    static class Base { static double drawn = Math.random(); }
    static class Late extends Base {
        static final double[] TABLE = {Math.random(), field};
        final double made;
        Late(double drawn) { made = drawn; }
    }
    static int rounds;
    static double field;
    static final java.util.Set<Object> SET = new java.util.HashSet<>(java.util.List.of(Side.values()));
    public static double reach = 100;

    public void run() {
        field = getBattleFieldWidth();
        double past = ++rounds + new Late(Math.random()).made + Late.drawn + (Late.TABLE[0] += 1) + Late.TABLE[1] + reach++;
        for (int token = 0; token < 20; token++) SET.add(new Token());
        for (Object item : SET) past = past * 0.9 + (item instanceof Token ? ((Token) item).number : ((Side) item).ordinal());
        java.util.Map<double[], String> rows = new java.util.HashMap<>();
        for (int row = 0; row < 20; row++) rows.merge(new double[] {row}, "", String::concat);
        for (double[] row : rows.keySet()) past = past * 0.9 + row[0];
        if (Side.valueOf("LEFT") != Side.LEFT) throw new IllegalStateException("a stale constant");
        try {
            for (java.io.File folder : new java.io.File[] {getDataDirectory(), new java.io.File(System.getProperty("java.io.tmpdir"))}) {
                past += new java.io.File(folder, "been-here").createNewFile() ? 0 : 7;
            }
        } catch (java.io.IOException error) { throw new IllegalStateException(error); }
        EXTRA
        System.out.close();
        while (true) { turnRight(past % 90); ahead(100); turnGunRight(360); }
    }
    public void onScannedRobot(ScannedRobotEvent scan) { fire(2); }
"#;

fn hoarder(extra: &str) -> Home {
    Home::new().with_robot("Mine", "AdvancedRobot", &HOARDER.replace("EXTRA", extra))
}

/// Checks that each battle of a league is the one that a new JVM plays.
fn assert_league_is_as_if_fresh(home: &Home) {
    let league =
        |threads| home.json(&format!("league t/Mine.java walls duck --seasons 3 --rounds 2 --threads {threads}")).0;
    let results = league(1);
    assert!(results["failures"].as_array().is_some_and(Vec::is_empty), "{}", results["failures"]);
    assert_eq!(results["results"], league(3)["results"]);
    for result in results["results"].as_array().into_iter().flatten().rev().take(3) {
        let command = result["command"].as_str().unwrap_or_default().replace("wavetank watch", "battle");
        assert_eq!(home.json(&command).0["hash"], result["hash"], "{command}");
    }
}

/// How many JVMs fought a robot's battles in a league. Each JVM has a temporary folder of its own.
fn jvms_in_a_league(extra: &str) -> usize {
    let report = "public void run() { EXTRA throw new Error(\"jvm \" + System.getProperty(\"java.io.tmpdir\")); }";
    let home = Home::new().with_robot("Mine", "Robot", &report.replace("EXTRA", extra));
    let results = home.json("league t/Mine.java walls --seasons 4 --rounds 1 --threads 1").0;
    let error = |result: &Value| result["bots"][0]["error"].as_str().expect("it throws").to_owned();
    results["results"].as_array().into_iter().flatten().map(error).collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_league_keeps_a_robot_s_jvm_unless_the_robot_can_change_the_jvm_itself() {
    assert_eq!(jvms_in_a_league(""), 1);
    assert_eq!(jvms_in_a_league("System.setProperty(\"been\", \"here\");"), 4);
    assert_eq!(jvms_in_a_league("new Thread().start();"), 4);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_battle_is_the_same_first_or_last_in_a_league_and_on_any_number_of_threads() {
    assert_league_is_as_if_fresh(&hoarder(""));
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_cannot_carry_anything_over_in_the_jvm_s_own_state() {
    let property = "past += System.getProperties().size(); System.setProperty(\"at \" + getX(), \"\");";
    let home = Home::new().with_robot(
        "Mine",
        "AdvancedRobot",
        &HOARDER.replace("EXTRA", property).replace(".Hash", ".LinkedHash"),
    );
    assert_league_is_as_if_fresh(&home);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_rewritten_robot_plays_as_it_would_unchanged() {
    let ordered = HOARDER.replace(".Hash", ".LinkedHash");
    let hash = |extra| {
        let home = Home::new().with_robot("Mine", "AdvancedRobot", &ordered.replace("EXTRA", extra));
        home.battle("t/Mine.java walls --rounds 3 --fresh").0["hash"].clone()
    };
    assert_eq!(hash(""), hash("if (past < 0) new Thread();"));
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_rewritten_class_has_the_serial_version_that_robocode_saved_it_with() {
    let body = r#"
        protected static class Data implements java.io.Serializable, Cloneable {
            static final int[] TABLE = {1}; private static int count; volatile long b; private transient int c; double a;
            Data() {} public Data(java.util.List<String> names) {} private void hidden() {} synchronized void caf\u00e9(int[] x) {}
        }
        public void run() { out.println(java.io.ObjectStreamClass.lookup(Data.class).getSerialVersionUID()); }
    "#;
    let home = Home::new().with_robot("Mine", "Robot", body);
    home.tool("javac -cp /usr/share/java/robocode.jar t/Mine.java");
    let mut serialver = Command::new("serialver");
    let (_, out, _) =
        run(serialver.args(["-classpath", ".:/usr/share/java/robocode.jar", "t.Mine$Data"]).current_dir(home.path("")));
    let said = home.said("t/Mine.class duck --rounds 1");
    assert!(out.contains(&format!("= {}L", said[0])), "{out} {said:?}");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_that_sleeps_through_quiet_turns_plays_as_one_that_is_watched() {
    let body = "Bullet bullet; public void run() { for (int lap = 0; lap < 9; lap++) { bullet = fireBullet(1); ahead(120); \
        turnRight(bullet == null ? 5 : bullet.getX() % 70 + getTime() % 9); turnGunLeft(50); turnRadarLeft(400); } } \
        public void onHitByBullet(HitByBulletEvent hit) { back(40); } public void onHitWall(HitWallEvent hit) { turnLeft(99); }";
    let home = Home::new().with_robot("Mine", "Robot", body);
    let samples = "sample.Walls sample.Crazy sample.Tracker sample.Target sample.MyFirstJuniorRobot sample.VelociRobot";
    for battle in ["t/Mine.java sample.Corners", "t/Mine.java sample.Fire --rules royale", samples] {
        let battle = format!("{battle} --rounds 4");
        assert_eq!(
            home.json(&format!("battle {battle} --seed 1")).0["hash"],
            home.battle(&battle).0["hash"],
            "{battle}"
        );
    }
}
