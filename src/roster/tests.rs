//! Files as people write them, and as they get them wrong.

use std::path::Path;

use rand::RngExt;
use tempfile::TempDir;

use super::BotLoader;
use crate::battle::BattleSetup;
use crate::bot::{ParameterValue, find_parameter};
use crate::files::InputError;
use crate::rules::Physics;

const SURFER: &str = "// Surfs the two nearest waves.
Bot(
    colour: \"#4cc9f0\",
    radar: Lock(),
    movement: TrueSurf(distance: 520, waves: 2, danger: Bins(decay: 0.95, by: [Distance(5)])),
    gun: Knn(neighbours: 50),
    power: Adaptive(usual: 1.95),
)
";

fn home(files: &[(&str, &[u8])]) -> TempDir {
    let home = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = home.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    home
}

fn load(text: impl AsRef<[u8]>) -> Result<BattleSetup, InputError> {
    let home = home(&[("mine.ron", text.as_ref())]);
    BotLoader::new(None).setup(&[home.path().join("mine.ron").to_str().unwrap()])
}

#[track_caller]
fn assert_refused(text: &str, phrases: &[&str]) {
    let message = load(text).err().expect("it was accepted").to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in:\n{message}");
    }
}

fn value(setup: &BattleSetup, entry: usize, name: &str) -> ParameterValue {
    find_parameter(&setup.entries[entry].members[0].recipe.parameters(), name).unwrap().value.clone()
}

#[test]
fn everything_shipped_loads_and_describes_itself() {
    let roster = BotLoader::new(None);
    let bots = roster.bots().into_iter().map(|bot| (bot.name, bot.description, bot.content.unwrap().err()));
    let presets =
        roster.presets().into_iter().map(|preset| (preset.name, preset.description, preset.content.unwrap().err()));
    let all: Vec<_> = bots.chain(presets).collect();
    assert!(all.len() > 20);
    for (name, description, error) in all {
        assert!(error.is_none(), "{error:?}");
        assert!(description.ends_with('.'), "{name}");
    }
}

#[test]
fn files_of_format_1_still_open() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let setup = BotLoader::new(None).setup(&[fixtures.join("battle.ron").to_str().unwrap()]).unwrap();
    assert_eq!((setup.rounds, setup.seed, setup.physics.gun_cooling, setup.physics.inactivity_time), (3, 11, 0.2, 300));
    assert_eq!(setup.physics.field.to_string(), "900x700");
    assert_eq!(
        setup.tanks().map(|(role, _)| (role.side, role.leader, role.build.droid)).collect::<Vec<_>>(),
        [(0, false, false), (1, true, false), (1, false, true)]
    );
    assert_eq!(setup.entries[0].members[0].start.position().unwrap(), (100.0, 200.0).into());
    assert_eq!(
        [value(&setup, 0, "distance"), value(&setup, 0, "by.distance")],
        [450.0, 5.0].map(ParameterValue::Number)
    );

    let jrobots = BotLoader::new(None).setup(&[fixtures.join("jrobots.ron").to_str().unwrap()]).unwrap();
    assert_eq!((jrobots.physics.jrobots.calls, jrobots.physics.jrobots.start_distance), (20, Some(300)));

    let tuned = BotLoader::new(None).setup(&[fixtures.join("tuned.ron").to_str().unwrap()]).unwrap();
    assert_eq!(
        ["distance", "stop", "gun"].map(|name| value(&tuned, 0, name).to_string()),
        ["400", "false", "AntiSurfer"]
    );

    let learned = std::fs::read_to_string(fixtures.join("learned.json")).unwrap();
    let mut taught = setup.clone();
    taught.entries[0].members[0].recipe =
        setup.entries[0].members[0].recipe.as_teachable().unwrap().taught(&learned).unwrap();
    let count = |text: &str| text.matches("guess_factor").count();
    assert_eq!((count(&learned), count(&crate::battle::Battle::new(taught).learned(0).unwrap())), (4, 4));
}

#[test]
fn learned_data_of_each_format_is_saved_again_whole() {
    let saved_again = |format| {
        let path = format!("{}/tests/fixtures/format-{format}/learned.json", env!("CARGO_MANIFEST_DIR"));
        let mut setup = crate::tests::setup(&["knn", "duck"], 1, 1);
        setup.entries[0].members[0] = setup.entries[0].members[0].taught_from(path.as_ref()).unwrap();
        crate::battle::Battle::new(setup).learned(0).unwrap()
    };
    let newest = include_str!("../../tests/fixtures/format-2/learned.json");
    assert_eq!(saved_again(2), newest);
    assert_eq!(saved_again(1), newest.replace("0.125,0.75,0.25,0.375", "0.0,0.5,1.0,0.5"));
}

#[test]
fn the_largest_bot_of_format_1_is_still_within_the_limit() {
    let views = "(),".repeat(21);
    assert!(load(format!("Bot(gun: Ensemble(views: [{views}]))").as_bytes()).is_ok());
}

#[test]
fn every_part_and_parameter_of_format_1_can_still_be_named() {
    let parts = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/parts.ron");
    assert_eq!(BotLoader::new(None).describe(parts).unwrap().0.members.len(), 50);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let parameters = |text: &[u8]| load(text).unwrap().entries[0].members[0].recipe.parameters();
    let utf16: Vec<u8> = format!("\u{feff}{SURFER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"// caf\xe9\n", SURFER.as_bytes()].concat();
    let texts = [
        SURFER.replace('\n', "\r\n"),
        format!("\u{feff}{SURFER}"),
        SURFER.replace("    ", "\t"),
        SURFER.replace("520", "520.0"),
    ];
    for bytes in texts.iter().map(String::as_bytes).chain([&utf16[..], &latin1[..]]) {
        assert_eq!(parameters(bytes), parameters(SURFER.as_bytes()));
    }
}

#[test]
fn a_syntax_error_shows_the_path_line_column_and_text() {
    assert_refused(&SURFER.replace("Lock(),", "Lock()"), &["Expected comma", "mine.ron:5:5", "movement: TrueSurf("]);
    assert_refused(&SURFER.replace("Lock()", "Lock"), &["mine.ron:4:", "needs its brackets"]);
    for (text, advice) in [
        ("", "ends too soon"),
        ("Bot(gun: Knn()", "every bracket closed"),
        ("Bot(power: 2.0)", "Fixed(always: 2)"),
        ("Bot(gun: \"Knn\")", "no quotes"),
        ("Bot(movement: TrueSurf(waves: 1.5))", "whole number"),
        ("Bot(movement: TrueSurf(walls: Smooth()))", "no brackets"),
        ("# mine\nBot()", "starts with `//`"),
    ] {
        assert_refused(text, &["mine.ron:1:", advice]);
    }
}

#[test]
fn a_misspelt_name_gets_the_nearest_and_what_is_allowed() {
    assert_refused(
        &SURFER.replace("distance:", "distanse:"),
        &["mine.ron:5:24", "did you mean `distance`?", "wall_stick"],
    );
    assert_refused(&SURFER.replace("Knn", "KNN"), &["mine.ron:6:10", "did you mean `Knn`?", "HeadOn"]);
    assert_refused("Battle(bots: [\"duck\", \"wals\"])", &["mine.ron:1:23", "did you mean `walls`?"]);
    assert_refused("Battle(bots: [\"duck\", (bot: \"walls\", set: {\"sped\": 3})])", &["mine.ron:1:52", "`speed`"]);
}

#[test]
fn a_value_out_of_range_is_pointed_at_with_its_range() {
    assert_refused(&SURFER.replace("520", "5200"), &["mine.ron:5:34", "from 100 to 1000, not 5200"]);
    assert_refused(&SURFER.replace("0.95", "NaN"), &["mine.ron:5:", "`movement.danger.decay` must be"]);
    assert_refused(&SURFER.replace("Distance(5)", "Distance(0)"), &["mine.ron:5:80", "from 1 to 9"]);
    assert_refused("Bot(gun: Virtual(guns: [HeadOn(), Random(spread: 2)]))", &["mine.ron:1:50", "gun.guns.2.spread"]);
    assert_refused("Bot(colour: \"blue\")", &["six hex digits"]);
    assert_refused("Bot(format: 2, wings: 4)", &["format 2"]);
}

#[test]
fn a_battle_past_a_limit_is_refused() {
    let battle = |fields: &str| format!("Battle(bots: [\"duck\", \"duck\"], {fields})");
    assert_refused(&battle("field: (99, 600)"), &["from 100 to 10000"]);
    assert_refused(&battle("rounds: 0"), &["mine.ron:1:40", "from 1 to"]);
    assert_refused(&battle("gun_cooling: 0"), &["from 0.001 to 3"]);
    assert_refused(
        &format!("Battle(field: (400, 400), bots: [{}])", "\"duck\",".repeat(21)),
        &["21 tanks do not fit", "at most 20"],
    );
    assert_refused("Battle(bots: [\"duck\", (bot: \"duck\", start: (x: 5, y: 50))])", &["x must be from 18 to 782"]);
    assert_refused(
        "Battle(bots: [(bot: \"duck\", start: (x: 60, y: 50)), (bot: \"duck\", start: (x: 50, y: 50))])",
        &["on top of"],
    );
    assert_refused(&format!("Bot(){}", " ".repeat(1 << 20)), &["limit of 1 MiB"]);
    assert_refused(&format!("Bot(gun: {}", "Virtual(guns: [".repeat(5000)), &["nested too deeply"]);
}

#[test]
fn files_cannot_include_themselves() {
    assert_refused("Team(members: [\"mine.ron\", \"duck\"])", &["must be a single bot"]);
    assert_refused("Battle(bots: [\"mine.ron\", \"duck\"])", &["a battle, not a bot"]);
}

#[test]
fn the_working_folder_comes_first_and_a_broken_file_hides_no_other() {
    let home = home(&[("bots/duck.RON", SURFER.as_bytes()), ("bots/bad.ron", b"Bot(gun: "), ("bots/notes.txt", b"")]);
    let bots = BotLoader::new(Some(home.path())).bots();
    assert_eq!(bots.len(), BotLoader::new(None).bots().len() + 1);
    let broken: Vec<_> =
        bots.iter().filter(|bot| matches!(bot.content, Some(Err(_)))).map(|bot| bot.name.as_str()).collect();
    assert_eq!(broken, ["bad"]);
    assert_eq!(bots.iter().find(|bot| bot.name == "duck").unwrap().description, "Surfs the two nearest waves.");
}

#[test]
fn a_bot_entered_twice_gets_a_number_and_a_colour_of_its_own() {
    let line_up = BotLoader::new(None).setup(&["duck"; 30]).unwrap().line_up();
    assert_eq!([&line_up.sides[0].name, &line_up.sides[29].name], ["duck (1)", "duck (30)"]);
    let colours: std::collections::BTreeSet<_> = line_up.sides.iter().map(|side| side.colour).collect();
    assert_eq!(colours.len(), 30);
}

#[test]
fn a_saved_bot_names_its_original_and_loads_as_it_was_tuned() {
    let home = home(&[("bots/mine.ron", SURFER.as_bytes()), ("elsewhere/other.ron", SURFER.as_bytes())]);
    let by_path = home.path().join("elsewhere/other.ron");
    for name in ["mine", "true-surfer", by_path.to_str().unwrap()] {
        let mut entry = BotLoader::new(Some(home.path())).describe(name).unwrap().0;
        for (path, value) in
            [("distance", "333.5"), ("gun", "Virtual"), ("guns.2", "Pattern"), ("window", "9"), ("stop", "false")]
        {
            entry.tune(path, &ParameterValue::parse(value)).unwrap();
        }
        let (member, path) = (&entry.members[0], home.path().join("bots/tuned.ron"));
        super::save_tuned(member, &path).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap().matches("\": ").count(), 5, "only what changed is listed");
        let loaded = BotLoader::new(Some(home.path())).describe("tuned").unwrap().0;
        assert_eq!(loaded.members[0].recipe.parameters(), member.recipe.parameters());
        assert!(super::save_tuned(member, &member.origin.files[0]).unwrap_err().to_string().contains("based on"));
    }
    assert_eq!(std::fs::read_to_string(home.path().join("bots/mine.ron")).unwrap(), SURFER);
    assert_refused("Tuned(bot: \"mine.ron\")", &["in a circle"]);
}

#[test]
fn a_reloaded_bot_keeps_its_tuning_except_where_the_file_changed() {
    let home = home(&[("bots/mine.ron", SURFER.as_bytes())]);
    let roster = || BotLoader::new(Some(home.path()));
    let mut setup = roster().setup(&["mine"]).unwrap();
    [("distance", 300.0), ("waves", 3.0)]
        .into_iter()
        .for_each(|(path, number)| setup.entries[0].tune(path, &ParameterValue::Number(number)).unwrap());
    std::fs::write(home.path().join("bots/mine.ron"), SURFER.replace("520", "700")).unwrap();
    setup.entries[0].members[0] = roster().reload(&setup.entries[0].members[0], false).unwrap();
    assert_eq!([value(&setup, 0, "distance"), value(&setup, 0, "waves")], [700.0, 3.0].map(ParameterValue::Number));
}

#[test]
fn a_file_means_its_own_folder_s_bots_from_any_working_folder() {
    let pair = b"Battle(bots: [\"tuned\", \"duck\"])";
    let project = home(&[
        ("bots/mine.ron", SURFER.as_bytes()),
        ("bots/tuned.ron", b"Tuned(bot: \"mine\")"),
        ("config/pair.ron", pair),
        ("pair.ron", pair),
    ]);
    let elsewhere = home(&[("bots/mine.ron", b"Bot(movement: TrueSurf(distance: 100))")]);
    for file in ["bots/tuned.ron", "config/pair.ron", "pair.ron"] {
        let setup =
            BotLoader::new(Some(elsewhere.path())).setup(&[project.path().join(file).to_str().unwrap()]).unwrap();
        assert_eq!(value(&setup, 0, "distance"), ParameterValue::Number(520.0), "{file}");
    }
}

#[test]
fn a_saved_bot_moves_with_its_original_and_never_hides_it() {
    let home = home(&[("mine.ron", SURFER.as_bytes()), ("bots/notes.txt", b"")]);
    let member = |name: &str| BotLoader::new(Some(home.path())).describe(name).unwrap().0.members.remove(0);
    let saved = home.path().join("bots/tuned.ron");
    super::save_tuned(&member(home.path().join("mine.ron").to_str().unwrap()), &saved).unwrap();
    assert!(std::fs::read_to_string(saved).unwrap().contains("bot: \".."));
    let refusal = super::save_tuned(&member("script-surfer"), &home.path().join("bots/script-surfer.ron"));
    assert!(refusal.unwrap_err().to_string().contains("based on"));
}

#[test]
fn a_file_sets_whole_paths_and_lists_some_gun() {
    assert_refused("Tuned(bot: \"true-surfer\", set: {\"danger\": \"Knn\"})", &["mine.ron:1:", "is `movement.danger`"]);
    assert_refused("Bot(gun: Virtual(guns: []))", &["mine.ron:1:", "at least one gun"]);
}

#[test]
fn what_a_bot_was_taught_outlasts_a_reset_and_a_reload() {
    let (roster, learned) =
        (BotLoader::new(None), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/learned.json"));
    let taught = roster.describe("knn").unwrap().0.members[0].taught_from(learned.as_ref()).unwrap();
    let reloaded = roster.reload(&taught, false).unwrap();
    for recipe in [&taught.original, &reloaded.recipe, &reloaded.original] {
        assert!(recipe.summary().ends_with("saved learning"));
    }
}

#[test]
#[cfg(unix)]
fn a_tank_royale_bot_is_found_however_its_folder_and_files_are_named() {
    let json = |name: &str, more: &str| format!(r#"{{"name": "{name}", "version": "1.0", "authors": ["A"]{more}}}"#);
    let [scout, single] = [json("Scout", ""), json("Single", r#", "teamMembers": []"#)];
    let duo = json("Duo", r#", "teamMembers": ["Scout 1.0", "Bare"]"#);
    let home = home(&[
        ("bots/Bare/Bare.py", b""),
        ("bots/my_repo/Scout.py", b""),
        ("bots/my_repo/Scout.json", scout.as_bytes()),
        ("bots/Single/Single.py", b""),
        ("bots/Single/Single.json", single.as_bytes()),
        ("bots/MyBot/mybot.sh", b""),
        ("bots/Duo/Duo.json", duo.as_bytes()),
        ("elsewhere/v2/Linked.py", b""),
    ]);
    let at = |path: &str| home.path().join(path).to_string_lossy().into_owned();
    std::os::unix::fs::symlink(at("elsewhere/v2"), at("bots/Linked")).unwrap();
    let roster = BotLoader::new(Some(home.path()));
    let signs = |name: &str| {
        let members = roster.describe(name).unwrap().0.members;
        members
            .iter()
            .map(|member| member.recipe.facts().robocode_name.unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let names = [
        "Bare",
        "my_repo",
        &at("bots/my_repo/Scout.py"),
        &at("bots/my_repo/Scout.json"),
        "Single",
        "MyBot",
        "Linked",
        "Duo",
    ];
    let scout = "Scout 1.0";
    let expected =
        ["Bare 0.0.1", scout, scout, scout, "Single 1.0", "MyBot 0.0.1", "Linked 0.0.1", "Scout 1.0, Bare 0.0.1"];
    assert_eq!(names.map(signs), expected);
}

#[test]
fn a_tank_royale_bot_changes_with_its_files_and_a_longer_time_but_not_with_our_results() {
    let home = home(&[("bots/Bare/Bare.py", b""), ("bots/Bare/parts/weights.json", b"")]);
    let mut roster = crate::tests::trusting(BotLoader::new(Some(home.path())));
    let recipe = |roster: &BotLoader| roster.describe("Bare").unwrap().0.members.remove(0).recipe;
    let first = recipe(&roster).digest();
    std::fs::write(home.path().join("bots/Bare/league.jsonl"), "{}").unwrap();
    assert_eq!(recipe(&roster).digest(), first);
    std::fs::write(home.path().join("bots/Bare/parts/weights.json"), "[1]").unwrap();
    let second = recipe(&roster).digest();
    roster.timeouts = roster.timeouts.skipping_after(std::time::Duration::from_secs(20));
    assert!(second != first && recipe(&roster).digest() != second);
    assert_eq!(recipe(&roster).as_process().unwrap().options()[0], ("--turn-time", "20".into()));
}

#[test]
fn the_remembered_battle_keeps_everything_but_its_seed() {
    let battle = "robocode.battle.selectedRobots=knn,twins\nrobocode.battle.sentryBorderSize=150\n\
        robocode.battle.hideEnemyNames=true\nrobocode.battle.initialPositions=(?,400,?),?,(50,60,90)";
    let home = home(&[("first.battle", battle.as_bytes())]);
    let open = |name: &str| BotLoader::new(None).setup(&[home.path().join(name).to_str().unwrap()]).unwrap();
    let mut first = BattleSetup { fresh: true, ..open("first.battle") };
    let learned = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/learned.json");
    let [single, team] = &mut first.entries[..] else { panic!("it has two") };
    single.members[0] = single.members[0].taught_from(learned.as_ref()).unwrap();
    team.members[1] = team.members[1].tuned("teamwork.spare_mates", &ParameterValue::Switch(false)).unwrap();

    std::fs::write(home.path().join("last.ron"), super::battle_text(&first).unwrap()).unwrap();
    let all = |setup: &BattleSetup| {
        let tanks = setup.tanks().map(|(_, member)| (member.start, member.changes(), member.recipe.summary()));
        (setup.physics, setup.fresh, tanks.collect::<Vec<_>>())
    };
    assert_eq!(all(&open("last.ron")), all(&first));
    assert!(first.physics.hide_names && first.entries[0].members[0].start.y == Some(400.0));
}

#[test]
fn any_battle_is_read_back_as_it_was_written() {
    let (home, mut rng) = (home(&[]), crate::rng::RngStreamId::Shuffle.of(1));
    let open = |names: &[&str]| BotLoader::new(None).setup(names).unwrap();
    for _ in 0..30 {
        let mut setup = open(&[["cornered", "twin-duel", "jrobots/double", "jrobots/team"][rng.random_range(0..4)]]);
        setup.rounds = rng.random_range(BattleSetup::ROUNDS);
        if setup.physics.jrobots().is_none() {
            setup.physics.gun_cooling = rng.random_range(Physics::GUN_COOLINGS);
            setup.physics.sentry_border = rng.random_range(Physics::SENTRY_BORDERS);
            (setup.physics.hide_names, setup.fresh) = rng.random();
            for member in setup.members_mut() {
                (member.start.x, member.start.y) = (rng.random_bool(0.5).then(|| rng.random_range(20.0..300.0)), None);
                let power = ParameterValue::Number(rng.random_range(0.1..3.0));
                *member = member.tuned("power.usual", &power).unwrap_or(member.clone());
            }
        }
        let path = home.path().join("last.ron");
        std::fs::write(&path, super::battle_text(&setup).unwrap()).unwrap();
        let all = |setup: &BattleSetup| {
            let tanks = setup.tanks().map(|(_, member)| (member.start, member.recipe.parameters()));
            (setup.physics, setup.rounds, setup.fresh, tanks.collect::<Vec<_>>())
        };
        assert_eq!(all(&open(&[path.to_str().unwrap()])), all(&setup));
    }
}

#[test]
fn a_member_saved_from_a_team_opens_alone() {
    let (home, mut team) = (home(&[]), BotLoader::new(None).describe("wolf-pack").unwrap().0);
    let saved = home.path().join("lone.ron");
    team.tune("teamwork.share_target", &ParameterValue::Switch(true)).unwrap();
    super::save_tuned(&team.members[0], &saved).unwrap();
    let setup = BotLoader::new(None).setup(&[saved.to_str().unwrap(), "duck"]).unwrap();
    assert_eq!(value(&setup, 0, "share_target"), ParameterValue::Switch(true));
}

#[test]
fn a_robocode_battle_file_can_name_a_tank_royale_bot() {
    let home = home(&[("bots/Bare/Bare.py", b""), ("duel.battle", b"robocode.battle.selectedRobots=duck,Bare")]);
    let roster = crate::tests::trusting(BotLoader::new(Some(home.path())));
    let setup = roster.setup(&[home.path().join("duel.battle").to_str().unwrap()]).unwrap();
    assert_eq!(setup.physics.rules, crate::rules::RuleSet::Royale);
}
