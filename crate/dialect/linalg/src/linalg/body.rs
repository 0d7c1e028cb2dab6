//! What the named ops compute at each point of their loops.

use std::ops::{Add, Mul, Sub};

use irlab_base::arith::Constant;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;

use super::arithmetic::{Casting, Function, convert, float};
use super::{LoopIndex, Yield};

/// The new element of the output, in terms of the element of each operand. The output's is the last.
#[derive(Clone, Copy)]
pub enum Body {
    /// The function of all inputs.
    Function(Function),
    Formula {
        operands: usize,
        compute: fn(&mut dyn FnMut() -> Scalar) -> Scalar,
    },
}

/// Makes a [`Body`] from a closure with a parameter for each operand.
macro_rules! formula {
    (|$($operand:ident),+| $value:expr) => {
        Body::Formula {
            operands: [$(stringify!($operand)),+].len(),
            compute: |next| {
                $(let $operand = next();)+
                $value
            },
        }
    };
}

pub const INPUT: Body = formula!(|input, _old| input);
pub const CONVERTED_INPUT: Body = formula!(|input, _old| cast(input));
pub const PRODUCT: Body = formula!(|a, b, acc| acc + cast(a) * cast(b));
pub const QUANTIZED: Body = formula!(|a, b, za, zb, acc| acc + (cast(a) - cast(za)) * (cast(b) - cast(zb)));
pub const SUM: Body = formula!(|a, _window, acc| acc + cast(a));
pub const MAX: Body = formula!(|a, _window, acc| acc.with(Function::MaxSigned, cast(a)));
pub const MIN: Body = formula!(|a, _window, acc| acc.with(Function::MinSigned, cast(a)));
pub const UNSIGNED_MAX: Body = formula!(|a, _window, acc| acc.with(Function::MaxUnsigned, cast_unsigned(a)));
pub const UNSIGNED_MIN: Body = formula!(|a, _window, acc| acc.with(Function::MinUnsigned, cast_unsigned(a)));
pub const RANDOM: Body = formula!(|min, max, seed, _old| random(min, max, seed));

/// Two steps of a linear congruential generator, one for each loop, scaled to lie between the bounds.
fn random(min: Scalar, max: Scalar, seed: Scalar) -> Scalar {
    const ABOUT_ONE_IN_2_TO_THE_32: f64 = 2.3283064e-10;
    let int = |value: Scalar| Scalar::Convert(Box::new(value), Target::I32);
    let double = |value: Scalar| Scalar::Convert(Box::new(value), Target::F64);
    let step = |state: Scalar| state * int(Scalar::Integer(1103515245)) + int(Scalar::Integer(12345));

    let first = step(int(Scalar::LoopIndex(0)) + seed);
    let second = step(int(Scalar::LoopIndex(1)) + first);
    let positive = double(Scalar::Integer(i32::MAX.into())) + double(second);
    let scale = (max - min.clone()) * Scalar::Float(ABOUT_ONE_IN_2_TO_THE_32);
    cast(positive * scale + min)
}

/// A computation that has no types yet.
#[derive(Clone)]
pub enum Scalar {
    /// The element of the operand at this position.
    Element(usize),
    Integer(i64),
    Float(f64),
    LoopIndex(usize),
    Apply(Function, Vec<Scalar>),
    Convert(Box<Scalar>, Target),
}

/// The type that a value is converted to.
#[derive(Clone, Copy)]
pub enum Target {
    Output,
    /// The same, with an integer read as unsigned whatever the op says.
    UnsignedOutput,
    I32,
    F64,
}

fn cast(value: Scalar) -> Scalar {
    Scalar::Convert(Box::new(value), Target::Output)
}

fn cast_unsigned(value: Scalar) -> Scalar {
    Scalar::Convert(Box::new(value), Target::UnsignedOutput)
}

impl Add for Scalar {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(Function::Add, other)
    }
}

impl Sub for Scalar {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(Function::Sub, other)
    }
}

impl Mul for Scalar {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.with(Function::Mul, other)
    }
}

impl Scalar {
    fn with(self, function: Function, other: Self) -> Self {
        Self::Apply(function, vec![self, other])
    }

    fn build(&self, rw: &mut Rewriter, elements: &[Value], casting: Casting) -> Result<Value> {
        let double = rw.float_type(FloatFormat::F64);
        match self {
            &Self::Element(position) => Ok(elements[position]),
            &Self::Integer(value) => Ok(rw.value(Constant::new(rw.int_attr(rw.int_type(64), value)))),
            &Self::Float(value) => Ok(float(rw, double, value)),
            &Self::LoopIndex(position) => Ok(rw.value(LoopIndex::new(rw, position))),
            Self::Apply(function, operands) => {
                let operands = operands.iter().map(|operand| operand.build(rw, elements, casting));
                let operands = operands.collect::<Result<_>>()?;
                function.build(rw, operands)
            }
            Self::Convert(value, target) => {
                let value = value.build(rw, elements, casting)?;
                let output = elements[elements.len() - 1].ty(rw);
                match target {
                    Target::Output => convert(rw, value, output, casting),
                    Target::UnsignedOutput => convert(rw, value, output, Casting::Unsigned),
                    Target::I32 => convert(rw, value, rw.int_type(32), casting),
                    Target::F64 => convert(rw, value, double, casting),
                }
            }
        }
    }
}

impl Body {
    /// How many operands its op has, with the output.
    pub fn operands(self) -> usize {
        match self {
            Self::Function(function) => function.arity() + 1,
            Self::Formula { operands, .. } => operands,
        }
    }

    fn scalar(self) -> Scalar {
        match self {
            Self::Function(function) => {
                Scalar::Apply(function, (0..function.arity()).map(Scalar::Element).collect())
            }
            Self::Formula { compute, .. } => {
                let mut positions = 0..;
                compute(&mut || Scalar::Element(positions.next().unwrap_or_default()))
            }
        }
    }

    /// Gives a region its block, with an argument of each of these types.
    pub fn build(
        self,
        rw: &mut Rewriter,
        region: Region,
        elements: &[Type],
        casting: Casting,
    ) -> Result<Block> {
        let block = rw.append_block(region, elements);
        let place = rw.place();
        rw.set_place(Place::End(block));
        let result = self.scalar().build(rw, &block.arguments(rw), casting);
        rw.create(Yield::of(result.iter().copied()));
        rw.set_place(place);
        result.map(|_| block)
    }

    /// Whether a block computes just this, as it was built or as folds have left it.
    pub fn is_computed_by(self, ir: &Ir, block: Block, casting: Casting) -> bool {
        let elements = ir.types(block.argument_slice(ir));
        let is_plain = |op: Op| op.has(ir, Trait::NoMemoryEffect) && op.dictionary(ir).is_none();
        if elements.len() != self.operands() || !block.ops(ir).all(is_plain) {
            return false;
        }
        let mut scratch = Rewriter::new(ir.cx());
        let region = scratch.create_region();
        let Ok(model) = self.build(&mut scratch, region, &elements, casting) else { return false };
        let Some((end, model_end)) = block.last(ir).zip(model.last(&scratch)) else { return false };
        if is_same_op((ir, block), end, &scratch, model_end) {
            return true;
        }
        for op in Vec::from_iter(model.ops(&scratch)) {
            if !op.has(&scratch, Trait::ConstantLike) {
                let _ = scratch.fold_op(op);
            }
        }
        is_same_op((ir, block), end, &scratch, model_end)
    }
}

/// Whether an op of a block computes what one of a model does. It recurses no deeper than the model.
fn is_same_op((ir, block): (&Ir, Block), op: Op, model: &Ir, wanted: Op) -> bool {
    let is_same_value = |(&value, &wanted): (&Value, &Value)| match wanted.defining_op(model) {
        None => block.argument_slice(ir).get(wanted.position(model)) == Some(&value),
        Some(wanted) => value.defining_op(ir).is_some_and(|op| is_same_op((ir, block), op, model, wanted)),
    };
    let operands = op.operand_slice(ir);
    let wanted_operands = wanted.operand_slice(model);
    let is_in_order = || operands.iter().zip(wanted_operands).all(is_same_value);
    let is_swapped =
        || op.has(ir, Trait::Commutative) && operands.iter().rev().zip(wanted_operands).all(is_same_value);
    op.kind(ir) == wanted.kind(model)
        && op.properties(ir) == wanted.properties(model)
        && op.result_types(ir) == wanted.result_types(model)
        && operands.len() == wanted_operands.len()
        && (is_in_order() || is_swapped())
}
