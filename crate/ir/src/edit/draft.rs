//! Making an op of a known kind in one expression.

use std::marker::PhantomData;

use crate::definition::identity;
use crate::{Attr, Block, Builder, Context, List, Op, OpState, Role, Slot, Type, TypedOp, Value};

/// A value that a property can be set to.
pub trait IntoAttr {
    fn into_attr(self, cx: &Context) -> Attr;
}

impl IntoAttr for Attr {
    fn into_attr(self, _: &Context) -> Attr {
        self
    }
}

/// An op that is yet to be made. It borrows nothing, so it can be put together inside the call:
/// `builder.create(CmpI::of([lhs, rhs]).with("predicate", predicate))`.
///
/// Regions are made empty. Result types that the definition implies can be left out.
pub struct Draft<T>(Box<Parts>, PhantomData<T>);

type MakeAttr = Box<dyn FnOnce(&Context) -> Attr>;

/// It is boxed and its methods are not generic, since every place that makes an op has their code.
#[derive(Default)]
struct Parts {
    operands: List<Value>,
    sizes: List<i64>,
    results: Option<List<Type>>,
    successors: List<Block>,
    attributes: Vec<(&'static str, MakeAttr)>,
    extra_regions: usize,
}

impl Parts {
    #[inline(never)]
    fn new(operands: &mut dyn Iterator<Item = Value>) -> Box<Self> {
        let mut parts = Box::<Self>::default();
        for operand in operands {
            parts.operands.push(operand);
            parts.sizes.push(1);
        }
        parts
    }

    #[inline(never)]
    fn add_field(&mut self, values: &[Value]) {
        self.operands.extend_from_slice(values);
        self.sizes.push(values.len() as i64);
    }

    #[inline(never)]
    fn set_results(&mut self, types: &[Type]) {
        self.results = Some(types.iter().copied().collect());
    }

    #[inline(never)]
    fn set(&mut self, name: &'static str, value: MakeAttr) {
        self.attributes.push((name, value));
    }
}

impl<T> Draft<T> {
    /// A draft with one value for each of the first operand fields, or with all the operands of an
    /// op that has at most one field of unfixed size.
    pub fn new(operands: impl IntoIterator<Item = Value>) -> Self {
        Self(Parts::new(&mut operands.into_iter()), PhantomData)
    }

    /// Adds the values of the next operand field.
    pub fn field(mut self, values: &[Value]) -> Self {
        self.0.add_field(values);
        self
    }

    pub fn results(mut self, types: &[Type]) -> Self {
        self.0.set_results(types);
        self
    }

    pub fn result(self, ty: Type) -> Self {
        self.results(&[ty])
    }

    pub fn successors(mut self, blocks: &[Block]) -> Self {
        self.0.successors.extend_from_slice(blocks);
        self
    }

    /// Sets a property.
    pub fn with(mut self, name: &'static str, value: impl IntoAttr + 'static) -> Self {
        self.0.set(name, Box::new(|cx| value.into_attr(cx)));
        self
    }

    /// Sets how many regions the field of unfixed size has.
    pub fn regions(mut self, count: usize) -> Self {
        self.0.extra_regions = count;
        self
    }
}

impl Builder<'_> {
    /// Makes an op at the current place, with the current location.
    pub fn create<T: TypedOp>(&mut self, draft: Draft<T>) -> T {
        T::wrap(self.create_parts(T::NAME, const { identity(T::NAME) }, draft.0))
    }

    /// Makes an op that has one result, and gives that.
    pub fn value<T: TypedOp>(&mut self, draft: Draft<T>) -> Value {
        self.create(draft).into().result_at(self, 0)
    }

    #[inline(never)]
    #[expect(clippy::boxed_local, reason = "to unbox it would put a copy in every caller")]
    fn create_parts(&mut self, name: &str, identity: u64, parts: Box<Parts>) -> Op {
        let cx = self.cx();
        let mut state = OpState::new(cx, cx.declared_op(name, identity));
        let def = state.kind.def(cx);
        for (name, value) in parts.attributes {
            state.set(cx, name, value(cx));
        }
        if let Some(property) = def.sizes_property(Role::Operand) {
            let sizes = parts.sizes.iter().copied().chain(std::iter::repeat(0));
            state.properties[property] = Some(cx.int_array(32, sizes.take(def.fields(Role::Operand).len())));
        }
        state.results = parts.results.unwrap_or_else(|| {
            let known = |slot: Slot| match slot.role {
                Role::Property => state.properties[slot.index]?.ty(cx),
                Role::Operand => {
                    let start: i64 = parts.sizes.iter().take(slot.index).sum();
                    parts.operands.get(start as usize).map(|value| value.ty(self))
                }
                _ => None,
            };
            let results = 0..def.fields(Role::Result).len();
            results
                .filter_map(|index| def.implied_type(cx, Slot { role: Role::Result, index }, &known))
                .collect()
        });
        let fixed = def.fields(Role::Region).iter().filter(|field| field.arity == crate::Arity::One).count();
        (0..fixed + parts.extra_regions).for_each(|_| state.regions.push(self.create_region()));
        (state.operands, state.successors) = (parts.operands, parts.successors);
        self.create_op(&state)
    }
}
