//! Robocode's robots. All but the first tests need Debian's `robocode` and a JDK.

use std::fs;
use std::process::Command;

use crate::home::Home;
use crate::run;

const SAMPLES: &str = "/usr/share/games/robocode/robots";
const DODGER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/robots/tutor/Dodger.java");

#[test]
fn without_java_a_robot_says_what_to_install() {
    let home = Home::new().with_robot("Mine", "Robot", "").with("robocode/libs/robocode.jar", "");
    home.refuses("battle t/Mine.java duck --robocode t", "has no libs/robocode.jar");
    home.refuses("battle sample.Walls duck --robocode t", "has no libs/robocode.jar");
    let mut bare = home.command("battle t/Mine.java duck --robocode robocode");
    home.write("no-jdk/bin/notes", "");
    let (code, _, err) = run(bare.env("JAVA_HOME", home.path("no-jdk")));
    assert!(code == 2 && err.contains("needs a JDK") && err.contains(": install one (`"), "{err}");
}

#[test]
fn a_battle_file_is_read_as_java_writes_it() {
    let clean = "robocode.battleField.width=500\nrobocode.battle.numRounds=2\n\
        robocode.battle.selectedRobots=rammer,duck\nrobocode.battle.initialPositions=(50,50,90),(?,400,?)\n";
    let typed = "\u{feff}#Battle Properties\r\n! caf\u{e9}\r\nrobocode.battleField.width : 500.0 \r\n\r\n\
        \trobocode.battle.numRounds 2\r\nrobocode.battle.selectedRobots=r\\u0061mmer*, \\\r\n   duck\r\n\
        robocode.battle.initialPositions=( 50, 50.0, 90 ), (?,400),\r\n";
    let home = Home::new().with("clean.battle", clean).with("typed.BATTLE", typed);
    let results = home.battle("clean.battle").0;
    assert_eq!((&results["rounds"], &results), (&2.into(), &home.battle("typed.BATTLE").0));
    assert_ne!(results["hash"], home.battle("rammer duck --rounds 2 --field 500x600").0["hash"]);
}

#[test]
fn robocode_s_broken_files_are_refused_with_the_place_and_the_cause() {
    let battle = |line: &str| format!("robocode.battle.selectedRobots=duck,duck\nrobocode.{line}");
    let home = Home::new()
        .with("wide.battle", battle("battleField.width=90000"))
        .with("start.battle", battle("battle.initialPositions=(1,x,0)"))
        .with("wall.battle", battle("battle.initialPositions=(5,?,0)"))
        .with("key.battle", battle("battle.numRound=3"))
        .with("empty.team", "")
        .with("lost.team", "team.members=no.Such")
        .with("not.jar", "hello")
        .with("Not.class", "hello");
    for (file, phrase) in [
        ("wide.battle", "wide.battle:2:1"),
        ("start.battle", "a start is (x,y,heading)"),
        ("wall.battle", "x must be from 18"),
        ("key.battle", "did you mean `robocode.battle.numRounds`?"),
        ("empty.team duck", "needs `team.members`"),
        ("lost.team duck", "its member `no.Such`"),
        ("not.jar duck", "not.jar: this is not a jar"),
        ("Not.class duck", "not a Java class"),
        ("duck duck --java-debug 1", "not a Java robot"),
    ] {
        home.refuses(&format!("battle {file}"), phrase);
    }
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn every_kind_of_sample_robot_plays_and_scores() {
    let home = Home::new();
    let samples = "sample.Walls sample.MyFirstJuniorRobot sample.VelociRobot sample.Target sampleex.Alien \
        sampleteam.MyFirstTeam samplesentry.BorderGuard true-surfer";
    let (results, console) = home.battle(&format!("{samples} --rounds 3 --field 1000x1000"));
    assert!(!console.contains("Exception") && !console.contains("warning"), "{console}");
    let bot = |index: usize, field: &str| results["bots"][index][field].as_f64().unwrap();
    assert!([0, 1, 2, 4, 5].iter().all(|&index| bot(index, "shots") > 0.0), "{results}");
    assert!(bot(5, "hits") > 10.0, "droids aim by their leader's messages");
    assert!(bot(6, "shots") > 0.0 && bot(6, "score") == 0.0, "a sentry fires, and never scores");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_is_the_same_by_name_class_source_and_jar() {
    let home = Home::new();
    fs::copy(format!("{SAMPLES}/sample/Fire.class"), home.path("Fire.class")).unwrap();
    let jar = home.path("fire.jar");
    run(Command::new("jar")
        .arg("cf")
        .arg(jar)
        .args(["sample/Fire.class", "sample/Fire.properties"])
        .current_dir(SAMPLES));
    let results = |bot: &str| {
        let mut results = home.battle(&format!("{bot} spinner --rounds 2")).0;
        for naming in ["reference", "version"] {
            results["bots"][0][naming].take();
        }
        results
    };
    let by_name = results("sample.Fire");
    assert!(by_name["bots"][0]["hits"].as_u64().unwrap() > 0 && by_name["bots"][0]["name"] == "sample.Fire");
    for bot in [&*format!("{SAMPLES}/sample/Fire.java"), "Fire.class", "fire.jar"] {
        let results = results(bot);
        assert_eq!(results, by_name, "{bot}");
    }
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_jar_can_lack_a_class_that_is_never_used_and_hold_a_stale_team() {
    let home = Home::new()
        .with_robot("Mine", "Robot", "class Gone {} public Gone gone; public void run() { out.println(\"ran\"); }")
        .with("t/Mine.properties", "robot.classname=t.Mine")
        .with("t/MineTeam.team", "team.members=t.Mine,t.Lost");
    let robocode = if cfg!(windows) { "C:/robocode/libs" } else { "/usr/share/java" };
    home.tool(&format!("javac -cp {robocode}/robocode.jar t/Mine.java"));
    home.tool("jar cf t.Mine_1.0.jar t/Mine.class t/Mine.properties t/MineTeam.team");
    assert_eq!(home.said("t.Mine_1.0.jar walls --rounds 1"), ["ran"]);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_is_new_each_round_keeps_its_statics_and_hears_of_every_ending() {
    let body = r#"
        static int rounds; int scans;
        public void run() { out.println(++rounds + " " + scans + " " + Math.random() * 0); setTurnRadarRight(1e9); }
        public void onScannedRobot(ScannedRobotEvent e) { if (scans++ == 0) out.println(e.getName()); ahead(1); }
        public void onRoundEnded(RoundEndedEvent e) { out.println("ended " + e.getRound()); }
        public void onDeath(DeathEvent e) { out.println("died"); }
        public void onBattleEnded(BattleEndedEvent e) { out.println("rank " + e.getResults().getRank()); }"#;
    let battle = "robocode.battle.selectedRobots=t/Mine.java,rammer\nrobocode.battle.hideEnemyNames=true";
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body).with("hidden.battle", battle);
    let rounds = ["1 0 0.0", "#1", "ended 0", "died", "2 0 0.0", "#1", "ended 1", "died", "rank 2"];
    assert_eq!(home.said("hidden.battle --rounds 2"), rounds);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn the_calls_of_a_robot_with_no_run_are_counted_for_each_turn() {
    let body = "public void onStatus(StatusEvent e) {
        for (int i = 0; i < 9000; i++) getX();
        if (getTime() == 20) out.println(\"alive\");
    }";
    assert_eq!(Home::new().with_robot("Mine", "AdvancedRobot", body).said("t/Mine.java rammer --rounds 1"), ["alive"]);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn an_instance_kept_from_a_past_round_can_be_asked_on_every_turn() {
    let body = r#"
        static Mine first;
        public void run() {
            if (first == null) first = this;
            while (getTime() < 20) { for (int i = 0; i < 9000; i++) first.getX(); execute(); }
            out.println(first.getTime());
        }"#;
    let said = Home::new().with_robot("Mine", "AdvancedRobot", body).said("t/Mine.java rammer --rounds 2");
    assert_eq!(said, ["20", "20"]);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn events_interrupt_by_priority_and_restart_an_interruptible_handler() {
    let body = r#"
        Condition on(String name, int priority, int a, int b) {
            return new Condition(name, priority) { public boolean test() { return getTime() == a || getTime() == b; } };
        }
        public void run() { addCustomEvent(on("slow", 50, 2, 4)); addCustomEvent(on("urgent", 60, 3, 3)); addCustomEvent(on("idle", 5, 3, 3)); }
        public void onCustomEvent(CustomEvent e) {
            String name = e.getCondition().getName();
            out.println(name + " " + getTime());
            if (name.equals("slow")) { setInterruptible(true); for (int i = 0; i < 4; i++) execute(); out.println("done " + getTime()); }
        }"#;
    // The idle event is older than the second slow one, so it holds that up until it goes stale.
    let said = Home::new().with_robot("Mine", "AdvancedRobot", body).said("t/Mine.java rammer --rounds 1");
    assert_eq!(said, ["slow 2", "urgent 3", "slow 5", "done 9"]);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn data_files_last_between_battles_in_a_folder_of_the_robot_s_own() {
    let body = r#"
        public void run() { out.println(getDataFile("log").length()); }
        public void onBattleEnded(BattleEndedEvent e) {
            try (RobocodeFileWriter log = new RobocodeFileWriter(getDataFile("log").getPath(), true)) { log.write("abc"); }
            catch (java.io.IOException error) { out.println(error); }
            try { getDataFile("../other"); } catch (SecurityException refused) { out.println("refused"); }
        }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body);
    let said = [(); 2].map(|()| home.said("t/Mine.java rammer --rounds 1").join(" "));
    assert_eq!(said, ["0 refused", "3 refused"]);
    assert_eq!(fs::read_to_string(home.path("data/robots/t.Mine/log")).unwrap(), "abcabc");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_that_throws_hangs_or_exits_loses_only_that_round() {
    for (misdeed, phrase) in [
        ("throw new IllegalStateException(\"oops\");", "IllegalStateException: oops"),
        ("while (true) { Thread.yield(); }", "a turn took over 2.0 s"),
        ("System.exit(3);", "ended its JVM"),
        ("Runtime.getRuntime().halt(3);", if cfg!(windows) { "exit code: 3" } else { "exit status: 3" }),
        ("for (int i = 0; i < 12000; i++) getX();", "Too many calls to getXX methods: 10000"),
    ] {
        let body =
            format!("public void run() {{ ahead(9); if (getRoundNum() == 0) {{ {misdeed} }} while (true) fire(1); }}");
        let home = Home::new().with_robot("Mine", "AdvancedRobot", &body);
        let (results, console) = home.battle("t/Mine.java rammer --rounds 2 --turn-time 2");
        assert!(console.contains(phrase) && (misdeed.contains("halt") || console.contains("Mine.java:4")), "{console}");
        assert!(results["bots"][0]["faults"] == 1 && results["bots"][0]["shots"] != 0, "{misdeed}: {results}");
    }
    Home::new().with_robot("Mine", "Robot", "int x = ;").refuses("battle t/Mine.java duck", "Mine.java:4: error");
    Home::new().with_robot("Mine", "Object", "").refuses("battle t/Mine.java duck", "t.Mine is not a robot");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Robocode and a JDK"]
fn a_busy_jvm_does_not_outlive_a_killed_wavetank() {
    use std::process::Stdio;

    use crate::home::{eventually, wait_for_the_end_of};

    let body =
        r#"public void run() { getDataFile("pid-" + ProcessHandle.current().pid()); while (true) Thread.yield(); }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body);
    let mut battle = home.command("battle t/Mine.java duck --turn-time 600").stderr(Stdio::null()).spawn().unwrap();
    let process: String = eventually("the robot never started", || {
        let file = home.path("data/robots/t.Mine").read_dir().ok()?.next()?.ok()?;
        Some(file.file_name().to_str()?.strip_prefix("pid-")?.into())
    });
    battle.kill().and_then(|()| battle.wait()).unwrap();
    wait_for_the_end_of(&process);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn the_example_robot_has_sliders_and_passes_the_audit() {
    let home = Home::new();
    let battle = |options: &str| home.battle(&format!("{DODGER} head-on --rounds 3 --audit {options}")).0;
    let results = battle("");
    let count = |name: &str| results["bots"][0]["waves"][name].as_f64().unwrap();
    assert!(count("matched") > 30.0 && count("missed") + count("phantom") < 0.1 * count("matched"), "{results}");
    assert_eq!(battle(""), results, "Math.random follows the seed");
    assert_ne!(battle("--set tutor.Dodger.distance=200")["hash"], results["hash"]);
    home.refuses(&format!("battle {DODGER} duck --set 1.power=4"), "from 0.1 to 3");

    let tune = format!("tune {DODGER} --against duck --rounds 1 --battles 40 --parameter power --out mine.ron");
    assert_eq!(run(&mut home.command(&tune)).0, 0);
    assert_eq!(home.battle("mine.ron duck --rounds 1").0["bots"][0]["firsts"], 1);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn an_edit_to_a_helper_in_another_package_is_picked_up() {
    let mut home = Home::new().with_robot("Mine", "Robot", "public void run() { out.println(lib.Gun.word()); }");
    for word in ["old", "new"] {
        let helper = format!("package lib; public class Gun {{ public static String word() {{ return {word:?}; }} }}");
        home = home.with("lib/Gun.java", &helper);
        assert_eq!(home.said("t/Mine.java rammer --rounds 1"), [word]);
    }
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_round_that_nobody_can_win_brings_no_win() {
    let body = r#"public void run() { while (true) doNothing(); }
        public void onWin(WinEvent event) { out.println("won"); }
        public void onRoundEnded(RoundEndedEvent event) { out.println("ended"); }"#;
    assert_eq!(
        Home::new().with_robot("Mine", "Robot", body).said("t/Mine.java duck --rounds 1 --rules royale"),
        ["ended"]
    );
}

#[test]
fn a_small_field_and_starts_that_overlap_play_as_in_robocode() {
    let battle = "robocode.battleField.width=200\nrobocode.battleField.height=200\nrobocode.battle.numRounds=2\n\
        robocode.battle.selectedRobots=rammer,duck,duck\nrobocode.battle.initialPositions=(25,25,0),(30,30,0),?";
    assert_eq!(Home::new().with("small.battle", battle).battle("small.battle").0["bots"][0]["firsts"], 2);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn an_assisted_shot_s_bullet_has_the_heading_that_it_flies_on() {
    let body = r#"Bullet shot;
        public void run() { while (true) turnGunRight(17); }
        public void onScannedRobot(ScannedRobotEvent e) {
            double bearing = getHeading() + e.getBearing();
            if (shot == null && (shot = fireBullet(1)) != null) out.println(Math.cos(Math.toRadians(shot.getHeading() - bearing)));
        }"#;
    assert_eq!(Home::new().with_robot("Mine", "Robot", body).said("t/Mine.java duck --rounds 1"), ["1.0"]);
}
