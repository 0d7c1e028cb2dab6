//! Constants, and arithmetic on `!tosa.shape`.

use irlab_kit::prelude::*;

use super::rules::*;
use crate::constants::{dense_integers, integers_of};
use crate::shape::{check_dimensions, element_of};
use crate::stablehlo::Elements;

/// Marks an op whose shapes are known before the program runs.
pub struct IsShapeOp;

families! {
    /// Makes a shape.
    ShapeOp: Operator + Pure {
        results: { output: Shape }
        implements: IsShapeOp,
        // The lowering of its user has read the shape.
        implements: irlab_run::Meaning(|_, _| Ok(())),
    }

    /// A function of each number of a shape.
    UnaryShapeOp: ShapeOp { operands: { input: Shape } verify_local: same_ranks }

    /// A function of each pair of numbers of two shapes.
    BinaryShapeOp: ShapeOp { operands: { input1: Shape, input2: Shape } verify_local: same_ranks }
}

ops! {
    /// A constant tensor.
    Const = "tosa.const": Computation + ConstantLike {
        properties: { values: Elements }
        verify_local: verify_const,
        fold: |f, op: Const| Some(op.values(f).into()),
    }

    /// A constant shape.
    ConstShape = "tosa.const_shape": ShapeOp + ConstantLike {
        properties: { values: IndexElements }
        verify_local: verify_const_shape,
        fold: |f, op: Op| op.attribute(f, "values").map(Folded::from),
    }

    /// The size of one dimension of a tensor.
    Dim = "tosa.dim": ShapeOp { operands: { input1: AtLeast1D } properties: { axis: Int32 } verify_local: verify_dim }
    /// Joins shapes.
    ConcatShape = "tosa.concat_shape": ShapeOp { operands: { input: [Shape] } verify_local: verify_concat }
    /// A part of a shape.
    SliceShape = "tosa.slice_shape": ShapeOp {
        operands: { input: Shape, start: SingleI32, size: SingleI32 }
        verify: verify_slice,
    }
    /// Adds sizes.
    AddShape = "tosa.add_shape": BinaryShapeOp {}
    /// Subtracts sizes.
    SubShape = "tosa.sub_shape": BinaryShapeOp {}
    /// Multiplies sizes.
    MulShape = "tosa.mul_shape": BinaryShapeOp {}
    /// Divides sizes, and rounds up.
    DivCeilShape = "tosa.div_ceil_shape": BinaryShapeOp {}
    /// Divides sizes, and rounds down.
    DivFloorShape = "tosa.div_floor_shape": BinaryShapeOp {}
    /// The remainders of sizes.
    ModShape = "tosa.mod_shape": BinaryShapeOp {}
    /// The larger of each two sizes.
    MaxShape = "tosa.max_shape": BinaryShapeOp {}
    /// The smaller of each two sizes.
    MinShape = "tosa.min_shape": BinaryShapeOp {}
    /// Two to the power of each size.
    Exp2Shape = "tosa.exp2_shape": UnaryShapeOp {}
    /// The logarithm to base 2, rounded up.
    Log2CeilShape = "tosa.log2_ceil_shape": UnaryShapeOp {}
    /// The logarithm to base 2, rounded down.
    Log2FloorShape = "tosa.log2_floor_shape": UnaryShapeOp {}
}

pub fn const_shape(rw: &mut Rewriter, numbers: &[i64]) -> Value {
    let numbers = List::from_iter(numbers.iter().map(|&number| if number == DYNAMIC { -1 } else { number }));
    let values = dense_integers(rw, &[numbers.len() as i64], rw.index_type(), &numbers);
    rw.value(ConstShape::draft().values(values).result(ShapeType { rank: numbers.len() as u32 }.intern(rw)))
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    if ty.is::<ShapeType>(rw) {
        IndexElements::decode(rw, value)?;
        return Some(rw.create(ConstShape::draft().values(value).result(ty)).op());
    }
    (value.ty(rw)?.shape(rw)? == ty.shape(rw)?)
        .then(|| rw.create(Const::draft().values(value).result(ty)).op())
}

fn verify_const(ir: &Ir, op: Const) -> Result {
    let output = op.output(ir);
    let given =
        op.values(ir).ty(ir).filter(|&given| is_tensor(ir, given) && given.shape(ir) == ranked(ir, output));
    let Some(element) = given.and_then(|given| given.element(ir)) else {
        bail!("needs `values` that are a tensor of the shape of {}", output.ty(ir))
    };
    let stored = stored_element(ir, output);
    let is_storage = stored != element_of(ir, output) && stored.int_width(ir) == element.int_width(ir);
    ensure!(
        is_storage || element == element_of(ir, output),
        "has `values` of {} for a result of {}",
        element,
        element_of(ir, output)
    );
    Ok(())
}

fn verify_const_shape(ir: &Ir, op: ConstShape) -> Result {
    let Some(&[length]) = op.values(ir).ty.shape(ir) else { bail!("expects `values` of rank 1") };
    let rank = length_of(ir, op.output(ir)) as i64;
    ensure!(length == rank || rank == 0 && length == 1, "has {} values for a shape of rank {}", length, rank);
    Ok(())
}

fn same_ranks(ir: &Ir, op: ShapeOp) -> Result {
    let ty = op.output(ir).ty(ir);
    ensure!(op.operand_slice(ir).iter().all(|operand| operand.ty(ir) == ty), "needs shapes of one rank");
    Ok(())
}

fn verify_dim(ir: &Ir, op: Dim) -> Result {
    ensure!(length_of(ir, op.output(ir)) == 1, "needs a `!tosa.shape<1>` as its result");
    ranked(ir, op.input1(ir)).map_or(Ok(()), |shape| check_dimensions("`axis`", &[op.axis(ir)], shape.len()))
}

fn verify_concat(ir: &Ir, op: ConcatShape) -> Result {
    let lengths = List::from_iter(op.input(ir).into_iter().map(|shape| length_of(ir, shape) as u64));
    ensure!(!lengths.is_empty() && !lengths.contains(&0), "needs at least one shape, and none of rank 0");
    let total: u64 = lengths.iter().sum();
    ensure!(total == length_of(ir, op.output(ir)) as u64, "needs a result of rank {}", total);
    Ok(())
}

fn verify_slice(ir: &Ir, op: SliceShape) -> Result {
    let [start, size] = [op.start(ir), op.size(ir)].map(|number| integers_of(ir, number)?.first().copied());
    let length = length_of(ir, op.output(ir)) as i64;
    ensure!(
        length > 0 && size.is_none_or(|size| size == length),
        "needs a positive size, which is the rank of its result"
    );
    let room = length_of(ir, op.input(ir)) as i64 - length;
    ensure!(start.is_none_or(|start| (0..=room).contains(&start)), "reaches beyond its input");
    Ok(())
}
