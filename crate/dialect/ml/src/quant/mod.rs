//! Quantized types, and the casts between them, floats and plain integers.

mod types;

use irlab_kit::prelude::*;

use crate::shape::{agree, element_of};

pub use types::*;

type_rules! {
    /// a float, or a tensor of floats
    Real = |cx, ty| !ty.is::<VectorType>(cx) && lane(cx, ty).is::<FloatType>(cx);
    /// a quantized type, or a tensor of one
    Quantized = |cx, ty| is_quantized(cx, lane(cx, ty));
    /// a signless integer or a quantized type, or a tensor of one
    Stored = |cx, ty| {
        !ty.is::<VectorType>(cx) && (lane(cx, ty).signless_width(cx).is_some() || is_quantized(cx, lane(cx, ty)))
    };
}

families! {
    /// Keeps the shape, and has a quantized type on one side.
    Cast: Pure {
        operands: { input: Any }
        results: { result: Any }
        format: "$input attr-dict `:` type($input) `to` type($result)",
        verify_local: verify,
    }
}

ops! {
    /// Quantizes floats.
    QuantizeCast = "quant.qcast": Cast {
        operands: { input: Real }
        results: { result: Quantized }
        fold: undo::<DequantizeCast>,
    }

    /// The floats that quantized values stand for.
    DequantizeCast = "quant.dcast": Cast {
        operands: { input: Quantized }
        results: { result: Real }
        fold: undo::<QuantizeCast>,
    }

    /// Goes between quantized values and the integers that store them.
    StorageCast = "quant.scast": Cast {
        operands: { input: Stored }
        results: { result: Stored }
        fold: undo::<StorageCast>,
        implements: crate::lower::LOWERED,
    }
}

patterns!(
    /// scast(x)  =>  the same bits, once quantized types are replaced by those that store them
    fn lower_storage_cast(rw: &mut Rewriter, op: StorageCast) -> Matched {
        let result = crate::lower::reinterpret(rw, op.input(rw), op.result(rw).ty(rw));
        rw.replace(op, [result])
    }
);

/// Folds a cast of the cast `Inverse` that leads back to the first type.
fn undo<Inverse: TypedOp>(f: &Folder, op: Cast) -> Option<Folded> {
    let source = op.input(f).producer::<Inverse>(f)?.into().operand(f, 0);
    (source.ty(f) == op.result(f).ty(f)).then(|| source.into())
}

fn verify(ir: &Ir, op: Cast) -> Result {
    let mut sides = [op.input(ir), op.result(ir)];
    let [from, to] = sides.map(|side| side.ty(ir));
    let have_one_shape = is_tensor(ir, from) == is_tensor(ir, to) && from.shape(ir) == to.shape(ir);
    ensure!(have_one_shape, "needs two scalars or two tensors with matching shape, not {} and {}", from, to);
    sides.sort_by_cached_key(|&side| is_quantized(ir, element_of(ir, side)));
    let [plain, quantized] = sides.map(|side| element_of(ir, side));
    ensure!(
        is_quantized(ir, quantized) && !is_quantized(ir, plain),
        "needs a quantized type on exactly one side"
    );
    if op.is::<StorageCast>(ir) {
        let width = storage_of(ir, quantized).map(|storage| storage.width);
        ensure!(width == plain.int_width(ir), "needs the storage type of {}, not {}", quantized, plain);
    } else {
        ensure!(
            expressed_of(ir, quantized) == Some(plain),
            "needs the expressed type of {}, not {}",
            quantized,
            plain
        );
    }
    quantized.get(ir).map_or(Ok(()), |uniform| check_scales(ir, uniform, from))
}

/// Checks that a container has as many elements or blocks as there are scales.
fn check_scales(cx: &Context, uniform: &Uniform, container: Type) -> Result {
    let size_of = |shape: &[i64], axis: i64| match usize::try_from(axis).ok().and_then(|axis| shape.get(axis))
    {
        Some(&size) => Ok(size),
        None => Err(error!(
            "has the quantized dimension {}, which must be less than the rank of {}",
            axis, container
        )),
    };
    match (&uniform.granularity, container.shape(cx)) {
        (Granularity::PerTensor, _) => {}
        (Granularity::PerAxis(_), None) => {
            ensure!(is_tensor(cx, container), "cannot use per-axis quantization for a scalar")
        }
        (&Granularity::PerAxis(axis), Some(shape)) => {
            let size = size_of(shape, axis)?;
            ensure!(
                agree(size, uniform.scales.len() as i64),
                "has {} for a dimension of size {}",
                count(uniform.scales.len(), "scale"),
                size
            );
        }
        (Granularity::Blocks(..), None) => bail!("needs a ranked tensor for sub-channel quantization"),
        (Granularity::Blocks(blocks, scales), Some(shape)) => {
            ensure!(!shape.contains(&0), "cannot use sub-channel quantization with a dimension of size zero");
            let mut wanted = List::from_elem(1, shape.len());
            for &(axis, block) in blocks {
                let size = size_of(shape, axis)?;
                ensure!(
                    size == DYNAMIC || size % block == 0,
                    "has a dimension of size {}, which is not divisible by its block size {}",
                    size,
                    block
                );
                wanted[axis as usize] = if size == DYNAMIC { DYNAMIC } else { size / block };
            }
            let [found, needed] = [scales, &wanted].map(|shape| crate::shape::show(shape));
            ensure!(
                crate::shape::compatible(scales, &wanted),
                "has scales of the shape {}, but needs {}",
                found,
                needed
            );
        }
    }
    Ok(())
}

pub fn dialect() -> Dialect {
    let kinds: &[fn(&Context) -> _] = &[Uniform::define, AnyQuantized::define, Calibrated::define];
    dialect_of(
        "quant",
        "Quantized types, and casts to and from them.",
        &[OPS],
        kinds,
        &[&irlab_syntax::Evolving(|_, _| None), &irlab_ir::Unfinished],
    )
}
