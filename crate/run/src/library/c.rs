//! Memory, text and mathematics from the C library.

use super::Call;
use super::printing::format;
use crate::{Cause, Datum, Fallible, Form, Machine, Stop, Storage, real, round_to};

/// `None` if there is no such function.
pub(super) fn call(m: &mut Machine, name: &str, call: &Call) -> Fallible<Option<Datum>> {
    // A program's own declaration of another type is some other function.
    if !call.inputs.iter().chain(call.outputs).all(|form| form.width().is_some()) {
        return Ok(None);
    }
    let result = match (name, call.inputs) {
        ("malloc" | "mlirAlloc" | "_mlir_memref_to_llvm_alloc", [_]) => {
            Datum::Bits(m.allocate(Storage::Heap, call.address(0)?)?)
        }
        ("aligned_alloc" | "mlirAlignedAlloc" | "_mlir_memref_to_llvm_aligned_alloc", [_, _]) => {
            Datum::Bits(m.allocate(Storage::Heap, call.address(1)?)?)
        }
        ("calloc", [_, _]) => {
            let size = call.address(0)?.saturating_mul(call.address(1)?);
            let address = m.allocate(Storage::Heap, size)?;
            m.fill_bytes(address, &Datum::Bits(0), size)?;
            Datum::Bits(address)
        }
        ("free" | "mlirFree" | "mlirAlignedFree" | "_mlir_memref_to_llvm_free", [Form::Pointer]) => {
            if call.address(0)? != 0 {
                m.free(call.address(0)?)?;
            }
            Datum::Poison
        }
        ("memcpy" | "memmove", [Form::Pointer, Form::Pointer, _]) => {
            m.move_bytes(call.address(1)?, call.address(0)?, call.address(2)?)?;
            call.get(0)?.clone()
        }
        ("memset", [Form::Pointer, _, _]) => {
            m.fill_bytes(call.address(0)?, call.get(1)?, call.address(2)?)?;
            call.get(0)?.clone()
        }
        ("strlen", [Form::Pointer]) => Datum::from(m.c_string(call.address(0)?)?.len() as i64),
        ("puts", [Form::Pointer]) => {
            let text = m.c_string(call.address(0)?)? + "\n";
            m.print(&text)?;
            Datum::from(text.len() as i64)
        }
        ("putchar", [Form::Int(..)]) => {
            m.print(&char::from(call.number(0)? as u8).to_string())?;
            call.get(0)?.clone()
        }
        ("printf", [Form::Pointer, ..]) => {
            let template = m.c_string(call.address(0)?)?;
            let text = format(m, &template, &call.arguments[1..], &call.inputs[1..])?;
            m.print(&text)?;
            Datum::from(text.len() as i64)
        }
        ("abort", []) => return Err(Stop::new(Cause::Aborted, "aborts the program")),
        ("exit", [_]) => {
            return Err(Stop::new(
                Cause::Aborted,
                format!("ends the program with the status {}", call.number(0)?),
            ));
        }
        _ => return Ok(mathematical(m, name, call)),
    };
    Ok(Some(result))
}

/// A function of libm, for `f64` or with an `f` at its end for `f32`.
fn mathematical(m: &mut Machine, name: &str, call: &Call) -> Option<Datum> {
    let [Form::Float(format)] = *call.outputs else { return None };
    if call.inputs.iter().any(|input| *input != Form::Float(format)) {
        return None;
    }
    let name = if format.width() == 32 { name.strip_suffix('f')? } else { name };
    let operands: Option<Vec<f64>> =
        call.arguments.iter().map(|argument| argument.float(format).map(real)).collect();
    let x = operands.clone().unwrap_or(vec![0.0; call.arguments.len()]);
    let result = match (name, &x[..]) {
        ("fma", &[a, b, c]) if format.width() == 32 => libm::fmaf(a as f32, b as f32, c as f32).into(),
        ("fma", &[a, b, c]) => libm::fma(a, b, c),
        (_, &[a]) => unary(name)?(a),
        (_, &[a, b]) => binary(name)?(a, b),
        _ => return None,
    };
    m.loosen();
    Some(operands.and(round_to(format, result)).into())
}

/// A function of libm. If it takes one float, it ignores the second.
pub(crate) fn function_of_floats(name: &str) -> Option<Box<dyn Fn(f64, f64) -> f64>> {
    match unary(name) {
        Some(function) => Some(Box::new(move |x, _| function(x))),
        None => Some(Box::new(binary(name)?)),
    }
}

fn binary(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "atan2" => libm::atan2,
        "copysign" => f64::copysign,
        "fmax" => libm::fmax,
        "fmin" => libm::fmin,
        "fmod" => libm::fmod,
        "hypot" => libm::hypot,
        "pow" => libm::pow,
        _ => return None,
    })
}

fn unary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "acos" => libm::acos,
        "acosh" => libm::acosh,
        "asin" => libm::asin,
        "asinh" => libm::asinh,
        "atan" => libm::atan,
        "atanh" => libm::atanh,
        "cbrt" => libm::cbrt,
        "ceil" => libm::ceil,
        "cos" => libm::cos,
        "cosh" => libm::cosh,
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "exp" => libm::exp,
        "exp10" => libm::exp10,
        "exp2" => libm::exp2,
        "expm1" => libm::expm1,
        "fabs" => libm::fabs,
        "floor" => libm::floor,
        "log" => libm::log,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "log2" => libm::log2,
        "rint" | "roundeven" => libm::rint,
        "round" => libm::round,
        "rsqrt" => |x| 1.0 / libm::sqrt(x),
        "sin" => libm::sin,
        "sinh" => libm::sinh,
        "sqrt" => libm::sqrt,
        "tan" => libm::tan,
        "tanh" => libm::tanh,
        "trunc" => libm::trunc,
        _ => return None,
    })
}
