//! Mathematical functions as LLVM's intrinsics.

use irlab_base::arith::FastMath;
use irlab_base::formula::allows_approximation;
use irlab_base::math::*;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_structured::vector::{dims, vector_or_scalar};

use super::elementwise::{by_rows, lower_elementwise};
use super::emit::Emitter;
use crate::llvm::{self, ArrayType, StructType};

/// The masks of `llvm.is.fpclass`.
const NAN: i64 = 0b11;
const FINITE: i64 = 0b1_1111_1000;

/// Makes an op of LLVM with the `fastmath` flags of `like`.
pub fn flagged(e: &mut Emitter, like: Op, name: &str, operands: &[Value], ty: Type) -> Value {
    let flags = like.property::<FastMath>(e, "fastmath");
    let property = flags.map(|flags| ("fastmathFlags", llvm::FastMath::from(flags).intern(e)));
    e.named(name, operands, ty, property.as_slice())
}

pub fn float_constant(e: &mut Emitter, ty: Type, value: f64) -> Value {
    let bits = lane(e, ty).float_format(e).map(|format| Float::from_f64(format, value).to_int_bits());
    match bits.and_then(|bits| from_lanes(e, ty, List::from_iter([bits]))) {
        Some(attr) => e.make(llvm::Constant::new(ty, attr)),
        None => e.poison(ty),
    }
}

pub fn has_llvm_floats(ir: &Ir, op: Op) -> Matched {
    require(
        llvm::is_float(ir, lane(ir, op.operand(ir, 0).ty(ir))),
        "LLVM cannot compute with this float type",
    )
}

/// `pow(|x|, n)`, with the sign of `x` if `n` is odd. It computes in at least `f64`, which holds any `i32`.
fn integer_power(e: &mut Emitter, x: Value, n: Value) -> Matched<Value> {
    let ty = x.ty(e);
    let is_narrow = lane_width(e, ty) < Some(64);
    let double = e.float_type(FloatFormat::F64);
    let wide = if is_narrow { vector_or_scalar(e, &dims(e, ty), double) } else { ty };
    let mut base = e.named("llvm.intr.fabs", &[x], ty, &[]);
    if is_narrow {
        base = e.make(llvm::FPExt::of([base]).result(wide));
    }
    let exponent = e.make(llvm::SIToFP::of([n]).result(wide));
    let mut magnitude = e.named("llvm.intr.pow", &[base, exponent], wide, &[]);
    if is_narrow {
        magnitude = e.make(llvm::FPTrunc::of([magnitude]).result(ty));
    }
    let signed = e.named("llvm.intr.copysign", &[magnitude, x], ty, &[]);
    let one = e.constant(n.ty(e), 1)?;
    let lowest_bit = e.make(llvm::And::of([n, one]));
    let is_odd = e.make(llvm::ICmp::new(llvm::IntPredicate::Eq, lowest_bit, one));
    Ok(e.make(llvm::Select::of([is_odd, signed, magnitude])))
}

patterns!(
    /// A function  =>  the intrinsic of that name
    #[roots(
        AbsF, Acos, Asin, Atan, Atan2, Ceil, CopySign, Cos, Cosh, CtPop, Exp, Exp2, Floor, Fma, Log, Log10,
        Log2, PowF, Round, RoundEven, Sin, Sinh, Sqrt, Tan, Tanh, Trunc
    )]
    fn lower_to_intrinsic(rw: &mut Rewriter, op: Op) -> Matched {
        let name = match op.name(rw).trim_start_matches("math.") {
            "absf" => "fabs",
            "powf" => "pow",
            same => same,
        };
        lower_elementwise(&mut Emitter::new(rw)?, op, &["llvm.intr.", name].concat())
    }

    /// absi, ctlz, cttz, isnan or isfinite  =>  an intrinsic that is told what to look for
    #[roots(AbsI, Ctlz, Cttz, IsNaN, IsFinite)]
    fn lower_with_setting(rw: &mut Rewriter, op: Op) -> Matched {
        let class = |mask| {
            has_llvm_floats(rw, op)?;
            Ok(("llvm.intr.is.fpclass", ("bit", rw.int_attr(rw.int_type(32), mask))))
        };
        let (name, setting) = match op.name(rw) {
            AbsI::NAME => ("llvm.intr.abs", ("is_int_min_poison", rw.bool_attr(false))),
            Ctlz::NAME => ("llvm.intr.ctlz", ("is_zero_poison", rw.bool_attr(false))),
            Cttz::NAME => ("llvm.intr.cttz", ("is_zero_poison", rw.bool_attr(false))),
            IsNaN::NAME => class(NAN)?,
            _ => class(FINITE)?,
        };
        by_rows(&mut Emitter::new(rw)?, op, &mut |e, operands, ty| {
            Ok(e.named(name, &operands, ty, &[setting]))
        })
    }

    /// fpowi  =>  pow, or if `fastmath` allows it powi, which rounds after each of its products
    fn lower_integer_power(rw: &mut Rewriter, op: FPowI) -> Matched {
        has_llvm_floats(rw, op.op())?;
        let e = &mut Emitter::new(rw)?;
        if allows_approximation(e, op.op()) && op.rhs(e).ty(e) == e.int_type(32) {
            return lower_elementwise(e, op.op(), "llvm.intr.powi");
        }
        by_rows(e, op.op(), &mut |e, operands, _| integer_power(e, operands[0], operands[1]))
    }

    /// rsqrt(x)  =>  1 / sqrt(x)
    fn lower_rsqrt(rw: &mut Rewriter, op: Rsqrt) -> Matched {
        let op = op.op();
        has_llvm_floats(rw, op)?;
        by_rows(&mut Emitter::new(rw)?, op, &mut |e, x, ty| {
            let one = float_constant(e, ty, 1.0);
            let root = flagged(e, op, "llvm.intr.sqrt", &x, ty);
            Ok(flagged(e, op, llvm::FDiv::NAME, &[one, root], ty))
        })
    }

    /// sincos  =>  the two fields of the intrinsic's result
    fn lower_sincos(rw: &mut Rewriter, op: SinCos) -> Matched {
        has_llvm_floats(rw, op.op())?;
        let e = &mut Emitter::new(rw)?;
        let x = e.operand(op.input(e))?;
        require(!x.ty(e).is::<ArrayType>(e), "the vector has several dimensions")?;
        let both = flagged(e, op.op(), "llvm.intr.sincos", &[x], StructType::literal([x.ty(e); 2]).intern(e));
        let results = [0, 1].map(|position| e.extract(both, &[position]));
        rw.replace(op, results)
    }
);
