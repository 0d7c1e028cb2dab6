//! The intrinsics. Those that lowerings create are typed ops; the others are lines of a table.

pub(super) mod math;
pub(super) mod runtime;
pub(super) mod vector;

use super::rules::*;
use super::syntax::{parse_functional_end, print_functional_end};
use super::*;
use math::{ConstrainedRounding, FloatPair, IntPair, WithOverflow};
use runtime::Copying;

/// Declares intrinsics that need no struct of their own, and lists them as `OPS`. Each is its name
/// after `llvm.intr.`, a summary, a family, and perhaps a body as in [`ops!`](irlab_kit::ops).
macro_rules! intrinsics {
    ($($name:literal $summary:literal $(: $first:ident $(+ $rest:ident)*)? $({ $($body:tt)* })?;)*) => {
        pub const OPS: &[irlab_ir::OpSpec] = {
            #[allow(unused_imports)]
            use irlab_ir::{Clause, View};
            &[$(irlab_ir::OpSpec {
                name: concat!("llvm.intr.", $name),
                summary: $summary,
                clauses: intrinsics!(@clauses [$($first $($rest)*)?] $($($body)*)?),
            }),*]
        };
    };
    (@clauses [$family:ident]) => { <$family as irlab_kit::declare::Base>::CLAUSES };
    (@clauses [$($family:ident)*] $($body:tt)*) => {
        irlab_kit::__clauses!([$(Clause::Family(<$family as irlab_kit::declare::Base>::CLAUSES),)*] $($body)*)
    };
}
use intrinsics;

families! {
    /// Gives one value.
    Valued { results: { res: Compatible } }

    /// Is written `(%a, %b) : (i32, i32) -> i32`.
    Applied: Valued + Pure { syntax: (parse_applied, print_applied) }

    /// Is written `%a, %b : (i32, i32) -> i32`.
    Listed: Valued { syntax: (parse_listed, print_listed) }
}

ops! {
    /// The larger of two signed integers.
    SMax = "llvm.intr.smax": IntPair + OnSigned {}
    /// The smaller of two signed integers.
    SMin = "llvm.intr.smin": IntPair + OnSigned {}
    /// The larger of two unsigned integers.
    UMax = "llvm.intr.umax": IntPair + OnUnsigned {}
    /// The smaller of two unsigned integers.
    UMin = "llvm.intr.umin": IntPair + OnUnsigned {}
    /// The larger of two floats, or the one that is not NaN.
    MaxNum = "llvm.intr.maxnum": FloatPair {}
    /// The smaller of two floats, or the one that is not NaN.
    MinNum = "llvm.intr.minnum": FloatPair {}
    /// The larger of two floats, or NaN if either is.
    Maximum = "llvm.intr.maximum": FloatPair {}
    /// The smaller of two floats, or NaN if either is.
    Minimum = "llvm.intr.minimum": FloatPair {}

    /// A signed sum, and whether it overflowed.
    SAddWithOverflow = "llvm.intr.sadd.with.overflow": WithOverflow + OnSigned {}
    /// An unsigned sum, and whether it overflowed.
    UAddWithOverflow = "llvm.intr.uadd.with.overflow": WithOverflow + OnUnsigned {}
    /// A signed difference, and whether it overflowed.
    SSubWithOverflow = "llvm.intr.ssub.with.overflow": WithOverflow + OnSigned {}
    /// An unsigned difference, and whether it overflowed.
    USubWithOverflow = "llvm.intr.usub.with.overflow": WithOverflow + OnUnsigned {}
    /// A signed product, and whether it overflowed.
    SMulWithOverflow = "llvm.intr.smul.with.overflow": WithOverflow + OnSigned {}
    /// An unsigned product, and whether it overflowed.
    UMulWithOverflow = "llvm.intr.umul.with.overflow": WithOverflow + OnUnsigned {}

    /// Narrows a float, with a stated rounding.
    ConstrainedFPTrunc = "llvm.intr.experimental.constrained.fptrunc": ConstrainedRounding {}

    /// Copies bytes between places that do not overlap.
    Memcpy = "llvm.intr.memcpy": Copying { operands: { len: ScalarInt } }

    /// The state of the stack, for `stackrestore`.
    StackSave = "llvm.intr.stacksave": Valued { format: "attr-dict `:` type($res)" }
    /// Frees what was allocated on the stack since a `stacksave`.
    StackRestore = "llvm.intr.stackrestore" { operands: { ptr: Pointer } format: "$ptr attr-dict `:` type($ptr)" }

    /// Lets the optimizer take a condition, and what the bundles say, to be true.
    Assume = "llvm.intr.assume": Bundled + FixedOperands {
        operands: { cond: Bool, op_bundle_operands: [Compatible] }
        syntax: (parse_assume, print_assume),
    }
}

keywords! {
    /// a rounding mode
    RoundingMode: 64 {
        TowardZero: "towardzero", ToNearest: "tonearest", Upward: "upward", Downward: "downward",
        ToNearestAway: "tonearestaway", Dynamic = 7: "dynamic",
    }

    /// how floating-point exceptions are treated
    ExceptionBehavior: 64 { Ignore: "ignore", MayTrap: "maytrap", Strict: "strict" }
}

impl ConstrainedFPTrunc {
    pub fn new(value: Value, ty: Type, rounding: RoundingMode, exceptions: ExceptionBehavior) -> Draft<Self> {
        Self::of([value]).rounding(rounding).exceptions(exceptions).result(ty)
    }
}

impl Memcpy {
    /// A copy that is not volatile.
    pub fn new(to: Value, from: Value, bytes: Value) -> Draft<Self> {
        Self::of([to, from, bytes]).is_volatile(Lazy(|cx: &Context| cx.bool_attr(false)))
    }
}

impl Assume {
    /// With one operand bundle, such as `"align"(%pointer, %bytes)`.
    pub fn with_bundle(condition: Value, tag: &'static str, values: &[Value]) -> Draft<Self> {
        let tags = move |cx: &Context| {
            ArrayAttr { elements: List::from_slice(&[cx.string_attr(cx.name(tag))]) }.intern(cx)
        };
        let mut draft = Self::of([condition]).op_bundle_operands(values).op_bundle_tags(Lazy(tags));
        draft.op_bundle_sizes(integers(32, &[values.len() as i64]))
    }
}

fn parse_applied(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = p.operands_in("(", ")")?;
    parse_functional_end(p, state, &operands)
}

fn print_applied(p: &mut Printer, ir: &Ir, op: Op) {
    print_functional_end(p.put("(").put(op.operand_slice(ir)).put(")"), ir, op, &[]);
}

fn parse_listed(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = p.operands()?;
    parse_functional_end(p, state, &operands)
}

fn print_listed(p: &mut Printer, ir: &Ir, op: Op) {
    print_functional_end(p.put(" ").put(op.operand_slice(ir)), ir, op, &[]);
}

/// `%condition ["tag"(%a : i32)] : i1`
fn parse_assume(p: &mut Parser, state: &mut OpState) -> Result {
    let condition = p.operand()?;
    parse_bundles(p, state)?;
    p.expect(":")?;
    let ty = p.ty()?;
    state.operands.insert(0, p.resolve(condition, ty)?);
    p.attr_dict(state)
}

fn print_assume(p: &mut Printer, ir: &Ir, assume: Assume) {
    print_bundles(p.put(" ").put(assume.cond(ir)), ir, *assume);
    p.put(" : i1").attr_dict(assume.op(), &["op_bundle_sizes", "op_bundle_tags"]);
}
