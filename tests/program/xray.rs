//! Looking inside Java robots: their waves, their numbers and their time.

use serde_json::{Value, json};

use crate::home::{Home, said_in};

/// A robot with meaningless names. It keeps waves to surf, waves to aim with, and a log of its enemy's states.
///
/// `DATE` is when it thinks that a shot was fired. It does not allow for wall hits or for its own hits.
const SURFER: &str = "
    static class A { double a, b, c, d; long e; int f; double[] g; }
    static class B { java.awt.geom.Point2D.Double a; double b, c, d; }
    static class C { double a, b, c, d; long e; }
    static double[] h = new double[31];
    static java.util.List<C> k = new java.util.ArrayList<>();
    java.util.List<A> i = new java.util.LinkedList<>();
    java.util.Vector<B> j = new java.util.Vector<>();
    double l = 100, m, n, o;
    public void run() {
        h[15] = 1;
        setAdjustGunForRobotTurn(true);
        setAdjustRadarForGunTurn(true);
        setTurnRadarRight(999);
        while (true) { setAhead(100); setTurnRight(3); scan(); }
    }
    public void onScannedRobot(ScannedRobotEvent e) {
        double b = getHeadingRadians() + e.getBearingRadians(), drop = l - e.getEnergy();
        if (drop > 0.09 && drop < 3.01) {
            A w = new A();
            w.a = 20 - 3 * drop; w.b = n; w.c = m; w.d = o + Math.PI; w.e = DATE; w.f = 1; w.g = h;
            i.add(w);
        }
        l = e.getEnergy(); m = getX() + e.getDistance() * Math.sin(b); n = getY() + e.getDistance() * Math.cos(b); o = b;
        i.removeIf(w -> getTime() - w.e > 70);
        C c = new C(); c.a = m; c.b = n; c.c = e.getVelocity(); c.d = e.getHeadingRadians(); c.e = getTime();
        k.add(c);
        j.forEach(w -> w.c += w.b);
        if (getGunHeat() == 0) {
            B w = new B();
            w.a = new java.awt.geom.Point2D.Double(getX(), getY()); w.b = 20 - 3 * 0.5; w.d = b;
            j.add(w);
            setFire(0.5);
        }
        setTurnRadarRightRadians(2 * robocode.util.Utils.normalRelativeAngle(b - getRadarHeadingRadians()));
    }";

fn surfer(date: &str) -> Home {
    Home::new().with_robot("Mine", "AdvancedRobot", &SURFER.replace("DATE", date))
}

fn audit(home: &Home, more: &[&str]) -> Value {
    let (_, out, err) =
        crate::run(home.command("battle t/Mine.java linear --rounds 2 --seed 1 --audit --json").args(more));
    serde_json::from_str(&out).expect(&err)
}

#[test]
#[ignore = "needs Java and Robocode"]
fn waves_are_found_by_their_values_without_changing_the_battle() {
    let home = surfer("getTime() - 1");
    let audited = audit(&home, &[]);
    let mine = &audited["bots"][0];
    let [surfs, aims] = ["surfs", "aims"].map(|kind| mine["xray"][kind].as_str().unwrap_or_default());
    assert!(surfs.starts_with("this.i[*] x=c y=b speed=a fired=e bearing=d") && surfs.ends_with("bins=g"), "{mine}");
    assert!(aims.starts_with("this.j[*] x=a.x y=a.y speed=b radius=c bearing=d"), "{mine}");
    assert!(mine["waves"]["matched"].as_u64() > Some(20), "{mine}");
    assert_eq!(mine["wave_errors"]["turns"], 0.0);
    assert_eq!(home.json("battle t/Mine.java linear --rounds 2 --seed 1").0["hash"], audited["hash"]);
}

#[test]
#[ignore = "needs Java and Robocode"]
fn a_wave_that_starts_late_shows_and_a_reading_can_be_corrected() {
    let home = surfer("getTime()");
    assert_eq!(audit(&home, &[])["bots"][0]["wave_errors"]["turns"], 1.0);
    let shifted =
        audit(&home, &["--xray", "1 surfs this.i[*] x=c y=b speed=a fired=e shift=-1", "--xray", "1 aims none"]);
    assert_eq!(
        (&shifted["bots"][0]["wave_errors"]["turns"], &shifted["bots"][0]["xray"]["aims"]),
        (&json!(0.0), &Value::Null)
    );
    let wrong = audit(&home, &["--xray", "1 surfs this.i[*] x=c y=b speed=a fired=time"]);
    assert_eq!(wrong["bots"][0]["xray"]["surfs"], "not as corrected: Mine$A has no `time`");
    assert_eq!(wrong["bots"][0]["waves"], Value::Null);
}

#[test]
#[ignore = "needs Java and Robocode"]
fn a_robot_that_keeps_no_enemy_waves_is_given_none() {
    let mine = &audit(&surfer("-999"), &[])["bots"][0];
    assert_eq!((&mine["waves"], &mine["xray"]["surfs"]), (&Value::Null, &Value::Null), "{mine}");
}

#[test]
#[ignore = "needs Java and Robocode"]
fn the_x_ray_runs_none_of_a_robot_s_code() {
    let body = r#"static class Lazy { static int n = 1; static { System.out.println("initialised"); } }
        static class Own extends java.util.AbstractList<Object> {
            public Object get(int index) { return this; }
            public int size() { System.out.println("called"); return 1; }
        }
        Object[] things = { Lazy.class, new Own(), java.util.Collections.unmodifiableList(new Own()) };
        public void run() { out.println("running"); while (true) turnRadarRight(45); }"#;
    let home = Home::new().with_robot("Mine", "Robot", body);
    assert_eq!(home.said("t/Mine.java linear --rounds 1 --audit"), ["running"]);
    home.refuses("battle t/Mine.java linear --set 1..things=1", "there is no parameter `.things`");
}

#[test]
#[ignore = "needs Java and Robocode"]
fn any_number_is_set_by_its_path_in_every_round_and_a_wrong_path_is_reported() {
    let body = r#"static class Gun { private int power = 1; static float[] table = {0, 0}; final double limit = 3; }
        Gun gun;
        public void run() { gun = new Gun(); doNothing(); out.println(gun.power + " " + Gun.table[1]); }"#;
    let home = Home::new().with_robot("Mine", "Robot", body);
    let set = "--set 1.this.gun.power=2.6 --set 1.Mine$Gun.table[1]=0.5";
    assert_eq!(home.said(&format!("t/Mine.java rammer --rounds 2 {set}")), ["3 0.5", "3 0.5"]);
    home.write("tuned.ron", r#"Tuned(bot: "t/Mine.java", set: {"this.gun.power": 2})"#);
    assert!(home.battle("tuned.ron rammer --rounds 1").1.contains("2 0.0"));
    for (path, why) in [("this.gun.powr", "no such field"), ("this.gun.limit", "it is final"), ("Gnu.x", "not there")] {
        let said = home.battle(&format!("t/Mine.java rammer --rounds 1 --set 1.{path}=1")).1;
        assert!(said.contains(&format!("`{path}` was not set")) && said.contains(why), "{said}");
    }
}

/// Robocode's own setting gives each turn a whole second here, so that no other turn can overrun on a busy machine.
#[test]
#[ignore = "needs Java and Robocode"]
fn a_slow_turn_is_counted_and_is_skipped_only_when_that_is_asked_for() {
    let body = r#"public void run() {
            for (int turn = 0; turn < 5; turn++) execute();
            try { Thread.sleep(1100); } catch (InterruptedException e) {}
            setAhead(100);
            execute();
            out.println(getTime() + " " + getVelocity());
        }
        public void onSkippedTurn(SkippedTurnEvent e) { out.println("skipped"); }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body).with("own/robots/.keep", "");
    home.write("own/config/robocode.properties", "robocode.cpu.constant=1000000000");
    for (option, said) in [("", &["6 1.0"][..]), ("--skip-turns", &["skipped", "7 1.0"])] {
        let command = format!("battle t/Mine.java rammer --rounds 1 --seed 1 --console --json --robocode own {option}");
        let (_, out, console) = home.run(&command);
        let time = &serde_json::from_str::<Value>(&out).expect(&console)["bots"][0]["time"];
        assert_eq!(said_in(&console), said);
        assert_eq!(
            (&time["skipped"], &time["slowest"][0]["turn"], &time["allowed_ms"]),
            (&json!(1), &json!(5), &json!(1000.0))
        );
    }
    home.write("own/config/robocode.properties", "robocode.cpu.constant=30000000");
    let console = home.battle("t/Mine.java rammer --rounds 2 --robocode own --skip-turns").1;
    assert!(console.contains("Robocode would remove it"), "{console}");
}
