//! The kinds of property that the ops are declared with.

use irlab_base::arith;
use irlab_ir::Spelling;
use irlab_ir::number::FloatFormat;
use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;

use super::FuncType;
use super::debug_info::Expression;

flags! {
    /// The ways in which an integer op is known not to overflow. If it does, its result is poison.
    Overflow = "llvm.overflow", joined by ", " { NONE = 0: "none", NSW = 1: "nsw", NUW = 2: "nuw" }

    /// The liberties that may be taken with a float op.
    FastMath = "llvm.fastmath", joined by ", " {
        FAST = 127: "fast",
        NONE = 0: "none",
        NNAN = 1: "nnan",
        NINF = 2: "ninf",
        NSZ = 4: "nsz",
        ARCP = 8: "arcp",
        CONTRACT = 16: "contract",
        AFN = 32: "afn",
        REASSOC = 64: "reassoc",
    }
}

impl FastMath {
    /// Such as `nnan, ninf`.
    pub fn keywords(self) -> String {
        Self::SET.text(self.bits)
    }
}

impl From<arith::FastMath> for FastMath {
    /// `reassoc` is the first flag there and the last here.
    fn from(flags: arith::FastMath) -> Self {
        Self { bits: flags.bits >> 1 | (flags.bits & 1) << 6 }
    }
}

impl From<FastMath> for arith::FastMath {
    fn from(flags: FastMath) -> Self {
        Self { bits: (flags.bits & 63) << 1 | flags.bits >> 6 }
    }
}

impl From<Overflow> for arith::Overflow {
    fn from(flags: Overflow) -> Self {
        Self { bits: flags.bits }
    }
}

/// The property `overflowFlags`, which is stored as a number.
#[derive(Clone, Copy)]
pub struct OverflowFlags(pub Overflow);

impl From<arith::Overflow> for OverflowFlags {
    fn from(flags: arith::Overflow) -> Self {
        Self(Overflow { bits: flags.bits })
    }
}

impl IntoAttr for OverflowFlags {
    fn into_attr(self, cx: &Context) -> Attr {
        cx.int_attr(cx.int_type(32), self.0.bits.into())
    }
}

irlab_kit::__property_kind!(
    OverflowFlags,
    "overflow flags: an `i32` from 0 to 3",
    Overflow,
    |cx, attr| {
        let number = || signless(cx, attr, 32).filter(|bits| (0..4).contains(bits));
        attr.get(cx).copied().or_else(|| number().map(|bits| Overflow { bits: bits as u32 }))
    },
    [],
    [|cx| OverflowFlags(Overflow::NONE).into_attr(cx)]
);

/// `overflow<nsw>`, unless there are no flags.
pub(super) const OVERFLOW_SYNTAX: irlab_syntax::Syntax = irlab_syntax::Syntax {
    parse: |p, state| {
        if p.eat("overflow") {
            state.set(
                p.cx,
                "overflowFlags",
                OverflowFlags(Overflow { bits: Overflow::SET.read(p)? }).into_attr(p.cx),
            );
        }
        Ok(())
    },
    print: |p, ir, op| {
        let flags = op.attribute(ir, "overflowFlags").and_then(|attr| OverflowFlags::decode(ir, attr));
        if let Some(Overflow { bits: bits @ 1.. }) = flags {
            Overflow::SET.write(p.put(" overflow"), bits);
        }
    },
};

keywords! {
    /// an atomic ordering
    Ordering: 64 {
        NotAtomic: "not_atomic", Unordered: "unordered", Monotonic: "monotonic",
        Acquire = 4: "acquire", Release: "release", AcqRel: "acq_rel", SeqCst: "seq_cst",
    }

    /// a visibility: 0 for the default, 1 for hidden, or 2 for protected
    Visibility: 64 { Default: "", Hidden: "hidden", Protected: "protected" }

    /// how little the address matters: 0 for the default, 1 for locally, or 2 for not at all
    UnnamedAddr: 64 { Significant: "", Local: "local_unnamed_addr", Global: "unnamed_addr" }
}

/// A kind of keyword whose default is its first case.
pub struct Defaulted<K>(K);

impl<K: PropertyKind> PropertyKind for Defaulted<K> {
    type Value<'c> = K::Value<'c>;
    const RULE: irlab_ir::AttrRule =
        irlab_ir::AttrRule { default: Some(|cx| cx.int_attr(cx.int_type(64), 0)), ..K::RULE };

    fn decode(cx: &Context, attr: Attr) -> Option<K::Value<'_>> {
        K::decode(cx, attr)
    }
}

pub type OrderingOrNone = Defaulted<Ordering>;
pub type VisibilityOrDefault = Defaulted<Visibility>;
pub type UnnamedAddrOrNone = Defaulted<UnnamedAddr>;

/// The attribute for the keyword of a linkage, such as `internal`.
pub fn linkage(cx: &Context, keyword: &str) -> Attr {
    keyword_attr(cx, "llvm.linkage", keyword)
}

fn keyword_attr(cx: &Context, kind: &str, keyword: &str) -> Attr {
    Record::from_keyword(cx, kind, keyword).unwrap_or_else(|| cx.string_attr(cx.name(keyword)))
}

fn keyword_in(cx: &Context, attr: Attr, kind: &str) -> Option<&'static str> {
    Record::named(cx, attr, kind)?.keyword(cx)
}

fn array_of<'c>(cx: &'c Context, attr: Attr, accepts: &dyn Fn(Attr) -> bool) -> Option<&'c [Attr]> {
    Array::decode(cx, attr).filter(|elements| elements.iter().all(|&element| accepts(element)))
}

fn array_of_records<'c>(cx: &'c Context, attr: Attr, kind: &str) -> Option<&'c [Attr]> {
    array_of(cx, attr, &|element| Record::named(cx, element, kind).is_some())
}

/// Declares kinds of property that hold one kind of record, or an array of it.
macro_rules! record_kinds {
    (one { $($one:ident = $name:literal),* $(,)? } arrays { $($many:ident = $element:literal),* $(,)? }) => {
        $(
            #[doc = concat!("A `#", $name, "`.")]
            pub struct $one;
            irlab_kit::__property_kind!(
                $one, concat!("a `#", $name, "`"), Attr,
                |cx, attr| Record::named(cx, attr, $name).map(|_| attr), [Spelling::Parameters($name)], []
            );
        )*
        $(
            #[doc = concat!("An array of `#", $element, "`.")]
            pub struct $many;
            irlab_kit::__property_kind!(
                $many, concat!("an array of `#", $element, "`"), &'c [Attr],
                |cx, attr| array_of_records(cx, attr, $element), [], []
            );
        )*
    };
}

record_kinds! {
    one {
        AliasScope = "llvm.alias_scope",
        BlockAddressAttr = "llvm.blockaddress",
        BlockTagAttr = "llvm.blocktag",
        Dereferenceable = "llvm.dereferenceable",
        FramePointer = "llvm.framePointerKind",
        DebugLabel = "llvm.di_label",
        LocalVariable = "llvm.di_local_variable",
        LoopAnnotation = "llvm.loop_annotation",
        MemoryEffectsAttr = "llvm.memory_effects",
        TargetFeatures = "llvm.target_features",
        UnwindTable = "llvm.uwtableKind",
        VecTypeHint = "llvm.vec_type_hint",
        VScaleRange = "llvm.vscale_range",
    }
    arrays {
        AccessGroups = "llvm.access_group",
        AliasScopes = "llvm.alias_scope",
        GlobalVariables = "llvm.di_global_variable_expression",
        ModuleFlagList = "llvm.mlir.module_flag",
        TbaaTags = "llvm.tbaa_tag",
    }
}

property_kinds! {
    /// a `#llvm.linkage`
    Linkage -> &'static str = |cx, attr| keyword_in(cx, attr, "llvm.linkage"),
        spelling: Spelling::Parameters("llvm.linkage"), default: |cx| linkage(cx, "external");
    /// a `#llvm.cconv`
    CallingConvention -> &'static str = |cx, attr| keyword_in(cx, attr, "llvm.cconv"),
        spelling: Spelling::Parameters("llvm.cconv"), default: |cx| keyword_attr(cx, "llvm.cconv", "ccc");
    /// a `#llvm.tailcallkind`
    TailCall -> &'static str = |cx, attr| keyword_in(cx, attr, "llvm.tailcallkind"),
        spelling: Spelling::Parameters("llvm.tailcallkind"), default: |cx| keyword_attr(cx, "llvm.tailcallkind", "none");
    /// a `#llvm.di_expression`
    DebugExpression -> Attr = |cx, attr| attr.is::<Expression>(cx).then_some(attr),
        default: |cx| Expression { operations: Vec::new() }.intern(cx);

    /// `true` or `false`
    Int1 -> bool = |cx, attr| signless(cx, attr, 1).map(|value| value != 0);
    /// an `i8`
    Int8 -> i64 = |cx, attr| signless(cx, attr, 8);
    /// an `i32`
    Int32 -> i64 = |cx, attr| signless(cx, attr, 32);
    /// an integer
    IntOfAnyWidth -> &'c Int = |cx, attr| attr.int(cx);
    /// an `f64`
    Float64 -> Float = |cx, attr| attr.float(cx).filter(|value| value.format() == FloatFormat::F64),
        spelling: Spelling::Untyped(|cx| cx.float_type(FloatFormat::F64));
    /// an `i32` that is not negative
    AddressSpace -> u32 = |cx, attr| signless(cx, attr, 32)?.try_into().ok(),
        default: |cx| cx.int_attr(cx.int_type(32), 0);
    /// a type
    TypeValue -> Type = |cx, attr| attr.get::<TypeAttr>(cx).map(|attr| attr.value);
    /// an LLVM function type
    FuncTypeValue -> &'c FuncType = |cx, attr| TypeValue::decode(cx, attr)?.get(cx);
    /// a symbol reference
    NestedSymbolRef -> &'c SymbolRefAttr = |cx, attr| attr.get(cx);
    /// an array of flat symbol references
    FlatSymbolRefs -> &'c [Attr] = |cx, attr| array_of(cx, attr, &|it| FlatSymbolRef::decode(cx, it).is_some());
    /// an array of `i32`s
    Int32s -> &'c [Attr] = |cx, attr| array_of(cx, attr, &|it| Int32::decode(cx, it).is_some());
    /// an array of strings
    Strings -> &'c [Attr] = |cx, attr| array_of(cx, attr, &|it| it.string(cx).is_some());
}

/// A type as the value of a property.
pub(super) fn type_attr(value: Type) -> impl IntoAttr {
    Lazy(move |cx: &Context| TypeAttr { value }.intern(cx))
}

/// A string as the value of a property.
pub(super) fn string(text: Name) -> impl IntoAttr {
    Lazy(move |cx: &Context| cx.string_attr(text))
}

/// A flat symbol reference as the value of a property.
pub(super) fn symbol_ref(root: Name) -> impl IntoAttr {
    Lazy(move |cx: &Context| SymbolRefAttr { root, nested: List::new() }.intern(cx))
}

/// An attribute that is made when its op is.
pub(super) struct Lazy<F>(pub F);

impl<F: FnOnce(&Context) -> Attr> IntoAttr for Lazy<F> {
    fn into_attr(self, cx: &Context) -> Attr {
        self.0(cx)
    }
}
