//! `one-shot-bufferize`: gives each tensor a buffer, and writes in place unless an old value is still to be read.
//!
//! Each function goes through three stages, after those that it calls. `decompose` states the ops that make
//! tensors by simpler ones. `analysis` decides where a write needs a copy, and puts a
//! `bufferization.alloc_tensor` there. After that every write may be in place, and `rewrite` replaces op by op.

mod analysis;
mod rewrite;
mod timeline;

use irlab_base::func::{Call, Func};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Decompose;
use crate::scf::InParallel;
use crate::vector::Mask;
use analysis::Summary;

pub const PASS: PassDef = PassDef::new(
    "one-shot-bufferize",
    "Give each tensor a buffer, and write in place where no old value is still read.",
    prepare,
)
.titled("OneShotBufferizePass")
.with_options(OPTIONS)
.lowering(
    &[irlab_kit::passes::TENSORS, "bufferization"],
    &["arith", "linalg", "memref.alloc", "memref.subview"],
)
.needing("bufferize-function-boundaries");

const LAYOUTS: OptionKind =
    OptionKind::Choice(&["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("allow-return-allocs-from-loops", OptionKind::Switch, "false", "Whether a loop may yield a new buffer, as in irlab it always may."),
    OptionDef::new("allow-unknown-ops", OptionKind::Switch, "false", "Leave the ops that cannot be bufferized on tensors, rather than fail."),
    OptionDef::new("analysis-fuzzer-seed", OptionKind::Lacking, "0", "Decide in a random order, for tests."),
    OptionDef::new("analysis-heuristic", OptionKind::Text, "bottom-up", "Has no effect: irlab decides from the first op down."),
    OptionDef::new("buffer-alignment", OptionKind::Integer, "64", "The alignment of new buffers in bytes, or 0 for none."),
    OptionDef::new("bufferize-function-boundaries", OptionKind::Switch, "false", "Also turn the arguments and results of functions into buffers."),
    OptionDef::new("check-parallel-regions", OptionKind::Lacking, "true", "Whether a write in a parallel loop to an outer tensor gets a copy, as in irlab it always does."),
    OptionDef::new("copy-before-write", OptionKind::Switch, "false", "Copy before every write."),
    OptionDef::new("dump-alias-sets", OptionKind::Lacking, "false", "Mark each tensor with those that share its buffer."),
    OptionDef::new("function-boundary-type-conversion", LAYOUTS, "infer-layout-map", "The layout of the buffers in signatures."),
    OptionDef::new("must-infer-memory-space", OptionKind::Lacking, "false", "Fail where a buffer's memory space is not given."),
    OptionDef::new("print-conflicts", OptionKind::Lacking, "false", "Mark the reads and writes that force a copy."),
    OptionDef::new("test-analysis-only", OptionKind::Lacking, "false", "Only mark the writes that could be in place."),
    OptionDef::new("unknown-type-conversion", LAYOUTS, "fully-dynamic-layout-map", "The layout of the buffers of ops that stay on tensors."),
    OptionDef::new("use-encoding-for-memory-space", OptionKind::Lacking, "false", "Take a tensor's encoding as its memory space."),
];

/// How to bufferize. The default is that of the pass.
#[derive(Clone)]
pub struct Options {
    /// Whether ops that cannot be bufferized stay on tensors, rather than being an error.
    pub allows_unknown: bool,
    /// Of new buffers, in bytes: a power of two, or 0 for none.
    pub alignment: i64,
    /// Whether the arguments and results of functions become buffers too.
    pub crosses_functions: bool,
    /// Whether every write gets a copy.
    pub always_copies: bool,
    /// Whether the buffers in signatures have the identity layout, rather than any.
    pub has_plain_signatures: bool,
    /// Whether a function returns its buffers with the types that they have.
    pub infers_results: bool,
    /// Whether the buffers of ops that stay on tensors have the identity layout, rather than any.
    pub has_plain_unknowns: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            allows_unknown: false,
            alignment: 64,
            crosses_functions: false,
            always_copies: false,
            has_plain_signatures: false,
            infers_results: true,
            has_plain_unknowns: false,
        }
    }
}

impl Options {
    fn check(&self) -> Result {
        ensure!(
            self.alignment == 0 || self.alignment > 0 && self.alignment.count_ones() == 1,
            "`buffer-alignment` must be a power of two, or 0"
        );
        Ok(())
    }
}

/// What is known of all functions while one is worked on.
struct Program<'a> {
    options: &'a Options,
    /// The function of each call.
    callees: FxHashMap<Op, Func>,
    summaries: FxHashMap<Op, Summary>,
    /// The functions that are called before they are done, whose signatures therefore cannot be inferred.
    recursive: FxHashSet<Op>,
    globals: super::buffers::Globals,
}

fn prepare(_: &Context, given: &PassOptions) -> Result<Runner> {
    let options = Options {
        allows_unknown: given.switch("allow-unknown-ops"),
        alignment: given.integer("buffer-alignment"),
        crosses_functions: given.switch("bufferize-function-boundaries"),
        always_copies: given.switch("copy-before-write"),
        has_plain_signatures: given.text("function-boundary-type-conversion") == "identity-layout-map",
        infers_results: given.text("function-boundary-type-conversion") == "infer-layout-map",
        has_plain_unknowns: given.text("unknown-type-conversion") == "identity-layout-map",
    };
    options.check()?;
    Ok(Box::new(move |rw, root, _| bufferize(rw, root, &options)))
}

/// Gives a buffer to each tensor under `root`. If it fails, it has changed nothing.
pub fn bufferize(rw: &mut Rewriter, root: Op, options: &Options) -> Result {
    options.check()?;
    rw.transaction("bufferize", |rw| run(rw, root, options))
}

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> Result {
    let mut program = Program {
        options,
        callees: Default::default(),
        summaries: Default::default(),
        recursive: Default::default(),
        globals: Default::default(),
    };
    decompose(rw, root);
    let mut scopes = program.callees_first(rw, root);
    if !root.is::<Func>(rw) {
        scopes.push(root);
    }
    if options.crosses_functions {
        Program::check_other_uses(rw, root)?;
    }
    for scope in scopes {
        let timeline = timeline::Timeline::of(rw, scope);
        let (summary, facts) = analysis::run(rw, scope, &timeline, &program)?;
        program.summaries.insert(scope, summary);
        rewrite::run(rw, scope, &facts, &mut program)?;
    }
    Ok(())
}

impl Program<'_> {
    /// Only a known call can follow its function to a new signature.
    fn check_other_uses(ir: &Ir, root: Op) -> Result {
        let mut symbols = Symbols::default();
        let has_tensors = |function: &Func| {
            let FunctionType { inputs, results } = function.function_type(ir);
            inputs.iter().chain(results).any(|&ty| is_tensor(ir, ty))
        };
        for user in root
            .pre_order(ir)
            .filter(|op| !op.def(ir).is_registered() || op.is::<irlab_base::func::Constant>(ir))
        {
            let named = irlab_transforms::call_graph::symbols_named_by(ir, user, &mut symbols).into_iter();
            if let Some(function) = named.filter_map(|op| op.cast::<Func>(ir)).find(has_tensors) {
                let error = error!(
                    "`@{}` cannot be bufferized, since `{}` relies on its type",
                    function.sym_name(ir),
                    user.name(ir)
                );
                let help = message!("without `bufferize-function-boundaries`, functions keep their types");
                return Err(error.at(user.span(ir)).help(help));
            }
        }
        Ok(())
    }
    /// The functions inside `root`, each after those that it calls, as far as recursion allows.
    fn callees_first(&mut self, ir: &Ir, root: Op) -> Vec<Op> {
        let mut symbols = Symbols::default();
        let mut order = Vec::new();
        let mut is_done = FxHashMap::default();
        for call in
            root.pre_order(ir).filter_map(|op| op.cast::<Call>(ir)).filter(|_| self.options.crosses_functions)
        {
            let callee = symbols
                .resolve_through_unknown(ir, call.op(), call.callee(ir))
                .and_then(|op| op.cast::<Func>(ir));
            if let Some(callee) = callee
                && root.contains(ir, callee.op())
            {
                self.callees.insert(call.op(), callee);
            }
        }
        let mut pending: Vec<(Op, bool)> =
            root.pre_order(ir).filter(|op| op.is::<Func>(ir)).map(|op| (op, false)).collect();
        pending.reverse();
        while let Some((function, is_exit)) = pending.pop() {
            match is_done.get(&function) {
                _ if is_exit => order.push(function),
                Some(true) => continue,
                Some(false) => {
                    self.recursive.insert(function);
                    continue;
                }
                None => {
                    pending.push((function, true));
                    pending.extend(
                        function.pre_order(ir).filter_map(|op| Some((self.callees.get(&op)?.op(), false))),
                    );
                }
            }
            is_done.insert(function, is_exit);
        }
        order
    }
}

/// The op before which those go that an op needs, since its own region may hold no others.
fn anchor(ir: &Ir, op: Op) -> Op {
    op.parent(ir).filter(|parent| parent.is::<InParallel>(ir) || parent.is::<Mask>(ir)).unwrap_or(op)
}

fn has_tensor_type(ir: &Ir, value: Value) -> bool {
    is_tensor(ir, value.ty(ir))
}

/// The uses of tensors by an op.
fn tensor_uses(ir: &Ir, op: Op) -> List<Use> {
    (0..op.operand_slice(ir).len())
        .filter(|&index| has_tensor_type(ir, op.operand(ir, index)))
        .map(|index| Use { op, index })
        .collect()
}

/// States the ops that make tensors by simpler ones, so that the analysis sees their writes.
fn decompose(rw: &mut Rewriter, root: Op) {
    for is_first_round in [true, false] {
        let ops: Vec<(Op, &Decompose)> =
            root.post_order(rw).filter_map(|op| Some((op, op.interface(rw)?))).collect();
        for (op, how) in ops.into_iter().filter(|(_, how)| how.comes_first == is_first_round) {
            // An op that stays is reported when its turn comes.
            for pattern in how.pattern {
                if pattern.apply(rw, op).is_ok() {
                    break;
                }
            }
        }
    }
}
