//! Reductions and products. All but a scan run through a space of positions, and combine the product of
//! their factors at each into an accumulator.

use irlab_kit::prelude::*;
use irlab_structured::vector::*;

use super::rows::{Rows, positions, row_positions};
use crate::llvm::{self, FastMath};
use crate::lowering::elementwise::by_rows;
use crate::lowering::emit::Emitter;
use crate::lowering::types::LlvmTypes;

/// The op that joins two values, and the intrinsic that joins the lanes of one. For floats, `add` and `mul` have
/// an `f` before them.
fn llvm_names(kind: Combiner) -> (&'static str, &'static str) {
    match kind {
        Combiner::Add => ("add", "add"),
        Combiner::Mul => ("mul", "mul"),
        Combiner::MinUI => ("intr.umin", "umin"),
        Combiner::MinSI => ("intr.smin", "smin"),
        Combiner::MinNumF => ("intr.minnum", "fmin"),
        Combiner::MaxUI => ("intr.umax", "umax"),
        Combiner::MaxSI => ("intr.smax", "smax"),
        Combiner::MaxNumF => ("intr.maxnum", "fmax"),
        Combiner::And => ("and", "and"),
        Combiner::Or => ("or", "or"),
        Combiner::Xor => ("xor", "xor"),
        Combiner::MaximumF => ("intr.maximum", "fmaximum"),
        Combiner::MinimumF => ("intr.minimum", "fminimum"),
    }
}

#[derive(Clone, Copy)]
struct Combination {
    kind: Combiner,
    element: Type,
    flags: FastMath,
}

impl Combination {
    fn new(e: &mut Emitter, op: Op) -> Matched<Self> {
        let cx = e.cx();
        let element = scalar(e, result_type(e, op));
        let is_float = element.is::<FloatType>(cx);
        require(!is_float || llvm::is_float(cx, element), "LLVM cannot compute with this float type")?;
        let kind = op.attribute(e, "kind").and_then(|kind| Combiner::decode(cx, kind));
        let kind = kind.or_miss("it does not combine lanes")?;
        require(kind.fits(cx, element), "its kind does not fit its element type")?;
        let flags = op.cast::<Reduction>(e).map_or(FastMath::NONE, |op| op.fastmath(e).into());
        Ok(Self { kind, element: e.ty(element)?, flags })
    }

    /// Whether it is a sum or a product of floats, whose order matters.
    fn is_ordered(self, cx: &Context) -> bool {
        self.element.is::<FloatType>(cx) && matches!(self.kind, Combiner::Add | Combiner::Mul)
    }

    fn make(self, e: &mut Emitter, prefix: &str, name: &str, operands: &[Value], ty: Type) -> Value {
        let flags = self.element.is::<FloatType>(e).then(|| ("fastmathFlags", self.flags.intern(e)));
        let name = [prefix, if self.is_ordered(e) { "f" } else { "" }, name].concat();
        e.named(&name, operands, ty, flags.as_slice())
    }

    fn join(self, e: &mut Emitter, lhs: Value, rhs: Value) -> Value {
        let (name, _) = llvm_names(self.kind);
        self.make(e, "llvm.", name, &[lhs, rhs], lhs.ty(e))
    }

    fn reduce(mut self, e: &mut Emitter, start: Option<Value>, row: Value) -> Matched<Value> {
        let prefix = "llvm.intr.vector.reduce.";
        let (_, name) = llvm_names(self.kind);
        if !self.is_ordered(e) {
            let all = self.make(e, prefix, name, &[row], self.element);
            return Ok(start.map_or(all, |start| self.join(e, start, all)));
        }
        if e.rw.converter::<LlvmTypes>()?.settings.reassociate {
            self.flags.bits |= FastMath::REASSOC.bits;
        }
        let start = match start {
            Some(start) => start,
            None => self.neutral(e, self.element)?,
        };
        Ok(self.make(e, prefix, name, &[start, row], self.element))
    }

    /// The constant of type `ty` that changes nothing it is joined with.
    fn neutral(self, e: &mut Emitter, ty: Type) -> Matched<Value> {
        use Combiner::*;
        let width = self.element.scalar_width(e).unwrap_or(1);
        let bits = match (self.element.float_format(e), self.kind) {
            (Some(format), kind) => {
                let number = match kind {
                    Add => -0.0,
                    Mul => 1.0,
                    MaximumF => f64::NEG_INFINITY,
                    MinimumF => f64::INFINITY,
                    _ => f64::NAN,
                };
                Float::from_f64(format, number).to_int_bits()
            }
            (None, Mul) => Int::new(width, 1),
            (None, And | MinUI) => Int::new(width, -1),
            (None, MinSI) => Int::max_value(width, Reading::Signed),
            (None, MaxSI) => Int::min_value(width, Reading::Signed),
            (None, _) => Int::new(width, 0),
        };
        e.constant_row(ty, List::from_iter([bits]))
    }

    /// A factor in the type of the result, which a contraction may have wider.
    fn promote(self, e: &mut Emitter, row: Value) -> Matched<Value> {
        let from = scalar(e, row.ty(e));
        let to = self.element;
        if from == to {
            return Ok(row);
        }
        let is_float = to.is::<FloatType>(e);
        let is_wider = from.is::<FloatType>(e) == is_float && from.scalar_width(e) < to.scalar_width(e);
        require(is_wider, "the type of its result is not a wider one of the same kind")?;
        let ty = vector_of(e, &dims_of(e, row), to);
        Ok(e.named(if is_float { llvm::FPExt::NAME } else { llvm::SExt::NAME }, &[row], ty, &[]))
    }
}

/// The sizes of an op's space, and for each factor and then the result, which of its dimensions they have.
fn space(ir: &Ir, op: Op) -> Matched<(List<Dim>, List<List<usize>>)> {
    if let Some(contraction) = op.cast::<Contract>(ir) {
        return contraction.loops(ir).ok().or_miss("its maps do not fit its operands");
    }
    let is_product = op.is::<OuterProduct>(ir);
    let mut space = dims_of(ir, if is_product { op.result_at(ir, 0) } else { op.operand(ir, 0) });
    let all: List<usize> = (0..space.len()).collect();
    let axes = match op.cast::<MultiReduction>(ir).map(|op| op.reduction_dims(ir)) {
        Some(reduced) => {
            vec![all.clone(), (0..all.len()).filter(|&axis| !reduced.contains(&(axis as i64))).collect()]
        }
        None if is_product => vec![all[..1].into(), all[1..].into(), all],
        None => vec![all, List::new()],
    };
    if space.is_empty() {
        space.push(UNIT);
    }
    Ok((space, axes.into_iter().collect()))
}

/// A factor or a mask, and the rows that were made of it, each under the number of its first lane.
struct Factor<'c> {
    vector: Rows<'c>,
    axes: List<usize>,
    made: Vec<Option<Value>>,
}

impl<'c> Factor<'c> {
    fn new(e: &mut Emitter<'_, 'c>, value: Value, axes: List<usize>) -> Matched<Self> {
        let vector = e.rows(value)?;
        Ok(Self { made: vec![None; volume(vector.shape) as usize], vector, axes })
    }

    fn row(&mut self, e: &mut Emitter, along: (usize, Dim), position: &[i64]) -> Matched<Value> {
        let own: List<i64> = self.axes.iter().map(|&axis| position[axis]).collect();
        let made = &mut self.made[linear(&own, self.vector.shape) as usize];
        if let Some(row) = *made {
            return Ok(row);
        }
        let row = e.row_along(&self.vector, &self.axes, along, position)?;
        *made = Some(row);
        Ok(row)
    }
}

pub fn combine_lanes(e: &mut Emitter, op: Op, mask: Option<Mask>) -> Matched<List<Value>> {
    let how = Combination::new(e, op)?;
    let (space, mut axes) = space(e, op)?;
    let result = op.result_at(e, 0);
    let kept = axes.pop().unwrap_or_default();
    let operands = op.operands(e);
    let start = operands.get(axes.len()).map(|&start| e.rows(start)).transpose()?;
    let factors = operands.iter().zip(axes).map(|(&value, axes)| Factor::new(e, value, axes));
    let mut factors = factors.collect::<Matched<Vec<_>>>()?;
    let mut mask = mask.map(|mask| Factor::new(e, mask.mask(e), (0..space.len()).collect())).transpose()?;
    // Rows run along the last dimension of the result, unless a scalable one has to be reduced.
    let along = space.iter().position(|dim| dim.1).or(kept.last().copied()).unwrap_or(space.len() - 1);
    let is_across = !kept.contains(&along);
    let along = (along, space[along]);
    require(space.iter().filter(|dim| dim.1).count() < 2, "it has several scalable dimensions")?;
    row_positions(&space.iter().map(|dim| dim.0).collect::<List<_>>())?;
    let reduced =
        |(axis, dim): (usize, &Dim)| if axis == along.0 || kept.contains(&axis) { 1 } else { dim.0 };
    let steps = positions(&space.iter().enumerate().map(reduced).collect::<List<_>>())?;
    let is_fused = op.is::<OuterProduct>(e) && how.kind == Combiner::Add && how.is_ordered(e);

    // The row of the result at a position, or just the element there if rows are reduced.
    let mut accumulate = |e: &mut Emitter, place: &[i64]| {
        let first = start.as_ref().map(|start| start.at(place));
        let mut sum = first.map(|lane| if is_across { e.element(lane) } else { lane.0 });
        for mut position in steps.iter().cloned() {
            for (&axis, &index) in kept.iter().zip(place) {
                position[axis] = index;
            }
            let mut rows = List::new();
            for factor in &mut factors {
                let row = factor.row(e, along, &position)?;
                rows.push(how.promote(e, row)?);
            }
            let ty = rows[0].ty(e);
            let bits = mask.as_mut().map(|mask| mask.row(e, along, &position)).transpose()?;
            let product = |e: &mut Emitter| match rows[..] {
                [lhs, rhs] => Combination { kind: Combiner::Mul, ..how }.join(e, lhs, rhs),
                _ => rows[0],
            };
            let new = match sum {
                Some(sum) if is_fused => e.named("llvm.intr.fma", &[rows[0], rows[1], sum], ty, &[]),
                _ => product(e),
            };
            sum = Some(match sum {
                _ if is_across => {
                    let masked = match bits {
                        Some(bits) => {
                            let neutral = how.neutral(e, ty)?;
                            e.choose(bits, new, neutral)
                        }
                        None => new,
                    };
                    how.reduce(e, sum, masked)?
                }
                Some(sum) => {
                    let new = if is_fused { new } else { how.join(e, sum, new) };
                    bits.map_or(new, |bits| e.choose(bits, new, sum))
                }
                None => new,
            });
        }
        sum.or_miss("there is nothing to combine")
    };
    let shape = sizes(e, result);
    let value = match (is_across, is_vector(e, result)) {
        (false, _) => e.of_rows(result, &mut |e, _, position| accumulate(e, position))?,
        (true, false) => accumulate(e, &[])?,
        (true, true) => {
            let elements =
                positions(shape)?.iter().map(|place| accumulate(e, place)).collect::<Matched<Vec<_>>>()?;
            e.of_lanes(result, &|position| Some((elements[linear(position, shape) as usize], 0)))?
        }
    };
    Ok(List::from_slice(&[value]))
}

patterns!(
    /// A reduction, a contraction or an outer product  =>  arithmetic on rows, and vector.reduce
    #[roots(Reduction, MultiReduction, Contract, OuterProduct)]
    fn lower_combination(rw: &mut Rewriter, op: Op) -> Matched {
        super::lower_unmasked(rw, op, combine_lanes)
    }

    /// scan  =>  each slice joined with the one before it
    fn lower_scan(rw: &mut Rewriter, op: Scan) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let how = Combination::new(e, op.op())?;
        let axis = op.reduction_dim(e) as usize;
        let like = op.initial_value(e);
        let source = e.rows(op.source(e))?;
        let initial = e.rows(like)?;
        let ty = e.row_type(like.ty(e))?;
        require(!dims_of(e, op.source(e))[axis].1, "it runs along a scalable dimension")?;
        let shape = initial.shape;
        let is_inclusive = op.inclusive(e);
        let mut slices = if is_inclusive { Vec::new() } else { vec![initial] };
        for index in 0..source.shape[axis] - i64::from(!is_inclusive) {
            let mut rows = Vec::new();
            for (number, outer) in row_positions(shape)?.iter().enumerate() {
                let row = e.pick(ty, &|lane| {
                    let own = &[outer, &[lane][..]].concat()[..shape.len()];
                    Some(source.at(&[&own[..axis], &[index], &own[axis..]].concat()))
                })?;
                rows.push(slices.last().map_or(row, |before| how.join(e, before.rows[number], row)));
            }
            slices.push(Rows { rows, shape });
        }
        let dest = e.of_lanes(op.dest(e), &|position| {
            Some(slices[position[axis] as usize].at(&[&position[..axis], &position[axis + 1..]].concat()))
        })?;
        let last = e.of_rows(like, &mut |_, row, _| Ok(slices[slices.len() - 1].rows[row]))?;
        rw.replace(op, [dest, last])
    }

    /// fma  =>  the intrinsic for each row, which unlike fmuladd rounds once
    fn lower_fma(rw: &mut Rewriter, op: Fma) -> Matched {
        require(
            llvm::is_float(rw, scalar(rw, result_type(rw, op))),
            "LLVM cannot compute with this float type",
        )?;
        by_rows(&mut Emitter::new(rw)?, op.op(), &mut |e, rows, ty| {
            Ok(e.named("llvm.intr.fma", &rows, ty, &[]))
        })
    }
);
