//! Says what a pipeline leaves unlowered, and which passes would take the program to LLVM. Both follow
//! from what each pass declares that it consumes and produces.

use std::collections::BTreeMap;

use irlab_base::builtin::Module;
use irlab_base::func::Func;
use irlab_engine::inputs::check_size;
use irlab_engine::pipeline::outline;
use irlab_engine::source::Source;
use irlab_engine::{Options, Registry, STDIN_NAME, chunk};
use irlab_extend::{LOWER_BY_MEANING, is_loaded_op};
use irlab_ir::{Ir, Op, TypedOp, namespace};
use irlab_kit::passes::{ELEMENTWISE_ON_TENSORS, TENSORS, UNFREED_BUFFERS, is_elementwise_on_tensors};
use irlab_kit::prelude::is_tensor;
use irlab_rewrite::PassDef;

const GOAL: &str = "llvm";
/// The kind of all ops of the dialects that were loaded at run time.
const LOADED_OPS: &str = "loaded ops";

/// A pass may make ops that it does not declare, so a plan is run and then added to, up to so many times.
const MAX_ROUNDS: usize = 4;

/// The name of an op, and the other names under which a pass may consume it.
fn kinds_of<'c>(ir: &Ir<'c>, op: Op) -> impl Iterator<Item = &'c str> {
    let signature = op.cast::<Func>(ir).map(|function| &function.function_type(ir).inputs[..]);
    let has_tensor =
        op.result_types(ir).iter().chain(signature.unwrap_or_default()).any(|&ty| is_tensor(ir, ty));
    let kinds = [
        (true, op.name(ir)),
        (has_tensor, TENSORS),
        (is_elementwise_on_tensors(ir, op), ELEMENTWISE_ON_TENSORS),
        (is_loaded_op(ir, op.def(ir)), LOADED_OPS),
    ];
    kinds.into_iter().filter_map(|(is_so, kind)| is_so.then_some(kind))
}

/// What stands between a pipeline's result and the `llvm` dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct LoweringAdvice {
    /// The kinds of op that the result has and that are not of the `llvm` dialect.
    pub left: Vec<Leftover>,
    /// The passes to add, each to the steps as the ones before it have made them.
    pub additions: Vec<Addition>,
    /// Whether those allocate buffers that no pass can free, as in a program that frees some itself or has a loop of
    /// branches.
    pub leaks: bool,
}

/// A kind of op that a pipeline leaves behind.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "camelCase"))]
pub struct Leftover {
    /// Such as `arith.addi`.
    pub op: String,
    /// How many there are.
    pub count: usize,
    /// Whether it is gone once the additions are made.
    pub is_solved: bool,
}

/// A pass, and its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify))]
pub struct Addition {
    /// Its name, with the options that it needs.
    pub pass: String,
    /// How many steps come before it.
    pub position: usize,
}

/// Whether a step of a pipeline lowers something to the `llvm` dialect.
pub fn lowers_to_llvm(registry: &Registry, step: &str) -> bool {
    passes_in(registry, step).any(|pass| pass.produces.contains(&GOAL))
}

/// Runs the `steps`, in place of the pipeline of `options`, and advises on what they leave. `None` if
/// the run fails.
pub fn advise_lowering(
    registry: &Registry,
    source: &str,
    steps: &[String],
    options: &Options,
) -> Option<LoweringAdvice> {
    let leftovers = |plan: &Plan| {
        let mut options = options.clone();
        options.pipeline = outline::join(&plan.steps, ",");
        leftovers(registry, source, &options)
    };
    let mut best = Plan { registry, steps: steps.to_vec(), additions: Vec::new(), frees: true };
    let found = leftovers(&best)?;
    let mut remaining = found.clone();
    // What the meanings of loaded ops are made of is known only once they are lowered.
    if found.contains_key(LOADED_OPS) {
        let plan = best.with_lowering_by_meaning();
        if let Some(left) = leftovers(&plan) {
            best = plan;
            remaining = left;
        }
    }
    for round in 0..MAX_ROUNDS {
        // A pass that has had its turn may get further on what later ones made, so later rounds put it last.
        let start = if round == 0 { 0 } else { best.steps.len() };
        // Not every program can have its buffers freed.
        let extended = [true, false].into_iter().find_map(|frees| {
            let mut plan = Plan { frees, ..best.clone() };
            for kind in remaining.keys() {
                plan.lower(kind, start);
            }
            if plan.steps.len() == best.steps.len() {
                return None;
            }
            let left = leftovers(&plan)?;
            Some((plan, left))
        });
        match extended.filter(|(_, left)| remaining.keys().any(|kind| !left.contains_key(kind))) {
            Some(better) => (best, remaining) = better,
            None if round > 0 => break,
            None => {}
        }
    }
    let ops = found
        .into_iter()
        .filter(|(kind, _)| ![TENSORS, ELEMENTWISE_ON_TENSORS, LOADED_OPS].contains(&kind.as_str()));
    let left =
        ops.map(|(op, count)| Leftover { is_solved: !remaining.contains_key(&op), op, count }).collect();
    Some(LoweringAdvice { left, leaks: best.leaks(), additions: best.additions })
}

/// How many ops of each kind that a lowering may consume the result has, unless the run fails.
fn leftovers(registry: &Registry, source: &str, options: &Options) -> Option<BTreeMap<String, usize>> {
    check_size(source.len()).ok()?;
    let mut counts = BTreeMap::<String, usize>::new();
    for chunk in Source::new(STDIN_NAME, source).chunks(options) {
        let count = |ir: &Ir, root: Op| {
            for kind in root.pre_order(ir).flat_map(|op| kinds_of(ir, op)) {
                *counts.entry(kind.into()).or_default() += 1;
            }
        };
        chunk::inspect(registry, &chunk, options, count).ok()?;
    }
    counts.retain(|kind, _| namespace(kind) != GOAL && kind != Module::NAME);
    Some(counts)
}

/// The passes that a step names, inside any anchors and before any options.
fn passes_in<'a>(registry: &'a Registry, step: &'a str) -> impl Iterator<Item = &'a PassDef> {
    step.split(['(', ')', ',', '{']).filter_map(|word| registry.pass(word.trim()))
}

/// Whether a list of ops and dialects takes in this op or dialect.
fn covers(list: &[&str], name: &str) -> bool {
    list.contains(&name) || list.contains(&namespace(name))
}

/// The passes that lower an op. One that names it knows better than those that take its whole dialect.
fn consumers<'a>(registry: &'a Registry, name: &'a str) -> impl Iterator<Item = &'a PassDef> {
    let is_named = registry.pass_defs().iter().any(|pass| pass.consumes.contains(&name));
    let consumes = move |kinds: &[&str]| if is_named { kinds.contains(&name) } else { covers(kinds, name) };
    registry.pass_defs().iter().filter(move |pass| consumes(pass.consumes))
}

/// What a pass produces, and what the lowering of that does, and so on.
fn eventual_products(registry: &Registry, pass: &PassDef) -> Vec<&'static str> {
    let mut found = Vec::new();
    let mut pending = pass.produces.to_vec();
    while let Some(name) = pending.pop() {
        if !found.contains(&name) {
            found.push(name);
            let next = consumers(registry, name).min_by_key(|pass| pass.consumes.len());
            pending.extend(next.iter().flat_map(|pass| pass.produces));
        }
    }
    found
}

/// The parts of the way to LLVM, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    OnTensors,
    Bufferizing,
    Freeing,
    OnBuffers,
    ToLlvm,
}

/// A pass need not declare its stage, since what it consumes and produces says that already. `None` for one that
/// lowers nothing, and so can come at any point.
fn stage(pass: &PassDef) -> Option<Stage> {
    if pass.produces.is_empty() {
        None
    } else if pass.produces.contains(&TENSORS) {
        Some(Stage::OnTensors)
    } else if pass.consumes.contains(&TENSORS) {
        Some(Stage::Bufferizing)
    } else if pass.consumes.contains(&UNFREED_BUFFERS) {
        Some(Stage::Freeing)
    } else if pass.produces.contains(&GOAL) {
        Some(Stage::ToLlvm)
    } else {
        Some(Stage::OnBuffers)
    }
}

#[derive(Clone)]
struct Plan<'a> {
    registry: &'a Registry,
    steps: Vec<String>,
    additions: Vec<Addition>,
    /// Whether the buffers that its passes allocate are to be freed.
    frees: bool,
}

impl Plan<'_> {
    fn insert(&mut self, position: usize, pass: &PassDef) {
        let step = outline::with_options(pass.name, pass.needed_options);
        self.steps.insert(position, step.clone());
        self.additions.push(Addition { pass: step, position });
    }

    /// The same plan, with `lower-by-meaning` before all other lowerings.
    fn with_lowering_by_meaning(&self) -> Self {
        let lowers = |step: &String| passes_in(self.registry, step).any(|pass| stage(pass).is_some());
        let mut plan = self.clone();
        plan.insert(self.steps.iter().position(lowers).unwrap_or(self.steps.len()), &LOWER_BY_MEANING);
        plan
    }

    /// Whether an addition allocates buffers, and no step frees them.
    fn leaks(&self) -> bool {
        let mut added = self.additions.iter().flat_map(|addition| passes_in(self.registry, &addition.pass));
        let mut all = self.steps.iter().flat_map(|step| passes_in(self.registry, step));
        added.any(|pass| pass.produces.contains(&UNFREED_BUFFERS))
            && !all.any(|pass| pass.consumes.contains(&UNFREED_BUFFERS))
    }

    /// Sees to it that some step from `start` on consumes `name`, after all that produce it, and does
    /// the same for what that step produces.
    fn lower(&mut self, name: &str, start: usize) {
        if name == UNFREED_BUFFERS && !self.frees {
            return;
        }
        let any = |step: &String, test: &dyn Fn(&PassDef) -> bool| passes_in(self.registry, step).any(test);
        let Some(pass) = consumers(self.registry, name).min_by_key(|pass| pass.consumes.len()) else {
            return;
        };
        let consumes = |other: &PassDef| consumers(self.registry, name).any(|pass| pass.name == other.name);

        // Tensors become buffers, and those are freed, while the ops around them are still structured.
        let must_precede = |other: &PassDef| {
            let is_sooner = |other: Stage| other <= Stage::Freeing && Some(other) < stage(pass);
            covers(other.produces, name) || stage(other).is_some_and(is_sooner)
        };
        let last = self.steps.iter().rposition(|step| any(step, &must_precede));
        let earliest = start.max(last.map_or(0, |last| last + 1));
        let later = &self.steps[earliest..];
        if later.iter().any(|step| any(step, &consumes)) {
            return;
        }
        let made = eventual_products(self.registry, pass);
        let must_follow = |other: &PassDef| {
            made.iter().any(|made| covers(other.consumes, made))
                || stage(pass).is_some() && stage(other) > stage(pass)
        };
        let position =
            earliest + later.iter().position(|step| any(step, &must_follow)).unwrap_or(later.len());
        self.insert(position, pass);
        for made in pass.produces {
            self.lower(made, position + 1);
        }
    }
}
