//! Reading ops.

use std::any::Any;
use std::ops::Range;

use crate::arena::Ids;
use crate::builtin::{DenseArrayAttr, DictionaryAttr, TokenLike, UnknownType};
use crate::{
    Attr, Block, Id, Ir, List, Loc, Name, Op, OpDef, OpKind, PropertyKind, Region, Role, Rule, Slot, Span,
    Trait, Type, Value,
};

/// The results of an op. It does not borrow the IR.
pub type Results = Ids<Value>;

impl Op {
    #[inline]
    pub fn kind(self, ir: &Ir) -> OpKind {
        ir.ops[self].def.kind
    }

    #[inline]
    pub fn def<'c>(self, ir: &Ir<'c>) -> &'c OpDef {
        ir.ops[self].def
    }

    pub fn name<'c>(self, ir: &Ir<'c>) -> &'c str {
        &self.def(ir).name
    }

    #[inline]
    pub fn has(self, ir: &Ir, wanted: Trait) -> bool {
        self.def(ir).has(wanted)
    }

    #[inline]
    pub fn interface<'c, I: Any>(self, ir: &Ir<'c>) -> Option<&'c I> {
        self.def(ir).interfaces.get()
    }

    /// Whether it has not been erased. An erased op can still be read.
    pub fn is_alive(self, ir: &Ir) -> bool {
        ir.ops[self].alive
    }

    pub fn loc(self, ir: &Ir) -> Loc {
        ir.ops[self].loc
    }

    pub fn span(self, ir: &Ir) -> Option<Span> {
        self.loc(ir).span(ir)
    }

    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        ir.ops[self].links.parent
    }

    #[inline]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.block(ir)?.parent(ir)
    }

    /// The op itself, its parent, and so on.
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(self), |op| op.parent(ir))
    }

    /// Whether `other` is this op or lies inside it.
    pub fn contains(self, ir: &Ir, other: Op) -> bool {
        other.ancestors(ir).any(|op| op == self)
    }

    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        ir.ops[self].links.next
    }

    pub fn previous(self, ir: &Ir) -> Option<Op> {
        ir.ops[self].links.previous
    }

    #[inline]
    pub fn operand_slice<'a>(self, ir: &'a Ir) -> &'a [Value] {
        ir.operands.targets(ir.ops[self].operands)
    }

    pub fn operands(self, ir: &Ir) -> List<Value> {
        List::from_slice(self.operand_slice(ir))
    }

    #[inline]
    pub fn operand(self, ir: &Ir, index: usize) -> Value {
        self.operand_slice(ir)[index]
    }

    #[inline]
    pub fn results(self, ir: &Ir) -> Results {
        ir.ops[self].results.ids()
    }

    #[inline]
    pub fn result_at(self, ir: &Ir, index: usize) -> Value {
        Value::from_index(ir.ops[self].results.indices().start + index)
    }

    pub fn result_types(self, ir: &Ir) -> List<Type> {
        self.results(ir).map(|result| result.ty(ir)).collect()
    }

    /// Whether any of its results is used.
    pub fn is_used(self, ir: &Ir) -> bool {
        self.results(ir).any(|result| result.is_used(ir))
    }

    pub fn successors<'a>(self, ir: &'a Ir) -> &'a [Block] {
        ir.successors.targets(ir.flow(self).successors)
    }

    #[inline]
    pub fn regions<'a>(self, ir: &'a Ir) -> &'a [Region] {
        &ir.region_lists[ir.flow(self).regions.indices()]
    }

    /// The value of each property of its definition.
    #[inline]
    pub fn properties<'a>(self, ir: &'a Ir) -> &'a [Option<Attr>] {
        let data = &ir.ops[self];
        &ir.properties[data.properties as usize..][..data.def.properties.len()]
    }

    /// The dictionary of its attributes that are not properties, unless it is empty.
    pub fn dictionary(self, ir: &Ir) -> Option<Attr> {
        ir.ops[self].attributes
    }

    /// The entries of [`Self::dictionary`].
    pub fn attributes<'c>(self, ir: &Ir<'c>) -> &'c [(Name, Attr)] {
        self.dictionary(ir)
            .and_then(|attr| attr.get::<DictionaryAttr>(ir.cx()))
            .map_or(&[], |dict| &dict.entries)
    }

    /// The value of a property, if the op is of a kind that has it. Code that serves several kinds of op asks this way.
    pub fn property<'c, K: PropertyKind>(self, ir: &Ir<'c>, name: &str) -> Option<K::Value<'c>> {
        let index = self.def(ir).property_index(name.as_bytes())?;
        K::decode(ir.cx(), self.properties(ir)[index]?)
    }

    /// The property of this name, or else the entry of its dictionary, which no verifier may have seen.
    pub fn attribute(self, ir: &Ir, name: &str) -> Option<Attr> {
        match self.def(ir).property_index(name.as_bytes()) {
            Some(index) => self.properties(ir)[index],
            None => self.dictionary(ir)?.get::<DictionaryAttr>(ir)?.get(ir, name),
        }
    }

    /// How many operands, results, regions or successors it has.
    #[inline]
    pub fn count(self, ir: &Ir, role: Role) -> usize {
        let data = &ir.ops[self];
        match role {
            Role::Operand => data.operands.len(),
            Role::Result => data.results.len(),
            Role::Region => ir.flow(self).regions.len(),
            Role::Successor => ir.flow(self).successors.len(),
            Role::Property => self.def(ir).properties.len(),
        }
    }

    /// Which of its operands, results, regions or successors make up a field.
    #[inline]
    pub fn field_range(self, ir: &Ir, Slot { role, index }: Slot) -> Range<usize> {
        let is_direct = index < self.def(ir).outlines[role as usize].first_open;
        if is_direct { index..index + 1 } else { self.open_field_range(ir, role, index) }
    }

    fn open_field_range(self, ir: &Ir, role: Role, index: usize) -> Range<usize> {
        let outline = &self.def(ir).outlines[role as usize];
        match outline.sizes {
            Some(property) => segment(ir, self.properties(ir)[property], index),
            None => outline.share(index, self.count(ir, role)),
        }
    }

    /// The values of an operand or result field.
    pub fn field_values(self, ir: &Ir, slot: Slot) -> List<Value> {
        let range = self.field_range(ir, slot);
        match slot.role {
            Role::Operand => List::from_slice(&self.operand_slice(ir)[range]),
            _ => range.map(|index| self.result_at(ir, index)).collect(),
        }
    }

    /// The first value of an operand or result field, unless it is empty.
    pub fn field_value(self, ir: &Ir, slot: Slot) -> Option<Value> {
        let index = self.field_range(ir, slot).next()?;
        Some(if slot.role == Role::Operand { self.operand(ir, index) } else { self.result_at(ir, index) })
    }

    /// The type of a property, or of the first value of a field.
    pub fn slot_type(self, ir: &Ir, slot: Slot) -> Option<Type> {
        match slot.role {
            Role::Property => self.properties(ir)[slot.index]?.ty(ir),
            _ => self.field_value(ir, slot).map(|value| value.ty(ir)),
        }
    }

    /// The operands that become the arguments of a successor, if the op is known to be a branch.
    pub fn forwarded(self, ir: &Ir, successor: usize) -> Option<Range<usize>> {
        let Forwarding { operands, share } = self.forwarding(ir, successor)?;
        let all = self.field_range(ir, operands);
        let Some((sizes, index)) = share else { return Some(all) };
        let part = segment(ir, self.attribute(ir, sizes), index);
        Some(all.start + part.start..all.start + part.end)
    }

    /// The values of [`Self::forwarded`]; none if it is not a branch.
    pub fn forwarded_values(self, ir: &Ir, successor: usize) -> List<Value> {
        List::from_slice(&self.operand_slice(ir)[self.forwarded(ir, successor).unwrap_or_default()])
    }

    /// Whether a branch can pass a value of this type to a successor.
    pub fn can_forward(self, ir: &Ir, successor: usize, ty: Type) -> bool {
        let Some(Forwarding { operands, .. }) = self.forwarding(ir, successor) else { return false };
        let is_accepted = match self.def(ir).field(operands).rule {
            Rule::Type(rule) => (rule.accepts)(ir, ty),
            _ => true,
        };
        is_accepted && !ty.has::<TokenLike>(ir) && !ty.is::<UnknownType>(ir)
    }

    pub(crate) fn forwarding(self, ir: &Ir, successor: usize) -> Option<Forwarding> {
        let def = self.def(ir);
        let fields = def.fields(Role::Successor);
        let outline = def.outlines[Role::Successor as usize];
        let range = |index| outline.share(index, self.count(ir, Role::Successor));
        let index = (successor.min(outline.first_open)..fields.len())
            .find(|&index| range(index).contains(&successor))?;
        let Rule::Receives(_, sizes) = fields[index].rule else { return None };
        Some(Forwarding {
            operands: fields[index].tie?,
            share: sizes.map(|sizes| (sizes, successor - range(index).start)),
        })
    }
}

/// Where a successor's operands are: a field, or the numbered share of one.
pub(crate) struct Forwarding {
    pub operands: Slot,
    pub share: Option<(&'static str, usize)>,
}

/// The range of one segment, given the sizes of all.
fn segment(ir: &Ir, sizes: Option<Attr>, index: usize) -> Range<usize> {
    const FEW_SEGMENTS: usize = 16;
    let Some(attr) = sizes else { return 0..0 };
    let Some(array) = attr.get::<DenseArrayAttr>(ir) else { return 0..0 };
    let mut sizes = array.data.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize);
    if index > FEW_SEGMENTS && index < sizes.len() {
        // A switch may have thousands of cases, each of which is asked for.
        let mut known = ir.segment_starts.borrow_mut();
        let starts = known.entry(attr).or_insert_with(|| {
            let mut starts = vec![0];
            for size in sizes {
                starts.push(starts[starts.len() - 1] + size);
            }
            starts
        });
        return starts[index]..starts[index + 1];
    }
    let start = sizes.by_ref().take(index).sum();
    start..start + sizes.next().unwrap_or(0)
}
