use std::hash::Hash;

use crate::affine::{AffineMap, IntegerSet};
use crate::number::{Float, FloatFormat, Int};
use crate::{Attr, Element, List, Name, Type};

/// What a type or an attribute may store. Each says which types and attributes are inside it, so
/// none can be overlooked by a walk.
pub trait Parameter: Clone + Eq + Hash {
    fn each_element(&self, visit: &mut dyn FnMut(Element));
}

/// Declares that these Rust types hold no types or attributes.
#[macro_export]
macro_rules! plain_parameters {
    ($($plain:ty),* $(,)?) => {$(
        impl $crate::Parameter for $plain {
            fn each_element(&self, _: &mut dyn FnMut($crate::Element)) {}
        }
    )*};
}

plain_parameters!(bool, u8, u32, u64, i64, Box<[u8]>, Name, Int, Float, FloatFormat, AffineMap, IntegerSet);

impl Parameter for Type {
    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        visit(Element::Type(*self));
    }
}

impl Parameter for Attr {
    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        visit(Element::Attr(*self));
    }
}

impl<A: Parameter, B: Parameter> Parameter for (A, B) {
    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        self.0.each_element(visit);
        self.1.each_element(visit);
    }
}

macro_rules! collections {
    ($($collection:ident),*) => {$(
        impl<P: Parameter> Parameter for $collection<P> {
            fn each_element(&self, visit: &mut dyn FnMut(Element)) {
                self.iter().for_each(|item| item.each_element(visit));
            }
        }
    )*};
}

collections!(Option, Vec, List);
