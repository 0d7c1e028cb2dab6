//! Transfers in the background, between elements at affine subscripts.
//!
//! A transfer goes on reading and writing until some later wait, so neither op declares its effects.

use irlab_kit::prelude::*;

use super::Applied;
use super::access::verify_element;
use super::syntax::{parse_subscripts, print_element};
use crate::memref::skip_casts;

families! {
    /// Has operands that only its maps tell apart.
    Dma: PropertiesInDictionary {
        operands: { parts: [Any] }
        syntax: (parse, print),
        verify: verify,
        implements: irlab_syntax::FitsCustomForm(|ir, op| op.dictionary(ir).is_none()),
        fold: skip_casts(0),
    }
}

ops! {
    /// Starts to copy elements in the background. A tag element stands for the transfer.
    DmaStart = "affine.dma_start": Dma { properties: { src_map: Map, dst_map: Map, tag_map: Map } }

    /// Waits for the transfer that a tag element stands for.
    DmaWait = "affine.dma_wait": Dma { properties: { tag_map: Map } }
}

/// The operands of a DMA op.
pub struct Transfer {
    /// The source, the destination and the tag, or just the tag: each a memref and subscripts.
    pub elements: Vec<(Value, Applied)>,
    /// The number of elements, and perhaps a stride and the elements for each.
    pub counts: List<Value>,
}

impl Transfer {
    pub fn of(ir: &Ir, op: Op) -> Result<Self> {
        let mut elements = Vec::new();
        let mut rest = op.operand_slice(ir);
        for map in op.properties(ir).iter().filter_map(|&map| Map::decode(ir.cx(), map?)) {
            let Some((element, after)) = rest.split_at_checked(map.inputs() + 1) else {
                bail!("has an incorrect number of operands for its maps")
            };
            let ty = element[0].ty(ir);
            ensure!(
                ty.is::<MemRefType>(ir),
                "expected a DMA source, destination or tag to be of memref type, not {}",
                ty
            );
            elements.push((element[0], Applied::new(map, &element[1..])));
            rest = after;
        }
        let fits = rest.len() == 1 || rest.len() == 3 && op.is::<DmaStart>(ir);
        ensure!(
            fits && rest.iter().all(|count| count.ty(ir).is_index(ir)),
            "expected the number of elements after the tag, and for a strided transfer two more indices"
        );
        Ok(Self { elements, counts: List::from_slice(rest) })
    }
}

fn verify(ir: &Ir, op: Op) -> Result {
    Transfer::of(ir, op)?
        .elements
        .iter()
        .try_for_each(|(memref, subscripts)| verify_element(ir, *memref, subscripts, true))
}

/// `%a[%i], %b[%j], %tag[0], %n : memref<…>, memref<…>, memref<…>`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let mut elements = Vec::new();
    for map in &mut state.properties {
        let memref = p.operand()?;
        let subscripts = parse_subscripts(p)?;
        *map = Some(subscripts.map.into_attr(p.cx));
        elements.push((memref, subscripts.operands));
        p.expect(",")?;
    }
    // MLIR lets a comma follow the number of elements.
    let mut counts = List::from_iter([p.operand()?]);
    if p.eat(",") {
        counts.extend(p.operands()?);
    }
    for (index, (memref, operands)) in elements.into_iter().enumerate() {
        p.expect(if index == 0 { ":" } else { "," })?;
        let ty = p.ty()?;
        state.operands.push(p.resolve(memref, ty)?);
        state.operands.extend(operands);
    }
    p.resolve_alike(&counts, p.cx.index_type(), &mut state.operands)
}

fn print(p: &mut Printer, ir: &Ir, op: Op) {
    let Ok(Transfer { elements, counts }) = Transfer::of(ir, op) else { return };
    p.put(" ").each(&elements, |p, (memref, subscripts)| print_element(p, *memref, subscripts));
    p.put(", ").put(counts).put(" : ").each(&elements, |p, (memref, _)| {
        p.put(memref.ty(ir));
    });
}
