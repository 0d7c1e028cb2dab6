use std::hash::Hash;

use crate::affine::{AffineMap, IntegerSet};
use crate::number::{Float, FloatFormat, Int};
use crate::{Attr, Element, List, Name, Type};

/// What a type or an attribute may store. Each says which types and attributes are inside it, so
/// none can be overlooked by a walk.
pub trait Parameter: Clone + Eq + Hash {
    /// Whether a value of this Rust type can hold any.
    const HOLDS_ELEMENTS: bool = true;
    fn each_element(&self, visit: &mut dyn FnMut(Element));
    /// Puts in the place of each what `map` gives for it, which is of the same sort.
    fn replace(&mut self, map: &mut dyn FnMut(Element) -> Element);
}

/// Declares that these Rust types hold no types or attributes.
#[macro_export]
macro_rules! plain_parameters {
    ($($plain:ty),* $(,)?) => {$(
        impl $crate::Parameter for $plain {
            const HOLDS_ELEMENTS: bool = false;
            fn each_element(&self, _: &mut dyn FnMut($crate::Element)) {}
            fn replace(&mut self, _: &mut dyn FnMut($crate::Element) -> $crate::Element) {}
        }
    )*};
}

plain_parameters!(bool, u8, u32, u64, i64, Box<[u8]>, Name, Int, Float, FloatFormat, AffineMap, IntegerSet);

impl Parameter for Type {
    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        visit(Element::Type(*self));
    }

    fn replace(&mut self, map: &mut dyn FnMut(Element) -> Element) {
        *self = map(Element::Type(*self)).as_type().unwrap_or(*self);
    }
}

impl Parameter for Attr {
    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        visit(Element::Attr(*self));
    }

    fn replace(&mut self, map: &mut dyn FnMut(Element) -> Element) {
        *self = map(Element::Attr(*self)).as_attr().unwrap_or(*self);
    }
}

impl<A: Parameter, B: Parameter> Parameter for (A, B) {
    const HOLDS_ELEMENTS: bool = A::HOLDS_ELEMENTS || B::HOLDS_ELEMENTS;

    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        self.0.each_element(visit);
        self.1.each_element(visit);
    }

    fn replace(&mut self, map: &mut dyn FnMut(Element) -> Element) {
        self.0.replace(map);
        self.1.replace(map);
    }
}

macro_rules! collections {
    ($($collection:ident),*) => {$(
        impl<P: Parameter> Parameter for $collection<P> {
            const HOLDS_ELEMENTS: bool = P::HOLDS_ELEMENTS;

            fn each_element(&self, visit: &mut dyn FnMut(Element)) {
                for item in self.iter() {
item.each_element(visit);
}
            }

            fn replace(&mut self, map: &mut dyn FnMut(Element) -> Element) {
                for item in self.iter_mut() {
item.replace(map);
}
            }
        }
    )*};
}

collections!(Option, Vec, List);
