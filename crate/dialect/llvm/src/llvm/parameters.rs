//! Checks attributes such as `llvm.noalias` on the arguments and results of any function.

use irlab_kit::function::Parameter;
use irlab_kit::prelude::*;

use super::{PointerType, is_compatible};

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Unit,
    Type,
    Integer,
}

#[derive(Clone, Copy, PartialEq)]
enum On {
    Anything,
    Pointers,
    Integers,
}

/// Names after `llvm.`, with what they hold and what they can be attached to.
const RULES: [(&str, Holds, On); 6] = [
    ("noalias readonly readnone writeonly nest nocapture nofree nonnull", Holds::Unit, On::Pointers),
    ("sret byval byref elementtype inalloca preallocated", Holds::Type, On::Pointers),
    ("signext zeroext", Holds::Unit, On::Integers),
    ("align dereferenceable dereferenceable_or_null", Holds::Integer, On::Pointers),
    ("noundef inreg returned", Holds::Unit, On::Anything),
    ("alignstack", Holds::Integer, On::Anything),
];

const ONLY_ON_ARGUMENTS: &str = "allocalign allocptr byval byref inalloca nest nocapture nofree preallocated \
                                 readnone readonly returned alignstack sret writeonly";

pub fn verify(cx: &Context, Parameter { ty, is_result, .. }: Parameter, name: Name, value: Attr) -> Result {
    let is_among =
        |names: &str| names.split(' ').any(|it| name.bytes(cx).strip_prefix(b"llvm.") == Some(it.as_bytes()));
    ensure!(
        !(is_result && is_among(ONLY_ON_ARGUMENTS)),
        "has `{}`, which is not a valid result attribute",
        name
    );
    let Some(&(_, holds, on)) = RULES.iter().find(|rule| is_among(rule.0)) else { return Ok(()) };
    let (fits, wanted) = match holds {
        Holds::Unit => (value.is::<UnitAttr>(cx), "a unit attribute"),
        Holds::Type => (value.is::<TypeAttr>(cx), "a type attribute"),
        Holds::Integer => (value.is::<IntegerAttr>(cx), "an integer attribute"),
    };
    ensure!(fits, "has `{}`, which should be {}", name, wanted);
    // Any other type may yet be converted to one that fits.
    if is_compatible(cx, ty) {
        ensure!(
            on != On::Pointers || ty.is::<PointerType>(cx),
            "has `{}` attached to the non-pointer type {}",
            name,
            ty
        );
        ensure!(
            on != On::Integers || ty.is::<IntegerType>(cx),
            "has `{}` attached to the non-integer type {}",
            name,
            ty
        );
    }
    Ok(())
}
