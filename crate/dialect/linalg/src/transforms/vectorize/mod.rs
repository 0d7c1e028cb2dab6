//! Vectorization: an op on tensors or buffers becomes reads, arithmetic on whole vectors, and writes.

mod convolution;
mod extract;
mod movement;
pub mod pad_patterns;
mod space;
mod structured;
mod transfers;

use irlab_kit::prelude::*;
use irlab_rewrite::Pattern;
use irlab_structured::tensor::{InsertSlice, Pad};
use irlab_structured::vector::{Dim, flat_dim};

use crate::linalg::{Pack, Structured, UnPack};
pub use movement::VECTORIZE_COPY;

#[derive(Clone, Default)]
pub struct Options {
    /// For each loop. Lanes beyond its end are masked off. If there are none, the static sizes of the op count.
    pub sizes: List<Dim>,
    /// Whether a `tensor.extract` with several indices is vectorized.
    pub takes_any_extract: bool,
    /// Whether a depthwise convolution works on rows of all its columns and channels.
    pub flattens_depthwise: bool,
    /// Whether dynamic sizes are taken to be those of the vectors, and so need no mask.
    pub assumes_full_vectors: bool,
    /// Whether a contraction becomes a `vector.contract` at once.
    pub makes_contraction: bool,
}

/// The interface of an op that has a form on vectors. The function makes that, and gives the op's results.
pub struct Vectorizable(pub fn(&mut Rewriter, Op, &Options) -> Matched<List<Value>>);

pub const STRUCTURED: Vectorizable = Vectorizable(|rw, op, options| {
    let op: Structured = irlab_ir::View::wrap(op);
    match convolution::Convolution::of(rw, op) {
        Some(convolution) => convolution.vectorize(rw, options),
        None => structured::vectorize(rw, op, options),
    }
});

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<InsertSlice>(&Vectorizable(movement::insert_slice)),
    Attachment::to_op::<Pack>(&Vectorizable(movement::pack)),
    Attachment::to_op::<Pad>(&Vectorizable(movement::pad)),
    Attachment::to_op::<UnPack>(&Vectorizable(movement::unpack)),
];

/// Replaces an op by its form on vectors.
pub fn vectorize(rw: &mut Rewriter, op: Op, options: &Options) -> Matched {
    let Vectorizable(make) = op.interface(rw).or_miss("it has no form on vectors")?;
    require(options.sizes.iter().all(|size| size.0 > 0), "a vector size is not positive")?;
    require(flat_dim(&options.sizes).0 < i64::MAX, "the vectors would be too large")?;
    for ty in rw.types(op.operand_slice(rw)) {
        require(!ty.shape(rw).unwrap_or_default().contains(&0), "an operand has no elements")?;
        require(
            ty.element_or_self(rw).scalar_width(rw).is_some() && !ty.is::<VectorType>(rw),
            "a vector cannot hold the elements of an operand",
        )?;
    }
    rw.focus(op);
    let results = make(rw, op, options)?;
    rw.replace(op, results)
}

/// The pattern that vectorizes any op that can be, at its static sizes.
pub fn pattern(options: Options) -> Pattern {
    let law = "An op on tensors or buffers  =>  reads, arithmetic on vectors, and writes";
    Pattern::new("vectorize", "", law, move |rw, op| vectorize(rw, op, &options))
}

/// The sizes of the vectors for loops of these static extents.
fn vector_sizes(extents: &[i64], options: &Options) -> Matched<List<Dim>> {
    if options.sizes.is_empty() {
        require(
            !extents.contains(&DYNAMIC),
            "it has a dynamic size: give `vector_sizes`, or tile and pad it first",
        )?;
        return Ok(extents.iter().map(|&extent| (extent, false)).collect());
    }
    require(options.sizes.len() == extents.len(), "the number of vector sizes is not that of its loops")?;
    let fits = extents.iter().zip(&options.sizes).all(|(&extent, size)| extent <= size.0);
    require(fits, "a vector size is smaller than its loop: tile that loop first")?;
    Ok(options.sizes.clone())
}
