//! What an element-wise op does to one element, by the kind of that element.

use irlab_base::arith::{self, IntPredicate};
use irlab_base::formula::{self, Term};
use irlab_kit::prelude::*;

use super::build::create;
use super::signless_type;
use crate::shape::element_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bool,
    /// A signless integer counts as this.
    Signed,
    Unsigned,
    Float,
    Complex,
}

/// An element type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Element {
    pub kind: Kind,
    /// Without a sign.
    pub ty: Type,
    pub width: u32,
}

impl Element {
    pub fn of(cx: &Context, ty: Type) -> Matched<Self> {
        let (scalar, parts) = scalars_of(cx, ty);
        let width = scalar
            .scalar_width(cx)
            .filter(|&width| width > 0)
            .or_miss("its elements are no plain numbers")?;
        let kind = match scalar.float_format(cx) {
            Some(_) if parts == 2 => Kind::Complex,
            Some(_) => Kind::Float,
            None if parts == 2 => return miss("its elements are complex integers"),
            None if width == 1 => Kind::Bool,
            None if ty.reading(cx) == Reading::Unsigned => Kind::Unsigned,
            None => Kind::Signed,
        };
        Ok(Self { kind, ty: signless_type(cx, ty), width: width * parts as u32 })
    }

    /// That of a tensor.
    pub fn in_tensor(ir: &Ir, tensor: Value) -> Matched<Self> {
        Self::of(ir, element_of(ir, tensor))
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Signed | Kind::Unsigned)
    }

    pub fn reading(self) -> Reading {
        if self.kind == Kind::Signed { Reading::Signed } else { Reading::Unsigned }
    }

    pub fn is_complex(self) -> bool {
        self.kind == Kind::Complex
    }

    /// The smallest and the largest integer, wrapped to 64 bits.
    pub fn range(self) -> (i64, i64) {
        let largest = i64::MAX >> (64 - self.width.min(64));
        if self.kind == Kind::Signed { (!largest, largest) } else { (0, largest << 1 | 1) }
    }
}

/// How the result is made from one element of each operand.
#[derive(Clone, Copy)]
pub enum Scalar {
    /// The op is not defined for such elements.
    Lacking,
    /// It is the first operand.
    Same,
    /// By the op of this name.
    By(&'static str),
    Formula(for<'a> fn(&[Term<'a>], Element) -> Term<'a>),
    /// For an op that has to look at its properties or at other types.
    Custom(fn(&mut Rewriter, Op, &[Value]) -> Matched<Value>),
}

/// The interface of an element-wise op.
#[derive(Clone, Copy)]
pub struct ScalarForm {
    pub boolean: Scalar,
    pub signed: Scalar,
    pub unsigned: Scalar,
    pub float: Scalar,
    pub complex: Scalar,
    /// The op of `linalg` that does the same for floats.
    pub named: Option<&'static str>,
}

impl ScalarForm {
    pub const NONE: Self = Self::always(Scalar::Lacking);

    pub const fn always(scalar: Scalar) -> Self {
        Self {
            boolean: scalar,
            signed: scalar,
            unsigned: scalar,
            float: scalar,
            complex: scalar,
            named: None,
        }
    }

    pub const fn booleans(self, boolean: Scalar) -> Self {
        Self { boolean, ..self }
    }

    pub const fn integers(self, scalar: Scalar) -> Self {
        Self { boolean: scalar, signed: scalar, unsigned: scalar, ..self }
    }

    pub const fn unsigned(self, unsigned: Scalar) -> Self {
        Self { unsigned, ..self }
    }

    pub const fn floats(self, float: Scalar) -> Self {
        Self { float, ..self }
    }

    pub const fn complex(self, complex: Scalar) -> Self {
        Self { complex, ..self }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { named: Some(name), ..self }
    }

    /// Makes an element of the result of `op` from signless operands, which are `elements`.
    pub fn emit(&self, rw: &mut Rewriter, op: Op, elements: Element, operands: &[Value]) -> Matched<Value> {
        let scalar = match elements.kind {
            Kind::Bool => self.boolean,
            Kind::Signed => self.signed,
            Kind::Unsigned => self.unsigned,
            Kind::Float => self.float,
            Kind::Complex => self.complex,
        };
        match scalar {
            Scalar::Lacking => miss("it is not defined for such elements"),
            Scalar::Same => Ok(operands[0]),
            Scalar::By(name) => {
                let ty = operands[operands.len() - 1].ty(rw);
                Ok(create(rw, name, operands, &[ty]).result_at(rw, 0))
            }
            Scalar::Formula(body) => formula::compute(rw, operands, &|terms| body(terms, elements)),
            Scalar::Custom(make) => make(rw, op, operands),
        }
    }
}

pub const fn by<T: TypedOp>() -> Scalar {
    Scalar::By(T::NAME)
}

/// The form of an op that is `T` for floats, and is defined for nothing else.
pub const fn on_floats<T: TypedOp>() -> ScalarForm {
    ScalarForm::NONE.floats(by::<T>())
}

/// The same for integers and booleans.
pub const fn on_integers<T: TypedOp>() -> ScalarForm {
    ScalarForm::NONE.integers(by::<T>())
}

/// Lists the [`ScalarForm`] of each op as `FORMS`, for a bundle to attach.
macro_rules! scalar_forms {
    ($($op:ty => $form:expr;)*) => {
        pub const FORMS: &[Attachment] = &[$(Attachment::to_op::<$op>(&$form)),*];
    };
}
pub(crate) use scalar_forms;

/// Makes one element of the result of an element-wise op. Its last operand says which kind of element it works on.
pub fn compute_element(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Matched<Value> {
    let form: &ScalarForm = op.interface(rw).or_miss("it is not element-wise")?;
    let last = op.operand(rw, operands.len() - 1);
    form.emit(rw, op, Element::in_tensor(rw, last)?, operands)
}

/// Makes a formula of some values.
pub fn compute<const N: usize>(
    rw: &mut Rewriter,
    values: [Value; N],
    body: impl for<'a> Fn([Term<'a>; N]) -> Term<'a>,
) -> Matched<Value> {
    formula::compute(rw, &values, &|terms| body(std::array::from_fn(|index| terms[index])))
}

pub fn select(rw: &mut Rewriter, condition: Value, if_true: Value, if_false: Value) -> Value {
    rw.value(arith::Select::of([condition, if_true, if_false]))
}

pub fn compare(rw: &mut Rewriter, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
    rw.value(arith::CmpI::new(predicate, lhs, rhs))
}

/// An integer of one width as one of another.
pub fn resize(x: Term<'_>, from: u32, to: u32, reading: Reading) -> Term<'_> {
    match from.cmp(&to) {
        std::cmp::Ordering::Equal => x,
        std::cmp::Ordering::Greater => x.cast_to_int::<arith::TruncI>(to),
        std::cmp::Ordering::Less if reading == Reading::Signed => x.cast_to_int::<arith::ExtSI>(to),
        std::cmp::Ordering::Less => x.cast_to_int::<arith::ExtUI>(to),
    }
}

/// 1 / (1 + exp(-x))
pub fn sigmoid<'a>(x: &[Term<'a>], _: Element) -> Term<'a> {
    let one = x[0].float(1.0);
    one / ((-x[0]).exp() + one)
}

/// Inverts each bit.
pub fn invert<'a>(x: &[Term<'a>], _: Element) -> Term<'a> {
    x[0].xori(x[0].int(-1))
}

/// The op `T`, which gives a real number for a complex one.
pub fn part<T: TypedOp>(x: Term<'_>) -> Term<'_> {
    x.try_make(|rw| {
        let ty = x.value.ty(rw).get::<ComplexType>(rw)?.element;
        Some(rw.value(Draft::<T>::new([x.value]).result(ty)))
    })
}
