//! Reading and writing one element.

use irlab_ir::EffectKind::{Read, Write};
use irlab_ir::View;
use irlab_kit::checks::match_types;
use irlab_kit::prelude::*;

use super::cast::skip_casts;
use super::{Alignment, Ranked};

/// The interface of an op that reads or writes a memref from one element on. It gives that element's indices.
pub struct IndexedAccess(pub fn(&Ir, Op) -> List<Value>);

/// Marks an op that is given a memref, but changes only how fast the program runs.
pub struct OnlyHints;

/// Marks an op that writes to the world outside, and to no buffer.
pub struct OnlyOutputs;

type_rules! {
    /// a ranked memref of signless integers or floats
    OfScalars = |cx, ty| ty.get::<MemRefType>(cx).is_some_and(|memref| memref.element.signless_width(cx).is_some() || memref.element.is::<FloatType>(cx));
}

property_kinds! {

    /// an `i32` from 0 to 3
    Locality -> i64 = |cx, attr| attr.int(cx).filter(|value| value.width() == 32)?.to_i64().filter(|hint| (0..=3).contains(hint));
}

keywords! {
    /// a way to combine two values
    AtomicKind: 64 {
        AddF: "addf", AddI: "addi", AndI: "andi", Assign: "assign",
        MaximumF: "maximumf", MaxNumF: "maxnumf", MaxS: "maxs", MaxU: "maxu",
        MinimumF: "minimumf", MinNumF: "minnumf", MinS: "mins", MinU: "minu",
        MulF: "mulf", MulI: "muli", OrI: "ori", XOrI: "xori",
    }
}

families! {
    /// Touches one element of the memref that is its first operand.
    AtIndices {
        operands: { memref: Ranked, indices: [Index] }
        verify_local: one_index_per_dimension(0),
        fold: skip_casts(0),
    }

    /// Puts a value into one element of a memref.
    ValueAtIndices {
        operands: { value: ElementOf(memref), memref: Ranked, indices: [Index] }
        verify_local: one_index_per_dimension(1),
        fold: skip_casts(1),
    }
}

ops! {
    /// Reads one element of a buffer.
    Load = "memref.load": AtIndices {
        results: { result: ElementOf(memref) }
        properties: { nontemporal: Optional(BoolOrFalse), alignment: Optional(Alignment) }
        format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
        effects: effects_on(&[(Read, 0)]),
        implements: IndexedAccess(|ir, op| Load::wrap(op).indices(ir)),
    }

    /// Writes one element of a buffer.
    Store = "memref.store": ValueAtIndices {
        properties: { nontemporal: Optional(BoolOrFalse), alignment: Optional(Alignment) }
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        effects: effects_on(&[(Write, 1)]),
        implements: IndexedAccess(|ir, op| Store::wrap(op).indices(ir)),
    }

    /// Asks for an element to be brought into a cache.
    Prefetch = "memref.prefetch": AtIndices {
        properties: { is_write as "isWrite": BoolOrFalse, locality as "localityHint": Locality, is_data as "isDataCache": BoolOrFalse }
        syntax: (parse_prefetch, print_prefetch),
        effects: effects_on(&[(Write, 0)]),
    }

    /// Combines an element with a value in one indivisible step, and gives the element as it was.
    AtomicRmw = "memref.atomic_rmw": ValueAtIndices {
        operands: { value: ElementOf(memref), memref: OfScalars }
        results: { result: SameAs(value) }
        properties: { combiner as "kind": AtomicKind }
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        verify: verify_kind,
        effects: effects_on(&[(Read, 1), (Write, 1)]),
        implements: ReadsIntegers(|ir, op| {
            matches!(op.cast::<AtomicRmw>(ir)?.combiner(ir), AtomicKind::MaxU | AtomicKind::MinU).then_some(Reading::Unsigned)
        }),
    }

    /// Replaces an element by what a region makes of it, in one indivisible step.
    GenericAtomicRmw = "memref.generic_atomic_rmw": AtIndices {
        operands: { memref: OfScalars }
        results: { result: ElementOf(memref) }
        regions: { body: OneBlock }
        terminator: AtomicYield,
        syntax: (parse_generic_rmw, print_generic_rmw),
        verify: verify_generic_rmw,
        effects: effects_on(&[(Read, 0), (Write, 0)]),
    }

    /// Gives the new value of the element.
    AtomicYield = "memref.atomic_yield": Pure + Terminator {
        operands: { value: Any }
        parents: [GenericAtomicRmw],
        format: "$value attr-dict `:` type($value)",
        verify: verify_yield,
    }
}

/// For `verify`: all operands after the memref at this position are its indices.
pub fn one_index_per_dimension(position: usize) -> impl Fn(&Ir, Op) -> Result {
    move |ir, op| {
        let rank = op.operand(ir, position).ty(ir).shape(ir).map_or(0, <[i64]>::len);
        let given = op.operand_slice(ir).len() - position - 1;
        ensure!(rank == given, "has an incorrect number of indices: expected {} but got {}", rank, given);
        Ok(())
    }
}

impl AtomicKind {
    /// The op that combines two values in this way.
    pub fn op_name(self) -> Option<String> {
        let irlab_ir::Spelling::Keyword(_, cases) = Self::RULE.spelling else { return None };
        let suffix = if matches!(self, Self::MaxS | Self::MaxU | Self::MinS | Self::MinU) { "i" } else { "" };
        (self != Self::Assign).then(|| ["arith.", cases[self as usize].0, suffix].concat())
    }

    /// The value that changes nothing when it is combined with another.
    pub fn identity(self, cx: &Context, ty: Type) -> Option<Attr> {
        if let Some(format) = ty.float_format(cx) {
            return Some(cx.float_attr(match self {
                Self::AddF | Self::MulF => Float::from_f64(format, f64::from(self == Self::MulF)),
                Self::MaximumF | Self::MinimumF => Float::infinity(format, self == Self::MaximumF)?,
                _ => Float::nan(format)?.with_sign(self == Self::MaxNumF),
            }));
        }
        let width = ty.signless_width(cx)?;
        let value = match self {
            Self::MaxS => Int::min_value(width, Reading::Signed),
            Self::MinS => Int::max_value(width, Reading::Signed),
            Self::AndI | Self::MinU => Int::new(width, -1),
            _ => Int::new(width, (self == Self::MulI).into()),
        };
        Some(IntegerAttr { value, ty }.intern(cx))
    }

    pub fn is_float(self) -> bool {
        use AtomicKind::{AddF, MaxNumF, MaximumF, MinNumF, MinimumF, MulF};
        matches!(self, AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF)
    }
}

fn verify_kind(ir: &Ir, op: AtomicRmw) -> Result {
    let kind = op.combiner(ir);
    let ty = op.value(ir).ty(ir);
    let needs_float = kind.is_float();
    let wanted = if needs_float { "a floating-point" } else { "an integer" };
    ensure!(
        kind == AtomicKind::Assign || needs_float == ty.is::<FloatType>(ir),
        "of this kind expects {} type, not {}",
        wanted,
        ty
    );
    Ok(())
}

fn verify_generic_rmw(ir: &Ir, op: GenericAtomicRmw) -> Result {
    let arguments = op.body(ir).entry(ir).map(|entry| ir.types(entry.argument_slice(ir))).unwrap_or_default();
    match_types("block argument", &arguments, "its element needs", &op.result_types(ir))?;
    let Some(effectful) = op.body(ir).ops(ir).find(|inner| !inner.is_effect_free(ir)) else { return Ok(()) };
    bail!(at effectful.span(ir).or(op.span(ir)), "the body of `memref.generic_atomic_rmw` should contain only operations with no side effects")
}

fn verify_yield(ir: &Ir, end: AtomicYield) -> Result {
    let wanted = end.parent(ir).map(|parent| parent.result_types(ir)).unwrap_or_default();
    match_types("operand", &[end.value(ir).ty(ir)], "the element is", &wanted)
}

/// Reads `: memref<…>`, and resolves a memref of that type and its indices.
fn resolve_element<'c>(
    p: &mut Parser<'c>,
    state: &mut OpState,
    memref: Operand<'c>,
    indices: &[Operand<'c>],
) -> Result<Type> {
    p.expect(":")?;
    let ty = p.ty()?;
    state.operands.push(p.resolve(memref, ty)?);
    p.resolve_alike(indices, p.cx.index_type(), &mut state.operands)?;
    Ok(ty)
}

/// `%m[%i], read, locality<3>, data : memref<…>`
fn parse_prefetch(p: &mut Parser, state: &mut OpState) -> Result {
    let memref = p.operand()?;
    let indices = p.operands_in("[", "]")?;
    parse_hints(p, state)?;
    p.attr_dict(state)?;
    resolve_element(p, state, memref, &indices).map(drop)
}

/// `, read, locality<3>, data`
pub(crate) fn parse_hints(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    p.expect(",")?;
    state.set(cx, "isWrite", cx.bool_attr(p.keyword_of(&[("read", 0), ("write", 1)])? == 1));
    [",", "locality", "<"].into_iter().try_for_each(|text| p.expect(text))?;
    state.set(cx, "localityHint", p.attr_of_type(cx.int_type(32))?);
    [">", ","].into_iter().try_for_each(|text| p.expect(text))?;
    state.set(cx, "isDataCache", cx.bool_attr(p.keyword_of(&[("instr", 0), ("data", 1)])? == 1));
    Ok(())
}

pub(crate) fn print_hints(p: &mut Printer, is_write: bool, locality: i64, is_data: bool) {
    p.put(if is_write { ", write" } else { ", read" }).put(", locality<").put(locality);
    p.put(if is_data { ">, data" } else { ">, instr" });
}

fn print_prefetch(p: &mut Printer, ir: &Ir, op: Prefetch) {
    p.put(" ").put(op.memref(ir)).put("[").put(op.indices(ir)).put("]");
    print_hints(p, op.is_write(ir), op.locality(ir), op.is_data(ir));
    p.attr_dict(op.op(), &["isWrite", "localityHint", "isDataCache"]).put(" : ").put(op.memref(ir).ty(ir));
}

/// `%m[%i] : memref<…> {…}`
fn parse_generic_rmw(p: &mut Parser, state: &mut OpState) -> Result {
    let memref = p.operand()?;
    let indices = p.operands_in("[", "]")?;
    let ty = resolve_element(p, state, memref, &indices)?;
    state.results.push(ty.element_or_self(p.cx));
    p.region(state, &[])?;
    p.attr_dict(state)
}

fn print_generic_rmw(p: &mut Printer, ir: &Ir, op: GenericAtomicRmw) {
    p.put(" ").put(op.memref(ir)).put("[").put(op.indices(ir)).put("] : ").put(op.memref(ir).ty(ir));
    p.put(" ").region(op.body(ir), RegionStyle::Custom).attr_dict(op.op(), &[]);
}
