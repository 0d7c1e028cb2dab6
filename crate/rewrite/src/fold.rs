//! Folds: what an op equals, found without changing anything.

use std::ops::Deref;

use irlab_ir::{Attr, Ir, List, Op, Trait, Type, Value};

use crate::Rewriter;

/// The interface of an op that folds.
pub struct Fold(pub fn(&Folder, Op) -> Option<Folded>);

/// The interface of a dialect that can make the op for a constant that one of its folds gave.
pub struct Materialize(pub fn(&mut Rewriter, Attr, Type) -> Option<Op>);

/// What a result is known to be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Known {
    Value(Value),
    Constant(Attr),
}

pub enum Folded {
    /// One for each result.
    Results(List<Known>),
    /// The op stays, with these operands and with these properties set.
    InPlace(List<Value>, Vec<(&'static str, Attr)>),
}

impl Folded {
    pub fn results<K: Into<Known>>(results: impl IntoIterator<Item = K>) -> Folded {
        Folded::Results(results.into_iter().map(Into::into).collect())
    }

    pub fn operands(operands: &[Value]) -> Folded {
        Folded::InPlace(List::from_slice(operands), Vec::new())
    }
}

impl From<Value> for Known {
    fn from(value: Value) -> Self {
        Known::Value(value)
    }
}

impl From<Attr> for Known {
    fn from(constant: Attr) -> Self {
        Known::Constant(constant)
    }
}

impl<K: Into<Known>> From<K> for Folded {
    fn from(result: K) -> Self {
        Folded::results([result])
    }
}

/// The IR as a fold sees it.
pub struct Folder<'a> {
    ir: &'a Ir<'a>,
    /// Values of which the IR does not show the constant, and what each is taken to be.
    assumed: (&'a [Value], &'a [Option<Attr>]),
}

impl<'a> Deref for Folder<'a> {
    type Target = Ir<'a>;

    #[inline]
    fn deref(&self) -> &Ir<'a> {
        self.ir
    }
}

impl<'a> Folder<'a> {
    /// For an analysis that knows more than the IR shows.
    #[inline]
    pub fn assuming(ir: &'a Ir<'a>, values: &'a [Value], constants: &'a [Option<Attr>]) -> Self {
        Self { ir, assumed: (values, constants) }
    }

    /// Folds an op by its own hook, or else by its traits.
    #[inline]
    pub fn fold(&self, op: Op) -> Option<Folded> {
        let own = op.interface(self).and_then(|Fold(hook)| hook(self, op));
        own.or_else(|| fold_commutative(self, op)).or_else(|| fold_idempotent(self, op))
    }

    /// The constant that an operand is known to be.
    pub fn constant(&self, operand: Value) -> Option<Attr> {
        let (values, constants) = self.assumed;
        operand
            .constant(self.ir)
            .or_else(|| *constants.get(values.iter().position(|&value| value == operand)?)?)
    }
}

pub trait Constant: Copy {
    /// The attribute, if this is the result of a constant op.
    fn constant(self, ir: &Ir) -> Option<Attr>;

    /// The value of an integer or index constant, read as signed, if it fits.
    fn constant_int(self, ir: &Ir) -> Option<i64> {
        self.constant(ir)?.int(ir)?.to_i64()
    }

    /// Whether an integer constant is not zero.
    fn constant_bool(self, ir: &Ir) -> Option<bool> {
        self.constant(ir)?.int(ir).map(|value| !value.is_zero())
    }
}

impl Constant for Value {
    fn constant(self, ir: &Ir) -> Option<Attr> {
        let op = self.defining_op(ir).filter(|op| op.has(ir, Trait::ConstantLike))?;
        self.remembered_constant(ir, || constant_of(ir, op))
    }
}

#[inline(never)]
fn constant_of(ir: &Ir, op: Op) -> Option<Attr> {
    let Fold(hook) = op.interface(ir)?;
    match hook(&Folder::assuming(ir, &[], &[]), op)? {
        Folded::Results(results) if let [Known::Constant(constant)] = results[..] => Some(constant),
        _ => None,
    }
}

impl Constant for Known {
    fn constant(self, ir: &Ir) -> Option<Attr> {
        match self {
            Known::Value(value) => value.constant(ir),
            Known::Constant(constant) => Some(constant),
        }
    }
}

/// Folds an op by its own hook, or else by its traits.
pub fn fold(ir: &Ir, op: Op) -> Option<Folded> {
    Folder::assuming(ir, &[], &[]).fold(op)
}

/// Moves constants to the right, so that folds and patterns need look only there.
fn fold_commutative(ir: &Ir, op: Op) -> Option<Folded> {
    let is_constant = |value: &Value| value.defining_op(ir).is_some_and(|op| op.has(ir, Trait::ConstantLike));
    if !op.has(ir, Trait::Commutative) || op.operand_slice(ir).is_sorted_by_key(is_constant) {
        return None;
    }
    let (constants, others): (List<Value>, List<Value>) =
        op.operand_slice(ir).iter().copied().partition(is_constant);
    Some(Folded::operands(&[others, constants].concat()))
}

fn fold_idempotent(ir: &Ir, op: Op) -> Option<Folded> {
    match *op.operand_slice(ir) {
        _ if !op.has(ir, Trait::Idempotent) => None,
        [inner] => (inner.defining_op(ir)?.kind(ir) == op.kind(ir)).then(|| inner.into()),
        [lhs, rhs] => (lhs == rhs).then(|| lhs.into()),
        _ => None,
    }
}

/// What any fold does.
pub(crate) const LAW: &str =
    "An op  =>  a constant, a value that is there already, or a plainer form of itself";
