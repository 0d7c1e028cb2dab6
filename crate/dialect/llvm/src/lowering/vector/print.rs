//! Printing, through the functions of MLIR's `mlir_c_runner_utils`.

use irlab_base::arith::{ExtSI, ExtUI};
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_structured::vector::{Print, Punctuation};

use crate::llvm;
use crate::lowering::emit::Emitter;

/// The function that prints a scalar, and what it takes.
fn printer(e: &mut Emitter, scalar: Value) -> Matched<(&'static str, Value)> {
    let ty = scalar.ty(e);
    let value = e.operand(scalar)?;
    if let Some(format) = ty.float_format(e) {
        let mut bits = || e.make(llvm::Bitcast::of([value]).result(e.int_type(16)));
        return Ok(match format {
            FloatFormat::F64 => ("printF64", value),
            FloatFormat::F32 => ("printF32", value),
            FloatFormat::F16 => ("printF16", bits()),
            FloatFormat::BF16 => ("printBF16", bits()),
            _ => return miss("the runtime cannot print this float type"),
        });
    }
    let width = value.ty(e).int_width(e).or_miss("it prints a vector: run `convert-vector-to-scf` first")?;
    require(width <= 64, "the runtime cannot print more than 64 bits")?;
    let is_unsigned = ty.get::<IntegerType>(e).is_none_or(|int| int.signedness == Signedness::Unsigned);
    let extension = if is_unsigned || width == 1 { ExtUI::NAME } else { ExtSI::NAME };
    let wide = if width == 64 { value } else { e.named(extension, &[value], e.int_type(64), &[]) };
    Ok((if is_unsigned { "printU64" } else { "printI64" }, wide))
}

patterns!(
    /// print  =>  calls of the runtime
    fn lower_print(rw: &mut Rewriter, op: Print) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let near = op.op();
        if let Some(scalar) = op.source(e) {
            let (name, value) = printer(e, scalar)?;
            e.call_runtime(near, name, &[value], None)?;
        }
        let text = op.text(e).map(|text| e.c_string(near, "vector_print_str", text)).transpose()?;
        let name = match op.punctuation(e) {
            _ if text.is_some() => "printString",
            Punctuation::None => return rw.replace(op, []),
            Punctuation::Newline => "printNewline",
            Punctuation::Comma => "printComma",
            Punctuation::Open => "printOpen",
            Punctuation::Close => "printClose",
        };
        e.call_runtime(near, name, text.as_slice(), None)?;
        rw.replace(op, [])
    }
);
