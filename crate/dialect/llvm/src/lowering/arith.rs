//! The arithmetic that has no one LLVM op to stand for it.

use irlab_base::arith::*;
use irlab_kit::prelude::*;

use super::elementwise::by_rows;
use super::emit::{Emitter, pass_on_attributes};
use crate::llvm::{self, ArrayType, StructType};

patterns!(
    /// A bitcast between types that are the same in LLVM  =>  its operand
    fn skip_bitcast(rw: &mut Rewriter, op: Bitcast) -> Matched {
        let input = rw.converted(op.input(rw))?;
        require(*rw.converted_types(op.types(rw).1)? == [input.ty(rw)], "the types differ in LLVM")?;
        rw.replace(op, [input])
    }

    /// constant  =>  llvm.mlir.constant
    fn lower_constant(rw: &mut Rewriter, op: Constant) -> Matched {
        let ty = rw.converted_types(op.result(rw).ty(rw))?[0];
        let constant = rw.create(llvm::Constant::new(ty, op.value(rw)));
        pass_on_attributes(rw, op.op(), constant.op(), &[]);
        rw.replace(op, [constant.res(rw)])
    }

    /// index_cast  =>  an extension, a truncation or nothing, by the width of an index
    #[roots(IndexCast, IndexCastUI)]
    fn lower_index_cast(rw: &mut Rewriter, op: Cast) -> Matched {
        let is_signed = op.is::<IndexCast>(rw);
        resize(&mut Emitter::new(rw)?, op.op(), is_signed)
    }

    /// addui_extended  =>  uadd.with.overflow
    fn lower_extended_sum(rw: &mut Rewriter, op: AddUIExtended) -> Matched {
        extended_sum(&mut Emitter::new(rw)?, op)
    }

    /// mul_extended  =>  the two halves of a product of twice the width
    #[roots(MulSIExtended, MulUIExtended)]
    fn lower_extended_product(rw: &mut Rewriter, op: WideProduct) -> Matched {
        extended_product(&mut Emitter::new(rw)?, op)
    }
);

fn extend(e: &mut Emitter, is_signed: bool, value: Value, ty: Type) -> Value {
    if is_signed {
        e.make(llvm::SExt::of([value]).result(ty))
    } else {
        e.make(llvm::ZExt::of([value]).result(ty))
    }
}

pub fn resize(e: &mut Emitter, op: Op, is_signed: bool) -> Matched {
    let input = op.operand(e, 0);
    let output = op.result_at(e, 0);
    let from = e.element_of(input)?.int_width(e);
    let to = e.element_of(output)?.int_width(e);
    if from == to {
        let input = e.operand(input)?;
        return e.rw.replace(op, [input]);
    }
    require(!input.ty(e).is_memref(e), "the elements of a memref cannot change their width")?;
    by_rows(e, op, &mut |e, input, ty| {
        Ok(if from < to {
            extend(e, is_signed, input[0], ty)
        } else {
            e.make(llvm::Trunc::of(input).result(ty))
        })
    })
}

fn flat_operands(e: &mut Emitter, op: Op) -> Matched<(List<Value>, Type)> {
    let operands = e.operands(&op.operands(e))?;
    let ty = operands[0].ty(e);
    require(!ty.is::<ArrayType>(e), "the vectors have several dimensions")?;
    Ok((operands, ty))
}

fn extended_sum(e: &mut Emitter, op: AddUIExtended) -> Matched {
    let (operands, ty) = flat_operands(e, op.op())?;
    let pair = StructType::literal([ty, bools_like(e, ty)]).intern(e);
    let both = e.make(llvm::UAddWithOverflow::of(operands).result(pair));
    let results = [0, 1].map(|position| e.extract(both, &[position]));
    e.rw.replace(op, results)
}

fn extended_product(e: &mut Emitter, op: WideProduct) -> Matched {
    let (operands, ty) = flat_operands(e, op.op())?;
    let width = lane_width(e, ty).unwrap_or(0);
    let wide = IntegerType { width: width * 2, signedness: Signedness::Signless }
        .checked(e)
        .and_then(|wide| ty.with_element(e, wide));
    let wide = wide.ok().or_miss("no integer is twice as wide")?;
    let is_signed = op.is::<MulSIExtended>(e);
    let [lhs, rhs] = [operands[0], operands[1]].map(|operand| extend(e, is_signed, operand, wide));
    let product = e.mul(lhs, rhs);
    let low = e.make(llvm::Trunc::of([product]).result(ty));
    let shift = e.constant(wide, width.into())?;
    let high = e.make(llvm::LShr::of([product, shift]));
    let high = e.make(llvm::Trunc::of([high]).result(ty));
    e.rw.replace(op, [low, high])
}
