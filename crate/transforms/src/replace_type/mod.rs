//! Replaces one type by another everywhere, and converts the constants of that type.

mod constants;
mod signs;

use irlab_ir::{Element, Order, Replacement, Replacer, Visit, verify};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use constants::{Change, Sign};
use signs::Signs;

pub const PASS: PassDef =
    PassDef::new("replace-type", "Replace a type wherever it occurs, and convert its constants.", prepare)
        .titled("ReplaceType")
        .with_options(&[
            OptionDef {
                name: "from",
                summary: "The type to replace, such as `f64`.",
                kind: OptionKind::Text,
                default: "",
            },
            OptionDef {
                name: "to",
                summary: "The type to put in its place.",
                kind: OptionKind::Text,
                default: "",
            },
        ]);

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let from = read_type(cx, options, "from")?;
    let to = read_type(cx, options, "to")?;
    let change = Change { from, to, sign: Sign::AsWritten };
    Ok(Box::new(move |rw, root, _| {
        rw.transaction("replace-type", |rw| apply(rw, root, change)).map_err(|mut error| {
            error.message = message!("cannot replace {} by {}: {}", from, to, error.message.clone());
            error.note(None, message!("nothing was changed"))
        })
    }))
}

fn read_type(cx: &Context, options: &PassOptions, name: &str) -> Result<Type> {
    let text = options.text(name);
    ensure!(!text.is_empty(), "`replace-type` needs two types, as in `replace-type{from=f64 to=f32}`");
    let mut reader = Reader::new(cx, cx.add_file(name, text, (1, 1)), text, true);
    let ty = reader
        .ty()
        .and_then(|ty| if reader.token() == Token::End { Ok(ty) } else { Err(reader.expected("its end")) });
    ty.map_err(|cause| error!("the option `{}` of `replace-type` is not a type: {}", name, cause.message))
}

fn apply(rw: &mut Rewriter, root: Op, change: Change) -> Result {
    let spelled = types_in_text(rw, root);
    // The replacer treats an attribute alike wherever it stands, so it does not get to see these.
    let settled = settle_properties(rw, root, change)?;
    for &(op, name, _) in &settled {
        rw.set_attribute(op, name, None);
    }
    replacer(change).op(rw, root)?;
    if let Some(&(op, ..)) = spelled.iter().find(|&&(_, value, ty)| value.ty(rw) != ty) {
        bail!(at op.span(rw), "`{}` is kept as text, which would go on to spell the old type", op.name(rw));
    }
    for (op, name, value) in settled {
        rw.set_attribute(op, name, Some(value));
    }
    match verify(rw, root).into_iter().next() {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// Each op that is kept as text, with each value that it uses or defines and that value's type.
fn types_in_text(ir: &Ir, root: Op) -> Vec<(Op, Value, Type)> {
    let mut found = Vec::new();
    for op in root.pre_order(ir).filter(|&op| irlab_syntax::is_kept_as_text(ir, op)) {
        let entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
        let values = op
            .operands(ir)
            .into_iter()
            .chain(op.results(ir))
            .chain(entries.flat_map(|entry| entry.arguments(ir)));
        found.extend(values.map(|value| (op, value, value.ty(ir))));
    }
    found
}

/// The properties that depend on their op, each with its name and its final value.
fn settle_properties<'c>(
    rw: &mut Rewriter<'c>,
    root: Op,
    change: Change,
) -> Result<Vec<(Op, &'c str, Attr)>> {
    let cx = rw.cx();
    let signs = Signs::new(rw, root, change);
    let mut probe = replacer(Change { sign: Sign::Ignored, ..change });
    let mut settled = Vec::new();
    for op in root.pre_order(rw).collect::<Vec<_>>() {
        for (index, property) in op.def(rw).properties.iter().enumerate() {
            let Some(old) = op.properties(rw)[index].filter(|&old| holds_only_numbers(cx, old)) else {
                continue;
            };
            // What must have its type, such as a predicate or a dimension, is no part of the program's data.
            let is_data = probe.attr(rw, old).map_or(true, |new| (property.rule.accepts)(cx, new));
            if !is_data {
                settled.push((op, &*property.name, old));
                continue;
            }
            let value = own_constant(rw, op, change).unwrap_or(old);
            let sign = signs.of(rw, op);
            if value != old || sign != Sign::AsWritten {
                let new = replacer(Change { sign, ..change }).attr(rw, value);
                settled.push((op, &*property.name, new.map_err(|error| error.at(op.span(rw)))?));
            }
        }
    }
    Ok(settled)
}

fn holds_only_numbers(cx: &Context, attr: Attr) -> bool {
    Element::from(attr).walk(cx, Order::Pre, &mut |element| match element.as_attr() {
        Some(attr) if attr.is::<ArrayAttr>(cx) => Visit::Continue,
        Some(attr) if attr.ty(cx).is_some_and(|ty| is_number(cx, ty)) => Visit::Skip,
        _ => Visit::Interrupt,
    })
}

fn is_number(cx: &Context, ty: Type) -> bool {
    scalars_of(cx, ty.element_or_self(cx)).0.scalar_width(cx).is_some()
}

/// The value of a constant op of the old type, whose attribute may have another.
fn own_constant(ir: &Ir, op: Op, change: Change) -> Option<Attr> {
    let value = op.results(ir).next()?.constant(ir)?;
    value.ty(ir).is_some_and(|ty| change.concerns(ir, ty)).then_some(value)
}

fn replacer(change: Change) -> Replacer<'static> {
    Replacer::new(move |cx, element| {
        Ok(match element {
            Element::Type(ty) if ty == change.from => Replacement::With(change.to.into()),
            Element::Type(ty) if has_numbered_space(cx, ty) => {
                Replacement::With(only_types(cx, element, change)?)
            }
            // A data layout says how large the old type is, which stays true.
            Element::Attr(attr) if attr.interface::<DescribesTypes>(cx).is_some() => {
                Replacement::With(element)
            }
            Element::Attr(attr) if let Some(converted) = change.constant(cx, attr)? => {
                Replacement::With(converted.into())
            }
            _ => Replacement::Descend,
        })
    })
}

fn has_numbered_space(cx: &Context, ty: Type) -> bool {
    let ranked = ty.get::<MemRefType>(cx).and_then(|memref| memref.memory_space);
    let space = ranked.or_else(|| ty.get::<UnrankedMemRefType>(cx)?.memory_space);
    space.is_some_and(|space| space.is::<IntegerAttr>(cx))
}

/// Replaces the types inside a memref, and leaves its attributes.
fn only_types(cx: &Context, element: Element, change: Change) -> Result<Element> {
    match element {
        Element::Type(ty) if ty == change.from => Ok(change.to.into()),
        Element::Type(_) => {
            let mut failure = None;
            let rebuilt = element.rebuilt(cx, &mut |inner| {
                only_types(cx, inner, change).unwrap_or_else(|error| {
                    failure = Some(error);
                    inner
                })
            });
            match failure {
                Some(error) => Err(error),
                None => rebuilt,
            }
        }
        Element::Attr(_) => Ok(element),
    }
}
