//! Reads and writes records.

use irlab_ir::Kind;

use super::{Field, Holds, Item, Record, Schema};
use crate::prelude::*;

pub fn read(r: &mut Reader, kind: Kind) -> Result<Attr> {
    let schema = Schema::of(r.cx, kind);
    let start = r.span();
    let mut record = Record { kind, items: Vec::new() };
    match schema.template {
        Some(template) => read_template(r, schema, template, &mut record)?,
        None if schema.may_be_bare && !r.at("<") => {}
        None => read_named(r, schema, &mut record)?,
    }
    record.checked(r.cx).map_err(|error| error.at(r.span_since(start)))
}

fn read_template(r: &mut Reader, schema: &Schema, template: &str, record: &mut Record) -> Result {
    for (index, piece) in template.split('$').enumerate() {
        for word in piece.split_whitespace() {
            if word.starts_with(char::is_alphabetic) {
                r.expect(word)?;
            } else {
                (0..word.len()).try_for_each(|at| r.expect(&word[at..=at]))?;
            }
        }
        if let Some(field) = schema.fields.get(index) {
            read_field(r, index, field, record)?;
        }
    }
    Ok(())
}

fn read_named(r: &mut Reader, schema: &Schema, record: &mut Record) -> Result {
    let start = r.span();
    let mut seen = 0u64;
    r.expect("<")?;
    let mut has_more = !r.at(">");
    while has_more {
        let span = r.span();
        let name = r.take(Token::Word, "the name of a parameter")?;
        let Some(index) = schema.fields.iter().position(|field| field.name == name) else {
            let error = error!("`#{}` has no parameter `{}`", schema.name, name).at(span);
            return Err(error.suggest(name, schema.fields.iter().map(|field| field.name)));
        };
        ensure!(seen >> index & 1 == 0, at span, "duplicate parameter `{}`", name);
        seen |= 1 << index;
        r.expect("=")?;
        has_more = read_field(r, index, &schema.fields[index], record)? || r.eat(",");
    }
    r.expect(">")?;
    for (index, field) in schema.fields.iter().enumerate() {
        let is_given = field.optional || seen >> index & 1 == 1;
        ensure!(is_given, at r.span_since(start), "`#{}` is missing the required parameter `{}`", schema.name, field.name);
    }
    Ok(())
}

/// Says whether it has also taken the comma before the next field.
fn read_field(r: &mut Reader, index: usize, field: &Field, record: &mut Record) -> Result<bool> {
    let mut add = |r: &mut Reader, holds: &Holds| -> Result {
        let item = read_item(r, field.name, holds)?;
        if !(field.optional && item == Item::Number(0)) || matches!(holds, Holds::Count) {
            let place = record.items.partition_point(|&(other, _)| other <= index);
            record.items.insert(place, (index, item));
        }
        Ok(())
    };
    match *field.holds {
        Holds::Braced(each) => {
            r.list("{", "}", |r| add(r, each))?;
        }
        Holds::Several(_) if r.at(">") || r.at("]") => {}
        Holds::Several(each) => loop {
            add(r, each)?;
            let has_comma = r.eat(",");
            if !has_comma || r.token() == Token::Word {
                return Ok(has_comma);
            }
        },
        ref holds => add(r, holds)?,
    }
    Ok(false)
}

fn read_item(r: &mut Reader, field: &str, holds: &Holds) -> Result<Item> {
    let cx = r.cx;
    let start = r.span();
    let number = match *holds {
        Holds::Boolean => read_keyword(r, "false true")?,
        Holds::Keyword(words) => read_keyword(r, words)?,
        Holds::Unsigned(width) => read_unsigned(r, width)?,
        Holds::Count => read_unsigned(r, 64)?,
        Holds::Signed => r.integer()? as u64,
        Holds::Flags(ref set) => {
            let text = r.word_or_string("flags")?;
            String::from_utf8_lossy(&text).split(set.separator).try_fold(0, |bits, word| {
                let known = set.keywords.iter().find(|(keyword, _)| *keyword == word.trim());
                let Some((_, flags)) = known else { bail!(at start, "`{}` has no flag `{}`", field, word) };
                Ok(bits | *flags as u64)
            })?
        }
        Holds::UntypedText => return Ok(Item::Attr(cx.string_attr(cx.name(r.string()?)))),
        Holds::Prefixed(prefix) if r.text().starts_with(prefix) => return Ok(Item::Word(cx.name(r.bump()))),
        Holds::Prefixed(prefix) => return Err(r.unexpected(message!("a name that starts with `{}`", prefix))),
        _ => {
            let attr = if let Holds::Nested(name) = holds { r.stripped_attr(name)? } else { r.attr()? };
            holds.check(cx, field, attr).map_err(|error| error.at(r.span_since(start)))?;
            return Ok(Item::Attr(attr));
        }
    };
    Ok(Item::Number(number))
}

fn read_keyword(r: &mut Reader, words: &str) -> Result<u64> {
    let cases: Vec<_> = words.split_whitespace().zip(0..).collect();
    r.keyword_of(&cases).map(|number| number as u64)
}

/// An integer of at most 64 bits. A negative one wraps around.
pub fn read_unsigned(r: &mut Reader, width: u32) -> Result<u64> {
    let start = r.span();
    let negative = r.eat("-");
    let value = Int::from_literal(width, r.take(Token::Integer, "an integer")?, negative, Reading::Unsigned);
    let value = value.ok().and_then(|value| value.to_u64());
    value.ok_or_else(|| error!("this is not an unsigned integer of {} bits", width).at(r.span_since(start)))
}

pub fn write_unsigned(w: &mut Writer, value: u64) {
    let mut text = String::new();
    irlab_ir::number::write_u64(value, &mut text);
    w.text(&text);
}

pub fn write(w: &mut Writer, attr: Attr) {
    let Some(record) = attr.get::<Record>(w.cx) else { return };
    let schema = Schema::of(w.cx, record.kind);
    let write_field = |w: &mut Writer, index: usize, field: &Field| {
        let (open, close) = if let Holds::Braced(_) = field.holds { ("{", "}") } else { ("", "") };
        w.text(open).separated(record.at(index), |w, item| write_item(w, field.holds, item)).text(close);
    };
    if let Some(template) = schema.template {
        for (index, piece) in template.split('$').enumerate() {
            w.text(piece);
            if let Some(field) = schema.fields.get(index) {
                write_field(w, index, field);
            }
        }
    } else if !(schema.may_be_bare && record.items.is_empty()) {
        let fields = schema.fields.iter().enumerate();
        let present = fields.filter(|&(index, field)| !field.optional || record.at(index).next().is_some());
        w.text("<").separated(present, |w, (index, field)| {
            write_field(w.text(field.name).text(" = "), index, field)
        });
        w.text(">");
    }
}

fn write_item(w: &mut Writer, holds: &Holds, item: Item) {
    let cx = w.cx;
    match (holds, item) {
        (Holds::Several(each) | Holds::Braced(each), _) => write_item(w, each, item),
        (Holds::Nested(_), Item::Attr(attr)) => w.stripped_attr(attr),
        (_, Item::Attr(attr)) => {
            w.attr(attr);
        }
        (_, Item::Word(word)) => {
            w.text(&word.text(cx));
        }
        (Holds::Boolean, Item::Number(number)) => {
            w.text(if number == 0 { "false" } else { "true" });
        }
        (Holds::Keyword(words), Item::Number(number)) => {
            w.word_or_string(words.split_whitespace().nth(number as usize).unwrap_or_default().as_bytes());
        }
        (Holds::Flags(set), Item::Number(bits)) => {
            w.word_or_string(set.text(bits as u32).as_bytes());
        }
        (Holds::Signed, Item::Number(number)) => {
            w.integer(number as i64);
        }
        (_, Item::Number(number)) => write_unsigned(w, number),
    }
}
