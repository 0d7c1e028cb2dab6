//! The `types` option of `apply-conversion`.

use std::cell::RefCell;
use std::rc::Rc;

use irlab_ir::Element;
use irlab_kit::prelude::*;
use irlab_rewrite::TypeConverter;
use rustc_hash::FxHashMap;

/// What each listed type becomes, also inside others, and all that has been worked out from that.
#[derive(Clone, Default)]
pub struct TypeMap(Rc<RefCell<FxHashMap<Element, Option<Element>>>>);

impl TypeMap {
    /// Reads `from=to,from=to`.
    pub fn read(cx: &Context, text: &str) -> Result<Self> {
        let map = Self::default();
        let mut r = Reader::new(cx, cx.add_file("types", text, (1, 1)), text, true);
        let mut read = || {
            while r.token() != Token::End {
                let from = r.ty()?;
                r.expect("=")?;
                map.0.borrow_mut().insert(from.into(), Some(r.ty()?.into()));
                if r.token() != Token::End {
                    r.expect(",")?;
                }
            }
            Ok(())
        };
        read().map_err(|cause: Error| {
            error!(
                "the option `types` of `apply-conversion` must read like `!toy.int=i32`: {}",
                cause.message
            )
        })?;
        Ok(map)
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// `None` if the type is not valid with its parts converted.
    pub fn ty(&self, cx: &Context, ty: Type) -> Option<Type> {
        if self.is_empty() { Some(ty) } else { self.element(cx, ty.into())?.as_type() }
    }

    fn element(&self, cx: &Context, old: Element) -> Option<Element> {
        if let Some(&known) = self.0.borrow().get(&old) {
            return known;
        }
        let mut is_whole = true;
        let new = old.rebuilt(cx, &mut |part| {
            let new = self.element(cx, part);
            is_whole &= new.is_some();
            new.unwrap_or(part)
        });
        let new = new.ok().filter(|_| is_whole);
        self.0.borrow_mut().insert(old, new);
        new
    }
}

impl TypeConverter for TypeMap {
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        self.ty(cx, ty).map(|ty| List::from_slice(&[ty]))
    }
}
