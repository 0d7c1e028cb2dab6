//! The text of diagnostics.

use irlab_ir::builtin::UnknownType;
use irlab_ir::{Context, Message, Part};

use crate::{PrintOptions, Writer};

/// A longer type, attribute or name is cut short.
const MAX_PART: usize = 300;

/// The text of a diagnostic's message.
pub fn render(cx: &Context, message: &Message) -> String {
    let mut pieces = message.template.split("{}");
    let mut text = String::from(pieces.next().unwrap_or_default());
    for (part, piece) in message.parts.iter().zip(pieces) {
        text += &match part {
            Part::Text(text) => text.clone(),
            Part::Number(number) => number.to_string(),
            Part::Message(inner) => render(cx, inner),
            Part::Name(name) => cut(name.text(cx).into()),
            Part::Type(ty) if ty.is::<UnknownType>(cx) => "a type that is not known".into(),
            Part::Type(ty) => quoted(cx, &|writer| {
                writer.ty(*ty);
            }),
            Part::Types(types) => quoted(cx, &|writer| {
                writer.text("(").types(types).text(")");
            }),
            Part::Attr(attr) => quoted(cx, &|writer| {
                writer.attr(*attr);
            }),
        };
        text += piece;
    }
    text
}

fn quoted(cx: &Context, write: &dyn Fn(&mut Writer)) -> String {
    let mut writer = Writer::new(cx, PrintOptions { local_scope: true, ..PrintOptions::default() });
    writer.limit = 16 * MAX_PART;
    write(&mut writer);
    writer.fill_holes();
    ["`", &cut(writer.out), "`"].concat()
}

fn cut(mut text: String) -> String {
    if text.len() > MAX_PART {
        text.truncate(text.floor_char_boundary(MAX_PART));
        text.push('…');
    }
    text
}
