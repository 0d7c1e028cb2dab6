//! Says what a pipeline leaves unlowered, and which passes would take the program to LLVM. Both follow
//! from what each pass declares that it consumes and produces.

use std::collections::BTreeMap;

use irlab_base::builtin::Module;
use irlab_base::func::Func;
use irlab_engine::inputs::check_size;
use irlab_engine::pipeline::outline;
use irlab_engine::source::Source;
use irlab_engine::{Options, Registry, STDIN_NAME, chunk};
use irlab_ir::{Ir, Op, TypedOp, namespace};
use irlab_kit::passes::{ELEMENTWISE_ON_TENSORS, TENSORS, is_elementwise_on_tensors};
use irlab_kit::prelude::is_tensor;
use irlab_rewrite::PassDef;

const GOAL: &str = "llvm";

/// The name of an op, and the other names under which a pass may consume it.
fn kinds_of<'c>(ir: &Ir<'c>, op: Op) -> impl Iterator<Item = &'c str> {
    let signature = op.cast::<Func>(ir).map(|function| &function.function_type(ir).inputs[..]);
    let has_tensor =
        op.result_types(ir).iter().chain(signature.unwrap_or_default()).any(|&ty| is_tensor(ir, ty));
    let kinds = [
        (true, op.name(ir)),
        (has_tensor, TENSORS),
        (is_elementwise_on_tensors(ir, op), ELEMENTWISE_ON_TENSORS),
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
    let mut best = Plan { registry, steps: steps.to_vec(), additions: Vec::new() };
    let found = leftovers(&best)?;
    let mut remaining = found.clone();
    // A pass that has had its turn may get further on what later ones made, so the second round puts it last.
    for is_retry in [false, true] {
        let mut plan = best.clone();
        let start = if is_retry { best.steps.len() } else { 0 };
        for kind in remaining.keys() {
            plan.lower(kind, start);
        }
        if plan.steps.len() > best.steps.len()
            && let Some(left) = leftovers(&plan)
            && remaining.keys().any(|kind| !left.contains_key(kind))
        {
            best = plan;
            remaining = left;
        }
    }
    let left = found
        .into_iter()
        .filter(|(op, _)| op != TENSORS && op != ELEMENTWISE_ON_TENSORS)
        .map(|(op, count)| Leftover { is_solved: !remaining.contains_key(&op), op, count });
    Some(LoweringAdvice { left: left.collect(), additions: best.additions })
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

#[derive(Clone)]
struct Plan<'a> {
    registry: &'a Registry,
    steps: Vec<String>,
    additions: Vec<Addition>,
}

impl Plan<'_> {
    /// Sees to it that some step from `start` on consumes `name`, after all that produce it, and does
    /// the same for what that step produces.
    fn lower(&mut self, name: &str, start: usize) {
        let any = |step: &String, test: &dyn Fn(&PassDef) -> bool| passes_in(self.registry, step).any(test);
        let producer = self.steps.iter().rposition(|step| any(step, &|pass| covers(pass.produces, name)));
        let earliest = start.max(producer.map_or(0, |producer| producer + 1));
        let later = &self.steps[earliest..];
        // A pass that names an op knows better than those that take its whole dialect.
        let is_named = self.registry.pass_defs().iter().any(|pass| pass.consumes.contains(&name));
        let consumes = |pass: &PassDef| {
            if is_named { pass.consumes.contains(&name) } else { covers(pass.consumes, name) }
        };
        let Some(pass) = self
            .registry
            .pass_defs()
            .iter()
            .filter(|pass| consumes(pass))
            .min_by_key(|pass| pass.consumes.len())
        else {
            return;
        };
        if later.iter().any(|step| any(step, &consumes)) {
            return;
        }
        // What does not reach the goal in one step goes before all that do.
        let is_early = !pass.produces.is_empty() && !pass.produces.contains(&GOAL);
        let must_follow = |other: &PassDef| {
            pass.produces.iter().any(|made| covers(other.consumes, made))
                || is_early && other.produces.contains(&GOAL)
        };
        let position =
            earliest + later.iter().position(|step| any(step, &must_follow)).unwrap_or(later.len());
        let step = outline::with_options(pass.name, pass.needed_options);
        self.steps.insert(position, step.clone());
        self.additions.push(Addition { pass: step, position });
        pass.produces.iter().for_each(|made| self.lower(made, position + 1));
    }
}
