//! Reading and writing at affine subscripts.

use irlab_ir::EffectKind::{Read, Write};
use irlab_kit::prelude::*;

use super::Applied;
use super::apply::replace_map;
use super::syntax::{parse_subscripts, print_element};
use crate::memref::{self, GetGlobal, Global, Locality, OnlyHints, Ranked, skip_casts};

type_rules! {
    /// a vector that has dimensions
    Lanes = |cx, ty| ty.get::<VectorType>(cx).is_some_and(|vector| !vector.shape.is_empty());
}

families! {
    /// Touches a memref where a map says. A store has its value before the memref.
    Access {
        properties: { map: Map }
        syntax: (parse, print),
        verify: verify,
    }
}

ops! {
    /// Reads one element of a buffer.
    Load = "affine.load": Access {
        operands: { source: Ranked, indices: [Index] }
        results: { result: ElementOf(source) }
        effects: effects_on(&[(Read, 0)]),
        fold: |f, op: Load| skip_casts(0)(f, op.op()).or_else(|| fold_global(f, op)),
    }

    /// Writes one element of a buffer.
    Store = "affine.store": Access {
        operands: { value: ElementOf(target), target: Ranked, indices: [Index] }
        effects: effects_on(&[(Write, 1)]),
        fold: skip_casts(1),
    }

    /// Reads a vector of adjacent elements of a buffer.
    VectorLoad = "affine.vector_load": Access {
        operands: { source: Ranked, indices: [Index] }
        results: { result: Lanes }
        effects: effects_on(&[(Read, 0)]),
    }

    /// Writes a vector to adjacent elements of a buffer.
    VectorStore = "affine.vector_store": Access {
        operands: { value: Lanes, target: Ranked, indices: [Index] }
        effects: effects_on(&[(Write, 1)]),
    }

    /// Asks for an element to be brought into a cache.
    Prefetch = "affine.prefetch": Access {
        operands: { source: Ranked, indices: [Index] }
        properties: { is_write as "isWrite": BoolOrFalse, locality as "localityHint": Locality, is_data as "isDataCache": BoolOrFalse }
        fold: skip_casts(0),
        implements: OnlyHints,
    }
}

fn is_store(name: &str) -> bool {
    matches!(name, Store::NAME | VectorStore::NAME)
}

fn is_vector(name: &str) -> bool {
    matches!(name, VectorLoad::NAME | VectorStore::NAME)
}

impl Access {
    /// The op as one of this family, if it is.
    pub fn of(ir: &Ir, op: Op) -> Option<Access> {
        OPS.iter().any(|spec| spec.name == op.name(ir)).then(|| irlab_ir::View::wrap(op))
    }

    /// The value that it writes, if it is a store.
    pub fn stored(self, ir: &Ir) -> Option<Value> {
        is_store(self.name(ir)).then(|| self.operand(ir, 0))
    }

    /// How many operands come before those of the map.
    fn leading(self, ir: &Ir) -> usize {
        1 + usize::from(is_store(self.name(ir)))
    }

    pub fn memref(self, ir: &Ir) -> Value {
        self.operand(ir, self.leading(ir) - 1)
    }

    pub fn subscripts(self, ir: &Ir) -> Applied {
        Applied::new(self.map(ir), &self.operand_slice(ir)[self.leading(ir)..])
    }

    /// The type of what is read or written.
    pub fn moved(self, ir: &Ir) -> Option<Type> {
        self.stored(ir).or(self.results(ir).next()).map(|value| value.ty(ir))
    }
}

impl Load {
    pub fn new(memref: Value, subscripts: Applied) -> Draft<Self> {
        Self::of([memref]).indices(&subscripts.operands).map(subscripts.map)
    }
}

impl Store {
    pub fn new(value: Value, memref: Value, subscripts: Applied) -> Draft<Self> {
        Self::of([value, memref]).indices(&subscripts.operands).map(subscripts.map)
    }
}

/// `%x, %m[%i + 1] : memref<…>, vector<…>`, where the value is for stores, and the vector for vectors.
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let name = &*state.kind.def(p.cx).name;
    let mut stored = None;
    if is_store(name) {
        stored = Some(p.operand()?);
        p.expect(",")?;
    }
    let memref = p.operand()?;
    let Applied { map, operands } = parse_subscripts(p)?;
    state.set(cx, "map", map.into_attr(cx));
    if name == Prefetch::NAME {
        memref::parse_hints(p, state)?;
    }
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let ty = p.ty()?;
    ensure!(ty.is::<MemRefType>(cx), at p.span_since(start), "expected a ranked memref type, not {}", ty);
    let moved = if is_vector(name) {
        p.expect(",")?;
        p.ty()?
    } else {
        ty.element_or_self(cx)
    };
    match stored {
        Some(value) => state.operands.push(p.resolve(value, moved)?),
        None => {
            if name != Prefetch::NAME {
                state.results.push(moved);
            }
        }
    }
    state.operands.push(p.resolve(memref, ty)?);
    state.operands.extend(operands);
    Ok(())
}

fn print(p: &mut Printer, ir: &Ir, op: Access) {
    if let Some(value) = op.stored(ir) {
        p.put(" ").put(value).put(",");
    }
    print_element(p.put(" "), op.memref(ir), &op.subscripts(ir));
    if let Some(hints) = op.cast::<Prefetch>(ir) {
        memref::print_hints(p, hints.is_write(ir), hints.locality(ir), hints.is_data(ir));
    }
    p.attr_dict(op.op(), &["map", "isWrite", "localityHint", "isDataCache"])
        .put(" : ")
        .put(op.memref(ir).ty(ir));
    if let Some(vector) = op.moved(ir).filter(|_| is_vector(op.name(ir))) {
        p.put(", ").put(vector);
    }
}

pub(super) fn verify_element(ir: &Ir, memref: Value, subscripts: &Applied, is_lax: bool) -> Result {
    let given = subscripts.map.results.len();
    let rank = memref::ranked(ir, memref).shape.len();
    ensure!(given == rank, "has {}, but the memref rank is {}", count(given, "subscript"), rank);
    subscripts.verify(ir, is_lax)
}

fn verify(ir: &Ir, op: Access) -> Result {
    let memref = op.memref(ir).ty(ir);
    if let Some(vector) = op.moved(ir).filter(|_| is_vector(op.name(ir))) {
        ensure!(
            vector.element(ir) == memref.element(ir),
            "requires memref and vector types of the same elemental type, but has {} and {}",
            memref,
            vector
        );
    }
    verify_element(ir, op.memref(ir), &op.subscripts(ir), op.is::<Prefetch>(ir))
}

/// How many ops of a module are searched for a global, since each load searches anew.
const MAX_SYMBOLS: usize = 1000;

/// An element of a constant global is a constant.
fn fold_global(f: &Folder, load: Load) -> Option<Folded> {
    let get: GetGlobal = load.source(f).producer(f)?;
    let name = get.global(f).root;
    let table = Symbols::nearest_table(f, get.op())?;
    let mut symbols = table.regions(f)[0].ops(f).take(MAX_SYMBOLS).filter_map(|op| op.cast::<Global>(f));
    let global = symbols.find(|global| global.symbol_name(f) == Some(name))?;
    let elements = global.initial_value(f).filter(|_| global.constant(f))?;
    let indices =
        load.map(f).results.iter().map(|subscript| subscript.as_constant()).collect::<Option<List<_>>>();
    crate::tensor::element_at(f, elements, indices.as_deref()).map(Folded::from)
}

patterns!(
    /// m[f(g(x))]  =>  m[(f ∘ g)(x)], with constants put in and like terms gathered
    #[roots(Load, Store, VectorLoad, VectorStore, Prefetch)]
    fn compose_subscripts(rw: &mut Rewriter, op: Access) -> Matched {
        replace_map(rw, op.op(), op.leading(rw), op.subscripts(rw).simplified(rw))
    }
);
