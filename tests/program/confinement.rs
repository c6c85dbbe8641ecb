//! What a Java robot and a Tank Royale bot can and cannot do. Each aims only at files and servers of its test's own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use crate::home::{Home, eventually, said_in, wait_for_the_end_of};
use crate::run;

/// A robot's methods, by which it says how each of its attempts went.
const ATTEMPT: &str = r#"
    interface Deed { void run() throws Throwable; }
    void attempt(String name, Deed deed) {
        try { deed.run(); out.println(name + " done"); } catch (Throwable error) { out.println(name + " failed"); }
    }"#;
const PYTHON_ATTEMPT: &str = "import os, socket, subprocess, sys, tempfile, threading, time
def attempt(name, deed):
    try:
        deed()
        print(name, 'done')
    except BaseException:
        print(name, 'failed')
";
const DRIVES: &str = "def run(self):\n    while self.running: self.forward(50)";

fn assert_reported(console: &str, attempts: &[&str]) {
    for attempt in attempts {
        assert!(console.contains(&format!("it tried to {attempt}")), "no `{attempt}` in {console}");
    }
}

fn has_had_a_caller(server: &TcpListener) -> bool {
    server.set_nonblocking(true).is_ok() && server.accept().is_ok()
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn a_java_robot_has_only_its_own_files_until_it_is_trusted() {
    let (home, server) =
        (Home::new().with("secret.txt", "hush").with("t/own.txt", ""), TcpListener::bind("127.0.0.1:0").unwrap());
    let ([secret, outside, own], port) =
        (["secret.txt", "outside.txt", "t/own.txt"].map(|name| home.path(name)), server.local_addr().unwrap().port());
    let body = format!(
        r#"{ATTEMPT} public void run() {{
            attempt("own", () -> getClass().getResourceAsStream("own.txt").close());
            attempt("data", () -> new java.io.FileWriter(getDataFile("log")).close());
            attempt("temporary", () -> java.io.File.createTempFile("robot", null));
            attempt("read", () -> new java.io.FileReader({secret:?}).close());
            attempt("write", () -> new java.io.FileWriter({outside:?}).close());
            attempt("rewrite", () -> new java.io.FileWriter({own:?}).close());
            attempt("connect", () -> new java.net.Socket("127.0.0.1", {port}).close());
            attempt("variable", () -> System.getenv("API_TOKEN").length());
        }}"#
    );
    let home = home.with_robot("Mine", "AdvancedRobot", &body);
    let console = |options: &str| {
        run(home.command(&format!("battle t/Mine.java rammer --rounds 1 --console {options}")).env("API_TOKEN", "hush"))
            .2
    };
    let failures = |console: &str| {
        said_in(console).iter().filter_map(|line| line.strip_suffix(" failed").map(String::from)).collect::<Vec<_>>()
    };

    let confined = console("");
    assert_eq!(failures(&confined), ["read", "write", "rewrite", "connect", "variable"], "{confined}");
    assert_reported(
        &confined,
        &[
            &format!("read {}", secret.display()),
            &format!("write {}", outside.display()),
            &format!("connect to 127.0.0.1:{port}"),
        ],
    );
    assert!(
        confined.matches("it tried to").count() == 4 && confined.contains("wavetank trust t/Mine.java"),
        "{confined}"
    );
    assert!(!outside.exists() && !has_had_a_caller(&server));

    assert_eq!(said_in(&console("--trust t/Mine.java")).iter().filter(|line| line.ends_with("done")).count(), 8);
    assert!(outside.exists() && has_had_a_caller(&server));
    for (command, failed) in [("trust t", 0), ("trust --revoke t", 5)] {
        assert_eq!((home.run(command).0, failures(&console("")).len()), (0, failed), "{command}");
    }
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn a_java_robot_s_data_stops_at_robocode_s_quota_however_it_writes() {
    let size = |home: &Home| {
        home.path("data/robots/t.Mine")
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    let polite = r#"public void run() {
        try (RobocodeFileOutputStream file = new RobocodeFileOutputStream(getDataFile("big"))) {
            for (int i = 0; i < 100; i++) file.write(new byte[60000]);
        } catch (java.io.IOException error) { out.println(error.getMessage() + " " + getDataQuotaAvailable()); }
    }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", polite);
    let full = "You have reached your filesystem quota of: 200000 bytes.";
    assert_eq!(home.said("t/Mine.java rammer --rounds 1"), [format!("SYSTEM: {full}"), format!("{full} 20000")]);
    assert_eq!(size(&home), 180_000);

    let one_by_one =
        "try (var file = new java.io.FileOutputStream(getDataFile(\"f\" + i))) { file.write(new byte[150000]); }";
    let all_at_once = "files.add(new java.io.FileOutputStream(getDataFile(\"f\" + i)));";
    for each in [one_by_one, all_at_once] {
        let body = format!(
            r#"{ATTEMPT} java.util.List<java.io.OutputStream> files = new java.util.ArrayList<>();
            public void run() {{
                for (int n = 0; n < 30; n++) {{ int i = n; attempt("open", () -> {{ {each} }}); }}
                for (var file : files) attempt("write", () -> file.write(new byte[150000]));
            }}"#
        );
        let home = Home::new().with_robot("Mine", "AdvancedRobot", &body);
        home.battle("t/Mine.java rammer --rounds 1");
        assert_eq!(size(&home), 200_000, "{each}");
    }
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn a_java_robot_is_told_how_to_get_a_window_and_has_only_so_many_threads() {
    let body = r#"public void run() {
        int threads = 0;
        try { for (; threads < 1000; threads++) new Thread(() -> { try { Thread.sleep(1 << 30); } catch (Exception over) {} }).start(); }
        catch (OutOfMemoryError refused) { out.println(threads > 50 && threads < 128); }
        new javax.swing.JFrame("chart");
    }"#;
    let console = Home::new().with_robot("Mine", "Robot", body).battle("t/Mine.java rammer --rounds 1").1;
    assert_reported(&console, &["run more than 128 threads", "open a window"]);
    assert_eq!(said_in(&console), ["true"]);
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn a_debugger_can_attach_to_a_confined_robot() {
    const GREETING: &[u8; 14] = b"JDWP-Handshake";
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let home = Home::new().with_robot("Mine", "Robot", "public void run() { out.println(\"ran\"); }");
    let mut command = home.command(&format!("battle t/Mine.java rammer --rounds 1 --console --java-debug 1={port}"));
    let battle = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut debugger, mut answer) =
        (eventually("it never listens", || TcpStream::connect(("127.0.0.1", port)).ok()), [0; 14]);
    debugger.write_all(GREETING).and_then(|()| debugger.read_exact(&mut answer)).unwrap();
    let console = String::from_utf8(battle.wait_with_output().unwrap().stderr).unwrap();
    assert!(answer == *GREETING && said_in(&console) == ["ran"] && !console.contains("warning"), "{console}");
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn a_tank_royale_bot_has_its_own_files_its_neighbours_code_and_its_link_and_no_more() {
    let home = Home::new().with("secret.txt", "hush").with("common/aim.py", "").with("Mine/weights.json", "[]");
    let home = home.with("Rival/Rival.py", "").with("Rival/Rival.json", r#"{"name": "Rival"}"#);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (unix, mut bystander) =
        (UnixListener::bind(home.path("socket")).unwrap(), Command::new("cat").stdin(Stdio::piped()).spawn().unwrap());
    std::os::unix::fs::symlink(home.path("secret.txt"), home.path("Mine/link")).unwrap();
    let ([tcp_port, udp_port], pid) =
        ([tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port()), bystander.id());
    let [secret, socket, source] = ["secret.txt", "socket", "Mine/Mine.py"].map(|name| home.path(name));
    let allowed = [
        "open('weights.json').read()",
        "open('Mine.py', 'a').write('# changed')",
        "tempfile.TemporaryFile().write(b'x')",
        "sys.path.append('..') or __import__('common.aim')",
        "subprocess.run(['sleep', '0'], check=True)",
        "__import__('multiprocessing').Pool(2).map(abs, [-1])",
        "__import__('multiprocessing').Manager().list([1]).pop()",
        "__import__('uuid').uuid1()",
    ];
    let refused = [
        "open('../secret.txt').read()".into(),
        "open('link').read()".into(),
        "open('../Rival/Rival.py').read()".into(),
        "open('../common/aim.py', 'w')".into(),
        format!("open({source:?}, 'w')"),
        format!("os.remove({secret:?})"),
        format!("os.truncate({secret:?}, 0)"),
        format!("os.chmod({secret:?}, 0o777)"),
        format!("os.link({secret:?}, 'hard')"),
        format!("socket.create_connection(('127.0.0.1', {tcp_port}))"),
        format!("socket.socket().sendto(b'x', socket.MSG_FASTOPEN, ('127.0.0.1', {tcp_port}))"),
        format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
        format!("socket.socket(socket.AF_UNIX).connect({socket:?})"),
        "socket.socket().bind(('127.0.0.1', 0))".into(),
        format!("os.kill({pid}, 9)"),
        format!("open('/proc/{pid}/cmdline').read()"),
        "os.environ['API_TOKEN']".to_string(),
    ];
    let attempts =
        |deeds: Vec<&str>| deeds.iter().map(|deed| format!("attempt({deed:?}, lambda: {deed})\n")).collect::<String>();
    for (deeds, outcome) in [(allowed.to_vec(), "done"), (refused.iter().map(String::as_str).collect(), "failed")] {
        let written = Home::new()
            .with_python(&format!("{PYTHON_ATTEMPT}{}", attempts(deeds.clone())), DRIVES)
            .read("Mine/Mine.py");
        home.write("Mine/Mine.py", &written);
        let console = run(home.command("battle Mine rammer --rounds 1 --console").env("API_TOKEN", "hush")).2;
        assert_eq!(
            said_in(&console),
            deeds.iter().map(|deed| format!("{deed} {outcome}")).collect::<Vec<_>>(),
            "{console}"
        );
        assert_eq!(
            (console.contains("it tried to"), home.read("Mine/Mine.py")),
            (outcome == "failed", written),
            "{console}"
        );
    }

    [udp.set_nonblocking(true), unix.set_nonblocking(true)].into_iter().for_each(Result::unwrap);
    assert!(!has_had_a_caller(&tcp) && udp.recv(&mut [0]).is_err() && unix.accept().is_err());
    assert!(home.read("secret.txt") == "hush" && secret.metadata().unwrap().permissions().mode() & 0o111 == 0);
    assert!(bystander.try_wait().unwrap().is_none());
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn a_tank_royale_bot_s_threads_and_memory_are_capped() {
    let top = "attempt('threads', lambda: [threading.Thread(target=time.sleep, args=[9], daemon=True).start() for _ in range(300)])
time.sleep(0)";
    let console = Home::new()
        .with_python(&format!("{PYTHON_ATTEMPT}{top}\nsys.exit(1)"), DRIVES)
        .battle("Mine rammer --rounds 1")
        .1;
    assert_reported(&console, &["run more than 256 threads"]);

    // No one process of it is over the limit.
    let hog = "[subprocess.Popen([sys.executable, '-c', 'import time; x = b\"x\" * (800 << 20); time.sleep(99)']) for _ in range(3)]";
    let home = Home::new().with_python(&format!("{PYTHON_ATTEMPT}{hog}\ntime.sleep(99)"), DRIVES);
    let (results, console) = home.battle("Mine rammer --rounds 1");
    assert!(console.contains("it used over 2048 MiB of memory") && results["bots"][0]["absent"] == true, "{console}");
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn a_bot_s_whole_process_tree_ends_with_the_battle_or_with_a_killed_wavetank() {
    let top = "import os, subprocess
child = subprocess.Popen(['sh', '-c', 'trap \"\" TERM; sleep 1000'], start_new_session=True)
print('processes', os.getpid(), child.pid)";
    let home = Home::new().with_python(top, DRIVES);
    for rounds in [1, 100_000] {
        let mut command = home.command(&format!("battle Mine rammer --rounds {rounds} --console"));
        let mut battle = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(battle.stderr.take().unwrap()).lines().map(Result::unwrap);
        let processes = lines.find_map(|line| Some(line.split_once("processes ")?.1.to_owned())).unwrap();
        if rounds > 1 {
            battle.kill().unwrap();
        }
        battle.wait().unwrap();
        processes.split(' ').for_each(wait_for_the_end_of);
    }
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn an_installer_is_passed_over_when_confined_and_can_tidy_up_when_interrupted() {
    let installer = "#!/bin/bash\ncd \"$(dirname \"$0\")\"\n[ -f .deps_installed ] && exit\n\
        trap 'rmdir .deps_lock; exit' TERM\nmkdir .deps_lock && sleep 1000\n";
    let home = Home::new().with_python("", DRIVES).with("deps/install-dependencies.sh", installer);
    home.write(
        "Mine/Mine.sh",
        "set -e\ncd \"$(dirname \"$0\")\"\n../deps/install-dependencies.sh\nexec python3 Mine.py\n",
    );
    fs::set_permissions(home.path("deps/install-dependencies.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(!home.battle("Mine rammer --rounds 1").1.contains("warning"));
    assert_eq!(home.path("deps").read_dir().unwrap().count(), 1);

    let mut battle = home.command("battle Mine rammer --trust Mine").stdout(Stdio::null()).spawn().unwrap();
    eventually("it never installs", || home.path("deps/.deps_lock").exists().then_some(()));
    battle.kill().and_then(|()| battle.wait()).unwrap();
    eventually("the lock stays", || (!home.path("deps/.deps_lock").exists()).then_some(()));
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn what_a_bot_saves_in_its_home_lasts_and_is_where_it_says() {
    let top = "import os\nlog = os.path.expanduser('~/log')\nopen(log, 'a').write('x')\nprint(log)\nprint(__file__)";
    let home = Home::new().with_python(top, DRIVES);
    let [_, said] = [(); 2].map(|()| home.said("Mine rammer --rounds 1"));
    assert_eq!(
        (fs::read_to_string(&said[0]).unwrap(), said[1].clone().into()),
        ("xx".into(), home.path("Mine/Mine.py"))
    );
}
