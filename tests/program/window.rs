//! The real window, on an X server of its own, used by mouse and keys. Its title says what it shows.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::home::{Home, eventually};
use crate::{json, run, wavetank};

const BATTLE: &str = "true-surfer guessfactor --rounds 2 --seed 7";
const TIMEOUT: Duration = Duration::from_secs(120);
const WORST_DANGER: [u8; 3] = [0xff, 0xe9, 0x82];

// Where things are in a window of 1280 × 720.
const RESTART: (u32, u32) = (31, 643);
const PLAY: (u32, u32) = (109, 643);
const STEP: (u32, u32) = (148, 643);
const FLAT_OUT: (u32, u32) = (165, 675);
const SHORTEST_DISTANCE: (u32, u32) = (1098, 389);
const MORE_SMOOTHING: (u32, u32) = (1144, 454);
const AIMING_VIEW: (u32, u32) = (695, 22);
const MAKE_IT_A_TEST: (u32, u32) = (722, 463);
const LATEST_EVENT: (u32, u32) = (110, 456);
const RERUN: (u32, u32) = (1038, 593);
const PAUSE_WHEN: (u32, u32) = (45, 699);
const WHEN_IT_IS_HIT: (u32, u32) = (50, 559);

/// A process that ends with the test, pass or fail.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    display: String,
    /// Where the window keeps its settings.
    settings: tempfile::TempDir,
    _server: Running,
}

impl Screen {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().expect("it is piped"))
            .read_line(&mut number)
            .expect("Xvfb names its display");
        Self {
            display: format!(":{}", number.trim()),
            settings: tempfile::tempdir().expect("there is room"),
            _server: server,
        }
    }

    fn open(&self, arguments: &str) -> Running {
        let mut window = wavetank(arguments);
        Running(
            window
                .env("DISPLAY", &self.display)
                .env("XDG_CONFIG_HOME", self.settings.path())
                .spawn()
                .expect("it starts"),
        )
    }

    fn xdotool(&self, arguments: &str) -> String {
        run(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display)).1
    }

    fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.7 click 1 sleep 0.7"));
    }

    #[track_caller]
    fn expect_title(&self, phrase: &str) {
        let start = Instant::now();
        loop {
            let title = self.xdotool("search --name wavetank getwindowname");
            if title.contains(phrase) {
                return;
            }
            assert!(start.elapsed() < TIMEOUT, "the title is {title:?}, with no {phrase:?}");
            sleep(Duration::from_millis(200));
        }
    }
}

fn pixels_in_the_arena(screenshot: &Path, colour: [u8; 3]) -> usize {
    let picture = image::open(screenshot).expect("the screenshot was saved");
    assert_eq!((picture.width(), picture.height()), (1280, 720));
    let arena = picture.crop_imm(220, 46, 740, 550).to_rgb8();
    arena.pixels().filter(|pixel| pixel.0.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 8)).count()
}

fn hash(options: &str) -> String {
    json(&format!("battle {BATTLE} {options}"))["hash"].as_str().expect("the hash is text").into()
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn clicking_steps_tunes_restarts_and_plays_the_command_line_s_battle() {
    let screen = Screen::new();
    let _window = screen.open(&format!("watch {BATTLE} --at 1:100"));
    screen.expect_title("paused at round 1, turn 100");
    screen.click(STEP);
    screen.expect_title("paused at round 1, turn 101");

    screen.click(SHORTEST_DISTANCE);
    screen.click(RESTART);
    screen.expect_title("paused at round 1, turn 0");
    // Some of the battle goes at the fixed timestep, and the rest flat out.
    screen.click(PLAY);
    screen.click(FLAT_OUT);
    let tuned = hash("--set true-surfer.distance=100");
    assert_ne!(tuned, hash(""));
    screen.expect_title(&format!("over, hash {tuned}"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_hit_is_traced_to_its_shot_and_misses_in_a_rerun_with_a_slider_moved() {
    let screen = Screen::new();
    let watch = "watch true-surfer guessfactor --rounds 4 --seed 7 --at 4:175";
    let _window = screen.open(watch);
    screen.expect_title("paused at round 4, turn 175");
    screen.click(LATEST_EVENT);
    screen.expect_title("paused at round 4, turn 129");
    [PAUSE_WHEN, WHEN_IT_IS_HIT, PAUSE_WHEN, RERUN].into_iter().for_each(|spot| screen.click(spot));
    screen.expect_title("paused at round 4, turn 171");

    screen.click(LATEST_EVENT);
    screen.expect_title("paused at round 4, turn 129");
    [MORE_SMOOTHING, RERUN].into_iter().for_each(|spot| screen.click(spot));
    // Just after the old hit, which would have stopped it sooner.
    screen.expect_title("paused at round 4, turn 173");
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver"]
fn a_screenshot_shows_both_tanks_and_the_danger_in_the_arena() {
    let screen = Screen::new();
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("window.png");
    let (code, _, err) =
        run(wavetank(&format!("watch {BATTLE} --at 1:100 --screenshot")).arg(&path).env("DISPLAY", &screen.display));
    assert_eq!(code, 0, "{err}");

    let [surfer, enemy, worst_danger] =
        [[0x4c, 0xc9, 0xf0], [0xff, 0x9f, 0x43], WORST_DANGER].map(|colour| pixels_in_the_arena(&path, colour));
    assert!(surfer > 200 && enemy > 200 && worst_danger > 20, "{surfer}, {enemy} and {worst_danger} pixels");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_window_remembers_its_size_its_view_and_the_last_battle() {
    let screen = Screen::new();
    let first = screen.open("watch walls spinner --at 1:10");
    screen.expect_title("walls vs spinner - paused");
    screen.xdotool("search --name wavetank windowsize 1280 680 sleep 2");
    screen.click(AIMING_VIEW);
    let (file, start) = (screen.settings.path().join("wavetank/window.ron"), Instant::now());
    while !std::fs::read_to_string(&file).is_ok_and(|settings| settings.contains("view: Aiming")) {
        assert!(start.elapsed() < TIMEOUT, "the view was not saved");
        sleep(Duration::from_millis(200));
    }
    drop(first);

    let _second = screen.open("");
    screen.expect_title("walls vs spinner - wavetank");
    assert!(screen.xdotool("search --name wavetank getwindowgeometry").contains("1280x680"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, a Vulkan driver, Robocode and a JDK"]
fn a_restart_plays_the_same_battle_for_a_robot_that_keeps_data_and_keeps_no_more_of_it() {
    let body = r#"public void run() {
        try (var file = new java.io.FileOutputStream(getDataFile("battles"), true)) { file.write('x'); }
        catch (java.io.IOException error) { throw new IllegalStateException(error); }
        ahead(30 * getDataFile("battles").length());
    }"#;
    let (screen, home) = (Screen::new(), Home::new().with_robot("Mine", "AdvancedRobot", body));
    let battle = "t/Mine.java rammer --rounds 1 --seed 1";
    let over = format!("over, hash {}", home.json(&format!("battle {battle} --fresh")).0["hash"].as_str().unwrap());
    let mut watch = home.command(&format!("watch {battle} --at 1:5"));
    let _window = Running(watch.env("DISPLAY", &screen.display).spawn().unwrap());
    screen.expect_title("paused at round 1, turn 5");
    screen.click(RESTART);
    screen.expect_title("paused at round 1, turn 0");
    [PLAY, FLAT_OUT].into_iter().for_each(|spot| screen.click(spot));
    screen.expect_title(&over);
    assert_eq!(home.read("data/robots/t.Mine/battles"), "x");
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver"]
fn the_tutorial_s_bot_is_seen_surfing_in_the_window() {
    let screen = Screen::new();
    let home = crate::tutorial::follow(|home, watch| {
        let (code, _, err) =
            run(home.command(watch).args(["--screenshot", "seen.png"]).env("DISPLAY", &screen.display));
        assert_eq!(code, 0, "{watch}: {err}");
    });
    assert!(pixels_in_the_arena(&home.path("seen.png"), WORST_DANGER) > 20);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn one_click_makes_a_test_of_a_hit_which_passes_once_the_bot_is_changed() {
    let (screen, home) = (Screen::new(), Home::new());
    home.write("bots/mine.ron", "Tuned(bot: \"true-surfer\")");
    let mut watch = home.command("watch mine guessfactor --rounds 4 --seed 7 --at 4:175");
    let _window = Running(watch.env("DISPLAY", &screen.display).spawn().unwrap());
    screen.expect_title("paused at round 4, turn 175");
    screen.click(LATEST_EVENT);
    screen.expect_title("paused at round 4, turn 129");
    screen.click(MAKE_IT_A_TEST);
    let (code, out, err) = home.run("test");
    assert!(code == 1 && out.contains("mine was hit by guessfactor on turn 171"), "{out}{err}");
    home.write("bots/mine.ron", "Tuned(bot: \"true-surfer\", set: {\"movement.danger.smoothing\": 0.2})");
    let (code, out, err) = home.run("test");
    assert!(code == 0 && out.contains("1 passed"), "{out}{err}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, a Vulkan driver, Robocode and a JDK"]
fn an_interactive_robot_gets_keys_and_the_mouse_and_its_battle_is_recorded() {
    let body = r#"java.util.Set<String> seen = new java.util.TreeSet<>();
    void saw(String what) {
        seen.add(what);
        try (var file = new java.io.FileWriter(getDataFile("seen"))) { file.write(String.join(" ", seen)); }
        catch (java.io.IOException error) { throw new IllegalStateException(error); }
    }
    public void onKeyPressed(java.awt.event.KeyEvent key) { saw("down" + key.getKeyCode()); }
    public void onKeyReleased(java.awt.event.KeyEvent key) { saw("up" + key.getKeyCode()); }
    public void onKeyTyped(java.awt.event.KeyEvent key) { saw("typed-" + key.getKeyChar()); }
    public void onMouseClicked(java.awt.event.MouseEvent mouse) {
        saw("click" + mouse.getButton() + "@" + mouse.getX() / 200 + "," + mouse.getY() / 200);
    }
    public void onMouseWheelMoved(java.awt.event.MouseWheelEvent wheel) { saw("wheel" + wheel.getWheelRotation()); }"#;
    let (screen, home) = (Screen::new(), Home::new().with_robot("Mine", "AdvancedRobot", body));
    let mut watch = home.command("watch t/Mine.java duck --rounds 1 --seed 1 --at 1:1 --record mine.replay");
    let _window = Running(watch.env("DISPLAY", &screen.display).spawn().unwrap());
    screen.expect_title("paused at round 1, turn 1");
    screen.xdotool("search --name wavetank windowfocus sleep 0.5");
    screen.xdotool("key space sleep 1");
    // R would restart the battle, if the robot did not have the keys. The pointer is near the field's top left.
    screen.xdotool("mousemove 470 90 sleep 0.7 key Up r click 3 click 5 sleep 1");
    screen.click(FLAT_OUT);
    screen.expect_title("over, hash");
    let seen = home.read("data/robots/t.Mine/seen");
    assert_eq!(seen, "click3@0,2 down38 down82 typed-r up38 up82 wheel1");
    let (code, _, err) = home.run("export mine.replay --to 1:5 --width 320 --out mine.gif");
    assert_eq!(code, 0, "{err}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_graphics_driver_a_small_window_and_the_terminal_say_what_to_install() {
    let screen = Screen::new();
    let mut command = wavetank("");
    command.env("DISPLAY", &screen.display).env("VK_ICD_FILENAMES", "/none.json").env("VK_DRIVER_FILES", "/none.json");
    let mut alert = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    screen.expect_title("wavetank");
    screen.xdotool("search --name wavetank windowfocus sleep 1 key Escape");
    let said = std::io::read_to_string(alert.0.stderr.take().unwrap()).unwrap();
    assert!(said.contains("needs a graphics driver: install a Vulkan driver"), "{said}");
    assert_eq!(alert.0.wait().unwrap().code(), Some(2));
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop and a Vulkan driver"]
fn a_file_dropped_on_the_program_opens_in_a_window_with_the_icon() {
    let (screen, home) = (Screen::new(), Home::new());
    let hash = home.json("battle duck rammer --rounds 1 --seed 1 --record a.replay").0["hash"].clone();
    let mut command = home.command("");
    command.arg(home.path("a.replay")).env("DISPLAY", &screen.display).env("WAYLAND_DISPLAY", home.path("stale"));
    let _window = Running(command.spawn().unwrap());
    screen.expect_title("wavetank");
    screen.click(FLAT_OUT);
    screen.expect_title(hash.as_str().unwrap());
    let window = screen.xdotool("search --name wavetank");
    let icon = ["-id", window.trim(), "-notype", "32c", "_NET_WM_ICON"];
    assert!(run(Command::new("xprop").args(icon).env("DISPLAY", &screen.display)).1.contains("= 128, 128, "));
}

#[test]
#[ignore = "needs Weston and a Vulkan driver"]
fn wayland_draws_the_window_sharply_at_scales_1_and_2() {
    for scale in [1, 2] {
        let home = Home::new();
        let mut weston = Command::new("weston");
        weston.args("--backend=headless-backend.so --socket=test --width=1400 --height=900 --idle-time=0".split(' '));
        weston.arg(format!("--scale={scale}")).env("XDG_RUNTIME_DIR", home.path("")).stderr(Stdio::null());
        let _weston = Running(weston.spawn().expect("Weston is installed"));
        eventually("Weston never listens", || home.path("test").exists().then_some(()));

        let mut watch = home.command(&format!("watch {BATTLE} --at 2:300 --screenshot shot.png"));
        let (code, _, err) = run(watch.env("WAYLAND_DISPLAY", home.path("test")));
        assert_eq!(code, 0, "{err}");
        let picture = image::open(home.path("shot.png")).unwrap().to_rgb8();
        assert_eq!(picture.dimensions(), (1280 * scale, 720 * scale));
        let is_the_field = |pixel: &&image::Rgb<u8>| pixel.0 == [0x10, 0x14, 0x1c];
        assert!(picture.pixels().filter(is_the_field).count() > picture.pixels().count() / 10);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn closing_the_window_saves_the_tuning_and_an_unfinished_recording() {
    let (screen, home) = (Screen::new(), Home::new());
    let mut watch = home.command(&format!("watch {BATTLE} --at 1:100 --record part.replay"));
    let mut window = Running(watch.env("DISPLAY", &screen.display).spawn().unwrap());
    screen.expect_title("paused at round 1, turn 100");
    screen.click(SHORTEST_DISTANCE);
    screen.xdotool("search --name wavetank windowfocus sleep 1 keydown ctrl sleep 1 key w sleep 1 keyup ctrl");
    assert!(window.0.wait().unwrap().success());
    assert!(home.read("settings/last-battle.ron").contains("movement.distance"));
    assert_eq!(home.run("export part.replay --from 1:95 --to 1:100 --out end.gif").0, 0);
}
