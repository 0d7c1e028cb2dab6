//! Logs that `mlir-opt` 22 wrote, in `tests/logs`.

use irlab::Engine;
use irlab_explore::{Change, MarkKind, PassLog};

use crate::options;

fn text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../tests/logs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(name: &str) -> PassLog {
    PassLog::read(&Engine::default(), &text(name))
}

/// Each row that changed something: its pass, its function, and the functions that it changed.
fn blame(log: &PassLog) -> Vec<String> {
    let changed = log.rows().iter().filter(|row| row.has_changed);
    Vec::from_iter(changed.map(|row| format!("{} {}", row.flag, row.functions.join(" "))))
}

/// A sign for each marked line.
fn signs(change: Change) -> String {
    let sign = |kind| match kind {
        MarkKind::Added => "+",
        MarkKind::Removed => "-",
        MarkKind::Rewired => "~",
        MarkKind::Skipped => "",
    };
    change.diff().marks.into_iter().map(|mark| sign(mark.kind)).collect()
}

fn row(log: &PassLog, pass: &str, symbol: &str) -> usize {
    log.rows()
        .iter()
        .position(|row| row.name.contains(pass) && row.symbol.as_deref() == Some(symbol))
        .unwrap()
}

#[test]
fn each_kind_of_log_blames_the_same_passes() {
    let middle = ["cse @square", "affine-loop-tile @fill", "cse @fill"];
    let first = ["symbol-dce @unused"];
    let last = ["lower-affine @fill"];
    for name in ["after.log", "generic.log", "locations.log", "scope.log"] {
        let log = read(name);
        assert_eq!(blame(&log), [&middle[..], &last].concat(), "{name}");
        assert!(
            !log.rows()[0].is_compared
                && log.rows()[0].caveat.as_ref().unwrap().contains("nothing to compare")
        );
        assert_eq!(signs(log.change(row(&log, "cse", "@fill"), None).unwrap()), "-", "{name}");
    }
    assert_eq!(blame(&read("both.log")), [&first[..], &middle, &last].concat());

    let before = read("before.log");
    assert_eq!(blame(&before), [&first[..], &middle].concat());
    let compared = Vec::from_iter(before.rows().iter().map(|row| row.is_compared));
    assert_eq!(compared, [false, true, true, true, true, true, true, true, true, false]);
}

#[test]
fn a_removed_op_is_one_line() {
    for name in ["after.log", "generic.log", "before.log"] {
        let log = read(name);
        assert_eq!(signs(log.change(row(&log, "cse", "@square"), None).unwrap()), "-~", "{name}");
    }
    // In a chain of like ops, only the operands tell which one is gone.
    let chain = |without: usize| {
        let constants = String::from_iter((0..9).map(|at| format!("%c{at} = arith.constant {at} : i8\n")));
        let links = (0..9).filter(|&at| at != without).enumerate();
        let sums =
            Vec::from_iter(links.map(|(n, at)| format!("%{} = arith.addi %{n}, %c{at} : i8\n", n + 1)));
        format!("{constants}{}return %{}", sums.concat(), sums.len())
    };
    for without in 0..8 {
        let change = Change { before: chain(99), after: chain(without), keeps_names: false };
        assert!(change.diff().text.lines().nth(9 + without).unwrap().contains(&format!("%c{without}")));
        assert_eq!(signs(change), "-~");
    }
}

#[test]
fn a_change_of_a_module_can_be_narrowed_to_one_function() {
    let log = read("after.log");
    let last = log.rows().len() - 1;
    assert_eq!(log.rows()[row(&log, "cse", "@square")].ops, 7);
    assert_eq!(signs(log.change(last, Some("@square")).unwrap()), "");
    let change = log.change(last, Some("@fill")).unwrap();
    assert!(change.after.starts_with("func.func @fill") && change.after.contains("scf.for"));
}

#[test]
fn functions_of_one_name_are_kept_apart() {
    let log = read("nested.log");
    assert_eq!(blame(&log), ["cse @f", "symbol-dce @unused"]);
    assert!(log.rows()[1..].iter().all(|row| row.is_compared));
}

#[test]
fn functions_that_come_before_their_module_are_compared_with_it() {
    let log = read("failure.log");
    let [.., module, failed] = log.rows() else { panic!() };
    assert!(module.is_compared && module.caveat.is_some());
    assert!(failed.has_failed && !failed.has_changed);
}

#[test]
fn errors_and_the_output_are_no_part_of_a_dump() {
    let clean = text("after.log");
    let noise =
        "a.mlir:3:1: error: no\n  func.func @fill() {\n  ^\nnote: see current operation:\n\"a.b\"() ({\n";
    let noisy = clean.replace("// -----// IR", &format!("{noise}// -----// IR"));
    assert_eq!(blame(&PassLog::read(&Engine::default(), &noisy)), blame(&read("after.log")));

    let mut options = options("");
    options.split_as_pasted = true;
    let report = irlab::run(&noisy, &options);
    assert!(report.success);
    assert_eq!(report.chunks.len(), clean.matches("IR Dump").count());
    assert_eq!(report.output, irlab::run(&clean, &options).output);
}

#[test]
fn a_log_that_is_cut_anywhere_is_still_read() {
    let whole = text("both.log");
    for at in (0..whole.len()).step_by(97) {
        for part in [&whole[..at], &whole[at..]] {
            let log = PassLog::read(&Engine::default(), part);
            for row in 0..log.rows().len() {
                let change = log.change(row, None).unwrap();
                assert!(log.rows()[row].has_changed || signs(change).is_empty());
            }
        }
    }
}

#[test]
fn every_pass_takes_its_options_as_a_reproducer_writes_them() {
    for pass in text("defaults.txt").lines() {
        let report = irlab::run("", &options(pass));
        assert!(report.success, "{}", report.diagnostics[0]);
    }
}

#[test]
fn a_pass_that_the_inliner_may_have_run_is_not_blamed_alone() {
    let log = read("inline.log");
    let doubted =
        Vec::from_iter(log.rows().iter().filter(|row| row.has_changed && row.flag == "canonicalize"));
    assert!(
        !doubted.is_empty() && doubted.iter().all(|row| row.caveat.as_ref().unwrap().contains("`inline`"))
    );
}
