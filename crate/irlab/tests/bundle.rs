//! A bundle from another crate has all the rights of a built-in one.

use std::borrow::Cow;
use std::time::Duration;

use irlab::extend::dialects::{llvm, memref};
use irlab::extend::*;
use irlab::{CommandLine, Engine, Host, Options};
use irlab_explore::{Document, Exploration};

ops! {
    /// The same elements, with the first one set to a value.
    SetFirst = "demo.set_first": Pure {
        operands: { value: ElementOf(tensor), tensor: RankedTensor, position: Index }
        results: { result: SameAs(tensor) }
        format: "$value `,` $tensor `,` $position attr-dict `:` type($tensor)",
        implements: destination::DestinationStyle(|_, _| 1..2),
        implements: Bufferizable::new(Access::in_destination_style, |rw, _, operands| {
            let doubled = rw.value(Double::draft().input(operands[0]));
            rw.create(memref::Store::of([doubled, operands[1]]).indices(&operands[2..]));
            Ok(List::from_slice(&operands[1..2]))
        }),
    }

    /// Twice an integer.
    Double = "demo.double": Pure {
        operands: { input: AnyInt }
        results: { result: SameAs(input) }
        format: "$input attr-dict `:` type($input)",
    }

    /// Its operand.
    Same = "demo.same" {
        operands: { input: Any }
        results: { result: SameAs(input) }
        format: "$input attr-dict `:` type($input)",
    }
}

patterns!(
    /// double(x)  =>  llvm.add(x, x)
    fn lower_double(rw: &mut Rewriter, op: Double) -> Matched {
        let input = rw.converted(op.input(rw))?;
        rw.replace_with(op, llvm::Add::draft().lhs(input).rhs(input))
    }
);

const SKIP: PassDef = PassDef::new("demo-skip", "Use the operand of each `demo.same`.", |_, _| {
    Ok(Box::new(|rw, root, _| {
        for op in Vec::from_iter(root.pre_order(rw).filter_map(|op| op.cast::<Same>(rw))) {
            rw.step("skip", |rw| rw.replace_op(op.op(), &[op.input(rw)]));
        }
        Ok(())
    }))
});

/// Runs two other passes, which it finds in the registry.
const TIDY: PassDef = PassDef::new("demo-tidy", "Skip, and then merge.", |cx, options| {
    let pipeline = std::cell::RefCell::new(Pipeline::parse(cx, options.known_passes, "demo-skip,cse")?);
    Ok(Box::new(move |rw, root, _| {
        pipeline.borrow_mut().run(rw, root, &mut ()).map_err(|mut errors| errors.remove(0))
    }))
});

fn engine() -> Engine {
    let bundle = Bundle::default()
        .with_dialect(|| dialect_of("demo", "A few ops.", &[OPS], &[], &[]))
        .with_passes(&[SKIP, TIDY])
        .with_attachments(const { &[Attachment::to_dialect("demo", &ConvertToLlvm(&[PATTERNS]))] });
    Engine::default().with_bundle(bundle)
}

const PROGRAM: &str = "func.func @f(%t: tensor<4xi32>, %x: i32, %i: index) -> (i32, i32) {
  %y = demo.same %x : i32
  %u = demo.set_first %y, %t, %i : tensor<4xi32>
  %old = tensor.extract %t[%i] : tensor<4xi32>
  %new = tensor.extract %u[%i] : tensor<4xi32>
  return %old, %new : i32, i32
}";

struct Input;

impl Host for Input {
    fn read(&self, _: &str) -> std::result::Result<Cow<'_, str>, String> {
        Ok(PROGRAM.into())
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

fn command(line: &str) -> String {
    let exit = engine().command(&Vec::from_iter(line.split(' ').map(String::from)), &Input);
    assert_eq!(exit.success, exit.errors.is_empty());
    exit.output + &exit.errors
}

#[test]
fn its_pass_is_a_flag() {
    assert!(command("-").contains("demo.same"));
    assert!(command("--demo-skip").contains("demo.set_first %arg1"));
    assert!(command("--demo-tidy").contains("demo.set_first %arg1"));
    assert!(command("--demo-skp").contains("the nearest known name is `--demo-skip`"));
    assert!(CommandLine::read_for(&engine(), "mlir-opt --demo-skip").steps[0].known);
    assert!(Options::from_flags(&["--demo-skip".into()]).is_err());
}

#[test]
fn it_is_listed() {
    assert!(command("--list-passes").contains("Use the operand of each `demo.same`."));
    assert!(command("--show-dialects").contains("complex,demo,dlti"));
    let demo = engine().reference().into_iter().find(|dialect| dialect.name == "demo").unwrap();
    assert_eq!(demo.ops[1].summary, "Twice an integer.");
}

#[test]
fn the_timeline_and_the_editor_know_it() {
    let engine = engine();
    let mut exploration =
        Exploration::new(&engine, PROGRAM, &["demo-skip".into()], &Options::default(), &Input);
    let stages = exploration.stages();
    assert_eq!((&*stages[0].name, stages[0].steps), ("demo-skip", 1));
    assert_eq!(exploration.step(0, 0).unwrap().op.as_deref(), Some("demo.same"));

    let mut document = Document::new(&engine, PROGRAM.into(), Default::default());
    assert_eq!(document.look_up(PROGRAM.find("same").unwrap()).unwrap().summary, "Its operand.");
}

#[test]
fn its_ops_bufferize_and_lower_through_interfaces() {
    let bufferize = "--demo-skip --one-shot-bufferize=bufferize-function-boundaries";
    // The old tensor is still read, so the write goes to a copy.
    let buffers = command(bufferize);
    assert!(
        buffers.contains("memref.copy %arg0, %alloc") && buffers.contains("memref.store %0, %alloc"),
        "{buffers}"
    );

    let advice = command(&format!("{bufferize} --mlir-to-llvmir"));
    assert!(advice.contains("`demo.double` is not in the `llvm` dialect: lower it with `--convert-to-llvm`"));
    let exported =
        command(&format!("{bufferize} --convert-to-llvm --reconcile-unrealized-casts --mlir-to-llvmir"));
    assert!(exported.contains("= add i32 %5, %5"), "{exported}");
}

#[derive(Default)]
struct Replacements(Vec<(Op, Vec<Value>)>);

impl Listener for Replacements {
    fn changed(&mut self, _: &Ir, _: &Change) {}

    fn replaced(&mut self, op: Op, values: &[Value], _: bool) {
        self.0.push((op, values.to_vec()));
    }
}

#[test]
fn a_listener_hears_what_replaces_an_op() {
    let engine = engine();
    let cx = engine.context().unwrap();
    let file = cx.add_file("", PROGRAM, (1, 1));
    let parsed = irlab_syntax::parse(&cx, file, PROGRAM, &engine.parse_options(&cx, &Options::default()));
    let mut builder = parsed.builder;
    let root = parsed.root.unwrap();
    let same = root.pre_order(&builder).find_map(|op| op.cast::<Same>(&builder)).unwrap();
    let expected = [(same.op(), vec![same.input(&builder)])];

    let mut pipeline = engine.pipeline(&cx, "demo-skip").unwrap();
    let (result, heard) = builder.listening(Replacements::default(), |rw| pipeline.run(rw, root, &mut ()));
    assert!(result.is_ok());
    assert_eq!(heard.unwrap().0, expected);
}
