//! `expm1` and `log1p`, for which LLVM has no intrinsic. They exist to be accurate near zero, where
//! `exp(x) - 1` and `log(1 + x)` lose every digit.

use irlab_base::formula::allows_approximation;
use irlab_base::math::{ExpM1, Log1p};
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_structured::vector::dims;

use super::elementwise::by_rows;
use super::emit::{Emitter, top_block};
use super::math::{flagged, float_constant, has_llvm_floats};
use super::types::LlvmTypes;
use crate::llvm::{self, FloatPredicate};

/// The most lanes of a row that each get a call.
const MAX_CALLS: i64 = 64;

fn may_approximate(rw: &mut Rewriter, op: Op) -> Matched<bool> {
    let is_asked = op.is::<Log1p>(rw) && rw.converter::<LlvmTypes>()?.settings.approximate_log1p;
    Ok(is_asked || allows_approximation(rw, op))
}

/// The function of the C library for an op, and the type that it computes in, if the module can call it.
fn library_function(e: &mut Emitter, op: Op) -> Option<(String, Type)> {
    let ty = op.operand(e, 0).ty(e);
    if dims(e, ty).last().is_some_and(|&(lanes, is_scalable)| is_scalable || lanes > MAX_CALLS) {
        return None;
    }
    let (suffix, format) = match lane(e, ty).float_format(e)? {
        FloatFormat::F16 | FloatFormat::BF16 | FloatFormat::F32 => ("f", FloatFormat::F32),
        FloatFormat::F64 => ("", FloatFormat::F64),
        // The names for wider floats differ from one system to the next.
        _ => return None,
    };
    let name = format!("{}{suffix}", if op.is::<ExpM1>(e) { "expm1" } else { "log1p" });
    let float = e.float_type(format);
    let wanted = llvm::FuncType { result: float, params: List::from_slice(&[float]), variadic: false };
    let types = e.converter::<LlvmTypes>().ok()?;
    let is_declaration = |symbol: Op| {
        let function = symbol.cast::<llvm::Func>(e);
        function.is_some_and(|it| it.is_declaration(e) && *it.function_type(e) == wanted)
    };
    let taken = types.runtime_function(e, top_block(e, op).ok()?, e.name(&name));
    taken.is_none_or(is_declaration).then_some((name, float))
}

/// Calls a function that computes in the type `float`, for a scalar or for each lane of a row.
fn call(e: &mut Emitter, op: Op, name: &str, float: Type, x: Value) -> Matched<Value> {
    let ty = x.ty(e);
    if let Some(&(lanes, _)) = dims(e, ty).first() {
        let mut row = e.poison(ty);
        for lane in 0..lanes {
            let position = e.number(lane);
            let input = e.make(llvm::ExtractElement::of([x, position]));
            let output = call(e, op, name, float, input)?;
            row = e.make(llvm::InsertElement::of([row, output, position]));
        }
        return Ok(row);
    }
    if ty != float {
        let input = e.make(llvm::FPExt::of([x]).result(float));
        let output = call(e, op, name, float, input)?;
        return Ok(e.make(llvm::FPTrunc::of([output]).result(ty)));
    }
    Ok(e.call_runtime(op, name, &[x], Some(float))?.result_at(e, 0))
}

/// `special` where `tested` equals `number`, and `usual` elsewhere.
fn except_at(e: &mut Emitter, tested: Value, number: f64, special: Value, usual: Value) -> Value {
    let number = float_constant(e, tested.ty(e), number);
    let is_special = e.make(llvm::FCmp::new(FloatPredicate::Oeq, tested, number));
    e.make(llvm::Select::of([is_special, special, usual]))
}

/// With `u = exp(x)`, this is `(u - 1) * (x / log(u))`, in which the rounding of `u` cancels out.
fn corrected_expm1(e: &mut Emitter, x: Value) -> Value {
    let ty = x.ty(e);
    let one = float_constant(e, ty, 1.0);
    let u = e.named("llvm.intr.exp", &[x], ty, &[]);
    let rough = e.make(llvm::FSub::of([u, one]));
    let logarithm = e.named("llvm.intr.log", &[u], ty, &[]);
    let correction = e.make(llvm::FDiv::of([x, logarithm]));
    let result = e.make(llvm::FMul::of([rough, correction]));
    let result = except_at(e, rough, -1.0, rough, result);
    let result = except_at(e, u, f64::INFINITY, u, result);
    except_at(e, u, 1.0, x, result)
}

/// With `u = 1 + x`, this is `log(u) * (x / (u - 1))`, in which the rounding of `u` cancels out.
fn corrected_log1p(e: &mut Emitter, x: Value) -> Value {
    let ty = x.ty(e);
    let one = float_constant(e, ty, 1.0);
    let u = e.make(llvm::FAdd::of([one, x]));
    let rough = e.named("llvm.intr.log", &[u], ty, &[]);
    let added = e.make(llvm::FSub::of([u, one]));
    let correction = e.make(llvm::FDiv::of([x, added]));
    let result = e.make(llvm::FMul::of([rough, correction]));
    let result = except_at(e, u, f64::INFINITY, u, result);
    except_at(e, u, 1.0, x, result)
}

fn approximate(e: &mut Emitter, op: Op, x: Value) -> Value {
    let ty = x.ty(e);
    let one = float_constant(e, ty, 1.0);
    if op.is::<ExpM1>(e) {
        let power = flagged(e, op, "llvm.intr.exp", &[x], ty);
        flagged(e, op, llvm::FSub::NAME, &[power, one], ty)
    } else {
        let sum = flagged(e, op, llvm::FAdd::NAME, &[one, x], ty);
        flagged(e, op, "llvm.intr.log", &[sum], ty)
    }
}

patterns!(
    /// expm1 or log1p  =>  a call of the C library, or else a formula that is as good near zero
    #[roots(ExpM1, Log1p)]
    fn lower_near_zero(rw: &mut Rewriter, op: Op) -> Matched {
        has_llvm_floats(rw, op)?;
        let is_approximate = may_approximate(rw, op)?;
        let e = &mut Emitter::new(rw)?;
        let function = library_function(e, op);
        by_rows(e, op, &mut |e, operands, _| match &function {
            _ if is_approximate => Ok(approximate(e, op, operands[0])),
            Some((name, float)) => call(e, op, name, *float, operands[0]),
            None if op.is::<ExpM1>(e) => Ok(corrected_expm1(e, operands[0])),
            None => Ok(corrected_log1p(e, operands[0])),
        })
    }
);
