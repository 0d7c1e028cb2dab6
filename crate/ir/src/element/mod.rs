//! Types and attributes, together called elements.
//!
//! Each is a plain struct of parameters, interned in the context and handled by id, so that
//! equality is a comparison of ids. [`types!`](crate::types) and [`attributes!`](crate::attributes)
//! declare the structs.

mod declare;
mod parameter;
mod recursive;
mod replace;
mod walk;

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};

use elsa::FrozenVec;
use hashbrown::HashTable;

use crate::arena::ids;
use crate::builtin::TypeAttr;
use crate::{Context, Id, Interfaces, MAX_NESTING, Result, Text, ensure};
pub use declare::{Declared, digest, hashed_bytes};
pub use parameter::Parameter;
pub use recursive::Recursive;
pub use replace::{Replacement, Replacer};
pub use walk::{Order, Visit};

ids! {
    pub struct Type;
    /// An attribute. Locations are attributes too.
    pub struct Attr;
    /// The identity of a [`KindDef`].
    pub struct Kind;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Element {
    Type(Type),
    Attr(Attr),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sort {
    Type,
    Attr,
}

/// What every type or attribute of one kind has and does.
#[non_exhaustive]
pub struct KindDef {
    pub sort: Sort,
    /// With its dialect: `arith.fastmath`.
    pub name: Text,
    pub summary: Text,
    pub interfaces: Interfaces,
}

impl KindDef {
    pub fn new(sort: Sort, name: Text, summary: Text) -> Self {
        Self { sort, name, summary, interfaces: Interfaces::default() }
    }
}

/// The contents of a type or an attribute.
pub trait Parameters: Any {
    fn kind(&self, cx: &Context) -> Kind;
    /// The one place that decides whether these parameters are valid.
    fn check(&self, cx: &Context) -> Result;
    /// The type of an attribute that has one.
    fn ty(&self) -> Option<Type>;
    fn each_element(&self, visit: &mut dyn FnMut(Element));
    /// Interns these parameters with each type and attribute in them mapped, if that is valid.
    /// `None` for a kind that never holds any, and so needs no code for this.
    fn rebuilt(&self, cx: &Context, map: &mut dyn FnMut(Element) -> Element) -> Option<Result<Element>>;
    fn digest(&self) -> u64;
    fn equals(&self, other: &dyn Any) -> bool;

    /// About how much memory they take.
    fn bytes(&self) -> usize {
        0
    }
}

struct Node<P: ?Sized = dyn Parameters> {
    rust_type: TypeId,
    kind: Kind,
    /// The length of the longest chain of sub-elements, which bounds all recursion over them.
    depth: u32,
    body: Cell<Option<Type>>,
    parameters: P,
}

#[derive(Default)]
pub(crate) struct Interner {
    nodes: FrozenVec<Box<Node>>,
    /// Half of each digest is kept beside the id, so that growing hashes nothing again.
    index: RefCell<HashTable<(u32, u32)>>,
    identities: Cell<u64>,
    bytes: Cell<u64>,
}

impl Interner {
    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }
}

/// Spreads a short digest over the bits that the table looks at.
fn spread(digest: u32) -> u64 {
    u64::from(digest) << 32 | u64::from(digest)
}

impl Context {
    /// Interns parameters that are valid by construction.
    pub fn intern<I: Id>(&self, parameters: impl Parameters) -> I {
        let found = self.find_element(&parameters);
        I::from_index(found.unwrap_or_else(|digest| self.add_element(digest, self.node(parameters))))
    }

    /// Interns parameters if they are valid.
    pub fn intern_checked<I: Id>(&self, parameters: impl Parameters) -> Result<I> {
        let found = self.find_element(&parameters);
        found.or_else(|digest| self.add_checked_element(digest, self.node(parameters))).map(I::from_index)
    }

    /// A number that this context has not given before, for an attribute that is like no other.
    pub fn fresh_identity(&self) -> u64 {
        self.elements.identities.replace(self.elements.identities.get() + 1)
    }

    fn node<P: Parameters>(&self, parameters: P) -> Box<Node> {
        let kind = parameters.kind(self);
        let depth = self.depth_of(&parameters);
        Box::new(Node { rust_type: TypeId::of::<P>(), kind, depth, body: Cell::new(None), parameters })
    }

    fn depth_of(&self, parameters: &dyn Parameters) -> u32 {
        let mut deepest = 0;
        parameters.each_element(&mut |element| deepest = deepest.max(element.node(self).depth));
        // The text shows no level for a type that stands as an attribute.
        deepest + u32::from(!(parameters as &dyn Any).is::<TypeAttr>())
    }

    /// The index of the equal element, or else the digest to file a new one under.
    fn find_element(&self, parameters: &dyn Parameters) -> std::result::Result<usize, u32> {
        let full = parameters.digest();
        let digest = (full ^ full >> 32) as u32;
        let Interner { nodes, index, .. } = &self.elements;
        let same =
            |&(other, at): &(u32, u32)| other == digest && parameters.equals(&nodes[at as usize].parameters);
        index.borrow().find(spread(digest), same).map(|&(_, at)| at as usize).ok_or(digest)
    }

    fn add_checked_element(&self, digest: u32, node: Box<Node>) -> Result<usize> {
        ensure!(node.depth as usize <= MAX_NESTING, "types and attributes nest at most {} deep", MAX_NESTING);
        node.parameters.check(self)?;
        Ok(self.add_element(digest, node))
    }

    fn add_element(&self, digest: u32, node: Box<Node>) -> usize {
        let Interner { nodes, index, bytes, .. } = &self.elements;
        bytes.update(|bytes| bytes + (crate::limits::ELEMENT_BYTES + node.parameters.bytes()) as u64);
        let at = nodes.len();
        nodes.push(node);
        index.borrow_mut().insert_unique(spread(digest), (digest, at as u32), |&(digest, _)| spread(digest));
        at
    }
}

impl Element {
    /// Types and attributes share one numbering.
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Element::Type(ty) => ty.index(),
            Element::Attr(attr) => attr.index(),
        }
    }

    #[inline]
    fn node(self, cx: &Context) -> &Node {
        &cx.elements.nodes[self.index()]
    }

    pub fn def(self, cx: &Context) -> &KindDef {
        self.node(cx).kind.def(cx)
    }

    pub fn as_type(self) -> Option<Type> {
        if let Element::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn as_attr(self) -> Option<Attr> {
        if let Element::Attr(attr) = self { Some(attr) } else { None }
    }

    /// The same, with each type and attribute among its parameters mapped, if that is valid.
    pub fn rebuilt(self, cx: &Context, map: &mut dyn FnMut(Element) -> Element) -> Result<Element> {
        self.node(cx).parameters.rebuilt(cx, map).unwrap_or(Ok(self))
    }

    /// Visits the types and attributes among its parameters.
    pub fn each_element(self, cx: &Context, visit: &mut dyn FnMut(Element)) {
        self.node(cx).parameters.each_element(visit);
    }
}

macro_rules! handles {
    ($($handle:ident),*) => {$(
        impl From<$handle> for Element {
            #[inline]
            fn from(handle: $handle) -> Self {
                Element::$handle(handle)
            }
        }

        impl $handle {
            /// The parameters, if this is a `K`.
            #[inline]
            pub fn get<K: Declared<Handle = Self>>(self, cx: &Context) -> Option<&K> {
                let node = Element::from(self).node(cx);
                let parameters: &dyn Any = &node.parameters;
                if node.rust_type == TypeId::of::<K>() { parameters.downcast_ref() } else { None }
            }

            #[inline]
            pub fn is<K: Declared<Handle = Self>>(self, cx: &Context) -> bool {
                Element::from(self).node(cx).rust_type == TypeId::of::<K>()
            }

            pub fn kind(self, cx: &Context) -> Kind {
                Element::from(self).node(cx).kind
            }

            pub fn def(self, cx: &Context) -> &KindDef {
                self.kind(cx).def(cx)
            }

            /// The name of the dialect that defines its kind.
            pub fn dialect(self, cx: &Context) -> &str {
                crate::namespace(&self.def(cx).name)
            }

            /// Whether its kind has a trait or an interface.
            pub fn has<I: Any>(self, cx: &Context) -> bool {
                self.def(cx).interfaces.has::<I>()
            }

            pub fn interface<I: Any>(self, cx: &Context) -> Option<&I> {
                self.def(cx).interfaces.get()
            }
        }
    )*};
}

handles!(Type, Attr);

impl Attr {
    /// The type of an attribute that has one, such as the `i32` of `1 : i32`.
    pub fn ty(self, cx: &Context) -> Option<Type> {
        Element::from(self).node(cx).parameters.ty()
    }
}
