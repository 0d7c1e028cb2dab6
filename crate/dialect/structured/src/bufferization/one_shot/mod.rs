//! `one-shot-bufferize`: gives each tensor a buffer, and writes in place unless an old value is still to be read.
//!
//! Each function goes through these stages, after those that it calls:
//!
//! 1. `facts` gathers what each op does with each of its tensors.
//! 2. `analysis` decides for each operand whether it can use the buffer of its tensor, in MLIR's order.
//! 3. `copies` gives each that cannot a `bufferization.alloc_tensor`, after which every write may be in place.
//! 4. `rewrite` replaces op by op.

pub(super) mod analysis;
mod annotate;
pub(super) mod conflicts;
mod copies;
mod equivalence;
pub(super) mod facts;
mod options;
mod rewrite;
mod sets;
mod summary;
mod timeline;

use irlab_base::func::{Call, Func};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scf::InParallel;
use crate::vector::Mask;
use analysis::Analysis;
use facts::Facts;
use summary::Summary;

pub use options::{DefaultSpace, Heuristic, Options};

pub const PASS: PassDef = PassDef::new(
    "one-shot-bufferize",
    "Give each tensor a buffer, and write in place where no old value is still read.",
    |_, given| {
        let options = Options::of(given)?;
        Ok(Box::new(move |rw, root, _| bufferize(rw, root, &options)))
    },
)
.titled("OneShotBufferizePass")
.with_options(options::OPTIONS)
.lowering(
    &[irlab_kit::passes::TENSORS, "bufferization"],
    &[irlab_kit::passes::UNFREED_BUFFERS, "arith", "linalg", "memref.alloc", "memref.subview"],
)
.needing("bufferize-function-boundaries allow-return-allocs-from-loops");

/// What is known of all functions while one is worked on.
pub(super) struct Program<'a> {
    options: &'a Options,
    /// The function of each call.
    callees: FxHashMap<Op, Func>,
    summaries: FxHashMap<Op, Summary>,
    /// The functions that are called before they are done, whose signatures therefore cannot be inferred.
    recursive: FxHashSet<Op>,
    globals: super::buffers::Globals,
}

/// Gives a buffer to each tensor under `root`. If it fails, it has changed nothing.
pub fn bufferize(rw: &mut Rewriter, root: Op, options: &Options) -> Result {
    options.check()?;
    if options.crosses_functions && !options.only_annotates {
        Program::check_other_uses(rw, root)?;
    }
    let mut marks = annotate::Marks::default();
    rw.transaction("bufferize", |rw| {
        analyze(rw, root, options, &mut |rw, analysis, program| {
            if !options.allows_loop_allocations {
                analysis.verify_loops(rw)?;
            }
            if options.only_annotates {
                marks.annotate(rw, analysis, program);
                return Ok(());
            }
            copies::insert(rw, analysis, options)?;
            rewrite::run(rw, analysis.facts.scope, program)
        })
    })
}

type Visit<'a> = dyn FnMut(&mut Rewriter, &mut Analysis, &mut Program) -> Result + 'a;

/// Analyses each function under `root`, and then what is outside all of them.
pub(super) fn analyze(rw: &mut Rewriter, root: Op, options: &Options, visit: &mut Visit) -> Result {
    let mut program = Program {
        options,
        callees: Default::default(),
        summaries: Default::default(),
        recursive: Default::default(),
        globals: Default::default(),
    };
    let mut scopes = program.callees_first(rw, root);
    if !root.is::<Func>(rw) {
        scopes.push(root);
    }
    for scope in scopes {
        let mut analysis = Analysis::new(rw, Facts::gather(rw, scope, &program));
        let is_named = |name: &String| scope.symbol_name(rw) == Some(rw.name(name));
        if options.always_copies || options.copying_functions.iter().any(is_named) {
            analysis.copy_before_each_write(rw);
        } else {
            analysis.decide(rw, options)?;
            if let Some(function) = scope.cast(rw) {
                program.summaries.insert(scope, Summary::of(rw, function, &analysis));
            }
        }
        visit(rw, &mut analysis, &mut program)?;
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

fn has_tensors(ir: &Ir, op: Op) -> bool {
    op.operands(ir).into_iter().chain(op.results(ir)).any(|value| has_tensor_type(ir, value))
}

/// The op that has a value as a result, or as an argument of one of its blocks.
fn owner(ir: &Ir, value: Value) -> Option<Op> {
    value.defining_op(ir).or_else(|| value.block(ir)?.parent(ir))
}

/// The uses of tensors by an op.
fn tensor_uses(ir: &Ir, op: Op) -> List<Use> {
    (0..op.operand_slice(ir).len())
        .filter(|&index| has_tensor_type(ir, op.operand(ir, index)))
        .map(|index| Use { op, index })
        .collect()
}
