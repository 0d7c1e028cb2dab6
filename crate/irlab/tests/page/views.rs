//! The timeline, "Why not?" and the graphs.

use irlab::Engine;
use irlab::setup::{Choice, Setup};

use crate::{explore, options};

const SUMS: &str = "func.func @f(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %next = arith.addi %x, %one : i32
  %after = arith.addi %next, %one : i32
  %same = arith.muli %after, %after : i32
  return %same : i32
}";

/// Neither has a name, and only the second fits.
const PATTERNS: &str = "Pattern => replace op<arith.muli>(x: Value, op<arith.subi>) with x; \
    Pattern => replace op<arith.muli>(x: Value, x) with x;";

#[test]
fn a_pattern_without_a_name_can_be_applied() {
    let mut options = options("");
    options.patterns = Some(PATTERNS.into());
    let attempts = explore(SUMS, &[], &options).verdict(5, false).unwrap().attempts;
    let [step] = &Vec::from_iter(attempts.into_iter().filter_map(|attempt| attempt.step))[..] else {
        panic!()
    };
    options.pipeline.clone_from(step);
    assert!(!irlab::run(SUMS, &options).output.unwrap().contains("muli"));
}

#[test]
fn a_pattern_can_be_switched_off_in_each_pass_that_has_it() {
    let mut options = options("");
    options.patterns = Some(PATTERNS.into());
    for pass in ["inline", "func.func(canonicalize{top-down=false})", "apply-patterns"] {
        let offered = |steps: &[&str]| {
            let mut run = explore(SUMS, steps, &options);
            let steps = Vec::from_iter((0..).map_while(|index| run.step(0, index)));
            Vec::from_iter(steps.into_iter().filter(|step| step.can_switch_off).map(|step| step.name))
        };
        let pattern = offered(&[pass]).remove(0);
        let steps = [pass, "cse"].map(|text| Choice { text: text.into(), enabled: true }).into();
        let steps =
            Setup { steps, flags: Vec::new() }.without_pattern(&Engine::default(), &options, &pattern);
        assert_eq!(steps[1].text, "cse");
        assert!(explore(SUMS, &[&steps[0].text], &options).stages()[0].has_run);
        assert!(!offered(&[&steps[0].text]).contains(&pattern), "{}", steps[0].text);
    }
}

#[test]
fn a_pass_that_finds_no_op_keeps_its_place() {
    let stages = explore(SUMS, &["llvm.func(cse)", "cse,canonicalize"], &options("")).stages();
    let found = Vec::from_iter(stages.iter().map(|it| (&*it.name, it.step, it.has_run, it.has_changed)));
    assert_eq!(
        found,
        [
            ("cse", Some(0), false, false),
            ("cse", Some(1), true, false),
            ("canonicalize", Some(1), true, true)
        ]
    );
}

#[test]
fn a_chunk_that_failed_has_no_line_of_the_output() {
    let mut options = options("");
    options.split_as_pasted = true;
    let source = format!("func.func private @g()\n// -----\n{SUMS}");
    let mut run = explore(&source, &["apply-once{op=7 pattern=erase-dead-op}"], &options);
    assert!(run.verdict(2, true).is_none());
    let verdict = run.verdict(7, false).unwrap();
    assert_eq!((&*verdict.op, verdict.failed_pass.as_deref()), ("arith.muli", Some("apply-once")));
}

#[test]
fn a_graph_has_the_names_of_the_output() {
    for (keeps_names, argument, product) in [(true, "%x", "%same = "), (false, "%arg0", "%2 = ")] {
        let mut options = options("");
        options.keep_names = keeps_names;
        let graph = explore(SUMS, &[], &options).graph(0, true).unwrap();
        assert!(graph.edges.iter().any(|edge| edge.label == argument));
        assert!(graph.nodes.iter().any(|node| node.text[0].starts_with(product)));
    }
}

#[test]
fn a_graph_of_a_model_has_its_shapes() {
    let model = "func.func @f(%x: tensor<2x3xf32>) -> tensor<6xf32> {
      %flat = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<6xf32>
      return %flat : tensor<6xf32>
    }";
    let mut options = options("");
    options.keep_names = true;
    let graph = explore(model, &[], &options).graph(0, true).unwrap();
    assert_eq!(Vec::from_iter(graph.edges.iter().map(|edge| &*edge.label)), ["%x: 2x3xf32", "6xf32"]);
    assert_eq!(graph.nodes[1].text, ["%flat = stablehlo.reshape"]);
}
