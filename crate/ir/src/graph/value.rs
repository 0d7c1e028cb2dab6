use crate::{Attr, Block, Id, Ir, List, Loc, Name, Op, Owner, Region, Type, TypedOp, Use, Value};

impl Value {
    #[inline]
    pub fn ty(self, ir: &Ir) -> Type {
        ir.values[self].ty
    }

    #[inline]
    pub fn owner(self, ir: &Ir) -> Owner {
        ir.values[self].owner
    }

    /// Its place among the results of its op, or the arguments of its block.
    pub fn position(self, ir: &Ir) -> usize {
        ir.values[self].index as usize
    }

    #[inline]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        match self.owner(ir) {
            Owner::Op(op) => Some(op),
            _ => None,
        }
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
        let own = ir.values[self].loc.map(|id| ir.argument_locs[id]);
        own.or_else(|| Some(self.defining_op(ir)?.loc(ir))).unwrap_or_default()
    }

    /// The constant that it is. `find` works that out from its op, when that is new or has changed.
    #[inline]
    pub fn remembered_constant(self, ir: &Ir, find: impl FnOnce() -> Option<Attr>) -> Option<Attr> {
        let known = &ir.values[self].constant;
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
    pub fn types(&self, values: &[Value]) -> List<Type> {
        values.iter().map(|value| value.ty(self)).collect()
    }
}
