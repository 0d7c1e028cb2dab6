//! The `types` option of `apply-conversion`.

use std::cell::RefCell;
use std::rc::Rc;

use irlab_ir::{Element, Sort};
use irlab_kit::prelude::*;
use irlab_rewrite::TypeConverter;
use rustc_hash::FxHashMap;

use crate::irdl::element;
use crate::irdl::representation::{HasRepresentedTypes, Representation, represented};

/// What each listed type becomes, also inside others, and all that has been worked out from that.
#[derive(Clone, Default)]
pub struct TypeMap {
    known: Rc<RefCell<FxHashMap<Element, Option<Element>>>>,
    /// For the kinds that are listed without their parameters.
    families: Rc<Vec<Representation>>,
    /// The dialects whose other types become what they mean.
    by_meaning: Rc<Vec<String>>,
}

impl TypeMap {
    /// Reads `from=to,from=to`.
    pub fn read(cx: &Context, text: &str, illegal: &[String]) -> Result<Self> {
        let mut known = FxHashMap::default();
        let mut families = Vec::new();
        let mut read = |entry: &str| {
            let (from, to) = entry.split_once('=').unwrap_or_default();
            let kind = from.trim().strip_prefix('!').and_then(|name| cx.kind(Sort::Type, name));
            if to.contains('$') {
                // The pipeline is also read before its dialects are loaded.
                families.extend(kind.map(|kind| Representation::new(cx, kind, to)).transpose()?);
                let is_unloaded =
                    cx.dialect(irlab_ir::namespace(from.trim().trim_start_matches('!'))).is_none()
                        && from.contains('.');
                ensure!(
                    kind.is_some() || is_unloaded,
                    "`$` needs the name of a loaded type on the left, not `{}`",
                    from
                );
                return Ok(());
            }
            let mut r = Reader::new(cx, cx.add_file("types", entry, (1, 1)), entry, true);
            if let Some(kind) = kind.filter(|&kind| element::has_parameters(cx, kind)) {
                families.push(Representation::new(cx, kind, to)?);
                return Ok(());
            }
            let from = r.ty()?;
            r.expect("=")?;
            known.insert(from.into(), Some(r.ty()?.into()));
            if r.token() == Token::End { Ok(()) } else { r.expect(",") }
        };
        entries(text).into_iter().try_for_each(&mut read).map_err(|cause: Error| {
            error!("the option `types` of `apply-conversion` must read like `!my.int=i32`: {}", cause.message)
        })?;
        let has_meanings =
            |name: &&String| cx.dialect(name).is_some_and(|it| it.interfaces.has::<HasRepresentedTypes>());
        let by_meaning = illegal.iter().filter(has_meanings).cloned().collect();
        Ok(Self {
            known: Rc::new(RefCell::new(known)),
            families: Rc::new(families),
            by_meaning: Rc::new(by_meaning),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.known.borrow().is_empty() && self.families.is_empty() && self.by_meaning.is_empty()
    }

    /// `None` if the type is not valid with its parts converted.
    pub fn ty(&self, cx: &Context, ty: Type) -> Option<Type> {
        if self.is_empty() { Some(ty) } else { self.element(cx, ty.into())?.as_type() }
    }

    fn element(&self, cx: &Context, old: Element) -> Option<Element> {
        if let Some(&known) = self.known.borrow().get(&old) {
            return known;
        }
        let mut is_whole = true;
        let new = old.rebuilt(cx, &mut |part| {
            let new = self.element(cx, part);
            is_whole &= new.is_some();
            new.unwrap_or(part)
        });
        let new = new.ok().filter(|_| is_whole).map(|new| self.stand_in(cx, new).map_or(new, Element::Type));
        self.known.borrow_mut().insert(old, new);
        new
    }

    fn stand_in(&self, cx: &Context, element: Element) -> Option<Type> {
        let ty = element.as_type()?;
        let is_illegal = || self.by_meaning.iter().any(|dialect| dialect == ty.dialect(cx));
        self.families
            .iter()
            .find_map(|family| family.of(cx, ty))
            .or_else(|| is_illegal().then(|| represented(cx, ty)))
    }
}

impl TypeConverter for TypeMap {
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        self.ty(cx, ty).map(|ty| List::from_slice(&[ty]))
    }
}

/// Cuts a list at the commas that are in no brackets.
fn entries(text: &str) -> Vec<&str> {
    let mut entries = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (_, range) in irlab_syntax::tokens(text) {
        match &text[range.clone()] {
            "<" | "(" | "[" | "{" => depth += 1,
            ">" | ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "," if depth == 0 => {
                entries.push(&text[start..range.start]);
                start = range.end;
            }
            _ => {}
        }
    }
    entries.push(&text[start..]);
    entries.retain(|entry| !entry.trim().is_empty());
    entries
}
