//! Says what a pipeline leaves unlowered, and which passes would take the program to LLVM. Both follow
//! from what each pass declares that it consumes and produces.

use irlab_dialects::builtin::Module;
use irlab_dialects::func::Func;
use irlab_dialects::prelude::is_tensor;
use irlab_ir::{Ir, Op, TypedOp, namespace};
use irlab_passes::{ELEMENTWISE_ON_TENSORS, is_elementwise};
use irlab_rewrite::PassDef;

use crate::Options;
use crate::engine::{self, Census};

const GOAL: &str = "llvm";
/// In what a pass consumes, this stands for all ops on tensors as well as for the dialect.
const TENSORS: &str = "tensor";

/// The name of an op, and the other names under which a pass may consume it.
pub(crate) fn kinds_of<'c>(ir: &Ir<'c>, op: Op) -> impl Iterator<Item = &'c str> {
    let signature = op.cast::<Func>(ir).map(|function| &function.function_type(ir).inputs[..]);
    let has_tensor =
        op.result_types(ir).iter().chain(signature.unwrap_or_default()).any(|&ty| is_tensor(ir, ty));
    let kinds =
        [(true, op.name(ir)), (has_tensor, TENSORS), (is_elementwise(ir, op), ELEMENTWISE_ON_TENSORS)];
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
pub fn lowers_to_llvm(step: &str) -> bool {
    passes_in(step).any(|pass| pass.produces.contains(&GOAL))
}

/// Runs the `steps`, in place of the pipeline of `options`, and advises on what they leave. `None` if
/// the run fails.
///
/// ```
/// let source = "func.func @f(%x: i32) -> i32 { %y = arith.addi %x, %x : i32 return %y : i32 }";
/// let steps = ["convert-func-to-llvm".into(), "reconcile-unrealized-casts".into()];
/// let advice = irlab::advise_lowering(source, &steps, &Default::default()).unwrap();
/// assert_eq!(advice.left[0].op, "arith.addi");
/// assert_eq!((&*advice.additions[0].pass, advice.additions[0].position), ("convert-arith-to-llvm", 1));
/// ```
pub fn advise_lowering(source: &str, steps: &[String], options: &Options) -> Option<LoweringAdvice> {
    let leftovers = |plan: &Plan| {
        let mut census = engine::census(
            source,
            &Options { pipeline: crate::command::pipeline::join(&plan.steps, ","), ..options.clone() },
        )?;
        census.retain(|(op, _)| namespace(op) != GOAL && op != Module::NAME);
        Some(census)
    };
    let given = Plan { steps: steps.to_vec(), additions: Vec::new() };
    let found = leftovers(&given)?;
    let (mut best, mut remaining) = (given, found.clone());
    // A pass that has had its turn may get further on what later ones made, so the second round puts it last.
    for is_retry in [false, true] {
        let (mut plan, start) = (best.clone(), if is_retry { best.steps.len() } else { 0 });
        remaining.iter().for_each(|(op, _)| plan.lower(op, start));
        let is_progress = |left: &Census| remaining.iter().any(|(op, _)| lacks(left, op));
        if let Some(left) =
            (plan.steps.len() > best.steps.len()).then(|| leftovers(&plan)).flatten().filter(is_progress)
        {
            (best, remaining) = (plan, left);
        }
    }
    let left = found
        .into_iter()
        .filter(|(op, _)| op != TENSORS && op != ELEMENTWISE_ON_TENSORS)
        .map(|(op, count)| Leftover { is_solved: lacks(&remaining, &op), op, count });
    Some(LoweringAdvice { left: left.collect(), additions: best.additions })
}

fn lacks(census: &Census, op: &str) -> bool {
    census.binary_search_by_key(&op, |(known, _)| known).is_err()
}

/// The passes that a step names, inside any anchors and before any options.
fn passes_in(step: &str) -> impl Iterator<Item = &'static PassDef> {
    step.split(['(', ')', ',', '{'])
        .filter_map(|word| irlab_passes::all().find(|pass| pass.name == word.trim()))
}

/// Whether a list of ops and dialects takes in this op or dialect.
fn covers(list: &[&str], name: &str) -> bool {
    list.contains(&name) || list.contains(&namespace(name))
}

#[derive(Clone)]
struct Plan {
    steps: Vec<String>,
    additions: Vec<Addition>,
}

impl Plan {
    /// Sees to it that some step from `start` on consumes `name`, after all that produce it, and does
    /// the same for what that step produces.
    fn lower(&mut self, name: &str, start: usize) {
        let any = |step: &String, test: &dyn Fn(&PassDef) -> bool| passes_in(step).any(test);
        let producer = self.steps.iter().rposition(|step| any(step, &|pass| covers(pass.produces, name)));
        let earliest = start.max(producer.map_or(0, |producer| producer + 1));
        let later = &self.steps[earliest..];
        // A pass that names an op knows better than those that take its whole dialect.
        let is_named = irlab_passes::all().any(|pass| pass.consumes.contains(&name));
        let consumes = |pass: &PassDef| {
            if is_named { pass.consumes.contains(&name) } else { covers(pass.consumes, name) }
        };
        let Some(pass) =
            irlab_passes::all().filter(|pass| consumes(pass)).min_by_key(|pass| pass.consumes.len())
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
        let step = [
            pass.name,
            if pass.consumes.contains(&TENSORS) { "{bufferize-function-boundaries}" } else { "" },
        ]
        .concat();
        self.steps.insert(position, step.clone());
        self.additions.push(Addition { pass: step, position });
        pass.produces.iter().for_each(|made| self.lower(made, position + 1));
    }
}
