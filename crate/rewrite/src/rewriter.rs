use irlab_ir::{Builder, Draft, List, Op, TypedOp, Value};

use crate::convert::Ledger;
use crate::{Convert, Folded, Known, Matched, Materialize, OrMiss, fold, require};

/// What a pattern or a pass changes the IR with: a builder, with the methods of [`Rewrite`].
///
/// It is the only way. All that a pattern can reach through it is read-only, so each change is in the
/// journal, an implicit terminator's too:
///
/// ```
/// # use {irlab_ir::*, irlab_rewrite::*};
/// fn pattern(rw: &mut Rewriter, op: Op) {
///     rw.ensure_terminator(op.kind(rw), op.regions(rw)[0]);
/// }
/// ```
///
/// A helper that is given only the IR cannot do that,
///
/// ```compile_fail,E0599
/// # use {irlab_ir::*, irlab_rewrite::*};
/// fn helper(ir: &mut Ir, op: Op) {
///     ir.ensure_terminator(op.kind(ir), op.regions(ir)[0]);
/// }
/// ```
///
/// a pattern cannot get the IR to write to,
///
/// ```compile_fail,E0596
/// # use {irlab_ir::*, irlab_rewrite::*};
/// fn pattern(rw: &mut Rewriter, op: Op) {
///     let _: &mut Ir = &mut **rw;
/// }
/// ```
///
/// nor can it write to what it reads:
///
/// ```compile_fail,E0594
/// # use {irlab_ir::*, irlab_rewrite::*};
/// fn pattern(rw: &mut Rewriter, op: Op) {
///     op.operand_slice(rw)[0] = op.operand(rw, 1);
/// }
/// ```
pub type Rewriter<'c> = Builder<'c>;

pub trait Rewrite {
    /// Makes changes that cannot fail, as one step under a name.
    fn step(&mut self, name: &str, change: impl FnOnce(&mut Self));

    /// Erases an op that has no uses and no effects, as a step of its own.
    fn erase_dead_op(&mut self, op: Op);

    /// The op that defines `value`. It misses for this reason unless that is a `T`.
    fn producer<T: TypedOp>(&self, value: Value, otherwise: &'static str) -> Matched<T>;

    /// What is made from now on comes from `op` too, and gets its location as well.
    fn locate_at_too(&mut self, op: Op);

    /// Replaces an op by a value for each result. It misses if those are not of the results' types,
    /// except in a conversion, where they may differ and the op stays until the end.
    fn replace(&mut self, op: impl Into<Op>, values: impl IntoIterator<Item = Value>) -> Matched;

    /// Replaces an op by a new one.
    fn replace_with<T: TypedOp>(&mut self, op: impl Into<Op>, draft: Draft<T>) -> Matched;

    /// Folds an op, and replaces or updates it. New constants go before it.
    fn fold_op(&mut self, op: Op) -> Matched;

    /// Makes an op that has one result, and gives what that folds to.
    fn folded<T: TypedOp>(&mut self, draft: Draft<T>) -> Value;
}

impl Rewrite for Rewriter<'_> {
    fn step(&mut self, name: &str, change: impl FnOnce(&mut Self)) {
        self.lawful_step(name, "", change);
    }

    fn erase_dead_op(&mut self, op: Op) {
        self.lawful_step("erase-dead-op", "An op that has no uses and no effects  =>  nothing", |rw| {
            rw.erase(op)
        });
    }

    fn producer<T: TypedOp>(&self, value: Value, otherwise: &'static str) -> Matched<T> {
        value.producer(self).or_miss(otherwise)
    }

    fn locate_at_too(&mut self, op: Op) {
        let loc = self.fuse(self.current_loc(), op.loc(self));
        self.use_loc(loc);
    }

    fn replace(&mut self, op: impl Into<Op>, values: impl IntoIterator<Item = Value>) -> Matched {
        replace_by_all(self, op.into(), &mut values.into_iter())
    }

    fn replace_with<T: TypedOp>(&mut self, op: impl Into<Op>, draft: Draft<T>) -> Matched {
        let new: Op = self.create(draft).into();
        replace_by_op(self, op.into(), new)
    }

    fn fold_op(&mut self, op: Op) -> Matched {
        fold_op(self, op, "fold").map(drop)
    }

    fn folded<T: TypedOp>(&mut self, draft: Draft<T>) -> Value {
        let op: Op = self.create(draft).into();
        fold_new(self, op)
    }
}

fn replace_by_op(rw: &mut Rewriter, op: Op, new: Op) -> Matched {
    replace_by_all(rw, op, &mut new.results(rw))
}

fn replace_by_all(rw: &mut Rewriter, op: Op, values: &mut dyn Iterator<Item = Value>) -> Matched {
    replace(rw, op, &List::from_iter(values))
}

fn replace(rw: &mut Rewriter, op: Op, values: &[Value]) -> Matched {
    if rw.listener::<Ledger>().is_some() {
        return rw.replace_each(op, values.iter().map(|&value| List::from_slice(&[value])));
    }
    let types = values.iter().map(|value| value.ty(rw));
    require(types.eq(op.results(rw).map(|result| result.ty(rw))), "the replacement has other types")?;
    require(values.iter().all(|value| value.defining_op(rw) != Some(op)), "the op would replace itself")?;
    rw.replace_op(op, values);
    Ok(())
}

/// Gives the values that replace the op; none if it was folded in place.
pub(crate) fn fold_op(rw: &mut Rewriter, op: Op, step: &str) -> Matched<List<Value>> {
    let folded = fold(rw, op).or_miss("it does not fold")?;
    rw.lawful_transaction(step, crate::fold::LAW, |rw| match folded {
        Folded::InPlace(operands, properties) => {
            let before = rw.revision();
            rw.set_operands(op, &operands);
            for (name, value) in properties {
                rw.set_attribute(op, name, Some(value));
            }
            require(rw.revision() != before, "there is nothing to change")?;
            Ok(List::new())
        }
        Folded::Results(known) => {
            rw.focus(op);
            let mut values = List::new();
            for (&known, result) in known.iter().zip(op.results(rw)) {
                values.push(materialize(rw, op, known, result)?);
            }
            replace(rw, op, &values)?;
            Ok(values)
        }
    })
}

fn materialize(rw: &mut Rewriter, op: Op, known: Known, result: Value) -> Matched<Value> {
    let constant = match known {
        Known::Value(value) => return Ok(value),
        Known::Constant(constant) => constant,
    };
    let hook = rw.cx().dialect(op.def(rw).dialect()).and_then(|dialect| dialect.interfaces.get());
    let ty = result.ty(rw);
    let made =
        hook.and_then(|Materialize(make)| make(rw, constant, ty)).or_miss("no op can hold the constant")?;
    Ok(made.result_at(rw, 0))
}

fn fold_new(rw: &mut Rewriter, op: Op) -> Value {
    let place = rw.place();
    while !op.has(rw, irlab_ir::Trait::ConstantLike)
        && let Ok(values) = fold_op(rw, op, "")
    {
        if let [value] = values[..] {
            rw.set_place(place);
            return value;
        }
    }
    op.result_at(rw, 0)
}
