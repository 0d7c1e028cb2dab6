//! The types of buffers, and making new ones.

use irlab_base::arith::index_constant;
use irlab_kit::prelude::*;
use irlab_syntax::Show;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memref::{self, Alloc, GetGlobal, Global, Layout};

/// The memref with the shape and the elements of a type, in this layout and memory space.
pub fn buffer_type(
    cx: &Context,
    like: Type,
    layout: Option<Attr>,
    memory_space: Option<Attr>,
) -> Matched<Type> {
    let element = like.element_or_self(cx);
    let ty = match like.shape(cx) {
        Some(shape) => MemRefType::new(cx, shape.into(), element, layout, memory_space).checked(cx),
        None => UnrankedMemRefType::new(cx, element, memory_space).checked(cx),
    };
    ty.ok().or_miss("no memref has such elements, layout or memory space")
}

/// The same with the identity layout, or else with one that any strided buffer can be cast to.
pub fn general_type(cx: &Context, like: Type, is_plain: bool) -> Matched<Type> {
    general_type_in(cx, like, is_plain, memref::memory_space(cx, like))
}

pub fn general_type_in(
    cx: &Context,
    like: Type,
    is_plain: bool,
    memory_space: Option<Attr>,
) -> Matched<Type> {
    let rank = like.shape(cx).map_or(0, <[i64]>::len);
    let any = StridedLayoutAttr { strides: List::from_elem(DYNAMIC, rank), offset: DYNAMIC }.intern(cx);
    buffer_type(cx, like, (!is_plain).then_some(any), memory_space)
}

/// A type that each of these buffers can be cast to.
pub fn common_type(ir: &Ir, buffers: &[Value]) -> Matched<Type> {
    let ty = buffers.first().or_miss("no value reaches a result")?.ty(ir);
    let is_in_one_space =
        buffers.iter().all(|buffer| memref::memory_space(ir, buffer.ty(ir)) == memref::memory_space(ir, ty));
    require(is_in_one_space, "its buffers have inconsistent memory spaces")?;
    if buffers.iter().all(|buffer| buffer.ty(ir) == ty) { Ok(ty) } else { general_type(ir, ty, false) }
}

pub fn is_plain(cx: &Context, ty: Type) -> bool {
    ty.get::<MemRefType>(cx).is_none_or(|ty| ty.layout.is_none())
}

/// The same buffer under another type.
pub fn cast(rw: &mut Rewriter, buffer: Value, ty: Type) -> Matched<Value> {
    require(
        buffer.ty(rw) == ty || memref::can_cast(rw, buffer.ty(rw), ty),
        "its buffers have types that do not fit together",
    )?;
    Ok(if buffer.ty(rw) == ty { buffer } else { rw.value(memref::Cast::of([buffer]).result(ty)) })
}

/// Asks a buffer for each of its dynamic sizes.
pub fn dynamic_sizes(rw: &mut Rewriter, buffer: Value) -> List<Value> {
    let dynamic = (0..).zip(shape_of(rw, buffer)).filter(|&(_, &size)| size == DYNAMIC);
    let size = |(dimension, _)| {
        let dimension = index_constant(rw, dimension);
        rw.value(memref::Dim::of([buffer, dimension]))
    };
    dynamic.map(size).collect()
}

/// A new buffer with the elements of another.
pub fn duplicate(rw: &mut Rewriter, buffer: Value, memory_space: Option<Attr>) -> Matched<Value> {
    require(buffer.ty(rw).is::<MemRefType>(rw), "an unranked buffer cannot be copied")?;
    let ty = buffer_type(rw, buffer.ty(rw), None, memory_space.or(memref::memory_space(rw, buffer.ty(rw))))?;
    let sizes = dynamic_sizes(rw, buffer);
    let copy = rw.value(Alloc::draft().sizes(&sizes).result(ty));
    rw.create(memref::Copy::of([buffer, copy]));
    Ok(copy)
}

/// Whether the elements of each of these groups of dimensions are known to lie one stride apart.
pub fn is_contiguous(cx: &Context, memref: &MemRefType, groups: &[std::ops::Range<usize>]) -> bool {
    let is_run = |layout: &Layout, group: &std::ops::Range<usize>| {
        let dimensions: List<usize> = group.clone().filter(|&at| memref.shape[at] != 1).collect();
        dimensions.windows(2).all(|pair| {
            let span = memref::times(layout.strides[pair[1]], memref.shape[pair[1]]);
            span != DYNAMIC && span == layout.strides[pair[0]]
        })
    };
    memref.layout.is_none()
        || Layout::of(cx, memref).is_some_and(|layout| groups.iter().all(|group| is_run(&layout, group)))
}

/// The constant globals that hold tensors.
#[derive(Default)]
pub struct Globals {
    by_value: FxHashMap<(Op, Attr), Global>,
    /// The names in each symbol table, and how many have been made up.
    names: FxHashMap<Op, (FxHashSet<Name>, usize)>,
}

impl Globals {
    /// The buffer of a constant, for an op.
    pub fn get(
        &mut self,
        rw: &mut Rewriter,
        user: Op,
        value: Attr,
        memory_space: Option<Attr>,
        alignment: Option<Attr>,
    ) -> Matched<Value> {
        let table = Symbols::nearest_table(rw, user).or_miss("there is no module to hold a global")?;
        let ty = buffer_type(rw, user.result_at(rw, 0).ty(rw), None, memory_space)?;
        let name = match self.by_value.get(&(table, value)) {
            Some(global) if global.is_alive(rw) => global.sym_name(rw),
            _ => self.define(rw, table, value, ty, alignment)?,
        };
        Ok(rw.value(
            GetGlobal::draft()
                .global(SymbolRefAttr { root: name, nested: List::new() }.intern(rw))
                .result(ty),
        ))
    }

    fn define(
        &mut self,
        rw: &mut Rewriter,
        table: Op,
        value: Attr,
        ty: Type,
        alignment: Option<Attr>,
    ) -> Matched<Name> {
        let body = table.regions(rw)[0].entry(rw).or_miss("the module has no block")?;
        let place = rw.place();
        let (taken, made) = self
            .names
            .entry(table)
            .or_insert_with(|| (body.ops(rw).filter_map(|op| op.symbol_name(rw)).collect(), 0));
        let plain = buffer_type(rw, ty, None, None)?.show(rw.cx()).unwrap_or_default();
        let prefix = if ty.shape(rw) == Some(&[]) { "__constant_x" } else { "__constant_" };
        let text = plain.replacen("memref", prefix, 1).replace(['<', '>'], "");
        // One that was made and undone has left its name free.
        let undone = self.by_value.get(&(table, value)).map(|global| global.sym_name(rw));
        let mut name = undone.unwrap_or(rw.name(&text));
        while !taken.insert(name) && undone.is_none() {
            name = rw.name([&text, "_", &made.to_string()].concat());
            *made += 1;
        }
        let mut draft = Global::draft().sym_name(name).sym_visibility(rw.name("private"));
        let draft = draft.memref_type(ty).initial_value(value).constant();
        rw.set_place(Place::Start(body));
        let global = rw.create(draft);
        rw.set_attribute(global.op(), "alignment", alignment);
        rw.set_place(place);
        self.by_value.insert((table, value), global);
        Ok(name)
    }
}
