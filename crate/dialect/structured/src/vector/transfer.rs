//! Reads and writes of vectors that may permute, broadcast, and reach past the end of what they access.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_ir::{EffectKind, OPERAND_SIZES, View};
use irlab_kit::motion::{EARLY_WITH_CONTENTS, Precondition};

use super::*;

property_kinds! {
    /// an array of booleans
    Truths -> List<bool> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&it| Truth::decode(cx, it)).collect();
}

families! {
    /// Moves a vector from or to a memref or a tensor.
    Transfer {
        properties: { permutation_map: Map, in_bounds: Truths }
        verify: verify,
        implements: Maskable(|ir, op| Transfer::wrap(op).mask_dims(ir)),
        implements: EARLY_WITH_CONTENTS,
        implements: Precondition(|ir, op| Transfer::wrap(op).checks_every_index(ir)),
    }
}

ops! {
    /// Reads a vector, with a padding value in the lanes that are out of bounds or masked off.
    TransferRead = "vector.transfer_read": Transfer {
        operands: { source: Storage, source_indices: [Index], padding: Any, read_mask: Optional(MaskWithRank) }
        results: { result: AnyVector }
        syntax: (|p, state| parse(p, state, false), print),
        fold: super::transfer_folds::fold_read,
        effects: in_memory(EffectKind::Read, 0),
    }

    /// Writes a vector, but for the lanes that are out of bounds or masked off.
    TransferWrite = "vector.transfer_write": Transfer {
        operands: { value: AnyVector, dest: Storage, dest_indices: [Index], write_mask: Optional(MaskWithRank) }
        results: { result: Optional(RankedTensor) }
        syntax: (|p, state| parse(p, state, true), print),
        fold: super::transfer_folds::fold_write,
        implements: irlab_kit::destination::DestinationStyle(|_, _| 1..2),
        effects: in_memory(EffectKind::Write, 1),
    }
}

/// For each dimension of a vector, that of the memref or tensor along which it runs; none if it is broadcast.
pub type Axes = List<Option<usize>>;

impl Transfer {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        (op.is::<TransferRead>(ir) || op.is::<TransferWrite>(ir)).then(|| Self::wrap(op))
    }

    pub fn is_write(self, ir: &Ir) -> bool {
        self.is::<TransferWrite>(ir)
    }

    /// What is read or written.
    pub fn vector(self, ir: &Ir) -> Value {
        if self.is_write(ir) { self.operand(ir, 0) } else { self.result_at(ir, 0) }
    }

    pub fn base(self, ir: &Ir) -> Value {
        self.operand(ir, self.is_write(ir).into())
    }

    pub fn indices(self, ir: &Ir) -> List<Value> {
        self.cast::<TransferRead>(ir)
            .map_or_else(|| TransferWrite::wrap(self.op()).dest_indices(ir), |read| read.source_indices(ir))
    }

    pub fn mask(self, ir: &Ir) -> Option<Value> {
        self.cast::<TransferRead>(ir)
            .map_or_else(|| TransferWrite::wrap(self.op()).write_mask(ir), |read| read.read_mask(ir))
    }

    pub fn axes(self, ir: &Ir) -> Axes {
        self.permutation_map(ir).results.iter().map(AffineExpr::as_dim).collect()
    }

    /// Whether its lanes are the elements of its memref or tensor.
    pub fn moves_elements(self, ir: &Ir) -> bool {
        self.base(ir).ty(ir).element_or_self(ir) == scalar(ir, self.vector(ir).ty(ir))
    }

    /// Whether it takes no index on trust to be in bounds. A transfer checks only the upper ends.
    fn checks_every_index(self, ir: &Ir) -> bool {
        !self.in_bounds(ir).contains(&true)
            && self.axes(ir).iter().flatten().count() == self.indices(ir).len()
            && self.indices(ir).iter().all(|index| index.constant_int(ir) >= Some(0))
    }

    fn mask_dims(self, ir: &Ir) -> List<Dim> {
        mask_dims(self.permutation_map(ir), &dims_of(ir, self.vector(ir)))
    }
}

/// All that a transfer says but its vector, from which another is made.
#[derive(Clone)]
pub struct TransferParts {
    pub base: Value,
    pub indices: List<Value>,
    pub axes: Axes,
    pub in_bounds: List<bool>,
    pub mask: Option<Value>,
}

impl TransferParts {
    pub fn of(ir: &Ir, op: Transfer) -> Self {
        Self {
            base: op.base(ir),
            indices: op.indices(ir),
            axes: op.axes(ir),
            in_bounds: op.in_bounds(ir),
            mask: op.mask(ir),
        }
    }

    fn finish<T: TypedOp>(&self, cx: &Context, draft: Draft<T>) -> Draft<T> {
        let result = |axis: &Option<usize>| axis.map_or(0.into(), |axis| AffineExpr::dim(axis as u32));
        let map = AffineMap {
            dims: self.indices.len() as u32,
            symbols: 0,
            results: self.axes.iter().map(result).collect(),
        };
        draft.with("permutation_map", map).with("in_bounds", truths(cx, &self.in_bounds))
    }

    pub fn read(&self, rw: &mut Rewriter, ty: Type, padding: Value) -> Value {
        let draft =
            TransferRead::of([self.base]).source_indices(&self.indices).padding(padding).read_mask(self.mask);
        rw.value(self.finish(rw, draft.result(ty)))
    }

    /// Gives the new tensor, if it writes to one.
    pub fn write(&self, rw: &mut Rewriter, vector: Value) -> Option<Value> {
        let draft = TransferWrite::of([vector, self.base]).dest_indices(&self.indices).write_mask(self.mask);
        let results = irlab_kit::destination::result_types(rw, &[self.base]);
        rw.create(self.finish(rw, draft.results(&results))).result(rw)
    }
}

pub fn truths(cx: &Context, truths: &[bool]) -> Attr {
    ArrayAttr { elements: truths.iter().map(|&truth| cx.bool_attr(truth)).collect() }.intern(cx)
}

/// A mask has the dimensions that are not broadcast, in the order that they have in memory.
fn mask_dims(map: &AffineMap, vector: &[Dim]) -> List<Dim> {
    let mut by_axis = vec![None; map.dims as usize];
    for (result, &dim) in map.results.iter().zip(vector) {
        if let Some(axis) = result.as_dim() {
            by_axis[axis] = Some(dim);
        }
    }
    let dims: List<Dim> = by_axis.into_iter().flatten().collect();
    if dims.is_empty() { List::from_slice(&[UNIT]) } else { dims }
}

/// The map that takes the last so many of `rank` dimensions.
fn minor_identity(rank: usize, taken: usize) -> Option<AffineMap> {
    Some(AffineMap::picking(rank, rank.checked_sub(taken)?..rank))
}

fn is_minor_identity(map: &AffineMap) -> bool {
    minor_identity(map.dims as usize, map.results.len()).as_ref() == Some(map)
}

/// The rank of a vector without the dimensions that are those of the elements of `base`.
fn transfer_rank(cx: &Context, base: Type, vector: Type) -> Option<usize> {
    dims(cx, vector).len().checked_sub(dims(cx, base.element(cx)?).len())
}

/// `%m[%i], %padding, %mask : memref<…>, vector<…>` or `%v, %m[%i], %mask : vector<…>, memref<…>`
fn parse(p: &mut Parser, state: &mut OpState, is_write: bool) -> Result {
    let cx = p.cx;
    let mut value = None;
    if is_write {
        value = Some(p.operand()?);
        p.expect(",")?;
    }
    let base = p.operand()?;
    let indices = p.operands_in("[", "]")?;
    let mut padding = None;
    if !is_write {
        p.expect(",")?;
        padding = Some(p.operand()?);
    }
    let mask = if p.eat(",") { Some(p.operand()?) } else { None };
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let types = p.separated(|r| r.ty())?;
    ensure!(types.len() == 2, at start, "a transfer requires two types: that of its source, and that of its destination");
    let storage = types[usize::from(is_write)];
    let vector = types[usize::from(!is_write)];
    let rank = storage
        .shape(cx)
        .filter(|_| !storage.is::<VectorType>(cx) && vector.is::<VectorType>(cx))
        .map(<[i64]>::len);
    let Some(rank) = rank else {
        bail!(at start, "a transfer requires a vector, and a memref or ranked tensor type")
    };
    let given = state.properties[0].and_then(|map| Map::decode(cx, map)).cloned();
    let Some(map) = given.or_else(|| minor_identity(rank, transfer_rank(cx, storage, vector)?)) else {
        bail!(at start, "expected a custom `permutation_map`, since {} has a higher rank than {}", vector, storage)
    };
    state.properties[1].get_or_insert_with(|| truths(cx, &vec![false; map.results.len()]));
    let mask_type = vector_of(cx, &mask_dims(&map, &dims(cx, vector)), cx.bool_type());
    state.properties[0].get_or_insert_with(|| AffineMapAttr { map }.intern(cx));
    let index = cx.index_type();
    p.resolve_alike(value.as_slice(), vector, &mut state.operands)?;
    p.resolve_alike(&[base], storage, &mut state.operands)?;
    p.resolve_alike(&indices, index, &mut state.operands)?;
    p.resolve_alike(padding.as_slice(), storage.element_or_self(cx), &mut state.operands)?;
    p.resolve_alike(mask.as_slice(), mask_type, &mut state.operands)?;
    state.set(cx, OPERAND_SIZES, operand_sizes(cx, is_write, indices.len(), mask.is_some()));
    if !is_write {
        state.results.push(vector);
    } else if storage.is::<TensorType>(cx) {
        state.results.push(storage);
    }
    Ok(())
}

/// The segment sizes of the operands of a transfer.
pub fn operand_sizes(cx: &Context, is_write: bool, indices: usize, has_mask: bool) -> Attr {
    let indices = indices as i64;
    let mask = has_mask.into();
    cx.int_array(32, if is_write { [1, 1, indices, mask] } else { [1, indices, 1, mask] })
}

fn print(p: &mut Printer, ir: &Ir, op: Transfer) {
    let (before, after) = op.operand_slice(ir).split_at(1 + usize::from(op.is_write(ir)));
    let (indices, rest) = after.split_at(op.indices(ir).len());
    p.put(" ").put(before).put("[").put(indices).put("]");
    for &value in rest.iter() {
        p.put(", ").put(value);
    }
    let map = if is_minor_identity(op.permutation_map(ir)) { "permutation_map" } else { "" };
    p.attr_dict(op.op(), &[map, if op.in_bounds(ir).contains(&true) { "" } else { "in_bounds" }]);
    let last = if op.is_write(ir) { op.base(ir) } else { op.vector(ir) };
    p.put(" : ").put(before[0].ty(ir)).put(", ").put(last.ty(ir));
}

fn verify(ir: &Ir, op: Transfer) -> Result {
    let base = op.base(ir).ty(ir);
    let vector = op.vector(ir).ty(ir);
    let map = op.permutation_map(ir);
    let element = base.element_or_self(ir);
    let rank = sizes(ir, op.base(ir)).len();
    verify_indices(ir, op.base(ir), op.indices(ir).len())?;
    ensure!(
        op.attribute(ir, "masked").is_none(),
        "has the attribute `masked`, which `in_bounds` has replaced"
    );
    let is_whole = row_bits(ir, vector).checked_rem(row_bits(ir, element)).is_none_or(|rest| rest == 0);
    ensure!(
        is_whole,
        "requires the bitwidth of the last dimension of {} to be a multiple of that of {}",
        vector,
        element
    );
    ensure!(
        Some(map.results.len()) == transfer_rank(ir, base, vector),
        "requires a permutation_map with result dims of the same rank as the vector type"
    );
    ensure!(
        map.symbols == 0 && map.dims as usize == rank,
        "requires a permutation_map with {} and no symbols",
        count(rank, "input dim")
    );
    ensure!(
        op.in_bounds(ir).len() == map.results.len(),
        "expects one entry of `in_bounds` for each result of the permutation_map"
    );
    let mut is_taken = vec![false; rank];
    for result in &map.results {
        match result.as_dim() {
            Some(axis) => ensure!(
                !std::mem::replace(&mut is_taken[axis], true),
                "requires a permutation_map that is a permutation, but `d{}` is used twice",
                axis
            ),
            None if result.as_constant() == Some(0) => {
                ensure!(!op.is_write(ir), "should not have broadcast dimensions")
            }
            None => bail!("requires a projected permutation_map, each of whose results is a dim or 0"),
        }
    }
    if let Some(mask) = op.mask(ir) {
        ensure!(!element.is::<VectorType>(ir), "does not support masks with vector element type");
        expect_type("mask", mask.ty(ir), vector_of(ir, &op.mask_dims(ir), ir.bool_type()))?;
    }
    match op.cast::<TransferRead>(ir) {
        Some(read) => expect_type("padding", read.padding(ir).ty(ir), element),
        None => {
            let wanted = base.is::<TensorType>(ir).then_some(base);
            irlab_kit::checks::match_types(
                "result",
                &op.result_types(ir),
                "its destination calls for",
                wanted.as_slice(),
            )
        }
    }
}
