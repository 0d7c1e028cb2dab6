//! PDL: rewrite patterns, written as IR.

mod checks;
mod syntax;
mod types;

pub use checks::infers_results;
use irlab_ir::Spelling;
use irlab_kit::prelude::*;
use irlab_syntax::DefaultDialect;

use crate::dialects::meta::{BareStr, Names, Number, handle_types};
use types::{AnyHandle, AnyRange, RangeType, TypeOrRange, TypeRange, ValueOrRange, ValueRange};

pub use types::Handle;

pub fn dialect() -> Dialect {
    let kinds: &[fn(&Context) -> _] = &[
        AttributeType::define,
        OperationType::define,
        RangeType::define,
        TypeType::define,
        ValueType::define,
    ];
    dialect_of("pdl", "Rewrite patterns.", &[OPS], kinds, &[])
}

handle_types! {
    /// Stands for an attribute.
    AttributeType = "pdl.attribute", AnAttribute;
    /// Stands for an op.
    OperationType = "pdl.operation", AnOperation;
    /// Stands for a type.
    TypeType = "pdl.type", AType;
    /// Stands for a value.
    ValueType = "pdl.value", AValue;
}

property_kinds! {
    /// a 16-bit signless integer that is not negative
    Benefit -> u16 = |cx, attr| signless(cx, attr, 16)?.try_into().ok(),
        spelling: Spelling::Untyped(|cx| cx.int_type(16));
    /// `true` or `false`
    Negation -> bool = |cx, attr| signless(cx, attr, 1).map(|bit| bit != 0), default: |cx| cx.bool_attr(false);
    /// a type
    OneType -> Type = |cx, attr| Some(attr.get::<TypeAttr>(cx)?.value);
    /// an array of types
    TypeList -> List<Type> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&ty| OneType::decode(cx, ty)).collect();
}

families! {
    /// Calls a function that the host of the pattern provides.
    NativeCall {
        properties: { callee as "name": BareStr }
        operands: { args: [AnyHandle] }
        results: { outputs: [AnyHandle] }
    }
}

ops! {
    /// Defines a pattern: what it matches, and at its end how that is rewritten.
    PatternOp = "pdl.pattern": IsolatedFromAbove + Symbol {
        properties: { benefit: Benefit, sym_name: Optional(SymbolName) }
        regions: { body: OneBlock }
        format: "($sym_name^)? `:` `benefit` `(` $benefit `)` attr-dict-with-keyword $body",
        verify_regions: checks::pattern,
        implements: DefaultDialect("pdl"),
    }

    /// Ends a pattern with the changes that it makes.
    RewriteOp = "pdl.rewrite": Terminator + NoTerminator {
        operands: { root: Optional(AnOperation), args: [AnyHandle] }
        properties: { callee as "name": Optional(BareStr) }
        regions: { body: AtMostOneBlock }
        parents: [PatternOp],
        format: "($root^)? (`with` $name^ (`(` $args^ `:` type($args) `)`)?)? ($body^)? attr-dict-with-keyword",
        verify_regions: checks::rewrite,
        implements: DefaultDialect("pdl"),
    }

    /// Matches only if a native function accepts its arguments.
    NativeConstraint = "pdl.apply_native_constraint": NativeCall {
        properties: { is_negated as "isNegated": Negation }
        parents: [PatternOp],
        format: "$name `(` $args `:` type($args) `)` (`:` type($outputs)^)? attr-dict",
        verify: checks::native_constraint,
    }

    /// Calls a native function in a rewrite.
    NativeRewrite = "pdl.apply_native_rewrite": NativeCall {
        parents: [RewriteOp],
        format: "$name (`(` $args^ `:` type($args) `)`)? (`:` type($outputs)^)? attr-dict",
        verify: checks::native_rewrite,
    }

    /// An attribute: any, any of a type, or a given one.
    AttributeOp = "pdl.attribute" {
        operands: { value_type: Optional(AType) }
        properties: { value: Optional(AnyAttr) }
        results: { attr: AnAttribute }
        format: "(`:` $value_type^)? (`=` $value^)? attr-dict-with-keyword",
        verify: checks::attribute,
    }

    /// Any value, or any of a type.
    OperandOp = "pdl.operand" {
        operands: { value_type: Optional(AType) }
        results: { value: AValue }
        parents: [PatternOp],
        format: "(`:` $value_type^)? attr-dict",
        verify: checks::is_bound,
    }

    /// Any values, or any of some types.
    OperandsOp = "pdl.operands" {
        operands: { value_type: Optional(TypeRange) }
        results: { value: ValueRange }
        parents: [PatternOp],
        format: "(`:` $value_type^)? attr-dict",
        verify: checks::is_bound,
    }

    /// Any type, or a given one.
    TypeOp = "pdl.type" {
        properties: { given as "constantType": Optional(OneType) }
        results: { result: AType }
        format: "attr-dict (`:` $constantType^)?",
        verify: |ir, op: TypeOp| if op.given(ir).is_some() { Ok(()) } else { checks::is_bound(ir, op.op()) },
    }

    /// Any types, or given ones.
    TypesOp = "pdl.types" {
        properties: { given as "constantTypes": Optional(TypeList) }
        results: { result: TypeRange }
        format: "attr-dict (`:` $constantTypes^)?",
        verify: |ir, op: TypesOp| if op.given(ir).is_some() { Ok(()) } else { checks::is_bound(ir, op.op()) },
    }

    /// Matches an op, or in a rewrite makes one.
    OperationOp = "pdl.operation" {
        operands: { values: [ValueOrRange], attribute_values: [AnAttribute], types: [TypeOrRange] }
        properties: { op_name as "opName": Optional(Str), attribute_names as "attributeValueNames": Names }
        results: { handle: AnOperation }
        syntax: (syntax::parse_operation, syntax::print_operation),
        verify: checks::operation,
    }

    /// One result of an op.
    ResultOp = "pdl.result": Pure {
        operands: { source: AnOperation }
        properties: { index: Number }
        results: { value: AValue }
        format: "$index `of` $source attr-dict",
    }

    /// All results of an op, or one group of them.
    ResultsOp = "pdl.results": Pure {
        operands: { source: AnOperation }
        properties: { index: Optional(Number) }
        results: { value: ValueOrRange }
        syntax: (syntax::parse_results, syntax::print_results),
        verify: checks::results,
    }

    /// Joins values or types, and ranges of them, into one range.
    RangeOp = "pdl.range": Pure {
        operands: { parts: [AnyHandle] }
        results: { result: AnyRange }
        parents: [RewriteOp],
        syntax: (syntax::parse_range, syntax::print_range),
        verify: checks::range,
    }

    /// Replaces an op by another, or by values.
    ReplaceOp = "pdl.replace" {
        operands: { old: AnOperation, by: Optional(AnOperation), values: [ValueOrRange] }
        parents: [RewriteOp],
        format: "$old `with` (`(` $values^ `:` type($values) `)`)? ($by^)? attr-dict",
        verify: checks::replace,
    }

    /// Erases an op.
    EraseOp = "pdl.erase" {
        operands: { old: AnOperation }
        parents: [RewriteOp],
        format: "$old attr-dict",
    }
}
