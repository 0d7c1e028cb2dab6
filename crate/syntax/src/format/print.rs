//! Prints an op by its format.

use irlab_ir::builtin::{DYNAMIC, FunctionType};
use irlab_ir::{Ir, List, Op, Role, Slot, Type};

use super::{ALL, Directive, Program, Spaced, property};
use crate::{Printer, RegionStyle};

impl Program {
    pub fn print(&self, p: &mut Printer, ir: &Ir, op: Op) {
        self.run(p, ir, op, &self.directives);
    }

    /// The directives of plain ops are handled here, so that this loop stays small.
    fn run(&self, p: &mut Printer, ir: &Ir, op: Op, directives: &[Spaced]) {
        for (spaces, directive) in directives {
            for _ in 0..*spaces {
                p.out.push(' ');
            }
            match *directive {
                Directive::Literal(ref text) if let [single @ ..128] = *text.as_bytes() => {
                    p.out.push(single.into())
                }
                Directive::Operand(index) => {
                    p.put(op.operand(ir, index));
                }
                Directive::Type(Slot { role, index }) => {
                    p.ty(type_at(ir, op, role, index));
                }
                Directive::Dictionary { .. } if op.dictionary(ir).is_none() && self.unwritten.is_empty() => {}
                Directive::Optional { anchor, ref present, ref absent } => {
                    let chosen = if is_present(ir, op, anchor) { present } else { absent };
                    if !chosen.is_empty() {
                        self.run(p, ir, op, chosen);
                    }
                }
                _ => self.print_other(p, ir, op, directive),
            }
        }
    }

    #[inline(never)] // Keeps the loop over the common directives small.
    fn print_other(&self, p: &mut Printer, ir: &Ir, op: Op, directive: &Directive) {
        match *directive {
            Directive::Field(slot @ Slot { role: Role::Operand, .. }) => {
                p.put(&op.operand_slice(ir)[range(ir, op, slot)]);
            }
            Directive::Newline => {
                p.newline();
            }
            Directive::Literal(ref text) => {
                p.put(&**text);
            }
            Directive::Field(slot) => field(p, ir, op, slot),
            Directive::Qualified(index) => {
                if let Some(attr) = op.properties(ir)[index] {
                    p.put(attr);
                }
            }
            Directive::DynamicIndexList(values, integers) => dynamic_index_list(p, ir, op, values, integers),
            Directive::Custom(syntax) => (syntax.print)(p, ir, op),
            Directive::Types(slot) => {
                p.each(range(ir, op, slot), |p, index| {
                    p.ty(type_at(ir, op, slot.role, index));
                });
            }
            Directive::Signature(inputs, results) => {
                p.signature(&types(ir, op, inputs), &types(ir, op, results));
            }
            Directive::CompactSignature(inputs, results) => compact_signature(p, ir, op, inputs, results),
            Directive::Clauses(ref clauses) => {
                for clause in clauses {
                    if clause.fields.iter().any(|&field| is_present(ir, op, field)) {
                        self.run(p, ir, op, &clause.directives);
                    }
                }
            }
            Directive::Dictionary { keyword } => {
                let is_set = |&index: &usize| is_present(ir, op, Slot { role: Role::Property, index });
                if op.dictionary(ir).is_some() || self.unwritten.iter().any(is_set) {
                    self.dictionary(p, ir, op, keyword);
                }
            }
            Directive::Nothing | Directive::Operand(_) | Directive::Type(_) | Directive::Optional { .. } => {}
        }
    }

    #[inline(never)] // Keeps the frames of the recursion small.
    fn dictionary(&self, p: &mut Printer, ir: &Ir, op: Op, keyword: bool) {
        let is_written =
            |name: &str| self.unwritten.iter().all(|&index| op.def(ir).properties[index].name != name);
        p.attributes_after(if keyword { " attributes " } else { " " }, op, &is_written);
    }
}

fn field(p: &mut Printer, ir: &Ir, op: Op, slot: Slot) {
    if slot.role == Role::Property {
        if let Some(value) = op.properties(ir)[slot.index] {
            property::write(p, &op.def(ir).properties[slot.index], value);
        }
        return;
    }
    let range = range(ir, op, slot);
    match slot.role {
        Role::Successor => p.put(&op.successors(ir)[range]),
        _ => p.each(&op.regions(ir)[range], |p, &region| {
            p.region(region, RegionStyle::Custom);
        }),
    };
}

#[inline(never)] // Keeps the frames of the recursion small.
fn dynamic_index_list(p: &mut Printer, ir: &Ir, op: Op, values: Slot, property: usize) {
    let mut values = op.operand_slice(ir)[range(ir, op, values)].iter();
    let integers = op.properties(ir)[property].and_then(|integers| integers.int_array(ir, 64));
    p.each(integers.into_iter().flatten(), |p, integer| match integer {
        DYNAMIC if let Some(&value) = values.next() => {
            p.put(value);
        }
        _ => {
            p.put(integer);
        }
    });
}

#[inline(never)] // Keeps the frames of the recursion small.
fn compact_signature(p: &mut Printer, ir: &Ir, op: Op, inputs: Slot, results: Slot) {
    let inputs = types(ir, op, inputs);
    let results = types(ir, op, results);
    let is_shared =
        |ty: &&Type| !ty.is::<FunctionType>(ir) && inputs.iter().chain(&results).all(|other| other == *ty);
    match results.first().filter(is_shared) {
        Some(&ty) => p.ty(ty),
        None => p.signature(&inputs, &results),
    };
}

fn types(ir: &Ir, op: Op, slot: Slot) -> List<Type> {
    range(ir, op, slot).map(|index| type_at(ir, op, slot.role, index)).collect()
}

#[inline]
fn type_at(ir: &Ir, op: Op, role: Role, index: usize) -> Type {
    if role == Role::Operand { op.operand(ir, index) } else { op.result_at(ir, index) }.ty(ir)
}

#[inline]
fn range(ir: &Ir, op: Op, slot: Slot) -> std::ops::Range<usize> {
    if slot.index == ALL { 0..op.count(ir, slot.role) } else { op.field_range(ir, slot) }
}

fn is_present(ir: &Ir, op: Op, slot: Slot) -> bool {
    match slot.role {
        Role::Property => {
            let value = op.properties(ir)[slot.index];
            value.is_some() && value != op.def(ir).properties[slot.index].default(ir)
        }
        Role::Region => op.regions(ir)[op.field_range(ir, slot)].iter().any(|region| !region.is_empty(ir)),
        _ => !range(ir, op, slot).is_empty(),
    }
}
