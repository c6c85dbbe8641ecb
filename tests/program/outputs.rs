//! No command destroys a file.

use crate::home::Home;

const LEAGUE: &str = "league walls duck --rounds 1 --seasons 2";
const DUEL: &str = "battle knn duck --rounds 1";

#[test]
fn an_output_replaces_only_its_own_kind() {
    let home =
        Home::new().with("Mine.java", "class Mine {}").with("notes", "mine").with("mine.ron", "Tuned(bot: \"knn\")");
    let writers = [
        (format!("{DUEL} --record "), "a.replay"),
        (format!("{DUEL} --save-learned knn="), "a.json"),
        (format!("{LEAGUE} --html "), "a.html"),
        (format!("{LEAGUE} --results "), "a.jsonl"),
        ("tune spinner --against duck --parameter always --battles 40 --rounds 1 --out ".into(), "a.ron"),
    ];
    for (command, own) in writers.iter().chain(&writers) {
        assert_eq!(home.run(&format!("{command}{own}")).0, 0, "{command}");
    }
    let all: Vec<_> = writers.iter().map(|(_, own)| *own).chain(["Mine.java", "notes", "mine.ron"]).collect();
    let contents = || all.iter().map(|name| std::fs::read(home.path(name)).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for (command, own) in &writers {
        all.iter().filter(|name| *name != own).for_each(|name| home.refuses(&format!("{command}{name}"), name));
    }
    home.refuses("report --html a.jsonl b.jsonl", "is not a page that wavetank wrote");
    home.refuses("watch knn duck --screenshot notes", "is not a screenshot that wavetank wrote");
    home.refuses(&format!("{DUEL} --record new --save-learned knn=new"), "named for two things");

    let mut rights = home.path("a.json").metadata().unwrap().permissions();
    rights.set_readonly(true);
    std::fs::set_permissions(home.path("a.json"), rights).unwrap();
    home.refuses(&format!("{DUEL} --save-learned knn=a.json"), "it is read-only");
    assert!(contents() == before);
}

#[test]
fn what_was_learned_is_kept_unless_the_new_file_goes_on_from_it() {
    let home = Home::new();
    home.json(&format!("{DUEL} --seed 1 --save-learned knn=k.json"));
    home.json(&format!("{DUEL} --seed 2 --learned knn=k.json --save-learned knn=k.json"));
    let trained = home.read("k.json");
    assert!(!home.path("k-1.json").exists());
    let said = home.json(&format!("{DUEL} --seed 3 --save-learned knn=k.json")).1;
    assert!(home.read("k-1.json") == trained && home.read("k.json") != trained && said.contains("k-1.json"), "{said}");
}

#[test]
fn a_tune_that_finds_nothing_leaves_the_last_one_s_bot_and_one_that_finds_more_keeps_it() {
    let home = Home::new().with("weak.ron", "Bot(gun: Circular(), power: Fixed(always: 0.1))");
    let tune =
        |options: &str| home.json(&format!("tune weak.ron --against spinner --rounds 2 --out t.ron {options}")).0;
    assert_eq!(tune("--parameter always --battles 160")["confirmation"]["verdict"], "better");
    let first = home.read("t.ron");
    assert_eq!(
        tune("--parameter always --battles 40 --set 2.gun=Unarmed --set 1.gun=Unarmed")["changes"],
        serde_json::json!([])
    );
    assert_eq!(home.read("t.ron"), first);
    tune("--parameter always --battles 160 --set 1.gun=Pattern");
    assert!(home.read("t-1.ron") == first && home.read("t.ron") != first);
}

#[test]
fn a_new_bot_leaves_the_definitions_that_are_there() {
    let home = Home::new().with("bots/wavetank.d.luau", "-- mine");
    assert_eq!((home.run("new scout").0, &*home.read("bots/wavetank.d.luau")), (0, "-- mine"));
}

#[test]
fn what_was_learned_about_more_enemies_than_a_battle_has_is_kept() {
    let home = Home::new();
    home.json("battle knn rammer rammer --rounds 1 --save-learned 1=l.json");
    let melee = home.read("l.json");
    home.json("battle knn rammer --rounds 1 --learned 1=l.json --save-learned 1=l.json");
    assert_eq!(home.read("l-1.json"), melee);
}

#[test]
fn a_tuned_bot_does_not_take_a_shipped_bot_s_name() {
    Home::new().with("bots/notes.txt", "").refuses("tune linear --against knn --out bots/knn.ron", "named `knn`");
}
