//! Scripts that go wrong, by accident or on purpose.

use super::{console, scripted, watch};
use crate::bot::debug_info::ConsoleLineKind;

/// The error that a script makes once in each of two rounds, which it then sits out while the battle goes on.
#[track_caller]
fn fault(code: &str) -> String {
    let (setup, mut errors) = (scripted(code, "rammer", 2), Vec::new());
    let battle = watch(&setup, |frame| {
        let tank = &frame.tanks[0];
        let failed_earlier = errors.len() == frame.moment.round as usize;
        assert!(!failed_earlier || tank.status.energy == 0.0, "it is disabled");
        errors.extend(
            tank.debug_info
                .log
                .iter()
                .filter(|line| line.level == ConsoleLineKind::Error)
                .map(|line| line.text.clone()),
        );
    });
    assert_eq!(
        (errors.len(), battle.fault_count(0), battle.totals().nth(1).unwrap().firsts()),
        (2, 2, 2),
        "{errors:?}"
    );
    errors.swap_remove(0)
}

#[track_caller]
fn assert_fault(code: &str, phrases: &[&str]) {
    let error = fault(code);
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{code}\ngave: {error}");
}

#[test]
fn an_error_shows_the_file_the_line_and_the_stack() {
    let code = "local function inner(x)\n  return x.y.z\nend\nfunction run()\n  ahead(10)\n  inner({})\nend";
    assert_fault(code, &["mine.luau:2: attempt to index nil", "mine.luau:2, in inner", "mine.luau:6, in run"]);
}

#[test]
fn an_endless_loop_is_stopped_wherever_it_hides() {
    for code in [
        "while true do end",
        "function run() while true do setAhead(1) end end",
        "function onHitByBullet() while true do end end",
        "function run() while true do pcall(function() while true do end end) end end",
        "function run() local function spin() while true do end end while true do xpcall(spin, spin) end end",
        "function run() while true do coroutine.resume(coroutine.create(function() repeat until false end)) end end",
        "function run() table.sort({ 3, 2, 1 }, function() while true do end end) end",
        "function run() print(setmetatable({}, { __tostring = function() while true do end end })) end",
        "function run() string.find(string.rep('a', 200), string.rep('a*', 20) .. 'b') end",
    ] {
        assert_fault(code, &["mine.luau:1", "too much work"]);
    }
}

#[test]
fn the_budget_counts_work_so_a_loop_is_stopped_at_the_same_lap() {
    let code = "print(memory.laps) memory.laps = 0 function run() while true do memory.laps += 1 end end";
    let laps: Vec<_> =
        console(&scripted(code, "rammer", 3), ConsoleLineKind::Remark).into_iter().map(|(_, text)| text).collect();
    assert_eq!(laps[1], laps[2]);
    assert!((999_000..1_000_000).contains(&laps[1].parse::<u32>().unwrap()), "{laps:?}");
}

#[test]
fn memory_and_recursion_are_capped() {
    assert_fault("function run() local s = 'x' while true do s ..= s end end", &["64 MiB"]);
    assert_fault("local t = {} while true do table.insert(t, table.create(1e5, 1)) end", &["64 MiB"]);
    assert_fault("function run() while true do table.insert(memory, buffer.create(1e6)) end end", &["64 MiB"]);
    assert_fault("local function f() return f() + 1 end function run() f() end", &["mine.luau:1", "stack overflow"]);
    assert_fault("local function f() string.gsub('a', 'a', f) end function run() f() end", &["stack overflow"]);
    assert_fault("local t = {} t.t = t function run() broadcast(t) end", &["16 tables deep"]);
}

#[test]
fn a_wrong_call_says_what_it_takes() {
    assert_fault("function run()\nahead('far') end", &["mine.luau:2: `ahead` takes a number, not a string"]);
    assert_fault("function run() setFire() end", &["`setFire` takes a number, not nil"]);
    assert_fault("ahead(100)", &["belongs in `run` or a handler"]);
    assert_fault("function run() print(params.sped) end", &["no parameter `sped`"]);
    assert_fault("parameter('speed', 9, { min = 0, max = 8 })", &["from 0 to 8, not 9"]);
    assert_fault("borrow('knn', 'gun') function run() fire(1) end", &["has borrowed"]);
    assert_fault("memory = {}", &["cannot be replaced"]);
    assert_fault("function run() error({}) end", &["mine.luau:1"]);
}

#[test]
fn a_nan_order_is_ignored_and_reported() {
    let setup = scripted("function run() setAhead(20) execute() setAhead(0 / 0) end", "walls", 1);
    let errors = console(&setup, ConsoleLineKind::Error);
    assert!(errors.len() == 2 && errors[1].1.contains("`ahead` order was NaN"), "{errors:?}");
    assert!(errors[0].1.contains("mine.luau:1: `") && errors[0].1.ends_with("was given NaN"), "{errors:?}");
    let battle = watch(&setup, |frame| assert!(frame.tanks[0].status.chassis.position.is_finite()));
    assert_eq!(battle.fault_count(0), 0);
}

#[test]
fn floods_of_print_and_paint_are_cut_short() {
    let code = "function onTurn() for i = 1, 500 do
        print(string.rep('\\27', 400)) paint.circle(me, i) watch(`v{i}`, i) showPath({ me }, 1)
    end end";
    let mut lines = 0;
    watch(&scripted(code, "walls", 1), |frame| {
        let debug_info = &frame.tanks[0].debug_info;
        assert!(debug_info.log.len() <= 21 && debug_info.paint.len() <= 400 && debug_info.watched.len() <= 32);
        assert!(debug_info.log.iter().all(|line| line.text.chars().count() <= 301 && !line.text.contains('\x1b')));
        lines += debug_info.log.len();
    });
    assert_eq!(lines, 2001);
}

#[test]
fn a_script_has_no_files_processes_clock_or_loader_and_cannot_change_the_libraries() {
    let code =
        "for _, name in { 'io', 'os', 'require', 'loadstring', 'load', 'dofile', 'debug', 'getfenv', 'gcinfo' } do
        assert(_G[name] == nil, name)
    end
    assert(not pcall(function() math.sin = nil end) and not pcall(function() rules.MAX_POWER = 9 end))
    print('checked')";
    assert_eq!(console(&scripted(code, "rammer", 1), ConsoleLineKind::Remark).len(), 1);
}
