//! Robots as their authors lay them out and pack them.

use std::fs;

use crate::home::Home;

const JAVAC: &str = "javac -cp /usr/share/java/robocode.jar";
const SAYS_HELLO: &str = "public void run() { out.println(\"hello \" + getEnergy()); }";

fn plays(home: &Home, bot: &str) -> String {
    home.said(&format!("{bot} rammer --rounds 1")).join(", ")
}

fn compiled(name: &str, base: &str) -> Home {
    let home = Home::new().with_robot(name, base, SAYS_HELLO);
    home.tool(&format!("{JAVAC} -d classes t/{name}.java"));
    fs::remove_dir_all(home.path("t")).expect("it is there");
    home
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_jar_or_zip_plays_whatever_its_properties_say_and_however_deep_it_lies() {
    let home = compiled("Mine", "Robot");
    home.tool("jar cf bare.jar -C classes t");
    home.tool("jar cf outer.zip bare.jar");
    for (jar, properties) in
        [("emoji", "robot.classname=t.Mine\nrobot.description=\\uD83D\\uDE80"), ("wrong", "robot.classname=t.Old")]
    {
        home.write("classes/t/Mine.properties", properties);
        home.tool(&format!("jar cf {jar}.jar -C classes t"));
    }
    for bot in ["bare.jar", "outer.zip", "emoji.jar", "wrong.jar"] {
        assert_eq!(plays(&home, bot), "hello 100.0", "{bot}");
    }
    assert!(home.run("bots emoji.jar").1.contains('🚀'));
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_team_s_jar_has_its_own_members_whatever_describes_them_and_a_team_of_one_has_a_leader() {
    let home =
        compiled("Mine", "TeamRobot").with_robot("Mine", "TeamRobot", "public void run() { out.println(\"loose\"); }");
    home.write("classes/t/Solo.team", b"team.members=t.Mine 2.0\nteam.author.name=Jos\xe9");
    home.tool("jar cf packed.jar -C classes t");
    home.tool("jar cf mate.jar -C classes t/Mine.class");
    home.tool("jar cf nested.jar mate.jar -C classes t/Solo.team");
    for jar in ["packed.jar", "nested.jar"] {
        assert!(home.battle(&format!("{jar} rammer --rounds 1")).1.ends_with(" t.Solo: hello 200.0\n"), "{jar}");
    }
    assert!(home.run("bots packed.jar").1.contains("José"));
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_robot_can_be_called_battle_and_a_star_tells_it_from_its_jar() {
    let home =
        compiled("Battle", "Robot").with("classes/t/Battle.properties", "robot.classname=t.Battle\nrobot.version=1");
    fs::create_dir(home.path("bots")).unwrap();
    home.tool("jar cf bots/t.Battle_1.jar -C classes t");
    let home = home.with_robot("Battle", "Robot", "public void run() { out.println(\"newer\"); }");
    home.tool(&format!("{JAVAC} -d bots t/Battle.java"));
    home.write("both.battle", "# C:\\users\\me\nrobocode.battle.selectedRobots=t.Battle 1*,t.Battle 1");
    let console = home.battle("both.battle --rounds 1").1;
    assert!(console.contains("(1): newer") && console.contains("(2): hello"), "{console}");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_library_is_found_in_lib_in_a_classpath_by_option_and_in_robocode_s_libs() {
    let home = Home::new()
        .with("brain/Net.java", "package brain; public class Net { public static int think() { return 42; } }");
    home.tool("javac -d built brain/Net.java");
    home.tool("jar cf brain.jar -C built brain");
    let source = "package me; public class Mine extends robocode.Robot { public void run() { out.println(brain.Net.think()); } }";
    let copy = |from: &str, to: &str| home.write(to, fs::read(home.path(from)).unwrap());
    ["a", "b", "c"].iter().for_each(|project| home.write(&format!("{project}/src/me/Mine.java"), source));
    copy("brain.jar", "a/lib/brain.jar");
    let entries = r#"<classpathentry kind="src" path="src"/><classpathentry kind="lib" path="../brain.jar"/>"#;
    home.write("b/.classpath", format!("<classpath>{entries}</classpath>"));
    // As Kotlin's library is. Robocode finds none of its own jars under a path with this word in it.
    copy("brain.jar", "build/robocode/libs/brain.jar");
    copy("/usr/share/java/robocode.jar", "build/robocode/libs/robocode.jar");
    for bot in ["a", "b/src/me/Mine.java", "c --library brain.jar", "c --robocode build/robocode"] {
        assert_eq!(plays(&home, bot), "42", "{bot}");
    }
    home.refuses("battle c duck", "package brain does not exist");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn an_eclipse_project_is_listed_and_its_sources_compile_as_they_do_there() {
    let body = r#"public void run() { try {
        out.println(Class.forName("me.guns.Late").getSimpleName() + new Second() + util.Words.WORD.length());
        getClass().getResourceAsStream("/weights.txt").close();
    } catch (Exception error) { out.println(error); } }"#;
    let entries = ["src\" path=\"src", "src\" path=\"shared", "output\" path=\"bin"]
        .map(|entry| format!("<classpathentry kind=\"{entry}\"/>"));
    let home = Home::new()
        .with("p/.classpath", format!("<classpath>{}</classpath>", entries.concat()))
        .with("p/src/me/Mine.java", format!("package me; public class Mine extends robocode.Robot {{ {body} }}"))
        .with("p/src/me/guns/Late.java", "\u{feff}package me.guns; public class Late {}")
        .with("p/src/me/Pair.java", "package me; class Second { public String toString() { return \"!\"; } }")
        .with("p/src/me/Unfinished.java", "package me; class Unfinished { int x = ; }")
        .with("p/src/weights.txt", "")
        .with(
            "p/shared/util/Words.java",
            b"package util; public class Words { public static String WORD = \"Jos\xe9\"; }",
        );
    assert_eq!(plays(&home, "p"), "Late!4");

    let home = Home::new()
        .with("p/src/me/Mine.java", format!("package me; public class Mine extends robocode.Robot {{ {SAYS_HELLO} }}"));
    home.tool(&format!("{JAVAC} -d p/bin p/src/me/Mine.java"));
    home.write("robocode/config/robocode.properties", "robocode.options.development.path=../p");
    fs::create_dir(home.path("robocode/robots")).unwrap();
    assert!(home.run("bots --robocode robocode").1.contains("me.Mine"));
    assert_eq!(["p", "me.Mine --robocode robocode"].map(|bot| plays(&home, bot)), ["hello 100.0"; 2]);
}
