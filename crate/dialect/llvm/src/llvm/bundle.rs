//! Operand bundles: the tagged groups of operands that follow the arguments of a call.

use super::syntax::*;
use super::*;

property_kinds! {
    /// an `array<i32: …>` of sizes
    BundleSizes -> List<i64> = |cx, attr| I32Array::decode(cx, attr).filter(|sizes| sizes.iter().all(|&size| size >= 0)),
        default: |cx| cx.int_array(32, []);
}

families! {
    /// Its last operands are in tagged groups, the operand bundles.
    Bundled {
        properties: { op_bundle_sizes: BundleSizes, op_bundle_tags: Optional(Strings) }
        verify: verify_bundles,
    }
}

impl Bundled {
    fn bundled_values(self, ir: &Ir) -> List<Value> {
        self.def(ir).slot("op_bundle_operands").map(|slot| self.field_values(ir, slot)).unwrap_or_default()
    }
}

/// `["tag"(%a : i32)]`, if it is next. It adds the operands, and gives their number.
pub(super) fn parse_bundles(p: &mut Parser, state: &mut OpState) -> Result<i64> {
    let cx = p.cx;
    let mut elements = List::new();
    let mut sizes = List::new();
    if p.at("[") {
        p.each_in("[", "]", |p| {
            elements.push(cx.string_attr(cx.name(p.string()?)));
            let values = parse_typed_values(p)?;
            state.operands.extend_from_slice(&values);
            sizes.push(values.len() as i64);
            Ok(())
        })?;
    }
    if !elements.is_empty() {
        state.set(cx, "op_bundle_tags", ArrayAttr { elements }.intern(cx));
        state.set(cx, "op_bundle_sizes", cx.int_array(32, sizes.iter().copied()));
    }
    Ok(sizes.iter().sum())
}

pub(super) fn print_bundles(p: &mut Printer, ir: &Ir, op: Bundled) {
    let Some(tags @ [_, ..]) = op.op_bundle_tags(ir) else { return };
    let mut values = op.bundled_values(ir).into_iter();
    p.put(" [").each(tags.iter().zip(op.op_bundle_sizes(ir)), |p, (&tag, size)| {
        print_typed_values(p.put(tag), ir, &values.by_ref().take(size as usize).collect::<List<_>>());
    });
    p.put("]");
}

fn verify_bundles(ir: &Ir, op: Bundled) -> Result {
    let sizes = op.op_bundle_sizes(ir);
    let tags = op.op_bundle_tags(ir).unwrap_or_default();
    let sum = sizes.iter().sum::<i64>();
    let wanted = op.bundled_values(ir).len() as i64;
    ensure!(sum == wanted, "attribute `op_bundle_sizes` adds up to {}, but must add up to {}", sum, wanted);
    ensure!(
        tags.len() == sizes.len(),
        "has {}, but {}",
        count(sizes.len(), "operand bundle"),
        count(tags.len(), "tag")
    );
    Ok(())
}
