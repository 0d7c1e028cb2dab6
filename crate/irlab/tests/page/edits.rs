//! After any edit, a run that reuses earlier work reports what a run from nothing does.

use fastrand::Rng;
use irlab::{Engine, Options};
use irlab_engine::Memory;

use crate::{Still, options};

const PREAMBLE: &str = "#twice = affine_map<(d0) -> (d0 * 2)>\n!pair = tuple<i32, i32>\n";

/// `N` stands for the function's own number, and `M` for an earlier one's.
const FUNCTIONS: [&str; 8] = [
    "func.func @fN(%x: i32) -> i32 {
  %one = arith.constant N : i32
  %two = arith.addi %one, %one : i32
  %sum = arith.muli %x, %two : i32
  %same = arith.muli %x, %two : i32
  return %same : i32
}",
    "func.func private @fN(i32) -> i32",
    "func.func @fN(%x: i32) -> i32 {\n  %y = call @fM(%x) : (i32) -> i32 // a call\n  return %y : i32\n} loc(#place)",
    "func.func @fN(%x: i32) -> i32 {
  %i = arith.index_cast %x : i32 to index
  %j = affine.apply affine_map<(d0) -> (d0 + M)>(%i)
  \"test.use\"(%j) {map = #twice} : (index) -> memref<4xf32, affine_map<(d0) -> (d0 floordiv 3)>>
  return %x : i32
}",
    "func.func @fN(%x: i32) -> i32 {
  %table = memref.get_global @table : memref<2xi32>
  %first = arith.constant 0 : index
  %y = memref.load %table[%first] : memref<2xi32>
  return %y : i32
}",
    "func.func @fN(%x: i32) -> i32 {
  %is = arith.trunci %x : i32 to i1
  %y = scf.if %is -> i32 {
    %c = arith.constant 1 : i32
    %z = arith.divsi %c, %x : i32
    scf.yield %z : i32
  } else {
    %c = arith.constant 2 : i32
    scf.yield %c : i32
  }
  return %y : i32
}",
    "\"func.func\"() <{sym_name = \"fN\", function_type = (i32) -> i32}> ({\n^entry(%x: i32):\n  cf.br ^next\n^next:\n  \"func.return\"(%x) : (i32) -> ()\n}) : () -> ()",
    "// é😀\nfunc.func @\"fN\"(%x: i32) -> i32 attributes {kind = !pair} {\n  return %x : i32\n}",
];

const INSERTS: [&str; 40] = [
    "x",
    "1",
    "7",
    " ",
    "\n",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "//",
    "%",
    "@",
    "...",
    "é",
    "\r\n",
    "%x",
    "i64",
    "@f1",
    "@f3",
    "@table",
    "#twice",
    "#new = 1\n",
    "#place = loc(\"b\")\n",
    "private ",
    " loc(unknown)",
    " -> i64",
    "\n// -----\n",
    "%v = ",
    "%x = arith.constant 0 : i32\n",
    "other.op %x, #twice\n",
    "\n} module {\n",
    "module {\n",
    "func.func private @f2()\n",
    "func.func private @fresh()\n",
    "\"a.b\"() {d = distinct[0]<1>} : () -> ()\n",
    "\"a.b\"() {d = distinct[0]<2>} : () -> ()\n",
    "\"a.b\"() : () -> !llvm.struct<\"s\", (i32)>\n",
    "\"a.b\"() : () -> !llvm.struct<\"s\", (i64)>\n",
    "\"a.b\"() {m = affine_map<() -> (9)>} : () -> ()\n",
];

fn program(rng: &mut Rng) -> String {
    let mut members = vec!["memref.global constant @table : memref<2xi32> = dense<[3, 4]>".to_owned()];
    for own in 0..8 {
        let function = FUNCTIONS[rng.usize(..FUNCTIONS.len())].replace('N', &own.to_string());
        members.push(function.replace('M', &rng.usize(..=own).to_string()));
    }
    rng.shuffle(&mut members);
    let members = members.join("\n");
    let members = if rng.bool() { format!("module @all {{\n{members}\n}}") } else { members };
    format!("{PREAMBLE}{members}\n#place = loc(\"a\":1:2)\n")
}

fn edited(rng: &mut Rng, text: &str) -> String {
    let anywhere = text.floor_char_boundary(rng.usize(..=text.len()));
    let line_start = text[..anywhere].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[anywhere..].find('\n').map_or(text.len(), |at| anywhere + at + 1);
    let digit = text[anywhere..].find(|c: char| c.is_ascii_digit()).map_or(anywhere, |at| anywhere + at);
    let insert = INSERTS[rng.usize(..INSERTS.len())];
    let (range, insert) = match rng.usize(..8) {
        0 => (anywhere..anywhere, insert),
        1 | 2 => (line_start..line_start, insert),
        3 => (anywhere..text.ceil_char_boundary(anywhere + rng.usize(1..4)), ""),
        4 => (line_start..line_end, ""),
        5 => (line_start..line_start, &text[line_start..line_end]),
        6 => (anywhere..text.ceil_char_boundary(anywhere + rng.usize(..200)), insert),
        _ => (digit..text.ceil_char_boundary(digit + 1), ["0", "2", "5"][rng.usize(..3)]),
    };
    [&text[..range.start], insert, &text[range.end..]].concat()
}

/// Says how much of the text was reused.
fn run_both_ways(
    engine: &Engine,
    memory: &mut Memory,
    text: &str,
    options: &Options,
    before: &str,
) -> (bool, usize) {
    let cold = engine.run(text, options);
    let warm = engine.run_again(memory, irlab::STDIN_NAME, text, options, &Still);
    assert_eq!(format!("{warm:#?}"), format!("{cold:#?}"), "{}\n{before}\n=====\n{text}", options.pipeline);
    (cold.success && cold.diagnostics.is_empty(), memory.reused_bytes())
}

#[test]
fn random_edits_give_what_a_cold_run_gives() {
    const PIPELINES: [&str; 5] =
        ["", "canonicalize,cse", "func.func(canonicalize{top-down=false})", "cse", "inline"];
    let engine = Engine::default();
    let seeds = std::env::var("IRLAB_EDIT_SEEDS").map_or(40, |count| count.parse().unwrap());
    // By whether the run was clean.
    let mut reusing = [0, 0];
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let mut options = options(PIPELINES[seed as usize % PIPELINES.len()]);
        options.allow_unregistered_dialect = true;
        options.lenient = rng.bool();
        options.keep_names = rng.bool();
        options.split_as_pasted = true;
        let memory = &mut Memory::default();
        let mut clean = program(rng);
        assert!(run_both_ways(&engine, memory, &clean, &options, "").0, "{clean}");
        let mut text = clean.clone();
        for _ in 0..25 {
            text = edited(rng, &text);
            let (is_clean, reused) = run_both_ways(&engine, memory, &text, &options, &clean);
            reusing[usize::from(is_clean)] += u64::from(reused > 0);
            if is_clean {
                clean = text.clone();
            } else if rng.usize(..4) > 0 {
                text = clean.clone();
            }
        }
    }
    assert!(reusing.iter().all(|&runs| runs > seeds), "only {reusing:?} runs reused anything");
}

#[test]
fn an_edit_in_one_function_leaves_the_others_alone() {
    let function = |number: usize| FUNCTIONS[0].replace('N', &number.to_string()) + "\n";
    let text = String::from_iter((0..100).map(function));
    let (engine, options) = (Engine::default(), options("canonicalize,cse"));
    let memory = &mut Memory::default();
    run_both_ways(&engine, memory, &text, &options, "");
    for (old, new) in
        [("constant 50", "constant 5"), ("@f7(", "@g7("), ("arith.constant 9 ", "arith.constnt 9 ")]
    {
        let (_, reused) = run_both_ways(&engine, memory, &text.replacen(old, new, 1), &options, &text);
        assert!(reused > text.len() * 95 / 100, "{new}: {reused} of {}", text.len());
        run_both_ways(&engine, memory, &text, &options, "");
    }
}

/// Erasing a block argument is no reason for the greedy driver to go round again, but a change in another function is.
#[test]
fn a_function_may_depend_on_how_long_the_driver_goes_on() {
    let text = "func.func @changing(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}
func.func @waiting(%c: i1, %d: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^loop(%y : i32), ^end
^loop(%unused: i32):
  cf.cond_br %d, ^loop(%x : i32), ^loop(%y : i32)
^end:
  cf.br ^end
}
";
    let (engine, options) = (Engine::default(), options("canonicalize"));
    let memory = &mut Memory::default();
    for edited in [text, &text.replace("constant 0", "constant 1"), text, &text.replace("%unused", "%dead")] {
        assert!(run_both_ways(&engine, memory, edited, &options, text).0);
    }
}

#[test]
fn a_use_that_the_text_does_not_show_is_checked_again() {
    let into_a_body = "llvm.func @f() {
  llvm.br ^b
^b:
  llvm.blocktag <id = 1>
  llvm.return
}
llvm.func @g() -> !llvm.ptr {
  %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
func.func private @other()";
    let by_a_string = "tosa.variable @v = dense<1> : tensor<i32>
func.func @read() {
  %0 = \"tosa.variable_read\"() <{name = \"v\"}> : () -> tensor<i32>
  return
}
func.func private @other()";
    let (engine, options) = (Engine::default(), options(""));
    for (text, old, new) in [(into_a_body, "id = 1", "id = 2"), (by_a_string, "@v", "@w")] {
        let memory = &mut Memory::default();
        assert!(run_both_ways(&engine, memory, text, &options, "").0);
        assert!(!run_both_ways(&engine, memory, &text.replacen(old, new, 1), &options, text).0);
    }
}

/// A pass may say that it is function-local only if each function comes out the same without the others.
#[test]
fn function_local_passes_need_no_other_function() {
    let engine = Engine::default();
    let mut reusing = 0;
    for (text, pipeline) in crate::cases() {
        let options = options(&pipeline);
        let memory = &mut Memory::default();
        if !run_both_ways(&engine, memory, &text, &options, "").0 {
            continue;
        }
        for (end, _) in text.match_indices("\n}").take(4) {
            let spaced = [&text[..end], " ", &text[end..]].concat();
            reusing += usize::from(run_both_ways(&engine, memory, &spaced, &options, &text).1 > 0);
            if memory.reused_bytes() == 0 {
                break;
            }
            run_both_ways(&engine, memory, &text, &options, "");
        }
    }
    assert!(reusing > 50, "only {reusing} runs reused anything");
}
