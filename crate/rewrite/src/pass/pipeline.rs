use irlab_ir::{Context, Error, Ir, Op, Result, Trait, ensure, message, verify_symbols};

use super::repair::{repair, verify_repaired};
use crate::{PassDef, Rewriter, Runner, Statistics, Trace};

/// Passes to run in order, some perhaps on the ops nested in the one that the pipeline is run on.
pub struct Pipeline {
    steps: Vec<Step>,
    /// Verify after each pass that changes anything.
    pub verify_each: bool,
}

pub(super) enum Step {
    Pass(Pass),
    /// Steps for each op of this name that is directly inside; `any` stands for all that can be.
    Nested(String, Vec<Step>),
}

/// One mention of a pass in a pipeline.
#[non_exhaustive]
pub struct Pass {
    pub def: PassDef,
    /// Its place among the passes of the pipeline.
    pub number: usize,
    pub statistics: Statistics,
    pub(super) runner: Runner,
    /// With the value of every option.
    pub(super) text: String,
}

/// Watches the passes of a pipeline run.
pub trait Observer {
    fn before(&mut self, _ir: &Ir, _pass: &Pass, _op: Op) {}
    /// If the pass `failed`, the IR may be invalid.
    fn after(&mut self, _ir: &Ir, _pass: &Pass, _op: Op, _changed: bool, _failed: bool) {}
}

impl Observer for () {}

type Run = std::result::Result<(), Vec<Error>>;

impl Pipeline {
    /// Reads a pipeline of these `passes`. It may be wrapped in the name of the op that it is run on.
    pub fn parse(cx: &Context, passes: &[PassDef], text: &str) -> Result<Self> {
        let steps = super::parse::parse(cx, passes, text)?;
        check_anchors(cx, &steps)?;
        Ok(Self { steps, verify_each: true })
    }

    /// Runs the passes on a valid `root`, and stops at the first that fails.
    pub fn run(&mut self, rw: &mut Rewriter, root: Op, observer: &mut dyn Observer) -> Run {
        let steps = match &mut self.steps[..] {
            [Step::Nested(anchor, steps)] if anchor == root.name(rw) || anchor == "any" => steps,
            steps => steps,
        };
        run_steps(steps, rw, root, observer, self.verify_each)
    }

    /// Whether each of its passes is [function-local](PassDef::is_function_local).
    pub fn is_function_local(&self) -> bool {
        are_function_local(&self.steps)
    }

    /// The text of the pipeline on an op of this name, with a line for each pass. A pass that stands
    /// directly in it is shown inside the op that `anchor_of` gives for its name.
    pub fn dump(&self, root: &str, anchor_of: fn(&str) -> Option<&'static str>) -> String {
        super::dump::dump(root, &self.steps, anchor_of)
    }

    /// The whole pipeline as the work of one pass, for a pipeline that has a name.
    pub fn into_runner(self) -> Runner {
        Box::new(move |rw, root, statistics| run_as_one(&self.steps, rw, root, statistics))
    }
}

fn are_function_local(steps: &[Step]) -> bool {
    steps.iter().all(|step| match step {
        Step::Pass(pass) => pass.def.is_function_local,
        Step::Nested(_, steps) => are_function_local(steps),
    })
}

fn run_as_one(steps: &[Step], rw: &mut Rewriter, op: Op, statistics: &mut Statistics) -> Result {
    for step in steps {
        match step {
            Step::Pass(pass) => {
                (pass.runner)(rw, op, statistics)?;
                rw.check_limits()?;
                repair(rw, op);
            }
            Step::Nested(anchor, steps) => {
                let children = op.regions(rw).iter().flat_map(|region| region.ops(rw));
                for child in children.filter(|child| child.name(rw) == anchor).collect::<Vec<_>>() {
                    run_as_one(steps, rw, child, statistics)?;
                }
            }
        }
    }
    Ok(())
}

fn check_anchors(cx: &Context, steps: &[Step]) -> Result {
    for step in steps {
        let Step::Nested(anchor, steps) = step else { continue };
        if let Some(kind) = cx.registered_op(anchor) {
            let is_isolated = kind.def(cx).has(Trait::IsolatedFromAbove);
            ensure!(is_isolated, "passes cannot run on `{}`, since it is not isolated from above", anchor);
        } else if anchor != "any"
            && (!anchor.contains('.') || cx.dialect(irlab_ir::namespace(anchor)).is_some())
        {
            let error = irlab_ir::error!("the pipeline names `{}`, which is not an op", anchor);
            let help = message!("an op needs its dialect, as in `func.func(…)` and `builtin.module(…)`");
            return Err(error.help(help).suggest(anchor, cx.op_defs().map(|def| &*def.name)));
        }
        check_anchors(cx, steps)?;
    }
    Ok(())
}

fn run_steps(
    steps: &mut [Step],
    rw: &mut Rewriter,
    op: Op,
    observer: &mut dyn Observer,
    verify_each: bool,
) -> Run {
    for step in steps {
        match step {
            Step::Pass(pass) => run_pass(pass, rw, op, observer, verify_each)?,
            Step::Nested(anchor, steps) => {
                let is_chosen = |op: &Op| {
                    op.name(rw) == anchor || anchor == "any" && op.has(rw, Trait::IsolatedFromAbove)
                };
                let children: Vec<Op> =
                    op.regions(rw).iter().flat_map(|region| region.ops(rw)).filter(is_chosen).collect();
                let before = rw.revision();
                for child in children {
                    let can_run = child.def(rw).is_registered() || rw.is_lenient() && is_closed(rw, child);
                    if !can_run {
                        let error =
                            irlab_ir::error!("passes cannot run on the unregistered op `{}`", &*anchor);
                        return Err(vec![error.at(child.span(rw))]);
                    }
                    run_steps(steps, rw, child, observer, verify_each)?;
                }
                // A pass on one function may have changed what others rely on, such as its type.
                if verify_each && rw.revision() != before && op.has(rw, Trait::SymbolTable) {
                    let errors = verify_symbols(rw, op);
                    if !errors.is_empty() {
                        return Err(errors);
                    }
                }
            }
        }
    }
    Ok(())
}

/// Whether the ops inside `op` use no value from outside it, as if it were isolated from above.
fn is_closed(ir: &Ir, op: Op) -> bool {
    let inside: rustc_hash::FxHashSet<Op> = op.pre_order(ir).collect();
    let mut used = op.pre_order(ir).skip(1).flat_map(|user| user.operand_slice(ir));
    used.all(|value| {
        value.block(ir).and_then(|block| block.parent(ir)).is_some_and(|op| inside.contains(&op))
    })
}

fn run_pass(
    pass: &mut Pass,
    rw: &mut Rewriter,
    op: Op,
    observer: &mut dyn Observer,
    verify_each: bool,
) -> Run {
    observer.before(rw, pass, op);
    let before = rw.revision();
    if let Some(trace) = rw.listener::<Trace>() {
        trace.enter(pass);
    }
    let result = (pass.runner)(rw, op, &mut pass.statistics).and_then(|()| rw.check_limits());
    let changed = rw.revision() != before;
    let errors = match result {
        Err(error) => vec![error.at(op.span(rw))],
        Ok(()) if !changed => Vec::new(),
        Ok(()) if verify_each => {
            let blame = |error: Error| {
                error.note(None, message!("this is in the result of the pass `{}`", pass.def.name))
            };
            verify_repaired(rw, op).into_iter().map(blame).collect()
        }
        Ok(()) => {
            repair(rw, op);
            Vec::new()
        }
    };
    if let Some(trace) = rw.listener::<Trace>() {
        trace.end_step();
    }
    observer.after(rw, pass, op, changed, !errors.is_empty());
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
