//! Memrefs and their layouts.

use super::is_builtin;
use super::shaped::check_sizes;
use crate::affine::AffineMap;
use crate::{Attr, Context, List, Result, Type, attributes, bail, count, ensure, error, message, types};

/// Marks the types that a memref may hold.
pub struct MemRefElement;

/// Marks the builtin attributes that may name a memory space. Those of any dialect may.
pub struct MemorySpace;

/// An attribute that says where the elements of a memref lie.
pub struct MemRefLayout {
    /// The rank of the memrefs that it fits.
    pub rank: fn(&Context, Attr) -> Option<usize>,
}

types! {
    /// A reference to an array in memory.
    MemRefType = "builtin.memref" {
        shape: List<i64>,
        element: Type,
        /// `None` rather than the identity map.
        layout: Option<Attr>,
        /// `None` rather than the integer 0.
        memory_space: Option<Attr>,
    } check(check_memref) implements(MemRefElement);
    /// A reference to an array in memory, of unknown rank.
    UnrankedMemRefType = "builtin.unranked_memref" { element: Type, memory_space: Option<Attr> }
        check(check_unranked_memref) implements(MemRefElement);
}

attributes! {
    /// A function from dimensions and symbols to affine expressions.
    AffineMapAttr = "builtin.affine_map" { map: AffineMap }
        implements(MemRefLayout { rank: |cx, attr| Some(attr.get::<AffineMapAttr>(cx)?.map.dims as usize) });
    /// A layout that puts each element at an offset plus its indices times the strides.
    StridedLayoutAttr = "builtin.strided_layout" { strides: List<i64>, offset: i64 }
        implements(MemRefLayout { rank: |cx, attr| Some(attr.get::<StridedLayoutAttr>(cx)?.strides.len()) });
}

impl MemRefType {
    /// Leaves out a layout and a memory space that are the default.
    pub fn new(
        cx: &Context,
        shape: List<i64>,
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    ) -> Self {
        let is_identity = |AffineMapAttr { map }: &_| map.dims as usize == shape.len() && map.is_identity();
        let layout = layout.filter(|layout| !layout.get(cx).is_some_and(is_identity));
        Self { shape, element, layout, memory_space: unless_default(cx, memory_space) }
    }
}

impl UnrankedMemRefType {
    /// Leaves out a memory space that is the default.
    pub fn new(cx: &Context, element: Type, memory_space: Option<Attr>) -> Self {
        Self { element, memory_space: unless_default(cx, memory_space) }
    }
}

fn unless_default(cx: &Context, memory_space: Option<Attr>) -> Option<Attr> {
    memory_space.filter(|space| !space.int(cx).is_some_and(|number| number.is_zero()))
}

fn check_memref(cx: &Context, memref: &MemRefType) -> Result {
    check_memref_element(cx, memref.element)?;
    check_sizes(&memref.shape)?;
    if let Some(layout) = memref.layout {
        let rank = layout.interface::<MemRefLayout>(cx).and_then(|interface| (interface.rank)(cx, layout));
        let Some(rank) = rank else { bail!("{} is not a memref layout", layout) };
        ensure!(
            rank == memref.shape.len(),
            "memref layout mismatch: the memref has {}, but {} has {}",
            count(memref.shape.len(), "dimension"),
            layout,
            rank
        );
    }
    check_memory_space(cx, memref.memory_space)
}

fn check_unranked_memref(cx: &Context, memref: &UnrankedMemRefType) -> Result {
    check_memref_element(cx, memref.element)?;
    check_memory_space(cx, memref.memory_space)
}

/// Fails unless a memref, ranked or not, may hold `element`.
pub fn check_memref_element(cx: &Context, element: Type) -> Result {
    if element.interface::<MemRefElement>(cx).is_some() || element.is_excused(cx) {
        return Ok(());
    }
    Err(error!("invalid memref element type {}", element).help(message!(
        "a memref holds integers, indices, floats, complex numbers, vectors, memrefs, \
         and types that are a `MemRefElement`"
    )))
}

fn check_memory_space(cx: &Context, memory_space: Option<Attr>) -> Result {
    match memory_space {
        Some(space) if cx.is_lenient() && space.is::<super::OpaqueAttr>(cx) => Ok(()),
        Some(space) if is_builtin(cx, space) && space.interface::<MemorySpace>(cx).is_none() => {
            let help =
                message!("use an integer, a string, a dictionary, or an attribute of a registered dialect");
            Err(error!("unsupported memory space {}", space).help(help))
        }
        _ => Ok(()),
    }
}
