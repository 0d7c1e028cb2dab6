use super::{ArgumentData, Source};
use crate::{Attr, Block, Id, Ir, List, Loc, Name, Op, Owner, Region, Type, TypedOp, Use, Value};

impl Value {
    #[inline]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.values[self].ty
    }

    #[inline]
    pub fn owner(self, ir: &Ir) -> Owner {
        match ir.values[self].source {
            Source::Result(op, _) => Owner::Op(op),
            Source::Argument(id) => ir.arguments[id].block.map_or(Owner::Nothing, Owner::Block),
        }
    }

    /// Its place among the results of its op, or the arguments of its block.
    pub fn position(self, ir: &Ir) -> usize {
        match ir.values[self].source {
            Source::Result(op, _) => self.index() - ir.ops[op].results.indices().start,
            Source::Argument(id) => ir.arguments[id].position as usize,
        }
    }

    #[inline]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        if let Source::Result(op, _) = ir.values[self].source { Some(op) } else { None }
    }

    /// The defining op, if it is a `T`.
    pub fn producer<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// The block in which the value is defined.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.owner(ir) {
            Owner::Op(op) => op.block(ir),
            Owner::Block(block) => Some(block),
            Owner::Nothing => None,
        }
    }

    pub fn region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The name that it had in the source, if names are kept.
    pub fn name(self, ir: &Ir) -> Option<Name> {
        ir.value_names.get(self)
    }

    pub fn loc(self, ir: &Ir) -> Loc {
        match ir.values[self].source {
            Source::Result(op, _) => op.loc(ir),
            Source::Argument(id) => ir.arguments[id].loc,
        }
    }

    /// The constant that it is. `find` works that out from its op, when that is new or has changed.
    #[inline]
    pub fn remembered_constant(self, ir: &Ir, find: impl FnOnce() -> Option<Attr>) -> Option<Attr> {
        let Source::Result(_, known) = &ir.values[self].source else { return None };
        known.get().or_else(|| find().inspect(|&found| known.set(Some(found))))
    }

    /// Its uses, the newest first.
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        ir.operands.of(self).map(|id| {
            let op = ir.operands.user(id);
            Use { op, index: id.index() - ir.ops[op].operands.indices().start }
        })
    }

    /// The op of each use.
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        ir.operands.of(self).map(|id| ir.operands.user(id))
    }

    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        ir.operands.first(self).is_some()
    }

    pub fn has_one_use(self, ir: &Ir) -> bool {
        ir.operands.of(self).take(2).count() == 1
    }
}

impl Ir<'_> {
    pub(crate) fn forget_constant(&self, value: Value) {
        if let Source::Result(_, known) = &self.values[value].source {
            known.set(None);
        }
    }

    /// Changes a value that is no result.
    pub(crate) fn update_argument(&mut self, value: Value, update: impl FnOnce(&mut ArgumentData)) {
        if let Source::Argument(id) = self.values[value].source {
            update(&mut self.arguments[id]);
        }
    }

    pub fn types(&self, values: &[Value]) -> List<Type> {
        values.iter().map(|value| value.ty(self)).collect()
    }
}
