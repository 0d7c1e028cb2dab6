//! The types of handles and parameters, and what each may hold.

use irlab_kit::prelude::*;

use crate::handles::Item;

/// The interface of a type of this dialect.
pub struct Holds {
    pub sort: Sort,
    accepts: fn(&Ir, Type, Item) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Ops,
    Values,
    Parameters,
}

const fn any(sort: Sort) -> Holds {
    Holds { sort, accepts: |_, _, _| true }
}

types! {
    /// A handle to any ops.
    AnyOpType = "transform.any_op" {} implements(any(Sort::Ops), TypeSyntax { read: |r, _| Ok(AnyOpType {}.intern(r.cx)), write: |_, _| {} });
    /// A handle to any values.
    AnyValueType = "transform.any_value" {} implements(any(Sort::Values), TypeSyntax { read: |r, _| Ok(AnyValueType {}.intern(r.cx)), write: |_, _| {} });
    /// A list of any attributes.
    AnyParamType = "transform.any_param" {} implements(any(Sort::Parameters), TypeSyntax { read: |r, _| Ok(AnyParamType {}.intern(r.cx)), write: |_, _| {} });
    /// A list of affine maps.
    MapParamType = "transform.affine_map" {} implements(MAPS, TypeSyntax { read: |r, _| Ok(MapParamType {}.intern(r.cx)), write: |_, _| {} });
    /// A list of types.
    TypeParamType = "transform.type" {} implements(TYPES, TypeSyntax { read: |r, _| Ok(TypeParamType {}.intern(r.cx)), write: |_, _| {} });
    /// A handle to ops of one name.
    OpType = "transform.op" { name: Name } implements(NAMED_OPS, OP_SYNTAX);
    /// A list of integers of one type.
    ParamType = "transform.param" { integer: Type } check(check_param) implements(INTEGERS, PARAM_SYNTAX);
}

attributes! {
    /// Stands for a parameter among the options of a pass.
    ParamOperand = "transform.param_operand" { index: Attr } implements(OPERAND_SYNTAX);
}

pub const KINDS: &[fn(&Context) -> irlab_ir::Kind] = &[
    AnyOpType::define,
    AnyValueType::define,
    AnyParamType::define,
    MapParamType::define,
    TypeParamType::define,
    OpType::define,
    ParamType::define,
    ParamOperand::define,
];

const MAPS: Holds = Holds {
    sort: Sort::Parameters,
    accepts: |ir, _, item| item.parameter().is_some_and(|it| it.is::<AffineMapAttr>(ir)),
};
const TYPES: Holds = Holds {
    sort: Sort::Parameters,
    accepts: |ir, _, item| item.parameter().is_some_and(|it| it.is::<TypeAttr>(ir)),
};
const NAMED_OPS: Holds = Holds {
    sort: Sort::Ops,
    accepts: |ir, ty, item| item.op().is_some_and(|op| is_handle_to(ir, ty, op.name(ir))),
};
const INTEGERS: Holds = Holds {
    sort: Sort::Parameters,
    accepts: |ir, ty, item| {
        let own = item.parameter().and_then(|it| it.get::<IntegerAttr>(ir)).map(|it| it.ty);
        own == ty.get::<ParamType>(ir).map(|it| it.integer)
    },
};

const OP_SYNTAX: TypeSyntax = TypeSyntax {
    read: |r, _| {
        r.expect("<")?;
        let name = r.string()?;
        r.expect(">")?;
        Ok(OpType { name: r.cx.name(name) }.intern(r.cx))
    },
    write: |w, ty| {
        let cx = w.cx;
        w.text("<").string(ty.get::<OpType>(cx).map_or(&[], |it| it.name.bytes(cx))).text(">");
    },
};

const PARAM_SYNTAX: TypeSyntax = TypeSyntax {
    read: |r, _| {
        r.expect("<")?;
        let integer = r.ty()?;
        r.expect(">")?;
        ParamType { integer }.checked(r.cx)
    },
    write: |w, ty| {
        if let Some(&ParamType { integer }) = ty.get(w.cx) {
            w.text("<").ty(integer).text(">");
        }
    },
};

const OPERAND_SYNTAX: AttrSyntax = AttrSyntax {
    read: |r, _| {
        ["<", "index", "="].into_iter().try_for_each(|token| r.expect(token))?;
        let index = r.attr()?;
        r.expect(">")?;
        Ok(ParamOperand { index }.intern(r.cx))
    },
    write: |w, attr| {
        if let Some(&ParamOperand { index }) = attr.get(w.cx) {
            w.text("<index = ").attr(index).text(">");
        }
    },
};

fn check_param(cx: &Context, param: &ParamType) -> Result {
    let is_valid = param.integer.get::<IntegerType>(cx).is_some_and(|integer| integer.width <= 64);
    ensure!(is_valid, "only integer types with width <=64 are supported, not {}", param.integer);
    Ok(())
}

pub fn sort_of(cx: &Context, ty: Type) -> Option<Sort> {
    ty.interface::<Holds>(cx).map(|holds| holds.sort)
}

pub fn can_hold(ir: &Ir, ty: Type, item: Item) -> bool {
    ty.interface::<Holds>(ir).is_none_or(|holds| holds.sort == item.sort() && (holds.accepts)(ir, ty, item))
}

pub fn is_handle_to(cx: &Context, ty: Type, name: &str) -> bool {
    ty.get::<OpType>(cx).is_some_and(|it| it.name.bytes(cx) == name.as_bytes())
}

type_rules! {
    /// a handle to ops, such as `!transform.any_op`
    OpHandle = |cx, ty| sort_of(cx, ty) == Some(Sort::Ops);
    /// a handle to values: `!transform.any_value`
    ValueHandle = |cx, ty| sort_of(cx, ty) == Some(Sort::Values);
    /// a parameter, such as `!transform.param<i64>`
    Parameter = |cx, ty| sort_of(cx, ty) == Some(Sort::Parameters);
    /// a handle to ops or to values
    AnyHandle = |cx, ty| matches!(sort_of(cx, ty), Some(Sort::Ops | Sort::Values));
    /// a handle or a parameter
    Held = |cx, ty| sort_of(cx, ty).is_some() || ty.is_excused(cx);
}
