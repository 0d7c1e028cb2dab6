//! Most arithmetic has an LLVM op of its own.

use irlab_base::arith::*;
use irlab_kit::prelude::*;

use super::emit::Emitter;
use crate::llvm::{self, ArrayType};

/// The most ops that one op on a vector of several dimensions is unrolled to.
const MAX_ROWS: i64 = 1 << 16;

macro_rules! counterparts {
    ($module:ident, $dialect:ident: $($from:ident => $to:ident),* $(,)?) => { pub mod $module {
        use irlab_base::$dialect::{$($from),*};

        use super::*;

        const COUNTERPARTS: &[(&str, &str)] = &[$(($from::NAME, llvm::$to::NAME)),*];

        patterns!(
            /// An op  =>  the LLVM op that does the same, for each row of a vector
            #[roots($($from),*)]
            fn lower_to_counterpart(rw: &mut Rewriter, op: Op) -> Matched {
                let counterpart = COUNTERPARTS.iter().find(|(name, _)| *name == op.name(rw)).or_miss("it has no counterpart")?;
                lower_elementwise(&mut Emitter::new(rw)?, op, counterpart.1)
            }
        );
    }};
}

counterparts! { of_index, index:
    Add => Add, Sub => Sub, Mul => Mul, DivS => SDiv, DivU => UDiv, RemS => SRem, RemU => URem,
    MaxS => SMax, MaxU => UMax, MinS => SMin, MinU => UMin,
    Shl => Shl, ShrS => AShr, ShrU => LShr, And => And, Or => Or, XOr => XOr,
}

counterparts! { of_arith, arith:
    AddI => Add, SubI => Sub, MulI => Mul, DivSI => SDiv, DivUI => UDiv, RemSI => SRem, RemUI => URem,
    AndI => And, OrI => Or, XOrI => XOr, ShLI => Shl, ShRSI => AShr, ShRUI => LShr,
    MaxSI => SMax, MaxUI => UMax, MinSI => SMin, MinUI => UMin,
    NegF => FNeg, AddF => FAdd, SubF => FSub, MulF => FMul, DivF => FDiv, RemF => FRem,
    MaximumF => Maximum, MinimumF => Minimum, MaxNumF => MaxNum, MinNumF => MinNum,
    ExtSI => SExt, ExtUI => ZExt, TruncI => Trunc, ExtF => FPExt, TruncF => FPTrunc, Bitcast => Bitcast,
    SIToFP => SIToFP, UIToFP => UIToFP, FPToSI => FPToSI, FPToUI => FPToUI,
    CmpI => ICmp, CmpF => FCmp, Select => Select,
}

pub fn lower_elementwise(e: &mut Emitter, op: Op, name: &str) -> Matched {
    let cx = e.cx();
    let mut values = op.operand_slice(e).iter().copied().chain(op.results(e));
    let is_narrow = |value: Value| {
        let ty = value.ty(e).element_or_self(cx);
        ty.is::<FloatType>(cx) && !llvm::is_float(cx, ty)
    };
    let only_moves_bits = op.is::<Select>(e) || op.is::<Bitcast>(e);
    require(only_moves_bits || !values.any(is_narrow), "LLVM cannot compute with this float type")?;
    require(op.is::<Select>(e) || !op.result_at(e, 0).ty(e).is_memref(cx), "it is a cast of a memref")?;

    let rounding = op.cast::<TruncF>(e).and_then(|trunc| trunc.rounding(e));
    let mut state =
        OpState::new(cx, cx.op_kind(if rounding.is_some() { llvm::ConstrainedFPTrunc::NAME } else { name }));
    let def = state.kind.def(cx);
    for (property, &value) in op.def(e).properties.iter().zip(op.properties(e)) {
        let Some(value) = value else { continue };
        match (value.get::<FastMath>(cx), value.get::<Overflow>(cx), rounding) {
            (Some(&flags), ..) if def.slot("fastmathFlags").is_some() => {
                state.set(cx, "fastmathFlags", llvm::FastMath::from(flags).intern(cx))
            }
            (_, Some(flags), _) => {
                state.set(cx, &*property.name, llvm::OverflowFlags::from(*flags).into_attr(cx))
            }
            (None, None, Some(mode)) => {
                state.set(cx, "roundingmode", rounding_mode(mode).into_attr(cx));
                state.set(cx, "fpExceptionBehavior", llvm::ExceptionBehavior::Ignore.into_attr(cx));
            }
            _ => state.set(cx, &*property.name, value),
        }
    }
    if !op.is::<CmpI>(e) && !op.is::<CmpF>(e) {
        for &(name, value) in op.attributes(e).iter() {
            state.set(cx, name.bytes(cx), value);
        }
    }
    by_rows(e, op, &mut |e, operands, ty| {
        state.operands = operands;
        state.results = List::from_slice(&[ty]);
        Ok(e.create_op(&state).result_at(e, 0))
    })
}

/// Makes one row of a result, from the rows of the operands and its type.
type ComputeRow<'a> = dyn FnMut(&mut Emitter, List<Value>, Type) -> Matched<Value> + 'a;

/// Replaces an op by what `compute` makes of its operands, or of each row of theirs if they became arrays.
pub fn by_rows(e: &mut Emitter, op: Op, compute: &mut ComputeRow) -> Matched {
    let cx = e.cx();
    let result = op.result_at(e, 0);
    let operands = e.operands(&op.operands(e))?;
    let ty = e.type_of(result)?;
    let outer = result
        .ty(e)
        .get::<VectorType>(cx)
        .and_then(|vector| vector.shape.split_last())
        .map_or(&[][..], |(_, outer)| outer);
    if outer.is_empty() {
        let value = compute(e, operands, ty)?;
        return e.rw.replace(op, [value]);
    }
    let rows = irlab_kit::reassociation::product(outer);
    require((0..=MAX_ROWS).contains(&rows), "the vector has more than 65536 rows")?;
    let mut all = e.poison(ty);
    let strides = irlab_run::shapes::strides(outer);
    for row in 0..rows {
        let position: List<i64> =
            strides.iter().zip(outer).map(|(stride, size)| row / stride % size).collect();
        let parts = operands
            .iter()
            .map(|&whole| if whole.ty(e).is::<ArrayType>(cx) { e.extract(whole, &position) } else { whole })
            .collect();
        let value =
            compute(e, parts, llvm::type_at(cx, ty, &position).ok().or_miss("the vector has no such row")?)?;
        e.insert(&mut all, &position, value);
    }
    e.rw.replace(op, [all])
}

fn rounding_mode(mode: RoundingMode) -> llvm::RoundingMode {
    match mode {
        RoundingMode::NearestEven => llvm::RoundingMode::ToNearest,
        RoundingMode::Down => llvm::RoundingMode::Downward,
        RoundingMode::Up => llvm::RoundingMode::Upward,
        RoundingMode::TowardZero => llvm::RoundingMode::TowardZero,
        RoundingMode::NearestAway => llvm::RoundingMode::ToNearestAway,
    }
}
