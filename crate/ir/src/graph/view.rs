use crate::definition::identity;
use crate::{Ir, Op, OpSpec, Setters};

/// An op seen as one of a kind or of a family, which gives it accessors by name.
pub trait View: Copy + Into<Op> {
    /// Takes it on trust that `op` is one.
    fn wrap(op: Op) -> Self;
}

impl View for Op {
    fn wrap(op: Op) -> Self {
        op
    }
}

/// The view of one kind of op.
pub trait TypedOp: View {
    const NAME: &'static str;
    const SPEC: OpSpec;
    /// The methods by which a [`Draft`](crate::Draft) of it is given its fields.
    type Setters: Setters<Self>;
}

impl Op {
    #[inline]
    pub fn is<T: TypedOp>(self, ir: &Ir) -> bool {
        self.def(ir).identity == const { identity(T::NAME) }
    }

    pub fn cast<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::wrap(self))
    }
}
