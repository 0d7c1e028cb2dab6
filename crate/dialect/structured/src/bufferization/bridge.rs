//! Tensors that say something about their buffers, and the ways from the one to the other.

use irlab_base::arith::ToValue;
use irlab_ir::{Effect, EffectKind};
use irlab_kit::checks::one_value_per_dynamic_size;
use irlab_kit::destination::{self, DestinationStyle};
use irlab_kit::prelude::*;
use irlab_kit::shapes::{ReifyResultShapes, ResultShape};

use super::former;
use crate::memref::{self, AnyMemRef, Layout};
use crate::tensor;

/// How many users of a buffer are looked at to see that none writes.
const MAX_READERS: usize = 100;

ops! {
    /// A tensor that gets a new buffer of its own, and may start as a copy of another.
    AllocTensor = "bufferization.alloc_tensor" {
        operands: { sizes: [Index], copy: Optional(SameAs(result)), size_hint: Optional(Index) }
        results: { result: AnyTensor }
        properties: { memory_space: Optional(AnyAttr) }
        format: "`(` $sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict `:` type($result)",
        verify: verify_alloc,
        implements: ReifyResultShapes(|ir, op, result| {
            let op = op.cast::<AllocTensor>(ir)?;
            let given = || ResultShape::Sizes(OpFoldResult::list(shape_of(ir, result), &op.sizes(ir)));
            Some(op.copy(ir).map_or_else(given, ResultShape::Like))
        }),
    }

    /// Frees the buffer of a tensor.
    DeallocTensor = "bufferization.dealloc_tensor" {
        operands: { tensor: AnyTensor }
        format: "$tensor attr-dict `:` type($tensor)",
    }

    /// Sees to it that the elements of a tensor end up in a certain buffer, or in that of another tensor.
    MaterializeInDestination = "bufferization.materialize_in_destination" {
        operands: { source: AnyTensor, dest: Any }
        results: { result: Optional(AnyTensor) }
        properties: { restrict: Flag, writable: Flag }
        format: "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:` functional-type(operands, results)",
        verify: destination::verify,
        verify: verify_materialize,
        effects: |ir, op: MaterializeInDestination| {
            match op.result(ir) {
                Some(_) => List::new(),
                None => List::from_slice(&[Effect { kind: EffectKind::Write, on: Some(op.dest(ir)) }]),
            }
        },
        implements: DestinationStyle(|_, _| 1..2),
        implements: former::NO_FUNCTION_TYPE,
    }

    /// The tensor of the elements that a buffer has now.
    ToTensor = "bufferization.to_tensor" {
        operands: { buffer: AnyMemRef }
        results: { result: AnyTensor }
        properties: { restrict: Flag, writable: Flag }
        format: "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
        verify: |ir, op: ToTensor| verify_match(ir, op.buffer(ir), op.result(ir)),
        effects: effects_on(&[(EffectKind::Read, 0)]),
        fold: fold_to_tensor,
        implements: former::ONE_TYPE,
    }

    /// The buffer that a tensor will have.
    ToBuffer = "bufferization.to_buffer": Pure {
        operands: { tensor: AnyTensor }
        results: { buffer: AnyMemRef }
        properties: { read_only: Flag }
        format: "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
        verify: |ir, op: ToBuffer| verify_match(ir, op.tensor(ir), op.buffer(ir)),
        fold: fold_to_buffer,
        implements: former::ONE_TYPE,
    }
}

fn verify_alloc(ir: &Ir, op: AllocTensor) -> Result {
    if op.copy(ir).is_none() {
        return one_value_per_dynamic_size(ir, op.sizes(ir).len(), op.result(ir));
    }
    ensure!(op.sizes(ir).is_empty(), "needs no dynamic sizes when copying a tensor");
    Ok(())
}

fn verify_match(ir: &Ir, from: Value, to: Value) -> Result {
    let from = from.ty(ir);
    let to = to.ty(ir);
    ensure!(
        from.shape(ir) == to.shape(ir) && from.element(ir) == to.element(ir),
        "requires the same shape and element type for {} and {}",
        from,
        to
    );
    Ok(())
}

fn verify_materialize(ir: &Ir, op: MaterializeInDestination) -> Result {
    let is_buffer = op.result(ir).is_none();
    ensure!(is_buffer || !op.restrict(ir), "may be `restrict` only for memref destinations");
    ensure!(is_buffer == op.writable(ir), "must be `writable` if and only if the destination is a memref");
    let [source, dest] = [op.source(ir), op.dest(ir)].map(|value| value.ty(ir));
    ensure!(
        source.shape(ir).is_some() == dest.shape(ir).is_some(),
        "has a rank mismatch between source and destination"
    );
    ensure!(
        tensor::may_have_one_shape(ir, source, dest) && source.element(ir) == dest.element(ir),
        "has a source, {}, that is incompatible with its destination, {}",
        source,
        dest
    );
    Ok(())
}

/// Anything between the two could write to the buffer.
fn fold_to_tensor(f: &Folder, op: ToTensor) -> Option<Folded> {
    let earlier: ToBuffer = op.buffer(f).producer(f)?;
    let is_same = earlier.tensor(f).ty(f) == op.result(f).ty(f);
    (is_same && earlier.next(f) == Some(op.op())).then(|| earlier.tensor(f).into())
}

fn fold_to_buffer(f: &Folder, op: ToBuffer) -> Option<Folded> {
    let buffer = op.tensor(f).producer::<ToTensor>(f)?.buffer(f);
    (buffer.ty(f) == op.buffer(f).ty(f)).then(|| buffer.into())
}

/// A memref as one of this type: a cast if that is sure to hold, and else a copy.
pub fn cast_or_copy(rw: &mut Rewriter, buffer: Value, ty: Type) -> Matched<Value> {
    let from = buffer.ty(rw);
    let layouts =
        from.get(rw).and_then(|from| Layout::of(rw, from)).zip(ty.get(rw).and_then(|to| Layout::of(rw, to)));
    let is_sure = layouts.is_none_or(|(from, to)| {
        from.numbers().zip(to.numbers()).all(|(from, to)| from != DYNAMIC || to == DYNAMIC)
    });
    if from == ty {
        return Ok(buffer);
    }
    if is_sure && memref::can_cast(rw, from, ty) {
        return Ok(rw.value(memref::Cast::of([buffer]).result(ty)));
    }
    let wanted = ty
        .get::<MemRefType>(rw.cx())
        .filter(|wanted| from.is::<MemRefType>(rw) && memref::layout_symbols(rw, wanted) == 0);
    let shape = &wanted.or_miss("no buffer of the type can be allocated")?.shape;
    let dynamic = (0..shape.len()).filter(|&at| shape[at] == DYNAMIC);
    let size = |at: usize| {
        let index = OpFoldResult::Static(at as i64).value(rw);
        rw.value(memref::Dim::of([buffer, index]))
    };
    let sizes: List<Value> = dynamic.map(size).collect();
    let copy = rw.value(memref::Alloc::draft().sizes(&sizes).result(ty));
    rw.create(memref::Copy::of([buffer, copy]));
    Ok(copy)
}

patterns!(
    /// dim(to_tensor(m))  =>  dim(m)
    fn ask_buffer_for_size(rw: &mut Rewriter, dim: tensor::Dim) -> Matched {
        let source: ToTensor = rw.producer(dim.source(rw), "the source is not made from a buffer")?;
        rw.replace_with(dim, memref::Dim::of([source.buffer(rw), dim.index(rw)]))
    }

    /// dim(to_buffer(t))  =>  dim(t)
    fn ask_tensor_for_size(rw: &mut Rewriter, dim: memref::Dim) -> Matched {
        let source: ToBuffer = rw.producer(dim.source(rw), "the source is not the buffer of a tensor")?;
        rw.replace_with(dim, tensor::Dim::of([source.tensor(rw), dim.index(rw)]))
    }

    /// load(to_buffer(t), i)  =>  t[i], where the buffer is only read
    fn load_from_tensor(rw: &mut Rewriter, load: memref::Load) -> Matched {
        let source: ToBuffer = rw.producer(load.memref(rw), "the memref is not the buffer of a tensor")?;
        let reads = |(seen, user): (usize, Op)| {
            seen < MAX_READERS && (user.is::<memref::Load>(rw) || user.is::<memref::Dim>(rw))
        };
        require(
            source.read_only(rw) || source.buffer(rw).users(rw).enumerate().all(reads),
            "the buffer may be written",
        )?;
        require(source.tensor(rw).ty(rw).is::<TensorType>(rw), "the tensor is unranked")?;
        rw.replace_with(load, tensor::Extract::of([source.tensor(rw)]).indices(&load.indices(rw)))
    }

    /// to_buffer(cast(t))  =>  cast(to_buffer(t))
    fn get_buffer_before_cast(rw: &mut Rewriter, op: ToBuffer) -> Matched {
        let source = rw.producer::<tensor::Cast>(op.tensor(rw), "the tensor is not a cast")?.source(rw);
        let mut state = op.state(rw);
        let ty = op.buffer(rw).ty(rw);
        let tensor = source.ty(rw).get::<TensorType>(rw).or_miss("the cast is of an unranked tensor")?;
        let layout = ty.get::<MemRefType>(rw).and_then(|memref| memref.layout);
        let memref = MemRefType {
            shape: tensor.shape.clone(),
            element: tensor.element,
            layout,
            memory_space: memref::memory_space(rw, ty),
        };
        state.operands[0] = source;
        state.results[0] = memref.checked(rw).ok().or_miss("the layout does not fit")?;
        let buffer = rw.create_op(&state).result_at(rw, 0);
        memref::replace_by_cast(rw, op.op(), buffer)
    }

    /// to_buffer(to_tensor(m))  =>  m, or a copy of it if it may have another layout
    fn skip_tensor(rw: &mut Rewriter, op: ToBuffer) -> Matched {
        let source: ToTensor = rw.producer(op.tensor(rw), "the tensor is not made from a buffer")?;
        let buffer = source.buffer(rw);
        let ty = op.buffer(rw).ty(rw);
        require(
            buffer.ty(rw).is::<MemRefType>(rw) || !ty.is::<MemRefType>(rw),
            "the rank of that buffer is not known",
        )?;
        let buffer = cast_or_copy(rw, buffer, ty)?;
        rw.replace(op, [buffer])
    }
);
