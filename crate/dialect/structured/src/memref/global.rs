//! Buffers that live as long as the program.

use irlab_ir::{SYMBOL_NAME, SYMBOL_VISIBILITY};
use irlab_kit::prelude::*;

use super::{Alignment, Ranked};

property_kinds! {
    /// a memref type of static shape
    StaticMemRef -> Type = |cx, attr| {
        let ty = attr.get::<TypeAttr>(cx)?.value;
        (ty.is::<MemRefType>(cx) && ty.static_shape(cx).is_some()).then_some(ty)
    };
}

ops! {
    /// Defines a global buffer, or without an initial value declares one.
    Global = "memref.global": Symbol {
        properties: {
            sym_name: SymbolName,
            sym_visibility: Optional(Str),
            memref_type as "type": StaticMemRef,
            initial_value: Optional(AnyAttr),
            constant: Flag,
            alignment: Optional(Alignment),
        }
        syntax: (parse, print),
        verify: verify,
    }

    /// Gives the memref of a global buffer.
    GetGlobal = "memref.get_global": Pure {
        properties: { global as "name": FlatSymbolRef }
        results: { result: Ranked }
        format: "$name `:` type($result) attr-dict",
        verify_symbols: verify_reference,
    }
}

/// The type of the constant that fills a memref.
fn contents(cx: &Context, memref: Type) -> Result<Type> {
    let shape = List::from_slice(memref.shape(cx).unwrap_or_default());
    TensorType { shape, element: memref.element_or_self(cx), encoding: None }.checked(cx)
}

/// `"private" constant @name : memref<2xf32> = dense<1.0>`, or `= uninitialized`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    if p.token() == Token::String {
        state.set(cx, SYMBOL_VISIBILITY, cx.string_attr(cx.name(p.string()?)));
    }
    if p.eat("constant") {
        state.set(cx, "constant", UnitAttr {}.intern(cx));
    }
    state.set(cx, SYMBOL_NAME, cx.string_attr(p.symbol_name()?));
    p.expect(":")?;
    let start = p.span();
    let ty = p.ty()?;
    let attr = TypeAttr { value: ty }.checked(cx)?;
    ensure!(StaticMemRef::decode(cx, attr).is_some(), at p.span_since(start), "type should be static shaped memref, but got {}", ty);
    state.set(cx, "type", attr);
    if p.eat("=") {
        let value =
            if p.eat("uninitialized") { UnitAttr {}.intern(cx) } else { p.attr_of_type(contents(cx, ty)?)? };
        state.set(cx, "initial_value", value);
    }
    p.attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, global: Global) {
    if let Some(visibility) = global.sym_visibility(ir) {
        p.put(" ").string(visibility.bytes(ir));
    }
    p.put(if global.constant(ir) { " constant " } else { " " }).symbol_name(global.sym_name(ir));
    p.put(" : ").put(global.memref_type(ir));
    match global.initial_value(ir) {
        Some(value) if value.is::<UnitAttr>(ir) => {
            p.put(" = uninitialized");
        }
        Some(value) => {
            p.put(" = ").attr_without_type(value);
        }
        None => {}
    }
    p.attr_dict(global.op(), &[SYMBOL_NAME, SYMBOL_VISIBILITY, "type", "initial_value", "constant"]);
}

fn verify(ir: &Ir, global: Global) -> Result {
    let Some(value) = global.initial_value(ir).filter(|value| !value.is::<UnitAttr>(ir)) else {
        return Ok(());
    };
    let Some(given) = value.ty(ir).filter(|ty| ty.shape(ir).is_some() && !value.is::<StringAttr>(ir)) else {
        bail!("initial value should be a unit or elements attribute, but got {}", value);
    };
    let wanted = global.memref_type(ir);
    ensure!(
        given.element(ir) == wanted.element(ir) && given.shape(ir) == wanted.shape(ir),
        "of type {} has an initial value of type {}",
        wanted,
        given
    );
    Ok(())
}

fn verify_reference(ir: &Ir, get: GetGlobal, symbols: &mut Symbols) -> Result {
    let name = get.global(ir);
    let Some(global) = symbols.resolve(ir, get.op(), name).and_then(|symbol| symbol.cast::<Global>(ir))
    else {
        bail!("`@{}` does not reference a valid global memref", name.root);
    };
    let ty = get.result(ir).ty(ir);
    let wanted = global.memref_type(ir);
    ensure!(
        ty == wanted,
        "result type {} does not match type {} of the global memref `@{}`",
        ty,
        wanted,
        name.root
    );
    Ok(())
}
