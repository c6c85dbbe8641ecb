//! A user's folders, for the tests that write bots and run them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::{run, untimed, wavetank};

/// A working folder, which also holds the bots' data and the user's settings.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(TempDir::new().expect("there is a temporary folder"));
        // Other systems run only the bots that they trust, so there the tests trust their whole drives.
        if !cfg!(target_os = "linux") {
            let drives = [home.0.path(), env!("CARGO_MANIFEST_DIR").as_ref()].map(|path| {
                std::path::absolute(path)
                    .expect("it is not empty")
                    .ancestors()
                    .last()
                    .map(PathBuf::from)
                    .unwrap_or_default()
            });
            home.write("settings/trusted.ron", format!("(paths: {drives:?})"));
        }
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.path(name).parent().map(fs::create_dir_all);
        fs::write(self.path(name), bytes).expect("it can be written");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    /// Adds `t/NAME.java`.
    pub fn with_robot(self, name: &str, base: &str, body: &str) -> Self {
        let text = format!("package t;\nimport robocode.*;\npublic class {name} extends {base} {{\n{body}\n}}\n");
        self.with(&format!("t/{name}.java"), &text)
    }

    /// Adds `Mine/Mine.py`, which starts with `top` and has `methods`. Those are not indented.
    pub fn with_python(self, top: &str, methods: &str) -> Self {
        let methods = methods.replace('\n', "\n    ");
        let client = "from robocode_tank_royale.bot_api import Bot";
        self.with("Mine/Mine.py", format!("{top}\n{client}\nclass Mine(Bot):\n    {methods}\nMine().start()\n"))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = wavetank(arguments);
        command.current_dir(&self.0).env_remove("ROBOCODE_HOME").env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("WAVETANK_HOME", self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        run(&mut self.command(arguments))
    }

    /// What a command that succeeds prints as JSON, and what it says besides.
    pub fn json(&self, arguments: &str) -> (Value, String) {
        let (code, out, err) = self.run(&format!("{arguments} --json"));
        assert_eq!(code, 0, "{arguments}: {err}");
        (untimed(&out), err)
    }

    /// A battle's results, and its console.
    pub fn battle(&self, arguments: &str) -> (Value, String) {
        self.json(&format!("battle {arguments} --seed 1 --console"))
    }

    /// What the bot called `Mine`, in any package, prints.
    pub fn said(&self, arguments: &str) -> Vec<String> {
        said_in(&self.battle(arguments).1)
    }

    pub fn refuses(&self, arguments: &str, phrase: &str) {
        let (code, out, err) = self.run(arguments);
        assert!(code == 2 && out.is_empty() && err.contains(phrase), "{arguments}: exit {code}, {err}");
    }

    /// Runs one of the JDK's tools here.
    pub fn tool(&self, words: &str) {
        let (name, arguments) = words.split_once(' ').expect("it has arguments");
        let (code, _, err) = run(Command::new(name).args(arguments.split(' ')).current_dir(&self.0));
        assert_eq!(code, 0, "{words}: {err}");
    }
}

pub fn said_in(console: &str) -> Vec<String> {
    // Besides our warnings, there is the chatter of Tank Royale's client.
    let is_own = |line: &&str| ["warning", "onnected ", "bot info json"].iter().all(|other| !line.contains(other));
    let printed = console.lines().filter(is_own);
    printed.filter_map(|line| Some(line.split_once("Mine: ")?.1.into())).collect()
}

/// Waits up to two minutes for something to be found.
pub fn eventually<T>(what: &str, find: impl Fn() -> Option<T>) -> T {
    (0..2400).find_map(|_| find().or_else(|| (sleep(Duration::from_millis(50)), None).1)).expect(what)
}

/// One that has ended but has not been reaped has no command line.
#[cfg(target_os = "linux")]
pub fn wait_for_the_end_of(process: &str) {
    let has_ended = || fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default().is_empty();
    eventually("a process lives on", || has_ended().then_some(()));
}
