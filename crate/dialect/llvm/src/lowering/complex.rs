//! Complex numbers as structs of their two parts.

use irlab_base::complex::*;
use irlab_base::formula::allows_approximation;
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef};

use super::emit::Emitter;
use super::math::{flagged, float_constant};
use super::types::LlvmTypes;
use crate::llvm;

pub const PASS: PassDef = PassDef::new(
    "convert-complex-to-llvm",
    "Lower complex numbers, and the four operations on them, to LLVM structs.",
    |cx, options| super::prepare(cx, options, &["complex"]),
)
.titled("ConvertComplexToLLVMPass")
.with_options(&[OptionDef::new(
    "complex-range",
    OptionKind::Choice(&["improved", "basic", "none"]),
    "improved",
    "`improved` scales a division or an absolute value so that it overflows less; `basic` and `none` do not.",
)])
.lowering(&[Constant::NAME, Create::NAME, Im::NAME, Re::NAME], super::LLVM);

type Parts = [Value; 2];

fn parts(e: &mut Emitter, number: Value) -> Matched<Parts> {
    let part = part_type(e, number.ty(e));
    require(part.is_some_and(|part| llvm::is_float(e, part)), "LLVM cannot compute with this float type")?;
    let pair = e.operand(number)?;
    Ok([0, 1].map(|index| e.extract(pair, &[index])))
}

/// Makes arithmetic on floats, with the flags of the op that it stands for.
struct Floats<'e, 'a, 'c> {
    e: &'e mut Emitter<'a, 'c>,
    like: Op,
}

impl Floats<'_, '_, '_> {
    fn apply<T: TypedOp>(&mut self, operands: [Value; 2]) -> Value {
        let ty = operands[0].ty(self.e);
        flagged(self.e, self.like, T::NAME, &operands, ty)
    }

    /// The sum or the difference `T` of two products.
    fn combine<T: TypedOp>(&mut self, factors: [[Value; 2]; 2]) -> Value {
        let products = factors.map(|pair| self.apply::<llvm::FMul>(pair));
        self.apply::<T>(products)
    }
}

/// Whether the squares of an op's parts must be kept from overflowing or vanishing.
fn must_scale(rw: &mut Rewriter, op: Op) -> Matched<bool> {
    Ok(!rw.converter::<LlvmTypes>()?.settings.basic_complex_range && !allows_approximation(rw, op))
}

/// The larger of the absolute values of two floats, and both floats divided by it.
fn scale(e: &mut Emitter, parts: Parts) -> (Value, Parts) {
    let ty = parts[0].ty(e);
    let sizes = parts.map(|part| e.named("llvm.intr.fabs", &[part], ty, &[]));
    let larger = e.named("llvm.intr.maximum", &sizes, ty, &[]);
    (larger, parts.map(|part| e.make(llvm::FDiv::of([part, larger]))))
}

fn scaled_abs(e: &mut Emitter, parts: Parts) -> Value {
    let ty = parts[0].ty(e);
    let (larger, ratios) = scale(e, parts);
    let squares = ratios.map(|ratio| e.make(llvm::FMul::of([ratio, ratio])));
    let sum = e.make(llvm::FAdd::of(squares));
    // The sum is at most 2. For zero and for infinity it is NaN, which `minnum` drops.
    let two = float_constant(e, ty, 2.0);
    let norm = e.named("llvm.intr.minnum", &[sum, two], ty, &[]);
    let root = e.named("llvm.intr.sqrt", &[norm], ty, &[]);
    e.make(llvm::FMul::of([larger, root]))
}

fn lower_binary(rw: &mut Rewriter, op: Op, compute: &dyn Fn(&mut Floats, Parts, Parts) -> Parts) -> Matched {
    let e = &mut Emitter::new(rw)?;
    let lhs = parts(e, op.operand(e, 0))?;
    let rhs = parts(e, op.operand(e, 1))?;
    let ty = e.type_of(op.result_at(e, 0))?;
    let mut pair = e.poison(ty);
    let [re, im] = compute(&mut Floats { e, like: op }, lhs, rhs);
    e.insert(&mut pair, &[0], re);
    e.insert(&mut pair, &[1], im);
    rw.replace(op, [pair])
}

fn lower_part(rw: &mut Rewriter, op: Op, index: i64) -> Matched {
    let e = &mut Emitter::new(rw)?;
    let pair = e.operand(op.operand(e, 0))?;
    let part = e.extract(pair, &[index]);
    rw.replace(op, [part])
}

patterns!(
    /// complex.constant  =>  llvm.mlir.constant
    fn lower_complex_constant(rw: &mut Rewriter, op: Constant) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let ty = e.type_of(op.result(e))?;
        let value = op.attribute(e, "value").or_miss("it has no value")?;
        rw.replace_with(op, llvm::Constant::new(ty, value))
    }

    /// create(a, b)  =>  the struct {a, b}
    fn lower_complex_create(rw: &mut Rewriter, op: Create) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let ty = e.type_of(op.result(e))?;
        let operands = e.operands(&op.operands(e))?;
        let mut pair = e.poison(ty);
        for (index, part) in (0..).zip(operands) {
            e.insert(&mut pair, &[index], part);
        }
        rw.replace(op, [pair])
    }

    /// re(z)  =>  the first field of z
    fn lower_complex_re(rw: &mut Rewriter, op: Re) -> Matched {
        lower_part(rw, op.op(), 0)
    }

    /// im(z)  =>  the second field of z
    fn lower_complex_im(rw: &mut Rewriter, op: Im) -> Matched {
        lower_part(rw, op.op(), 1)
    }

    /// abs(a + bi)  =>  sqrt(aa + bb)
    fn lower_complex_abs(rw: &mut Rewriter, op: Abs) -> Matched {
        let is_scaled = must_scale(rw, op.op())?;
        let e = &mut Emitter::new(rw)?;
        let [a, b] = parts(e, op.operand(e, 0))?;
        if is_scaled {
            let length = scaled_abs(e, [a, b]);
            return rw.replace(op, [length]);
        }
        let norm = Floats { e, like: op.op() }.combine::<llvm::FAdd>([[a, a], [b, b]]);
        let root = e.named("llvm.intr.sqrt", &[norm], norm.ty(e), &[]);
        rw.replace(op, [root])
    }

    /// (a + bi) + (c + di)  =>  (a + c) + (b + d)i
    fn lower_complex_add(rw: &mut Rewriter, op: Add) -> Matched {
        lower_binary(rw, op.op(), &|f, [a, b], [c, d]| {
            [[a, c], [b, d]].map(|pair| f.apply::<llvm::FAdd>(pair))
        })
    }

    /// (a + bi) - (c + di)  =>  (a - c) + (b - d)i
    fn lower_complex_sub(rw: &mut Rewriter, op: Sub) -> Matched {
        lower_binary(rw, op.op(), &|f, [a, b], [c, d]| {
            [[a, c], [b, d]].map(|pair| f.apply::<llvm::FSub>(pair))
        })
    }

    /// (a + bi) * (c + di)  =>  (ca - db) + (bc + ad)i
    fn lower_complex_mul(rw: &mut Rewriter, op: Mul) -> Matched {
        lower_binary(rw, op.op(), &|f, [a, b], [c, d]| {
            [f.combine::<llvm::FSub>([[c, a], [d, b]]), f.combine::<llvm::FAdd>([[b, c], [a, d]])]
        })
    }

    /// (a + bi) / (c + di)  =>  ((ac + bd) + (bc - ad)i) / (cc + dd)
    fn lower_complex_div(rw: &mut Rewriter, op: Div) -> Matched {
        let is_scaled = must_scale(rw, op.op())?;
        lower_binary(rw, op.op(), &|f, [a, b], [c, d]| {
            let [p, q] = if is_scaled { scale(f.e, [c, d]).1 } else { [c, d] };
            let norm = f.combine::<llvm::FAdd>([[c, p], [d, q]]);
            let re = f.combine::<llvm::FAdd>([[a, p], [b, q]]);
            let im = f.combine::<llvm::FSub>([[b, p], [a, q]]);
            [re, im].map(|part| f.apply::<llvm::FDiv>([part, norm]))
        })
    }
);
