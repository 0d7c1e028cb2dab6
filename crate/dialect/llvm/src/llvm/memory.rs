//! Allocates, addresses, reads and writes memory.

use irlab_ir::{Effect, EffectKind};
use irlab_kit::declare::FlagSet;

use super::atomic::verify_access;
use super::rules::*;
use super::syntax::*;
use super::*;

/// In `rawConstantIndices`, the place of an index that is an operand.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

/// A constant operand is folded into the indices if it fits in so many bits.
const FOLDED_INDEX_BITS: u32 = 29;

const NO_WRAP: FlagSet = FlagSet {
    separator: "|",
    keywords: &[("inbounds", 3), ("none", 0), ("inbounds_flag", 1), ("nusw", 2), ("nuw", 4)],
};

/// What a `getelementptr` promises about its arithmetic. It is the property `noWrapFlags`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NoWrap(pub u32);

impl NoWrap {
    pub const NONE: Self = Self(0);
    pub const NUSW: Self = Self(2);
    pub const INBOUNDS: Self = Self(3);
    pub const NUW: Self = Self(4);
    pub const INBOUNDS_NUW: Self = Self(7);
}

impl IntoAttr for NoWrap {
    fn into_attr(self, cx: &Context) -> Attr {
        cx.int_attr(cx.int_type(32), self.0.into())
    }
}

irlab_kit::__property_kind!(
    NoWrap,
    "no-wrap flags: an `i32` from 0 to 7",
    NoWrap,
    |cx, attr| signless(cx, attr, 32).filter(|bits| (0..8).contains(bits)).map(|bits| NoWrap(bits as u32)),
    [],
    [|cx| NoWrap::NONE.into_attr(cx)]
);

families! {
    /// Has the metadata that says which other accesses it can meet.
    Access {
        properties: {
            access_groups: Optional(AccessGroups),
            alias_scopes: Optional(AliasScopes),
            noalias_scopes: Optional(AliasScopes),
            tbaa: Optional(TbaaTags),
        }
    }

    /// An instruction that reads or writes through one pointer.
    Instruction: Access {
        properties: { alignment: Optional(Int64), is_volatile as "volatile_": Flag, syncscope: Optional(Str) }
    }

    /// A load or a store.
    Transfer: Instruction {
        properties: { nontemporal: Flag, invariant_group as "invariantGroup": Flag, ordering: OrderingOrNone }
    }
}

ops! {
    /// Allocates memory on the stack, for a number of values of one type.
    Alloca = "llvm.alloca" {
        operands: { size: ScalarInt }
        properties: { elem_type: TypeValue, alignment: Optional(Int64), inalloca: Flag }
        results: { res: Pointer }
        syntax: (parse_alloca, print_alloca),
        verify_local: verify_alloca,
        effects: |ir, op: Alloca| List::from_slice(&[Effect { kind: EffectKind::Allocate, on: Some(op.res(ir)) }]),
        implements: super::promotion::PROMOTABLE,
        implements: super::destructure::DESTRUCTURABLE,
        implements: irlab_kit::stack::ALWAYS_ON_STACK,
    }

    /// The address of an element, or of a member inside it.
    GetElementPtr = "llvm.getelementptr": Pure {
        operands: { base: Pointers, dynamic_indices: [Ints] }
        properties: { raw_indices as "rawConstantIndices": I32Array, elem_type: TypeValue, no_wrap as "noWrapFlags": NoWrap }
        results: { res: Pointers }
        syntax: (parse_address, print_address),
        verify_local: verify_address,
        fold: fold_address,
    }

    /// Reads a value from memory.
    Load = "llvm.load": Transfer {
        operands: { addr: Pointer }
        properties: { invariant: Flag, dereferenceable: Optional(Dereferenceable) }
        results: { res: Loadable }
        format: "(`volatile` $volatile_^)? $addr (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? \
                 (`invariant` $invariant^)? (`invariant_group` $invariantGroup^)? \
                 (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($addr) `->` type($res)",
        verify_local: |ir, op: Load| verify_access(ir, *op, op.res(ir), Ordering::Release),
        verify_local: verify_dereferenceable,
        effects: |ir, op: Load| effects(ir, *op, EffectKind::Read, op.addr(ir)),
    }

    /// Writes a value to memory.
    Store = "llvm.store": Transfer {
        operands: { value: Loadable, addr: Pointer }
        format: "(`volatile` $volatile_^)? $value `,` $addr (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? \
                 (`invariant_group` $invariantGroup^)? attr-dict `:` type($value) `,` type($addr)",
        verify_local: |ir, op: Store| verify_access(ir, *op, op.value(ir), Ordering::Acquire),
        effects: |ir, op: Store| effects(ir, *op, EffectKind::Write, op.addr(ir)),
    }
}

/// Reading and writing any memory.
pub(super) const ANY_EFFECTS: [Effect; 2] =
    [Effect { kind: EffectKind::Write, on: None }, Effect { kind: EffectKind::Read, on: None }];

/// A volatile or an ordered access can be seen from elsewhere.
fn effects(ir: &Ir, access: Transfer, kind: EffectKind, address: Value) -> List<Effect> {
    let is_seen = access.is_volatile(ir) || access.ordering(ir).is_ordered();
    std::iter::once(Effect { kind, on: Some(address) })
        .chain(ANY_EFFECTS.into_iter().filter(|_| is_seen))
        .collect()
}

pub(super) fn verify_dereferenceable(ir: &Ir, op: Op) -> Result {
    let is_valid =
        op.result_at(ir, 0).ty(ir).is::<PointerType>(ir) || op.attribute(ir, "dereferenceable").is_none();
    ensure!(is_valid, "can be `dereferenceable` only if it gives a single LLVM pointer");
    Ok(())
}

impl Alloca {
    pub fn new(pointer: Type, element: Type, size: Value) -> Draft<Self> {
        Self::of([size]).elem_type(type_attr(element)).result(pointer)
    }
}

/// `%n x f32 : (i64) -> !llvm.ptr`
fn parse_alloca(p: &mut Parser, state: &mut OpState) -> Result {
    parse_keywords(p, state, &["inalloca"]);
    let size = p.operand()?;
    p.expect("x")?;
    parse_type_property(p, state, "elem_type")?;
    parse_functional_end(p, state, &[size])?;
    if let Some(index) = state.kind.def(p.cx).property_index(b"alignment") {
        state.properties[index].take_if(|alignment| alignment.int(p.cx).is_some_and(Int::is_zero));
    }
    Ok(())
}

fn print_alloca(p: &mut Printer, ir: &Ir, alloca: Alloca) {
    print_keywords(p, ir, alloca.op(), &["inalloca"]);
    p.put(" ").put(alloca.size(ir)).put(" x ").put(alloca.elem_type(ir));
    let is_zero = alloca.alignment(ir) == Some(0);
    let elided: &[&str] =
        if is_zero { &["alignment", "elem_type", "inalloca"] } else { &["elem_type", "inalloca"] };
    print_functional_end(p, ir, alloca.op(), elided);
}

fn verify_alloca(ir: &Ir, alloca: Alloca) -> Result {
    let is_valid =
        alloca.elem_type(ir).get::<TargetType>(ir).is_none_or(|target| target.can_be_in_memory(ir));
    ensure!(is_valid, "cannot allocate this target extension type");
    Ok(())
}

/// One index of a `getelementptr`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GepIndex {
    Constant(i32),
    Dynamic(Value),
}

/// The operands, and the `rawConstantIndices`.
fn split_indices(base: Value, indices: &[GepIndex]) -> (List<Value>, List<i64>) {
    let mut operands = List::from_slice(&[base]);
    let raw = indices.iter().map(|&index| match index {
        GepIndex::Constant(index) => index.into(),
        GepIndex::Dynamic(value) => {
            operands.push(value);
            DYNAMIC_INDEX
        }
    });
    let raw = raw.collect();
    (operands, raw)
}

impl GetElementPtr {
    /// The result has the type of `base`. Its promises are set by `.no_wrap(NoWrap::…)`.
    pub fn new(ir: &Ir, element: Type, base: Value, indices: &[GepIndex]) -> Draft<Self> {
        let (operands, raw) = split_indices(base, indices);
        let mut draft = Self::of(operands).raw_indices(integers(32, &raw));
        draft.elem_type(type_attr(element)).result(base.ty(ir))
    }

    pub fn indices(self, ir: &Ir) -> List<GepIndex> {
        let mut values = self.dynamic_indices(ir).into_iter();
        let index = |raw| match raw {
            DYNAMIC_INDEX => values.next().map(GepIndex::Dynamic),
            _ => Some(GepIndex::Constant(raw as i32)),
        };
        self.raw_indices(ir).into_iter().filter_map(index).collect()
    }
}

/// `inbounds %p[%i, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, i8)>`
fn parse_address(p: &mut Parser, state: &mut OpState) -> Result {
    if p.token() == Token::Word {
        state.set(p.cx, "noWrapFlags", NoWrap(NO_WRAP.read_bare(p)?).into_attr(p.cx));
    }
    let mut operands = List::from_slice(&[p.operand()?]);
    let mut raw = List::new();
    p.each_in("[", "]", |p| {
        let is_dynamic = p.token() == Token::Value;
        raw.push(if is_dynamic { DYNAMIC_INDEX } else { parse_signed(p, 32)? });
        if is_dynamic {
            operands.push(p.operand()?);
        }
        Ok(())
    })?;
    state.set(p.cx, "rawConstantIndices", p.cx.int_array(32, raw));
    parse_functional_end(p, state, &operands)?;
    p.expect(",")?;
    parse_type_property(p, state, "elem_type")
}

fn print_address(p: &mut Printer, ir: &Ir, address: GetElementPtr) {
    if let NoWrap(bits @ 1..) = address.no_wrap(ir) {
        p.put(" ").put(&*NO_WRAP.text(bits));
    }
    p.put(" ").put(address.base(ir)).put("[").each(address.indices(ir), |p, index| match index {
        GepIndex::Constant(index) => {
            p.put(i64::from(index));
        }
        GepIndex::Dynamic(value) => {
            p.put(value);
        }
    });
    print_functional_end(p.put("]"), ir, address.op(), &["rawConstantIndices", "elem_type", "noWrapFlags"]);
    p.put(", ").put(address.elem_type(ir));
}

fn verify_address(ir: &Ir, address: GetElementPtr) -> Result {
    let raw = address.raw_indices(ir);
    let given = address.operand_slice(ir).len() - 1;
    let wanted = raw.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    ensure!(
        given == wanted,
        "has {}, but `rawConstantIndices` has places for {}",
        count(given, "index operand"),
        wanted
    );
    ensure!(address.no_wrap(ir).0 & 3 != 1, "cannot have `inbounds_flag` by itself: write `inbounds`");
    let mut ty = address.elem_type(ir);
    for (place, &index) in raw.iter().enumerate().skip(1) {
        ty = if ty.is::<StructType>(ir) {
            ensure!(index != DYNAMIC_INDEX, "expected index #{} indexing a struct to be constant", place);
            member_type(ir, ty, index)?
        } else {
            let lane = ty.get::<VectorType>(ir).map(|vector| vector.element);
            let element = ty.get::<ArrayType>(ir).map(|array| array.element).or(lane);
            element.ok_or_else(|| error!("has index #{} into {}, which cannot be indexed", place, ty))?
        };
    }
    Ok(())
}

/// An offset of zero is none, and an index that is a constant needs no operand.
fn fold_address(f: &Folder, address: GetElementPtr) -> Option<Folded> {
    let base = address.base(f);
    let mut indices = address.indices(f);
    for index in &mut indices {
        if let GepIndex::Dynamic(value) = *index
            && let Some(known) = scalar_constant(f, value).and_then(|known| known.to_i64())
            && fits(known, FOLDED_INDEX_BITS)
        {
            *index = GepIndex::Constant(known as i32);
        }
    }
    if indices[..] == [GepIndex::Constant(0)] && base.ty(f) == address.res(f).ty(f) {
        return Some(base.into());
    }
    let (operands, raw) = split_indices(base, &indices);
    let is_changed = operands.len() < address.operand_slice(f).len();
    is_changed.then(|| Folded::InPlace(operands, vec![("rawConstantIndices", f.int_array(32, raw))]))
}
