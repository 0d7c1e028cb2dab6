//! The generic form of an op.

use irlab_ir::{Attr, Element, Ir, List, Op};

use super::{Printer, RegionStyle, discardable, sort_by_name};

impl Printer<'_> {
    pub(super) fn generic_form(&mut self, op: Op) {
        let ir = self.ir;
        let name = op.name(ir);
        self.string(
            name.strip_suffix(crate::lenient::AS_TEXT).filter(|_| ir.is_lenient()).unwrap_or(name).as_bytes(),
        );
        self.put("(").put(op.operand_slice(ir)).put(")");
        if !op.successors(ir).is_empty() {
            self.put("[").put(op.successors(ir)).put("]");
        }
        // Aliases are numbered as if the regions came first, then the types, then the attributes.
        let was_paused = self.pause_meeting(true);
        if !op.has(ir, irlab_ir::Trait::PropertiesInDictionary) {
            self.properties(op);
        }
        self.pause_meeting(was_paused);
        if !op.regions(ir).is_empty() {
            self.put(" (")
                .each(op.regions(ir), |p, &region| {
                    p.region(region, RegionStyle::Generic);
                })
                .put(")");
        }
        self.generic_end(op);
    }

    fn properties(&mut self, op: Op) {
        let ir = self.ir;
        let mut entries: List<_> = inherent(ir, op).collect();
        sort_by_name(&mut entries);
        match entries[..] {
            [] => {}
            [(b"", opaque)] => {
                self.put(" <").put(opaque).put(">");
            }
            _ => {
                self.text(" <").entries(&entries).text(">");
            }
        }
    }

    fn generic_end(&mut self, op: Op) {
        let ir = self.ir;
        let mut entries: List<_> = discardable(ir, op).collect();
        if op.has(ir, irlab_ir::Trait::PropertiesInDictionary) {
            entries.extend(inherent(ir, op));
            sort_by_name(&mut entries);
        }
        if !entries.is_empty() {
            let was_paused = self.pause_meeting(true);
            match op.dictionary(ir).filter(|_| entries.len() == op.attributes(ir).len()) {
                // The text of a whole attribute is kept.
                Some(dictionary) => self.text(" ").attr(dictionary),
                None => self.text(" ").entries(&entries),
            }
            .pause_meeting(was_paused);
        }
        self.put(" : (").each(op.operand_slice(ir), |p, operand| {
            p.ty(operand.ty(ir));
        });
        self.text(") -> ").result_types(&op.result_types(ir));
        if op.def(ir).is_registered() {
            entries.extend(inherent(ir, op));
            sort_by_name(&mut entries);
        }
        for (_, value) in entries {
            self.meet(Element::Attr(value), false);
        }
    }
}

fn inherent<'a>(ir: &'a Ir, op: Op) -> impl Iterator<Item = (&'a [u8], Attr)> {
    let properties = op.def(ir).properties.iter().zip(op.properties(ir));
    properties.filter_map(|(property, &value)| Some((property.name.as_bytes(), value?)))
}
