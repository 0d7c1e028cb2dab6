//! The attributes that describe a source program to a debugger.
//!
//! DWARF's constants, such as `DW_TAG_member`, are kept by name.

use irlab_kit::declare::FlagSet;
use irlab_kit::declare::records::Holds::*;
use irlab_kit::declare::records::{Holds, read_unsigned, write_unsigned};
use irlab_kit::prelude::*;

use super::attributes::{ANYTHING, DISTINCT, is_among};

const SCOPES: &str = "di_common_block di_compile_unit di_composite_type di_derived_type di_file di_lexical_block \
                      di_lexical_block_file di_module di_namespace di_subprogram";
const TYPES: &str =
    "di_basic_type di_composite_type di_derived_type di_null_type di_string_type di_subroutine_type";

const SCOPE: Holds = Such("a debug-info scope", |cx, attr| is_among(cx, attr, SCOPES));
const TYPE: Holds = Such("a debug-info type", |cx, attr| is_among(cx, attr, TYPES));
const VARIABLE: Holds =
    Such("a debug-info variable", |cx, attr| is_among(cx, attr, "di_global_variable di_local_variable"));
const NODE: Holds = Such("a debug-info node", |cx, attr| {
    attr.def(cx).name.starts_with("llvm.di_")
        && !is_among(cx, attr, "di_expression di_global_variable_expression")
});
const NODES: Holds = Several(&NODE);
const FILE: Holds = Nested("llvm.di_file");
const EXPRESSION: Holds = Nested("llvm.di_expression");
const TAG: Holds = Prefixed("DW_TAG_");
const ENCODING: Holds = Prefixed("DW_ATE_");
const U32: Holds = Unsigned(32);
const U64: Holds = Unsigned(64);

#[rustfmt::skip]
const FLAGS: Holds = Flags(FlagSet { separator: "|", keywords: &[
    ("Zero", 0), ("Public", 3), ("Protected", 2), ("Private", 1), ("Bit0", 1), ("Bit1", 2),
    ("FwdDecl", 1 << 2), ("AppleBlock", 1 << 3), ("ReservedBit4", 1 << 4), ("Virtual", 1 << 5),
    ("Artificial", 1 << 6), ("Explicit", 1 << 7), ("Prototyped", 1 << 8), ("ObjcClassComplete", 1 << 9),
    ("ObjectPointer", 1 << 10), ("Vector", 1 << 11), ("StaticMember", 1 << 12), ("LValueReference", 1 << 13),
    ("RValueReference", 1 << 14), ("ExportSymbols", 1 << 15),
    // MLIR gives these three one bit, and so writes them together.
    ("SingleInheritance|MultipleInheritance|VirtualInheritance", 1 << 16),
    ("SingleInheritance", 1 << 16), ("MultipleInheritance", 1 << 16), ("VirtualInheritance", 1 << 16),
    ("IntroducedVirtual", 1 << 18), ("BitField", 1 << 19), ("NoReturn", 1 << 20), ("TypePassByValue", 1 << 22),
    ("TypePassByReference", 1 << 23), ("EnumClass", 1 << 24), ("Thunk", 1 << 25), ("NonTrivial", 1 << 26),
    ("BigEndian", 1 << 27), ("LittleEndian", 1 << 28), ("AllCallsDescribed", 1 << 29),
] });

#[rustfmt::skip]
const SUBPROGRAM_FLAGS: Holds = Flags(FlagSet { separator: "|", keywords: &[
    ("Virtual", 1), ("PureVirtual", 1 << 1), ("LocalToUnit", 1 << 2), ("Definition", 1 << 3),
    ("Optimized", 1 << 4), ("Pure", 1 << 5), ("Elemental", 1 << 6), ("Recursive", 1 << 7),
    ("MainSubprogram", 1 << 8), ("Deleted", 1 << 9), ("ObjCDirect", 1 << 11),
] });

irlab_kit::records! {
    /// A source file.
    "llvm.di_file" { name: Text, directory: Text } template: Some("<$ in $>"), aliased: true;
    /// One run of a compiler.
    "llvm.di_compile_unit" {
        id: DISTINCT, sourceLanguage: Prefixed("DW_LANG_"), file: FILE, producer?: Text, isOptimized: Boolean,
        emissionKind: Keyword("None Full LineTablesOnly DebugDirectivesOnly"),
        nameTableKind?: Keyword("Default GNU None Apple"), splitDebugFilename?: Text,
    } aliased: true;
    /// A function. With `isRecSelf`, it stands for the enclosing one that has the same `recId`.
    "llvm.di_subprogram" {
        recId?: DISTINCT, isRecSelf?: Boolean, id?: DISTINCT, compileUnit?: Nested("llvm.di_compile_unit"),
        scope?: SCOPE, name?: Text, linkageName?: Text, file?: FILE, line?: U32, scopeLine?: U32,
        subprogramFlags?: SUBPROGRAM_FLAGS, type?: Nested("llvm.di_subroutine_type"),
        retainedNodes?: NODES, annotations?: NODES,
    } aliased: true;
    /// A block of statements.
    "llvm.di_lexical_block" { scope: SCOPE, file?: FILE, line?: U32, column?: U32 } aliased: true;
    /// The part of a block that is in another file.
    "llvm.di_lexical_block_file" { scope: SCOPE, file?: FILE, discriminator: U32 } aliased: true;
    /// A module of the source language.
    "llvm.di_module" {
        file?: FILE, scope?: SCOPE, name?: Text, configMacros?: Text, includePath?: Text, apinotes?: Text,
        line?: U32, isDecl?: Boolean,
    } aliased: true;
    /// A namespace.
    "llvm.di_namespace" { name?: Text, scope?: SCOPE, exportSymbols: Boolean } aliased: true;
    /// A common block of Fortran.
    "llvm.di_common_block" {
        scope: SCOPE, decl?: Nested("llvm.di_global_variable"), name: Text, file?: FILE, line?: U32,
    } aliased: true;

    /// The absence of a type, such as a `void` result.
    "llvm.di_null_type" {} template: Some(""), aliased: true;
    /// A type that the language provides.
    "llvm.di_basic_type" { tag?: TAG, name: Text, sizeInBits?: U64, encoding?: ENCODING } aliased: true;
    /// A type with members. With `isRecSelf`, it stands for the enclosing one that has the same `recId`.
    "llvm.di_composite_type" {
        recId?: DISTINCT, isRecSelf?: Boolean, tag?: TAG, name?: Text, file?: FILE, line?: U32, scope?: SCOPE,
        baseType?: TYPE, flags?: FLAGS, sizeInBits?: U64, alignInBits?: U64, dataLocation?: EXPRESSION,
        rank?: EXPRESSION, allocated?: EXPRESSION, associated?: EXPRESSION, elements?: NODES,
    } aliased: true;
    /// A pointer, a member, a typedef, or another type that is made from one.
    "llvm.di_derived_type" {
        tag?: TAG, name?: Text, baseType?: TYPE, sizeInBits?: U64, alignInBits?: U32, offsetInBits?: U64,
        dwarfAddressSpace?: Count, extraData?: NODE,
    } aliased: true;
    /// A string type of Fortran.
    "llvm.di_string_type" {
        tag?: TAG, name: Text, sizeInBits?: U64, alignInBits?: U32, stringLength?: VARIABLE,
        stringLengthExp?: EXPRESSION, stringLocationExp?: EXPRESSION, encoding?: ENCODING,
    } aliased: true;
    /// The type of a function: its result, then its parameters.
    "llvm.di_subroutine_type" { callingConvention?: Prefixed("DW_CC_"), types?: Several(&TYPE) } aliased: true;
    /// The bounds of one dimension of an array.
    "llvm.di_subrange" { count?: ANYTHING, lowerBound?: ANYTHING, upperBound?: ANYTHING, stride?: ANYTHING };
    /// The bounds of each dimension of an array of unknown rank.
    "llvm.di_generic_subrange" { count?: ANYTHING, lowerBound: ANYTHING, upperBound?: ANYTHING, stride: ANYTHING };

    /// A local variable or a parameter.
    "llvm.di_local_variable" {
        scope: SCOPE, name?: Text, file?: FILE, line?: U32, arg?: U32, alignInBits?: U32, type?: TYPE, flags?: FLAGS,
    } aliased: true;
    /// A global variable.
    "llvm.di_global_variable" {
        scope?: SCOPE, name?: Text, linkageName?: Text, file: FILE, line: U32, type: TYPE,
        isLocalToUnit?: Boolean, isDefined?: Boolean, alignInBits?: U32,
    } aliased: true;
    /// A global variable, and how to find its value.
    "llvm.di_global_variable_expression" { var: Nested("llvm.di_global_variable"), expr?: EXPRESSION } aliased: true;
    /// A label.
    "llvm.di_label" { scope: SCOPE, name?: Text, file?: FILE, line?: U32 } aliased: true;
    /// Something that a scope imports.
    "llvm.di_imported_entity" {
        tag?: TAG, scope: SCOPE, entity: NODE, file?: FILE, line?: U32, name?: Text, elements?: NODES,
    } aliased: true;
    /// A note on a function.
    "llvm.di_annotation" { name: Text, value: Text };
}

attributes! {
    /// A DWARF program that finds the value of a variable.
    Expression = "llvm.di_expression" {
        /// Each with its arguments. One that is a constant of DWARF has a name in place of a number.
        operations: Vec<(Name, Vec<(Option<Name>, u64)>)>,
    } implements(AttrSyntax { read: read_expression, write: write_expression });
}

/// `<[DW_OP_deref, DW_OP_LLVM_fragment(0, 8)]>`, or `<>`.
fn read_expression(r: &mut Reader, _: irlab_ir::Kind) -> Result<Attr> {
    let argument = |r: &mut Reader| {
        if r.text().starts_with("DW_ATE_") {
            Ok((Some(r.cx.name(r.bump())), 0))
        } else {
            Ok((None, read_unsigned(r, 64)?))
        }
    };
    let operation = |r: &mut Reader| {
        if !r.text().starts_with("DW_OP_") {
            return Err(r.unexpected(message!("a name that starts with `{}`", "DW_OP_")));
        }
        Ok((r.cx.name(r.bump()), if r.at("(") { r.list("(", ")", argument)?.to_vec() } else { Vec::new() }))
    };
    r.expect("<")?;
    let operations = if r.at("[") { r.list("[", "]", operation)?.into_vec() } else { Vec::new() };
    r.expect(">")?;
    Ok(Expression { operations }.intern(r.cx))
}

fn write_expression(w: &mut Writer, attr: Attr) {
    let cx = w.cx;
    let Some(Expression { operations }) = attr.get(cx).filter(|it: &&Expression| !it.operations.is_empty())
    else {
        w.text("<>");
        return;
    };
    w.text("<[").separated(operations, |w, (name, arguments)| {
        w.text(&name.text(cx));
        if !arguments.is_empty() {
            w.text("(").separated(arguments, |w, &(name, number)| match name {
                Some(name) => {
                    w.text(&name.text(cx));
                }
                None => write_unsigned(w, number),
            });
            w.text(")");
        }
    });
    w.text("]>");
}
