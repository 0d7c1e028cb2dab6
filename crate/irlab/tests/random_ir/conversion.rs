//! The conversion driver, on a lowering that splits each `i32` into two halves.

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use irlab::extend::*;
use irlab_base::{arith, func};
use irlab_structured::scf;

use crate::{context, generate, snapshot, text};

struct Halves;

impl TypeConverter for Halves {
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        Some(if ty == cx.int_type(32) { List::from_elem(cx.int_type(16), 2) } else { List::from_elem(ty, 1) })
    }
}

/// Lets so many steps pass, and no more.
#[derive(Clone)]
struct Fuse(Rc<Cell<usize>>);

impl Fuse {
    fn step(&self) -> Matched {
        self.0.get().checked_sub(1).map(|left| self.0.set(left)).or_miss("the fuse has blown")
    }
}

fn make(rw: &mut Rewriter, name: &str, operands: &[Value], results: &[Type]) -> Op {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = List::from_slice(operands);
    state.results = List::from_slice(results);
    rw.create_op(&state)
}

/// Makes an `scf.if` with an implicit terminator on its way, which a second pattern then takes apart.
fn patterns(fuse: &Fuse) -> PatternSet {
    let [a, b, c] = [0; 3].map(|_| fuse.clone());
    let split_sum = move |rw: &mut Rewriter, op: Op| {
        let halves = [rw.converted_all(op.operand(rw, 0))?, rw.converted_all(op.operand(rw, 1))?].concat();
        a.step()?;
        let carry = make(rw, "half.carry", &halves, &[rw.bool_type()]).result_at(rw, 0);
        let guard = rw.create(scf::If::of([carry]).results(&[]));
        a.step()?;
        rw.ensure_terminator(guard.kind(rw), guard.then_region(rw));
        a.step()?;
        let sum = make(rw, "half.add", &halves, &[rw.int_type(16); 2]);
        rw.replace_each(op, [sum.results(rw).collect()])?;
        a.step()
    };
    let drop_guard = move |rw: &mut Rewriter, op: Op| {
        let (head, tail) = rw.split_block(op);
        b.step()?;
        rw.inline_block(tail, Place::End(head), &[]);
        rw.replace(op, [])?;
        b.step()
    };
    let split_arguments = move |rw: &mut Rewriter, op: Op| {
        let entry = op.regions(rw)[0].entry(rw).unwrap();
        let types = entry
            .arguments(rw)
            .into_iter()
            .map(|argument| rw.converted_types(argument.ty(rw)))
            .collect::<Matched<Vec<_>>>()?;
        rw.convert_signature(entry, &types)?;
        c.step()?;
        let ty =
            FunctionType { inputs: types.into_iter().flatten().collect(), results: List::new() }.intern(rw);
        rw.set_attribute(op, "function_type", Some(TypeAttr { value: ty }.intern(rw)));
        c.step()
    };
    let mut dead_end =
        Pattern::new("dead_end", arith::AddI::NAME, "makes an op that nothing converts", |rw, op| {
            let wrong = make(rw, "wrong.add", &[], &op.result_types(rw));
            rw.replace(op, wrong.results(rw))
        });
    dead_end.benefit = 2;
    PatternSet::from_iter([
        Pattern::new("split_sum", arith::AddI::NAME, "", split_sum),
        Pattern::new("drop_guard", scf::If::NAME, "", drop_guard),
        Pattern::new("split_arguments", func::Func::NAME, "", split_arguments),
        dead_end,
    ])
}

fn target() -> Target {
    let illegal_if = |is_illegal| Some(if is_illegal { Legality::Illegal } else { Legality::Legal });
    Target::default()
        .with(Legality::Legal, ["half", "cf", "demo", "arith", "scf"])
        .with(Legality::Illegal, [arith::AddI::NAME])
        .with_condition(scf::If::NAME, move |ir, op| illegal_if(op.results(ir).len() == 0))
        .with_condition(func::Func::NAME, move |ir, op| {
            illegal_if(op.cast::<func::Func>(ir)?.function_type(ir).inputs.contains(&ir.int_type(32)))
        })
}

fn with_conversion<T>(cx: &Context, target: &Target, steps: usize, run: impl FnOnce(Conversion) -> T) -> T {
    let patterns = patterns(&Fuse(Rc::new(Cell::new(steps))));
    run(Conversion::new(target, &patterns, cx.op_kind("builtin.unrealized_conversion_cast"))
        .with_types(Halves))
}

#[test]
fn a_conversion_that_fails_at_any_step_leaves_the_ir_as_it_was() {
    let mut failures = 0;
    for seed in 0..12 {
        let cx = context();
        let (mut b, root) = generate::program(&cx, &mut Rng::with_seed(seed));
        let before = snapshot(&b, root);
        for steps in 0.. {
            if with_conversion(&cx, &target(), steps, |conversion| conversion.apply_partial(&mut b, root))
                .is_ok()
            {
                break;
            }
            assert!(snapshot(&b, root) == before, "seed {seed}, after {steps} steps");
            failures += 1;
        }
        let after = text(&b, root, false);
        assert!(!after.contains("arith.addi") && !after.contains("wrong.add"), "seed {seed}: {after}");
        assert!(verify(&b, root).is_empty(), "seed {seed}: {after}");
    }
    assert!(failures > 100, "only {failures} steps were tried");
}

const PROGRAM: &str = "func.func @f(%x: i32) {
  %y = arith.addi %x, %x : i32
  scf.execute_region {
    %z = arith.addi %y, %y : i32
    scf.yield
  }
  return
}";

fn on_program<T>(
    target: Target,
    steps: usize,
    run: impl FnOnce(Conversion, &mut Rewriter, Op) -> T,
) -> (T, String) {
    let cx = context();
    let mut options = irlab_syntax::ParseOptions::default();
    options.implicit_root = cx.registered_op("builtin.module");
    let mut parsed = irlab_syntax::parse(&cx, cx.add_file("test", PROGRAM, (1, 1)), PROGRAM, &options);
    let root = parsed.root.unwrap();
    let result =
        with_conversion(&cx, &target, steps, |conversion| run(conversion, &mut parsed.builder, root));
    (result, irlab_syntax::print(&parsed.builder, root, &Default::default()).unwrap())
}

fn words(ir: &Ir, error: &Error) -> Vec<String> {
    [&error.message]
        .into_iter()
        .chain(error.notes.iter().map(|(note, _)| note))
        .map(|message| render(ir, message))
        .collect()
}

#[test]
fn a_failure_names_the_op_each_pattern_and_why_it_missed() {
    let (lines, _) = on_program(target(), 2, |conversion, rw, root| {
        conversion.apply_partial(rw, root).map_err(|error| words(rw, &error))
    });
    let expected = [
        "failed to legalize operation `arith.addi`",
        "`dead_end` missed: it leaves `wrong.add`, which cannot be made legal",
        "`split_sum` missed: the fuse has blown",
    ];
    assert_eq!(lines.unwrap_err(), expected);
}

#[test]
fn a_full_conversion_also_refuses_what_the_target_does_not_know() {
    let full = |target| {
        on_program(target, 99, |conversion, rw, root| {
            conversion.apply_full(rw, root).map_err(|error| words(rw, &error))
        })
        .0
    };
    assert_eq!(full(target()).unwrap_err()[0], "failed to legalize operation `func.return`");
    assert_eq!(full(target().with(Legality::Legal, ["func"])), Ok(()));
}

#[test]
fn a_cast_joins_the_halves_for_what_is_recursively_legal() {
    let target = target().with(Legality::RecursivelyLegal, [scf::ExecuteRegion::NAME]);
    let (result, text) =
        on_program(target, 99, |conversion, rw, root| conversion.apply_partial(rw, root).is_ok());
    assert!(result && text.contains("@f(%arg0: i16, %arg1: i16)"), "{text}");
    assert!(text.contains("%2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i16, i16 to i32"), "{text}");
    assert!(text.contains("arith.addi %2, %2") && text.matches("_cast").count() == 1, "{text}");
}

#[test]
fn an_analysis_lists_what_could_be_converted_and_changes_nothing() {
    let names = |conversion: Conversion, rw: &mut Rewriter, root| {
        Vec::from_iter(conversion.analyze(rw, root).iter().map(|op| op.name(rw).to_owned()))
    };
    let (found, text) = on_program(target(), 8, names);
    assert_eq!(found, ["func.func", "arith.addi", "scf.execute_region", "scf.yield"]);
    assert_eq!(text, on_program(target(), 0, |_, _, _| ()).1);
}
