//! Moving many elements from one buffer to another.

use irlab_ir::EffectKind::{Read, Write};
use irlab_kit::prelude::*;

use super::cast::{better_known, have_one_shape, skip_casts};
use super::{AnyMemRef, Ranked, ranked};

ops! {
    /// Copies all elements of a buffer to another of the same shape.
    Copy = "memref.copy" {
        operands: { source: AnyMemRef, target: AnyMemRef }
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        verify: verify_copy,
        effects: effects_on(&[(Read, 0), (Write, 1)]),
        fold: fold_copy,
    }

    /// Starts to copy elements in the background. A tag element stands for the transfer.
    DmaStart = "memref.dma_start" {
        operands: { parts: [Any] }
        syntax: (parse_start, print_start),
        verify: |ir, op| Transfer::of(ir, op).map(drop),
        // It declares no effects, because it goes on reading and writing until some later wait.
        fold: skip_casts(0),
    }

    /// Waits for the transfer that a tag element stands for.
    DmaWait = "memref.dma_wait" {
        operands: { tag: Ranked, indices: [Index], elements: Index }
        format: "$tag `[` $indices `]` `,` $elements attr-dict `:` type($tag)",
        verify: verify_wait,
        fold: skip_casts(0),
    }
}

fn verify_copy(ir: &Ir, copy: Copy) -> Result {
    let from = copy.source(ir).ty(ir);
    let to = copy.target(ir).ty(ir);
    ensure!(
        from.element(ir) == to.element(ir),
        "requires the same element type for all operands, but has {} and {}",
        from,
        to
    );
    let fits = from.shape(ir).zip(to.shape(ir)).is_none_or(|(from, to)| have_one_shape(from, to));
    ensure!(fits, "requires the same shape for all operands, but has {} and {}", from, to);
    Ok(())
}

fn fold_copy(f: &Folder, copy: Copy) -> Option<Folded> {
    let operands =
        [copy.source(f), copy.target(f)].map(|operand| better_known(f, operand).unwrap_or(operand));
    let fits = operands[0]
        .ty(f)
        .shape(f)
        .zip(operands[1].ty(f).shape(f))
        .is_none_or(|(from, to)| have_one_shape(from, to));
    (fits && operands != *copy.operand_slice(f)).then(|| Folded::operands(&operands))
}

fn verify_wait(ir: &Ir, wait: DmaWait) -> Result {
    let rank = ranked(ir, wait.tag(ir)).shape.len();
    let given = wait.indices(ir).len();
    ensure!(rank == given, "has an incorrect number of tag indices: expected {} but got {}", rank, given);
    Ok(())
}

/// The operands of `memref.dma_start`, which only the ranks of its memrefs tell apart.
struct Transfer<'a> {
    /// Each is a memref and its indices.
    source: &'a [Value],
    target: &'a [Value],
    elements: Value,
    tag: &'a [Value],
    /// A stride and the elements for each, or nothing.
    stride: &'a [Value],
}

impl<'a> Transfer<'a> {
    fn of(ir: &'a Ir, op: Op) -> Result<Self> {
        let are_indices = |values: &[Value]| values.iter().all(|value| value.ty(ir).is_index(ir));
        let element = |rest: &'a [Value], what: &str| {
            let memref = rest.first().and_then(|memref| memref.ty(ir).get::<MemRefType>(ir));
            let Some(memref) = memref else { bail!("expected the {} to be of memref type", what) };
            let parts = rest
                .split_at_checked(memref.shape.len() + 1)
                .filter(|(element, _)| are_indices(&element[1..]));
            parts.ok_or_else(|| {
                error!("expected {} of index type after the {}", count(memref.shape.len(), "operand"), what)
            })
        };
        let (source, rest) = element(op.operand_slice(ir), "source")?;
        let (target, rest) = element(rest, "destination")?;
        let Some((&elements, rest)) = rest.split_first().filter(|(count, _)| count.ty(ir).is_index(ir))
        else {
            bail!("expected the number of elements, of index type, after the destination");
        };
        let (tag, stride) = element(rest, "tag")?;
        ensure!(
            matches!(stride.len(), 0 | 2) && are_indices(stride),
            "expected nothing after the tag, or two indices for its stride"
        );
        Ok(Self { source, target, elements, tag, stride })
    }
}

/// `%a[%i], %b[%j], %n, %tag[%k], %stride, %per_stride : memref<…>, memref<…>, memref<…>`
fn parse_start(p: &mut Parser, state: &mut OpState) -> Result {
    let mut parts = Vec::new();
    p.each(|p| {
        let is_element = matches!(parts.len(), 0 | 1 | 3);
        parts.push((
            is_element,
            p.operand()?,
            if is_element { p.operands_in("[", "]")? } else { List::new() },
        ));
        Ok(())
    })?;
    p.attr_dict(state)?;
    p.expect(":")?;
    let types = p.separated(|p| p.ty())?;
    ensure!(
        types.len() == 3,
        "`memref.dma_start` needs three types: of the source, the destination and the tag"
    );
    let mut types = types.into_iter();
    let index = p.cx.index_type();
    for (is_element, operand, indices) in parts {
        state
            .operands
            .push(p.resolve(operand, if is_element { types.next().unwrap_or(index) } else { index })?);
        p.resolve_alike(&indices, index, &mut state.operands)?;
    }
    Ok(())
}

fn print_start(p: &mut Printer, ir: &Ir, op: Op) {
    let Ok(Transfer { source, target, elements, tag, stride }) = Transfer::of(ir, op) else { return };
    let element = |p: &mut Printer, element: &[Value]| {
        p.put(element[0]).put("[").put(&element[1..]).put("]");
    };
    p.put(" ").each([source, target], element).put(", ").put(elements).put(", ").each([tag], element);
    if !stride.is_empty() {
        p.put(", ").put(stride);
    }
    p.attr_dict(op, &[]).put(" : ").put(ir.types(&[source[0], target[0], tag[0]]));
}

patterns!(
    /// A copy of no elements, or of a buffer to itself  =>  nothing
    fn erase_idle_copy(rw: &mut Rewriter, copy: Copy) -> Matched {
        let is_empty = copy
            .operand_slice(rw)
            .iter()
            .any(|memref| memref.ty(rw).shape(rw).is_some_and(|shape| shape.contains(&0)));
        require(is_empty || copy.source(rw) == copy.target(rw), "it may copy something")?;
        rw.erase(copy);
        Ok(())
    }
);
