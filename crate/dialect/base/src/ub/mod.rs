//! Undefined behaviour.

pub(crate) mod meaning;

use irlab_kit::prelude::*;

pub fn dialect() -> Dialect {
    let summary = "Values and places of undefined behaviour.";
    dialect_of(
        "ub",
        summary,
        &[OPS],
        &[PoisonAttr::define],
        &[&Materialize(materialize), &MakePoison(|rw, ty| rw.value(Poison::draft().result(ty)))],
    )
}

attributes! {
    /// A value of which every part is poison.
    PoisonAttr = "ub.poison" {} implements(AttrSyntax { read: |r, _| Ok(PoisonAttr {}.intern(r.cx)), write: |_, _| {} }, PoisonLike);
}

property_kinds! {
    /// `#ub.poison`
    Poisoned -> Attr = |cx, attr| attr.is::<PoisonAttr>(cx).then_some(attr),
        default: |cx| PoisonAttr {}.intern(cx);
}

ops! {
    /// A poison value: whatever is computed from it is poison too.
    Poison = "ub.poison": ConstantLike {
        properties: { value: Poisoned }
        results: { result: Any }
        format: "attr-dict (`<` $value^ `>`)? `:` type($result)",
        fold: fold_poison,
    }

    /// Ends a block that is never reached.
    Unreachable = "ub.unreachable": Terminator { format: "attr-dict" }
}

fn fold_poison(f: &Folder, poison: Poison) -> Option<Folded> {
    Some(poison.value(f).into())
}

pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    value.is::<PoisonAttr>(rw).then(|| rw.create(Poison::draft().result(ty)).op())
}
