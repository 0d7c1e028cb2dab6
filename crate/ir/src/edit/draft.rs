//! Making an op of a known kind in one expression.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::builtin::TypeAttr;
use crate::definition::identity;
use crate::{
    Arity, Attr, Block, Builder, Context, Declared, List, Name, Op, OpState, Role, Slot, Type, TypedOp, Value,
};

/// A value that a property can be set to.
pub trait IntoAttr {
    fn into_attr(self, cx: &Context) -> Attr;
}

impl IntoAttr for Attr {
    fn into_attr(self, _: &Context) -> Attr {
        self
    }
}

impl IntoAttr for Name {
    fn into_attr(self, cx: &Context) -> Attr {
        cx.string_attr(self)
    }
}

impl IntoAttr for Type {
    fn into_attr(self, cx: &Context) -> Attr {
        TypeAttr { value: self }.intern(cx)
    }
}

/// An op that is yet to be made. It borrows nothing, so it can be put together inside the call:
/// `builder.create(Load::of([buffer]).indices(&indices))`.
///
/// It has a method for each operand and each property, under the name of that field. Regions are made empty.
/// Result types that the definition implies can be left out.
#[must_use]
pub struct Draft<T: TypedOp>(T::Setters);

/// The methods that set the fields of an op or of a family. Each such type wraps, and dereferences to, that of
/// the family that it extends. The innermost is [`NoSetters`].
pub trait Setters<T> {
    fn wrap(inner: NoSetters<T>) -> Self;
    fn innermost(&mut self) -> &mut NoSetters<T>;
}

/// What a draft holds.
pub struct NoSetters<T>(Parts, PhantomData<T>);

type MakeAttr = Box<dyn FnOnce(&Context) -> Attr>;

#[derive(Default)]
struct Parts {
    operands: List<Value>,
    /// How many operands each field has, as far as they are given.
    sizes: List<i64>,
    results: Option<List<Type>>,
    successors: List<Block>,
    attributes: Vec<(&'static str, MakeAttr)>,
    extra_regions: usize,
}

impl Parts {
    fn set_operands(&mut self, field: usize, values: &[Value]) {
        if self.sizes.len() <= field {
            self.sizes.resize(field + 1, 0);
        }
        let start = self.sizes[..field].iter().sum::<i64>() as usize;
        self.operands.drain(start..start + self.sizes[field] as usize);
        self.operands.insert_from_slice(start, values);
        self.sizes[field] = values.len() as i64;
    }
}

impl<T> Setters<T> for NoSetters<T> {
    fn wrap(inner: Self) -> Self {
        inner
    }

    fn innermost(&mut self) -> &mut Self {
        self
    }
}

/// Each of these empties the draft that it is called on, and gives the one to go on with.
impl<T: TypedOp> NoSetters<T> {
    #[doc(hidden)]
    pub fn with_operands(&mut self, field: usize, values: &[Value]) -> Draft<T> {
        self.0.set_operands(field, values);
        Draft::from_parts(std::mem::take(&mut self.0))
    }

    #[doc(hidden)]
    pub fn with_property(&mut self, name: &'static str, value: impl IntoAttr + 'static) -> Draft<T> {
        Draft::<T>::from_parts(std::mem::take(&mut self.0)).with(name, value)
    }
}

impl<T: TypedOp> Deref for Draft<T> {
    type Target = T::Setters;

    fn deref(&self) -> &T::Setters {
        &self.0
    }
}

impl<T: TypedOp> DerefMut for Draft<T> {
    fn deref_mut(&mut self) -> &mut T::Setters {
        &mut self.0
    }
}

impl<T: TypedOp> Draft<T> {
    /// A draft with one value for each of the first operand fields, or with all the operands of an
    /// op that has at most one field of unfixed size.
    pub fn new(operands: impl IntoIterator<Item = Value>) -> Self {
        let operands: List<Value> = operands.into_iter().collect();
        Self::from_parts(Parts { sizes: List::from_elem(1, operands.len()), operands, ..Parts::default() })
    }

    fn from_parts(parts: Parts) -> Self {
        Self(Setters::wrap(NoSetters(parts, PhantomData)))
    }

    fn parts(&mut self) -> &mut Parts {
        &mut self.0.innermost().0
    }

    /// Adds the values of the next operand field, for code that serves several kinds of op.
    pub fn next_field(mut self, values: &[Value]) -> Self {
        let parts = self.parts();
        parts.set_operands(parts.sizes.len(), values);
        self
    }

    /// Sets a property by its name in MLIR, for code that serves several kinds of op.
    pub fn with(mut self, name: &'static str, value: impl IntoAttr + 'static) -> Self {
        self.parts().attributes.push((name, Box::new(|cx| value.into_attr(cx))));
        self
    }

    pub fn results(mut self, types: &[Type]) -> Self {
        self.parts().results = Some(List::from_slice(types));
        self
    }

    pub fn result(self, ty: Type) -> Self {
        self.results(&[ty])
    }

    pub fn successors(mut self, blocks: &[Block]) -> Self {
        self.parts().successors.extend_from_slice(blocks);
        self
    }

    /// Sets how many regions the field of unfixed size has.
    pub fn regions(mut self, count: usize) -> Self {
        self.parts().extra_regions = count;
        self
    }
}

impl Builder<'_> {
    /// Makes an op at the current place, with the current location.
    pub fn create<T: TypedOp>(&mut self, mut draft: Draft<T>) -> T {
        T::wrap(self.create_parts(T::NAME, const { identity(T::NAME) }, std::mem::take(draft.parts())))
    }

    /// Makes an op that has one result, and gives that.
    pub fn value<T: TypedOp>(&mut self, draft: Draft<T>) -> Value {
        self.create(draft).into().result_at(self, 0)
    }

    fn create_parts(&mut self, name: &str, identity: u64, parts: Parts) -> Op {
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
        let fixed = def.fields(Role::Region).iter().filter(|field| field.arity == Arity::One).count();
        state.regions = (0..fixed + parts.extra_regions).map(|_| self.create_region()).collect();
        state.operands = parts.operands;
        state.successors = parts.successors;
        self.create_op(&state)
    }
}
