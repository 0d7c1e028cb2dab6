//! The ops in the region of `transform.apply_patterns`, each of which names a set of patterns.

use irlab_ir::{Clause, Spelling};
use irlab_kit::declare::Base;
use irlab_linalg::linalg::{Pack, UnPack};
use irlab_linalg::passes::{fuse_operands, to_linalg, unit_dims};
use irlab_linalg::transforms::{lower_pack, vectorize::pad_patterns};
use irlab_rewrite::{Pattern, PatternSet};
use irlab_structured::vector::lower::{self, contract, multi_reduction, transpose};
use irlab_structured::{affine, memref, scf, tensor, vector};

use super::*;

/// The interface of an op that names a set of patterns.
pub struct Patterns(pub fn(&Ir, Op) -> Vec<Pattern>);

families! {
    /// Has no options.
    Plain { format: "attr-dict" }
}

/// Lists sets without options as `PLAIN`.
macro_rules! sets {
    ($(#[doc = $summary:literal] $name:literal = |$cx:pat_param| $patterns:expr;)*) => {
        pub const PLAIN: &[OpSpec] = &[$(OpSpec {
            name: concat!("transform.apply_patterns.", $name),
            summary: $summary,
            clauses: &[Clause::Family(Plain::CLAUSES), Clause::Interface(&Patterns(|$cx, _| $patterns))],
        }),*];
    };
}

sets! {
    /// The canonical patterns of all dialects.
    "canonicalization" = |cx| PatternSet::canonical(cx).cloned().collect();
    /// The canonical patterns of the ops that tiling makes.
    "linalg.tiling_canonicalization" = |cx| after_tiling(cx);
    /// Drops the inputs of a `linalg.generic` that it does not need.
    "linalg.erase_unnecessary_inputs" = |_| fuse_operands::DROP_NEEDLESS_OPERANDS.into();
    /// Takes the dimensions of size 1 out of generic ops, by reshapes.
    "linalg.fold_unit_extent_dims_via_reshapes" = |_| unit_dims::patterns(unit_dims::Strategy::Reshapes);
    /// Takes the dimensions of size 1 out of generic ops, by slices.
    "linalg.fold_unit_extent_dims_via_slices" = |_| unit_dims::patterns(unit_dims::Strategy::Slices);
    /// Turns a pad into a fill and an insertion.
    "linalg.decompose_pad" = |_| to_linalg::DECOMPOSE_PAD.into();
    /// Turns a pack or an unpack of one tile into a transpose and slices.
    "linalg.decompose_pack_unpack" = |_| lower_pack::PATTERNS.concat();
    /// Has a transfer do the work of a pad next to it.
    "linalg.pad_vectorization" = |_| pad_patterns::PATTERNS.concat();
    /// Decides `affine.min` and `affine.max` by the bounds of loops.
    "scf.for_loop_canonicalization" = |_| scf::loop_canonicalize::PATTERNS.concat();
    /// Joins a slice with the transfer or the insertion next to it.
    "tensor.fold_tensor_subset_ops" = |_| tensor::fold_subsets::PATTERNS.concat();
    /// Joins a slice with the transfer next to it.
    "tensor.fold_tensor_subset_ops_into_vector_transfers" = |_| slices_into_transfers();
    /// Has an access use the memref that its operand is a view of.
    "memref.fold_memref_alias_ops" = |_| memref::fold_aliases::PATTERNS.concat();
    /// Takes the permutations and the leading broadcasts out of transfers.
    "vector.transfer_permutation_patterns" = |_| lower::permutation::PATTERNS.concat();
    /// Turns a sum of products into a `vector.contract`.
    "vector.reduction_to_contract" = |_| vector::to_contract::patterns();
    /// Has ops work without their leading dimensions of size 1.
    "vector.cast_away_vector_leading_one_dim" = |_| vector::leading_ones::patterns();
    /// Gives the mask of a `vector.mask` to the transfer or gather inside it.
    "vector.lower_masked_transfers" = |_| lower::masked::PATTERNS.concat();
    /// Takes masks down to rows and constants.
    "vector.lower_masks" = |_| lower::mask::patterns();
    /// Takes masks down to rows and constants.
    "vector.lower_create_mask" = |_| lower::mask::patterns();
    /// Turns masks and the bounds of transfers into comparisons.
    "vector.materialize_masks" = |_| lower::mask::materialization(64);
    /// Takes broadcasts of vectors down to those of scalars.
    "vector.lower_broadcast" = |_| lower::broadcast::PATTERNS.concat();
    /// Turns a shape cast into extracts and inserts.
    "vector.lower_shape_cast" = |_| lower::shape_cast::PATTERNS.concat();
    /// Takes an outer product down to arithmetic on rows.
    "vector.lower_outerproduct" = |_| lower::outer_product::PATTERNS.concat();
}

keywords! {
    /// a way to lower contractions
    ContractionStrategy: 32 { Dot: "dot", Intrinsic: "llvmintr", OuterProduct: "outerproduct", ParallelArith: "parallelarith" }
    /// a way to lower transposes
    TransposeStrategy: 32 { Elementwise: "eltwise", Intrinsic: "llvmintr", Shuffle1D: "shuffle_1d", Shuffle16x16: "shuffle_16x16" }
    /// a way to lower reductions
    ReductionStrategy: 32 { InnerParallel: "innerparallel", InnerReduction: "innerreduction" }
}

property_kinds! {
    /// a way to lower contractions
    OuterByDefault -> ContractionStrategy = ContractionStrategy::decode,
        spelling: ContractionStrategy::RULE.spelling, default: |cx| ContractionStrategy::OuterProduct.into_attr(cx);
    /// a way to lower transposes
    ElementwiseByDefault -> TransposeStrategy = TransposeStrategy::decode,
        spelling: TransposeStrategy::RULE.spelling, default: |cx| TransposeStrategy::Elementwise.into_attr(cx);
    /// a way to lower reductions
    ParallelByDefault -> ReductionStrategy = ReductionStrategy::decode,
        spelling: ReductionStrategy::RULE.spelling, default: |cx| ReductionStrategy::InnerParallel.into_attr(cx);
    /// a rank
    Rank -> usize = |cx, attr| Some(signless(cx, attr, 64)?.clamp(0, 1 << 16) as usize),
        spelling: Spelling::Untyped(|cx| cx.int_type(64)), default: |cx| cx.int_attr(cx.int_type(64), 1);
}

macro_rules! listed_by {
    ($function:expr) => {
        Patterns(|ir, op| $function(ir, irlab_ir::View::wrap(op)))
    };
}

ops! {
    /// Has an op that only rearranges empty tensors give an empty one.
    FoldEmpty = "transform.apply_patterns.tensor.fold_tensor_empty": Plain {
        properties: { fold_single_use_only: BoolOrFalse }
        implements: listed_by!(fold_empty),
    }

    /// Puts a buffer on the stack if it is freed in its block, and is below a limit in bytes if there is one.
    AllocToAlloca = "transform.apply_patterns.memref.alloc_to_alloca" {
        properties: { size_limit: Optional(Int64) }
        format: "(`size_limit` `(` $size_limit^ `)`)? attr-dict",
        implements: listed_by!(|ir, op: AllocToAlloca| vec![memref::to_stack::pattern(op.size_limit(ir).filter(|&limit| limit != 0))]),
    }

    /// Turns a transfer of neighbouring elements into a load or a store.
    LowerTransfer = "transform.apply_patterns.vector.lower_transfer" {
        properties: { max_transfer_rank: Rank }
        format: "(`max_transfer_rank` `=` $max_transfer_rank^)? attr-dict",
        implements: listed_by!(|ir, op: LowerTransfer| lower::transfer::patterns(op.max_transfer_rank(ir))),
    }

    /// Turns a transfer into loops over its rows.
    TransferToScf = "transform.apply_patterns.vector.transfer_to_scf" {
        properties: { max_transfer_rank: Rank, full_unroll: BoolOrFalse }
        format: "oilist(`max_transfer_rank` `=` $max_transfer_rank | `full_unroll` `=` $full_unroll) attr-dict",
        implements: listed_by!(transfer_to_scf),
    }

    /// Lowers transposes.
    LowerTranspose = "transform.apply_patterns.vector.lower_transpose" {
        properties: { lowering_strategy: ElementwiseByDefault, avx2_lowering_strategy: BoolOrFalse }
        format: "oilist(`lowering_strategy` `=` $lowering_strategy | `avx2_lowering_strategy` `=` $avx2_lowering_strategy) attr-dict",
        implements: listed_by!(lower_transpose),
    }

    /// Lowers `vector.multi_reduction`.
    LowerMultiReduction = "transform.apply_patterns.vector.lower_multi_reduction" {
        properties: { lowering_strategy: ParallelByDefault }
        format: "(`lowering_strategy` `=` $lowering_strategy^)? attr-dict",
        implements: listed_by!(|ir, op: LowerMultiReduction| multi_reduction::patterns(match op.lowering_strategy(ir) {
            ReductionStrategy::InnerParallel => multi_reduction::Strategy::InnerParallel,
            ReductionStrategy::InnerReduction => multi_reduction::Strategy::InnerReduction,
        })),
    }

    /// Lowers `vector.contract`.
    LowerContraction = "transform.apply_patterns.vector.lower_contraction" {
        properties: { lowering_strategy: OuterByDefault }
        format: "(`lowering_strategy` `=` $lowering_strategy^)? attr-dict",
        implements: listed_by!(|ir, op: LowerContraction| match op.lowering_strategy(ir) {
            ContractionStrategy::Dot => contract::patterns(contract::Strategy::Dot),
            ContractionStrategy::Intrinsic => contract::PEEL_LOOP.into(),
            ContractionStrategy::OuterProduct => contract::patterns(contract::Strategy::OuterProduct),
            ContractionStrategy::ParallelArith => contract::patterns(contract::Strategy::ParallelArith),
        }),
    }
}

pub fn canonical_of(cx: &Context, roots: &[&str]) -> Vec<Pattern> {
    let is_chosen = |pattern: &&Pattern| {
        roots.contains(&&*pattern.root) || roots.contains(&irlab_ir::namespace(&pattern.root))
    };
    PatternSet::canonical(cx).filter(is_chosen).cloned().collect()
}

pub fn slices_into_transfers() -> Vec<Pattern> {
    [tensor::fold_subsets::READ_WHOLE, tensor::fold_subsets::WRITE_INTO_WHOLE].concat()
}

fn after_tiling(cx: &Context) -> Vec<Pattern> {
    use tensor::{Cast, Empty, ExtractSlice, InsertSlice, Pad};
    let of_loops = [
        affine::Apply::NAME,
        affine::For::NAME,
        affine::Min::NAME,
        affine::Max::NAME,
        scf::For::NAME,
        scf::Parallel::NAME,
    ];
    let of_arrays = [
        memref::SubView::NAME,
        memref::View::NAME,
        Cast::NAME,
        Empty::NAME,
        ExtractSlice::NAME,
        InsertSlice::NAME,
        Pad::NAME,
    ];
    canonical_of(cx, &[&of_loops[..], &of_arrays, &[irlab_ir::namespace(Pack::NAME)]].concat())
}

fn fold_empty(ir: &Ir, op: FoldEmpty) -> Vec<Pattern> {
    let is_picky = op.fold_single_use_only(ir);
    let guarded = |inner: Pattern| {
        Pattern::new(inner.name.clone(), inner.root.clone(), inner.law.clone(), move |rw, op| {
            require(!is_picky || op.operand(rw, 0).has_one_use(rw), "the empty tensor has other uses")?;
            inner.apply(rw, op)
        })
    };
    let relayout = |root| {
        Pattern::new(
            "relayout_empty",
            root,
            "A pack or an unpack of an empty tensor  =>  its destination",
            |rw, op| {
                rw.producer::<tensor::Empty>(op.operand(rw, 0), "its source has elements")?;
                require(op.cast::<Pack>(rw).is_none_or(|pack| pack.padding_value(rw).is_none()), "it pads")?;
                rw.replace(op, [op.operand(rw, 1)])
            },
        )
    };
    tensor::fold_empty::PATTERNS
        .concat()
        .into_iter()
        .map(guarded)
        .chain([Pack::NAME, UnPack::NAME].map(relayout))
        .collect()
}

fn transfer_to_scf(ir: &Ir, op: TransferToScf) -> Vec<Pattern> {
    let rank = op.max_transfer_rank(ir);
    vector::to_scf::patterns(vector::to_scf::Options {
        unrolls: op.full_unroll(ir),
        takes_scalable: false,
        takes_tensors: false,
        allocates_in_parallel: true,
        rank,
    })
}

fn lower_transpose(ir: &Ir, op: LowerTranspose) -> Vec<Pattern> {
    let general = transpose::patterns(match op.lowering_strategy(ir) {
        TransposeStrategy::Elementwise | TransposeStrategy::Intrinsic => transpose::Strategy::Elementwise,
        TransposeStrategy::Shuffle1D => transpose::Strategy::Shuffle1D,
        TransposeStrategy::Shuffle16x16 => transpose::Strategy::Shuffle16x16,
    });
    if op.avx2_lowering_strategy(ir) { [crate::avx2::PATTERNS.concat(), general].concat() } else { general }
}
