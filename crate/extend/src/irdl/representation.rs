//! The type that holds the values of a loaded type: `tensor<$size x i32>` for `!my.row<4>`.

use std::cell::{Cell, RefCell};

use irlab_ir::Kind;
use irlab_kit::prelude::*;
use irlab_syntax::render;
use rustc_hash::FxHashMap;

use super::element;

/// Marks a dialect of which some type has a [`Representation`].
pub struct HasRepresentedTypes;

/// The text of a type, in which `$name` stands for a parameter of another.
pub struct Representation {
    kind: Kind,
    /// Each run of text, and the position of the parameter that follows it.
    pieces: Vec<(String, Option<usize>)>,
    known: RefCell<FxHashMap<List<Attr>, Type>>,
    is_busy: Cell<bool>,
}

impl Representation {
    pub fn new(cx: &Context, kind: Kind, text: &str) -> Result<Self> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            let length = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
            pieces.push((before.into(), Some(element::position_of(cx, kind, &after[..length])?)));
            rest = &after[length..];
        }
        pieces.push((rest.into(), None));
        Ok(Self { kind, pieces, known: RefCell::default(), is_busy: Cell::new(false) })
    }

    pub fn with(&self, cx: &Context, parameters: &[Attr]) -> Result<Type> {
        if let Some(&ty) = self.known.borrow().get(parameters) {
            return Ok(ty);
        }
        let name = &*self.kind.def(cx).name;
        ensure!(!self.is_busy.replace(true), "`!{}` cannot stand for a type that holds itself", name);
        let mut text = String::new();
        for (before, position) in &self.pieces {
            text += before;
            text.extend(position.map(|position| spelling(cx, parameters[position])));
        }
        let mut r = Reader::new(cx, cx.add_file(name, &text, (1, 1)), &text, false);
        let read =
            r.ty().and_then(|ty| if r.token() == Token::End { Ok(ty) } else { Err(r.expected("its end")) });
        self.is_busy.set(false);
        let ty =
            read.map_err(|cause| error!("this `!{}` would stand for `{}`: {}", name, &text, cause.message))?;
        self.known.borrow_mut().insert(parameters.into(), ty);
        Ok(ty)
    }

    /// What stands for a type, if that is of its kind.
    pub fn of(&self, cx: &Context, ty: Type) -> Option<Type> {
        self.with(cx, element::parameters(cx, ty.into(), self.kind)?).ok()
    }
}

fn spelling(cx: &Context, parameter: Attr) -> String {
    match parameter.int(cx).and_then(Int::to_i64) {
        Some(number) => number.to_string(),
        None => render(cx, &message!("{}", parameter)).trim_matches('`').into(),
    }
}

/// The type that holds the values of this one, which for most types is the type itself.
pub fn represented(cx: &Context, mut ty: Type) -> Type {
    // One loaded type may be held as another.
    for _ in 0..16 {
        let element = ty.element_or_self(cx);
        let inner = element.interface::<Representation>(cx).and_then(|own| own.of(cx, element));
        match inner.and_then(|inner| ty.with_element(cx, inner).ok()) {
            Some(next) => ty = next,
            None => break,
        }
    }
    ty
}
