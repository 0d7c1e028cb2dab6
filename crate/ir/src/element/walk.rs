//! Visits all that is inside a type or an attribute.

use rustc_hash::FxHashSet;

use crate::{Context, Element};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    /// Each before those inside it.
    Pre,
    /// Each after those inside it.
    Post,
}

/// How a walk goes on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visit {
    Continue,
    /// Not into this one. In post-order it is too late for that.
    Skip,
    Interrupt,
}

impl Element {
    /// The types and attributes that it holds directly: those of its parameters, then its body.
    pub fn sub_elements(self, cx: &Context) -> Vec<Element> {
        let mut elements = Vec::new();
        self.each_element(cx, &mut |element| elements.push(element));
        elements.extend(self.node(cx).body.get().map(Element::Type));
        elements
    }

    /// Visits this and all inside it, each once however often it occurs, so cycles end too. Says
    /// whether it got to the end.
    pub fn walk(self, cx: &Context, order: Order, visit: &mut dyn FnMut(Element) -> Visit) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(self, Order::Pre)];
        while let Some((element, moment)) = pending.pop() {
            if moment == Order::Pre && !seen.insert(element) {
                continue;
            }
            match if moment == order { visit(element) } else { Visit::Continue } {
                Visit::Interrupt => return false,
                Visit::Continue if moment == Order::Pre => {
                    pending.push((element, Order::Post));
                    pending
                        .extend(element.sub_elements(cx).into_iter().rev().map(|inner| (inner, Order::Pre)));
                }
                _ => {}
            }
        }
        true
    }
}
