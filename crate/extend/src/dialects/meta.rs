//! What `irdl` and `pdl`, whose ops describe other ops, have in common.

use irlab_ir::Spelling;
use irlab_kit::prelude::*;

property_kinds! {
    /// a string
    BareStr -> Name = |cx, attr| attr.string(cx), spelling: Spelling::Untyped(|cx| NoneType {}.intern(cx));
    /// an array of strings
    Names -> List<Name> = |cx, attr| Array::decode(cx, attr)?.iter().map(|name| name.string(cx)).collect();
    /// a 32-bit signless integer
    Number -> i64 = |cx, attr| signless(cx, attr, 32), spelling: Spelling::Untyped(|cx| cx.int_type(32));
}

/// The syntax of a type that has no parameters.
pub const fn bare<T: Declared<Handle = Type> + Default>() -> TypeSyntax {
    TypeSyntax { read: |r, _| Ok(T::default().intern(r.cx)), write: |_, _| {} }
}

/// Declares types that have no parameters, each with the rule that accepts only it.
macro_rules! handle_types {
    ($(#[doc = $doc:literal] $kind:ident = $name:literal, $rule:ident;)*) => {$(
        types! { #[doc = $doc] $kind = $name {} implements($crate::dialects::meta::bare::<$kind>()); }

        impl Default for $kind {
            fn default() -> Self {
                Self {}
            }
        }

        #[allow(non_upper_case_globals)]
        const $rule: irlab_ir::Rule = irlab_ir::Rule::Type(&irlab_ir::TypeRule {
            summary: concat!("`!", $name, "`"),
            accepts: |cx, ty| ty.is::<$kind>(cx),
            only: Some(|cx| $kind {}.intern(cx)),
        });
    )*};
}
pub(crate) use handle_types;

/// The value of a [`Names`] property.
pub fn names_attr(cx: &Context, names: &[Name]) -> Attr {
    ArrayAttr { elements: names.iter().map(|&name| cx.string_attr(name)).collect() }.intern(cx)
}

/// `{"a" = %0, "b" = %1}`, if it is next. The values are of the type `ty`; gives their number.
pub fn parse_attributes(p: &mut Parser, state: &mut OpState, ty: Type) -> Result<usize> {
    let cx = p.cx;
    let mut names = List::new();
    if p.at("{") {
        p.each_in("{", "}", |p| {
            names.push(cx.name(p.string()?));
            p.expect("=")?;
            let operand = p.operand()?;
            p.resolve_alike(&[operand], ty, &mut state.operands)
        })?;
    }
    state.set(cx, "attributeValueNames", names_attr(cx, &names));
    Ok(names.len())
}

pub fn print_attributes(p: &mut Printer, prefix: &str, names: &[Name], values: &[Value]) {
    let cx = p.cx;
    if !names.is_empty() {
        p.put(prefix).put("{");
        p.each(names.iter().zip(values), |p, (&name, &value)| {
            p.put(cx.string_attr(name)).put(" = ").put(value);
        });
        p.put("}");
    }
}

/// Checks that a property has one entry, a `noun`, for each of so many values.
pub fn one_each(noun: &str, entries: usize, values: usize) -> Result {
    ensure!(entries == values, "has {}, but {}", count(values, "value"), count(entries, noun));
    Ok(())
}
