//! Changing the order of the dimensions of a vector.

use super::*;

ops! {
    /// Puts the dimensions of a vector in another order.
    Transpose = "vector.transpose": Conversion {
        properties: { permutation: I64Array }
        format: "$source `,` $permutation attr-dict `:` type($source) `to` type($result)",
        verify: verify,
        fold: fold,
    }
}

pub fn permuted<T: Copy>(items: &[T], order: &[i64]) -> List<T> {
    order.iter().map(|&index| items[index as usize]).collect()
}

/// The positions of the items, from the least to the greatest. Of a permutation, that is its inverse.
pub fn inverse(order: &[i64]) -> List<i64> {
    let mut places: List<i64> = (0..order.len() as i64).collect();
    places.sort_by_cached_key(|&place| order[place as usize]);
    places
}

impl Transpose {
    pub fn new(ir: &Ir, source: Value, order: List<i64>) -> Draft<Self> {
        let ty = vector_of(ir, &permuted(&dims_of(ir, source), &order), source.ty(ir));
        Self::of([source]).permutation(Integers(order)).result(ty)
    }

    /// Whether it moves only dimensions of size 1, and so no element.
    pub fn keeps_order(self, ir: &Ir) -> bool {
        let dims = dims_of(ir, self.source(ir));
        self.permutation(ir).into_iter().filter(|&index| dims[index as usize] != UNIT).is_sorted()
    }

    /// The number of the element that goes to a position of the result.
    pub fn origin(self, ir: &Ir, position: &[i64]) -> i64 {
        let mut source = List::from_slice(position);
        for (dim, &index) in self.permutation(ir).into_iter().zip(position) {
            source[dim as usize] = index;
        }
        linear(&source, sizes(ir, self.source(ir)))
    }
}

fn verify(ir: &Ir, op: Transpose) -> Result {
    let order = op.permutation(ir);
    let source = dims_of(ir, op.source(ir));
    ensure!(
        order.len() == source.len(),
        "has a transposition length mismatch: {} for rank {}",
        order.len(),
        source.len()
    );
    let mut is_taken = vec![false; source.len()];
    for &index in &order {
        let Some(is_taken) = usize::try_from(index).ok().and_then(|index| is_taken.get_mut(index)) else {
            bail!("has a transposition index out of range: {}", index)
        };
        ensure!(!std::mem::replace(is_taken, true), "has a duplicate position index: {}", index);
    }
    keeps_element(1)(ir, op.op())?;
    let found = result_type(ir, op);
    let wanted = vector_of(ir, &permuted(&source, &order), op.source(ir).ty(ir));
    if found.shape(ir) == wanted.shape(ir) { Ok(()) } else { expect_type("result", found, wanted) }
}

fn fold(f: &Folder, op: Transpose) -> Option<Folded> {
    let source = op.source(f);
    let ty = result_type(f, op);
    let constant = spread(f, f.constant(source), ty).map(Folded::from);
    constant.or_else(|| (source.ty(f) == ty && op.keeps_order(f)).then(|| source.into()))
}

patterns!(
    /// transpose(create_mask(a, b))  =>  create_mask(b, a)
    fn transpose_mask(rw: &mut Rewriter, op: Transpose) -> Matched {
        let bounds = mask_bounds(rw, op.source(rw)).or_miss("the operand is not made from bounds")?;
        require(bounds.len() == op.permutation(rw).len(), "it has no dimension")?;
        replace_by_mask(rw, op.op(), &permuted(&bounds, &op.permutation(rw)))
    }

    /// transpose(shape_cast(x))  =>  shape_cast(x), if no element moves
    fn transpose_shape_cast(rw: &mut Rewriter, op: Transpose) -> Matched {
        let cast: ShapeCast = rw.producer(op.source(rw), "the operand is not a shape cast")?;
        require(op.keeps_order(rw), "it moves elements")?;
        replace_by_shape_cast(rw, op, cast.source(rw))
    }

    /// transpose(transpose(x))  =>  transpose(x)
    #[export(MERGE_TRANSPOSES)]
    fn merge_transposes(rw: &mut Rewriter, op: Transpose) -> Matched {
        let inner: Transpose = rw.producer(op.source(rw), "the operand is not transposed")?;
        rw.replace_with(
            op,
            Transpose::new(rw, inner.source(rw), permuted(&inner.permutation(rw), &op.permutation(rw))),
        )
    }

    /// transpose(from_elements(…))  =>  from_elements(…), in the new order
    fn transpose_elements(rw: &mut Rewriter, op: Transpose) -> Matched {
        let made: FromElements = rw.producer(op.source(rw), "the operand is not made from its elements")?;
        let elements = made.elements(rw);
        let shape = sizes(rw, op.result(rw));
        let moved =
            (0..volume(shape)).map(|index| elements[op.origin(rw, &position_of(index, shape)) as usize]);
        rw.replace_with(op, FromElements::of(List::from_iter(moved)).result(result_type(rw, op)))
    }

    /// transpose(broadcast(x))  =>  broadcast(x), if nothing crosses a dimension along which x varies
    fn transpose_broadcast(rw: &mut Rewriter, op: Transpose) -> Matched {
        let broadcast: Broadcast = rw.producer(op.source(rw), "the operand is not a broadcast")?;
        let order = op.permutation(rw);
        let own = dims_of(rw, broadcast.source(rw));
        let stays = |at: usize| order[at] == at as i64 && order[..at].iter().all(|&other| other < at as i64);
        let are_kept = (order.len() - own.len()..).zip(&own).all(|(at, &dim)| dim == UNIT || stays(at));
        require(are_kept, "it moves a dimension along which the source varies")?;
        replace_by_broadcast(rw, op, broadcast.source(rw))
    }
);
