//! Checks that a pattern can be matched, and that its rewrite can be built.

use irlab_ir::{Arity, OpDef, Role, Rule, Slot};
use rustc_hash::FxHashSet;

use super::types::element;
use super::*;
use crate::dialects::meta::one_each;

fn is_in_matcher(ir: &Ir, op: Op) -> bool {
    op.parent(ir).is_some_and(|parent| parent.is::<PatternOp>(ir))
}

fn is_in_rewrite(ir: &Ir, op: Op) -> bool {
    op.parent(ir).is_some_and(|parent| parent.is::<RewriteOp>(ir))
}

fn takes_results(ir: &Ir, op: Op) -> bool {
    op.is::<ResultOp>(ir) || op.is::<ResultsOp>(ir)
}

fn users(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    op.results(ir).flat_map(|result| result.users(ir))
}

pub fn is_bound(ir: &Ir, op: Op) -> Result {
    let binds = |user: Op| !takes_results(ir, user) || user.is_used(ir);
    ensure!(
        !is_in_matcher(ir, op) || users(ir, op).any(binds),
        "expected a bindable user: nothing in the pattern uses it, so nothing says what it matches"
    );
    Ok(())
}

pub fn pattern(ir: &Ir, op: PatternOp) -> Result {
    let body = || op.body(ir).ops(ir);
    let ends_well = body().last().is_some_and(|end| end.is::<RewriteOp>(ir));
    ensure!(ends_well, "expected its body to terminate with `pdl.rewrite`");
    if let Some(other) = op.pre_order(ir).find(|inner| inner.def(ir).dialect() != "pdl") {
        let error = error!("expected only `pdl` operations within the pattern body");
        return Err(error.note(other.span(ir), message!("this is not one")));
    }
    ensure!(body().any(|op| op.is::<OperationOp>(ir)), "must contain at least one `pdl.operation`");

    let is_structure = |op: Op| {
        takes_results(ir, op) || op.is::<OperandOp>(ir) || op.is::<OperandsOp>(ir) || op.is::<OperationOp>(ir)
    };
    let is_needed = |op: Op| users(ir, op).any(|user| user.is::<RewriteOp>(ir) || is_in_rewrite(ir, user));
    let mut needed = body().filter(|&op| is_structure(op) && is_needed(op));
    let reached = connected(ir, needed.next());
    match needed.find(|op| !reached.contains(op)) {
        Some(apart) => Err(error!("must have operations that form a connected component")
            .note(apart.span(ir), message!("no value joins this to the rest"))),
        None => Ok(()),
    }
}

/// The ops of a matcher that values join to `start`.
fn connected(ir: &Ir, start: Option<Op>) -> FxHashSet<Op> {
    let mut reached = FxHashSet::default();
    let mut pending = Vec::from_iter(start);
    while let Some(op) = pending.pop() {
        if is_in_matcher(ir, op) && !op.is::<RewriteOp>(ir) && reached.insert(op) {
            let sources = match op.cast::<OperationOp>(ir) {
                Some(operation) => operation.values(ir),
                None if takes_results(ir, op) => op.operands(ir),
                None => List::new(),
            };
            pending.extend(sources.iter().filter_map(|value| value.defining_op(ir)).chain(users(ir, op)));
        }
    }
    reached
}

pub fn rewrite(ir: &Ir, op: RewriteOp) -> Result {
    let Some(body) = op.body(ir).entry(ir) else {
        ensure!(op.callee(ir).is_some(), "needs a region, or the name of an external rewrite");
        return Ok(());
    };
    ensure!(body.argument_slice(ir).is_empty(), "region should have no arguments");
    ensure!(op.callee(ir).is_none(), "expected its region to be empty, since the rewrite is external");
    ensure!(op.args(ir).is_empty(), "expected no external arguments, since the rewrite is inline");
    Ok(())
}

pub fn native_constraint(ir: &Ir, op: NativeConstraint) -> Result {
    ensure!(!op.args(ir).is_empty(), "expected at least one argument");
    ensure!(!op.result_types(ir).contains(&Handle::Op.ty(ir)), "cannot return an operation");
    Ok(())
}

pub fn native_rewrite(ir: &Ir, op: NativeRewrite) -> Result {
    ensure!(op.args(ir).len() + op.outputs(ir).len() > 0, "expected at least one argument or result");
    Ok(())
}

pub fn attribute(ir: &Ir, op: AttributeOp) -> Result {
    if op.value(ir).is_some() {
        ensure!(op.value_type(ir).is_none(), "can have a type or a value, but not both");
        return Ok(());
    }
    ensure!(!is_in_rewrite(ir, op.op()), "expected a constant value, since it is in a rewrite");
    is_bound(ir, op.op())
}

pub fn operation(ir: &Ir, op: OperationOp) -> Result {
    one_each("attribute name", op.attribute_names(ir).len(), op.attribute_values(ir).len())?;
    if !is_in_rewrite(ir, op.op()) {
        return is_bound(ir, op.op());
    }
    let Some(name) = op.op_name(ir) else { bail!("must have an operation name, since it is in a rewrite") };
    let Some(def) = ir.registered_op(&name.text(ir)).map(|kind| kind.def(ir)) else { return Ok(()) };
    let replaces = |found: Use| found.op.is::<ReplaceOp>(ir) && found.index > 0;
    let types = op.types(ir);
    let results = def.fields(Role::Result);
    let are_given = match types[..] {
        [] => results.is_empty() || results.iter().any(|field| field.arity != Arity::One),
        _ => types.iter().all(|&ty| is_known(ir, ty)),
    };
    ensure!(
        are_given || infers_results(def) || op.handle(ir).uses(ir).any(replaces),
        "must have inferable or constrained result types: those of `{}` follow from nothing, so give them",
        name
    );
    Ok(())
}

/// Whether a handle stands for some type by the time of the rewrite.
fn is_known(ir: &Ir, ty: Value) -> bool {
    ty.defining_op(ir).is_some_and(|op| {
        let is_variable = op.cast::<TypeOp>(ir).is_some_and(|op| op.given(ir).is_none())
            || op.cast::<TypesOp>(ir).is_some_and(|op| op.given(ir).is_none());
        !is_variable || users(ir, op).any(|user| is_in_matcher(ir, user))
    })
}

/// Whether the types of an op's results follow from its operands and properties.
pub fn infers_results(def: &OpDef) -> bool {
    let operands = (0..def.fields(Role::Operand).len()).map(|index| Slot { role: Role::Operand, index });
    let operands = List::from_iter(operands);
    def.fields(Role::Result).iter().enumerate().all(|(index, field)| match field.rule {
        _ if field.arity != Arity::One => false,
        Rule::Type(rule) if rule.only.is_some() => true,
        Rule::Solved(solver) => (solver.follows)(def, Slot { role: Role::Result, index }, &operands),
        _ => field.tie.is_some(),
    })
}

pub fn results(ir: &Ir, op: ResultsOp) -> Result {
    let is_range = op.value(ir).ty(ir) == Handle::Values.ty(ir);
    ensure!(is_range || op.index(ir).is_some(), "has no index, so its result must be a `!pdl.range<value>`");
    Ok(())
}

pub fn range(ir: &Ir, op: RangeOp) -> Result {
    let wanted = element(ir, op.result(ir).ty(ir));
    match op.parts(ir).iter().map(|part| element(ir, part.ty(ir))).find(|&ty| ty != wanted) {
        Some(other) => {
            bail!("expected each operand to have the element type {}, but one has {}", wanted, other)
        }
        None => Ok(()),
    }
}

pub fn replace(ir: &Ir, op: ReplaceOp) -> Result {
    ensure!(op.by(ir).is_none() || op.values(ir).is_empty(), "takes an operation or values, but not both");
    Ok(())
}
