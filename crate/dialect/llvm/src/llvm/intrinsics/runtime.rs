//! The intrinsics for memory, hints, coroutines, debugging and variadic functions.

use irlab_ir::{Effect, EffectKind};
use irlab_syntax::{CustomDirectives, Syntax};

use super::*;

families! {
    /// Writes a number of bytes.
    Filling: Access + WithParameterAttributes {
        operands: { dst: Pointer }
        properties: { is_volatile as "isVolatile": Int1 }
        effects: block_effects,
    }
    /// Copies a number of bytes.
    Copying: Filling { operands: { src: Pointer } }
    /// Does something to the memory at one address.
    OnPointer { operands: { ptr: Pointer } format: "$ptr attr-dict `:` type($ptr)" }
    /// Gives another pointer to the same address.
    Laundering: OnPointer { results: { res: SameAs(ptr) } }
    /// Gives a value from nothing.
    Query: Valued { format: "attr-dict `:` type($res)" }
    /// Attaches a string, and a place in the source, to a value.
    Annotating: FixedOperands { operands: { value: Pointer, annotation: Pointer, file: SameAs(annotation), line: Bits32 } }
    /// Ties a value to a variable of the source.
    Debugging {
        operands: { value: Compatible }
        properties: { variable as "varInfo": LocalVariable, expression as "locationExpr": DebugExpression }
        format: "qualified($varInfo) (qualified($locationExpr)^)? `=` $value `:` type($value) attr-dict",
    }
}

intrinsics! {
    "memmove" "Copies bytes between places that may overlap.": Copying { operands: { len: ScalarInt } };
    "memcpy.inline" "Copies a fixed number of bytes, without a call.": Copying { properties: { len: IntOfAnyWidth } };
    "memset" "Fills memory with a byte.": Filling { operands: { val: Bits8, len: ScalarInt } };
    "memset.inline" "Fills a fixed number of bytes, without a call.": Filling { operands: { val: Bits8 } properties: { len: IntOfAnyWidth } };
    "prefetch" "Asks for memory to be brought into a cache." { operands: { addr: Pointer } properties: { rw: Int32, hint: Int32, cache: Int32 } };
    "ptrmask" "Clears bits of an address.": Listed + Pure { operands: { ptr: Pointers, mask: Ints } results: { res: SameAs(ptr) } };
    "threadlocal.address" "The address of this thread's copy of a global.": Valued + Pure + FixedOperands { operands: { global: Pointer } };
    "lifetime.start" "Says that an allocation comes into use.": OnPointer + FixedOperands { implements: crate::llvm::former::SIZED_LIFETIME };
    "lifetime.end" "Says that an allocation goes out of use.": OnPointer + FixedOperands { implements: crate::llvm::former::SIZED_LIFETIME };
    "launder.invariant.group" "The same pointer, in a new invariant group.": Laundering;
    "strip.invariant.group" "The same pointer, in no invariant group.": Laundering;
    "invariant.start" "Says that some bytes stop changing." {
        operands: { ptr: Pointer }
        properties: { size: Int64 }
        results: { res: DefaultPointer }
        format: "$size `,` $ptr attr-dict `:` type($ptr)",
    };
    "invariant.end" "Says that some bytes may change again." {
        operands: { start: DefaultPointer, ptr: Pointer }
        properties: { size: Int64 }
        format: "$start `,` $size `,` $ptr attr-dict `:` type($ptr)",
    };
    "experimental.noalias.scope.decl" "Says where an alias scope begins." { properties: { scope: AliasScope } format: "$scope attr-dict" };

    "ssa.copy" "Gives its operand.": Pure { operands: { value: Compatible } results: { res: SameAs(value) } format: "$value attr-dict `:` type($value)" };
    "is.constant" "Whether the optimizer finds a value to be constant.": Pure + FixedOperands { operands: { value: Compatible } results: { res: Bool } };
    "expect" "Gives a value, and says what that is likely to be.": Pure + FixedOperands {
        operands: { value: ScalarInt, expected: SameAs(value) }
        results: { res: SameAs(value) }
        format: "$value `,` $expected attr-dict `:` type($value)",
    };
    "expect.with.probability" "Gives a value, and says how likely it is to be another.": Pure + FixedOperands {
        operands: { value: ScalarInt, expected: SameAs(value) }
        properties: { prob: Float64 }
        results: { res: SameAs(value) }
        format: "$value `,` $expected `,` $prob attr-dict `:` type($value)",
    };
    "var.annotation" "Annotates a local variable.": Annotating { operands: { arguments: SameAs(annotation) } };
    "ptr.annotation" "Annotates a pointer.": Annotating { operands: { arguments: SameAs(annotation) } results: { res: SameAs(value) } };
    "annotation" "Annotates an integer.": Annotating { operands: { value: ScalarInt } results: { res: SameAs(value) } };

    "trap" "Stops the program." { format: "attr-dict" };
    "debugtrap" "Stops in the debugger." { format: "attr-dict" };
    "ubsantrap" "Stops the program, for a kind of undefined behaviour." {
        properties: { kind as "failureKind": Int8 }
        format: "custom<Kind>($failureKind) attr-dict",
        implements: CustomDirectives(&[("Kind", Syntax { parse: parse_failure_kind, print: print_failure_kind })]),
    };
    "eh.typeid.for" "The number of a type of exception.": Listed + FixedOperands { operands: { type_info: Pointer } };

    "dbg.declare" "Says at which address a variable of the source is.": Debugging { operands: { value: Pointer } };
    "dbg.value" "Says which value a variable of the source has.": Debugging;
    "dbg.label" "Marks the place of a label of the source." { properties: { label: DebugLabel } format: "$label attr-dict" };

    "vastart" "Starts on the variadic arguments.": OnPointer;
    "vaend" "Finishes with the variadic arguments.": OnPointer;
    "vacopy" "Copies a position in the variadic arguments." {
        operands: { to: Pointer, from: Pointer }
        format: "$from `to` $to attr-dict `:` type($to) `,` type($from)",
    };

    "coro.id" "Identifies a coroutine.": Listed + FixedOperands { operands: { align: Bits32, promise: Pointer, address: Pointer, functions: Pointer } };
    "coro.begin" "Starts a coroutine, and gives its handle.": Listed { operands: { id: TokenValue, memory: Pointer } };
    "coro.size" "The size of a coroutine's frame.": Query;
    "coro.align" "The alignment of a coroutine's frame.": Query;
    "coro.save" "Saves the state of a coroutine before it is suspended.": Listed { operands: { handle: Pointer } };
    "coro.suspend" "Suspends a coroutine.": Valued + FixedOperands {
        operands: { save: TokenValue, last: Bool }
        format: "$save `,` $last attr-dict `:` type($res)",
    };
    "coro.end" "Ends a coroutine.": Listed + FixedOperands { operands: { handle: Pointer, unwind: Bool, values: TokenValue } };
    "coro.free" "The memory of a coroutine's frame, if that must be freed.": Listed { operands: { id: TokenValue, handle: Pointer } };
    "coro.resume" "Resumes a coroutine.": OnPointer;
    "coro.promise" "The promise of a coroutine from its handle, or the reverse.": Listed + FixedOperands {
        operands: { handle: Pointer, align: Bits32, from: Bool }
        results: { res: Pointer }
    };
}

/// It writes through its first operand, and reads through its second if that is a pointer.
fn block_effects(ir: &Ir, op: Op) -> List<Effect> {
    let accesses = op.operand_slice(ir).iter().zip([EffectKind::Write, EffectKind::Read]);
    let accesses = accesses.filter(|(operand, _)| operand.ty(ir).is::<PointerType>(ir));
    accesses.map(|(&operand, kind)| Effect { kind, on: Some(operand) }).collect()
}

/// `<{failureKind = 1 : i8}>`
fn parse_failure_kind(p: &mut Parser, state: &mut OpState) -> Result {
    p.expect("<")?;
    p.attr_dict(state)?;
    p.expect(">")
}

fn print_failure_kind(p: &mut Printer, ir: &Ir, op: Op) {
    p.put(" <{failureKind = ").put(op.attribute(ir, "failureKind").as_slice()).put("}>");
}
