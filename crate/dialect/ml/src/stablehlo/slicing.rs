//! The ops that take, replace or surround a box of elements.

use irlab_kit::prelude::*;

use super::rules::*;
use super::shaping::check_rearranged;
use super::syntax::{Keywords, Plain, parse_end, print_end};
use crate::shape::*;
use crate::window::Padding;

const BOUNDS: [&str; 3] = ["start_indices", "limit_indices", "strides"];

ops! {
    /// The elements from a start up to a limit, in steps.
    Slice = "stablehlo.slice": OnOperand {
        properties: { start_indices: I64Array, limit_indices: I64Array, strides: I64Array }
        syntax: (parse_slice, print_slice),
        verify_local: verify_slice,
    }

    /// A box of a fixed size, from a start that is moved so that the box fits.
    DynamicSlice = "stablehlo.dynamic_slice": OnOperand + Plain {
        operands: { start_indices: [Offset] }
        properties: { sizes as "slice_sizes": I64Array }
        verify_local: verify_dynamic_slice,
        implements: Keywords(&[("sizes", "slice_sizes")]),
    }

    /// Replaces a box, from a start that is moved so that the box fits.
    DynamicUpdateSlice = "stablehlo.dynamic_update_slice": OnOperand + Plain {
        operands: { update: Tensor, start_indices: [Offset] }
        verify_local: verify_update,
    }

    /// Puts a value around and between the elements. A negative amount at an edge removes elements.
    Pad = "stablehlo.pad": OnOperand + Plain {
        operands: { padding_value: Tensor }
        properties: {
            low as "edge_padding_low": I64Array,
            high as "edge_padding_high": I64Array,
            interior as "interior_padding": I64Array,
        }
        verify_local: verify_pad,
        implements: Keywords(&[
            ("low", "edge_padding_low"),
            ("high", "edge_padding_high"),
            ("interior", "interior_padding"),
        ]),
    }
}

impl Pad {
    pub fn padding(self, ir: &Ir) -> List<Padding> {
        let amounts = self.low(ir).into_iter().zip(self.high(ir)).zip(self.interior(ir));
        amounts.map(|((low, high), interior)| Padding { low, high, interior }).collect()
    }
}

impl Slice {
    pub fn new(input: Value, ranges: &[[i64; 3]]) -> Draft<Self> {
        let [starts, limits, strides] =
            [0, 1, 2].map(|at| Integers(ranges.iter().map(|range| range[at]).collect()));
        Self::of([input]).start_indices(starts).limit_indices(limits).strides(strides)
    }

    /// The start, the limit and the stride of each dimension.
    pub fn ranges(self, ir: &Ir) -> List<[i64; 3]> {
        let bounds = self.start_indices(ir).into_iter().zip(self.limit_indices(ir)).zip(self.strides(ir));
        bounds.map(|((start, limit), stride)| [start, limit, stride]).collect()
    }

    /// The shape of the result of a valid slice.
    pub fn sizes(self, ir: &Ir) -> List<i64> {
        let size = |[start, limit, stride]: [i64; 3]| ((limit - start) as u64).div_ceil(stride as u64) as i64;
        self.ranges(ir).into_iter().map(size).collect()
    }
}

/// `%x [0:4, 1:9:2] : types`
fn parse_slice(p: &mut Parser, state: &mut OpState) -> Result {
    let operand = p.operand()?;
    let ranges = p.list("[", "]", |r| {
        let start = r.integer()?;
        r.expect(":")?;
        Ok([start, r.integer()?, if r.eat(":") { r.integer()? } else { 1 }])
    })?;
    for (position, name) in BOUNDS.into_iter().enumerate() {
        state.set(p.cx, name, p.cx.int_array(64, ranges.iter().map(|range| range[position])));
    }
    parse_end(p, state, &[operand])
}

fn print_slice(p: &mut Printer, ir: &Ir, op: Slice) {
    p.put(" ").put(op.input(ir)).put(" [").each(op.ranges(ir), |p, [start, limit, stride]| {
        p.put(start).put(":").put(limit);
        if stride != 1 {
            p.put(":").put(stride);
        }
    });
    print_end(p.put("]"), ir, op.op(), &BOUNDS);
}

fn verify_slice(ir: &Ir, op: Slice) -> Result {
    let shape = shape_of(ir, op.input(ir));
    for (name, list) in BOUNDS.into_iter().zip([op.start_indices(ir), op.limit_indices(ir), op.strides(ir)]) {
        check_length(name, list.len(), shape.len())?;
    }
    for ([start, limit, stride], &size) in op.ranges(ir).into_iter().zip(shape) {
        let fits = 0 <= start && start <= limit && (size == DYNAMIC || limit <= size);
        ensure!(fits, "has the range {}:{}, which does not lie within {}", start, limit, show(shape));
        ensure!(stride > 0, "needs a positive stride, not {}", stride);
    }
    check_rearranged(ir, op, &op.sizes(ir))
}

/// Checks that a box of these sizes fits in a shape.
pub fn check_box(name: &str, sizes: &[i64], shape: &[i64]) -> Result {
    check_length(name, sizes.len(), shape.len())?;
    let fits =
        |(&size, &whole): (&i64, &i64)| size == DYNAMIC || size >= 0 && (whole == DYNAMIC || size <= whole);
    ensure!(
        sizes.iter().zip(shape).all(fits),
        "has {} for {}, which is out of bounds for {}",
        show(sizes),
        name,
        show(shape)
    );
    Ok(())
}

fn check_starts(ir: &Ir, starts: &[Value], rank: usize) -> Result {
    check_length("its start indices", starts.len(), rank)?;
    starts.iter().try_for_each(|&start| check_element(ir, "start index", start, element_of(ir, starts[0])))
}

fn verify_dynamic_slice(ir: &Ir, op: DynamicSlice) -> Result {
    let shape = shape_of(ir, op.input(ir));
    check_starts(ir, &op.start_indices(ir), shape.len())?;
    ensure!(!op.sizes(ir).contains(&DYNAMIC), "has a negative size");
    check_box("its sizes", &op.sizes(ir), shape)?;
    check_rearranged(ir, op, &op.sizes(ir))
}

fn verify_update(ir: &Ir, op: DynamicUpdateSlice) -> Result {
    let shape = shape_of(ir, op.input(ir));
    check_starts(ir, &op.start_indices(ir), shape.len())?;
    check_box("the shape of its update", shape_of(ir, op.update(ir)), shape)?;
    check_element(ir, "update", op.update(ir), element_of(ir, op.input(ir)))?;
    check_rearranged(ir, op, shape)
}

fn verify_pad(ir: &Ir, op: Pad) -> Result {
    let shape = shape_of(ir, op.input(ir));
    for (name, list) in [("`low`", op.low(ir)), ("`high`", op.high(ir)), ("`interior`", op.interior(ir))] {
        check_length(name, list.len(), shape.len())?;
    }
    check_shape(ir, "padding value", op.padding_value(ir), &[])?;
    check_element(ir, "padding value", op.padding_value(ir), element_of(ir, op.input(ir)))?;
    let mut padded = List::new();
    for (padding, &size) in op.padding(ir).into_iter().zip(shape) {
        ensure!(padding.interior >= 0, "cannot have a negative interior padding");
        ensure!(
            size == DYNAMIC || padding.apply(size) >= 0,
            "removes more than the {} elements that there are",
            size
        );
        padded.push(padding.apply(size));
    }
    check_rearranged(ir, op, &padded)
}
