//! Making tensors.

use irlab_ir::Mapping;
use irlab_kit::checks::{match_types, one_value_per_dynamic_size};
use irlab_kit::flow::remake;
use irlab_kit::motion::Precondition;
use irlab_kit::prelude::*;
use irlab_kit::shapes::SIZES_ARE_OPERANDS;

use super::cast::asserted_type;
use super::{Cast, Extract, Pad, former, replace_by_cast, with_shape};

type_rules! {
    /// a tensor of static shape
    StaticTensor = |cx, ty| ty.is::<TensorType>(cx) && ty.static_shape(cx).is_some();
}

ops! {
    /// A tensor of some shape, whose elements are not defined.
    Empty = "tensor.empty": Pure {
        operands: { sizes: [Index] }
        results: { result: RankedTensor }
        format: "`(` $sizes `)` attr-dict `:` type($result)",
        verify: has_sizes_from(0),
        implements: HAS_NO_NEGATIVE_SIZE,
        implements: former::SIZES_IN_BRACKETS,
        implements: SIZES_ARE_OPERANDS,
    }

    /// A tensor with one value in each element.
    Splat = "tensor.splat": Pure {
        operands: { input: ElementOf(result), sizes: [Index] }
        results: { result: RankedTensor }
        format: "$input (`[` $sizes^ `]`)? attr-dict `:` type($result)",
        verify: has_sizes_from(1),
        fold: fold_splat,
        names: named("splat"),
        implements: HAS_NO_NEGATIVE_SIZE,
    }

    /// A tensor of the given elements, in row-major order.
    FromElements = "tensor.from_elements": Pure {
        operands: { elements: [ElementOf(result)] }
        results: { result: StaticTensor }
        format: "$elements attr-dict `:` type($result)",
        verify: verify_elements,
        fold: |f: &Folder, op: FromElements| dense(f, op.result(f).ty(f), op.operand_slice(f)),
        names: named("from_elements"),
    }

    /// A tensor whose elements a region computes from their indices.
    Generate = "tensor.generate": RecursiveMemoryEffects {
        operands: { sizes: [Index] }
        results: { result: RankedTensor }
        regions: { body: OneBlock }
        terminator: Yield,
        format: "$sizes $body attr-dict `:` type($result)",
        verify: has_sizes_from(0),
        verify_regions: verify_element_region,
        names: named("generated"),
        implements: SIZES_ARE_OPERANDS,
    }

    /// Ends a region, with the element that it has computed.
    Yield = "tensor.yield": Pure + Terminator {
        operands: { value: Any }
        parents: [Generate, Pad],
        format: "$value attr-dict `:` type($value)",
    }
}

/// A size may be negative, unless it is a constant or the size of something else.
const HAS_NO_NEGATIVE_SIZE: Precondition = Precondition(|ir, op| {
    let dynamic = shape_of(ir, op.result_at(ir, 0)).iter().filter(|&&size| size == DYNAMIC).count();
    let is_size =
        |size: &Value| size.constant_int(ir) >= Some(0) || size.producer::<super::Dim>(ir).is_some();
    op.operand_slice(ir).iter().rev().take(dynamic).all(is_size)
});

impl Empty {
    /// A tensor of these sizes that is otherwise like a type.
    pub fn new(cx: &Context, like: Type, sizes: &[OpFoldResult]) -> Draft<Self> {
        let (shape, values) = OpFoldResult::split(sizes);
        Self::of(values).result(with_shape(cx, like, &shape))
    }
}

/// For `verify`: the operands from this position on are the dynamic sizes of the result.
fn has_sizes_from(first: usize) -> impl Fn(&Ir, Op) -> Result {
    move |ir, op| one_value_per_dynamic_size(ir, op.operand_slice(ir).len() - first, op.result_at(ir, 0))
}

fn verify_elements(ir: &Ir, op: FromElements) -> Result {
    let given = op.operand_slice(ir).len();
    let ty = op.result(ir).ty(ir);
    ensure!(
        ty.element_count(ir) == Some(given as i64),
        "has {}, which is not the number of elements of {}",
        count(given, "operand"),
        ty
    );
    Ok(())
}

/// Checks that the region of an op takes the indices of its result, and yields an element.
pub(super) fn verify_element_region(ir: &Ir, op: Op) -> Result {
    let region = op.regions(ir)[0];
    let result = op.result_at(ir, 0);
    let indices = vec![ir.index_type(); shape_of(ir, result).len()];
    match_types(
        "block argument",
        &ir.types(&entry_arguments(ir, region)),
        "the indices of its result are",
        &indices,
    )?;
    let yielded = Body::of(ir, region)
        .filter(|body| body.end.is::<Yield>(ir))
        .map(|body| ir.types(body.end.operand_slice(ir)));
    let element = result.ty(ir).element_or_self(ir);
    ensure!(
        yielded.as_deref() == Some(&[element]),
        "body must be terminated with a `tensor.yield` of the tensor element type, {}",
        element
    );
    Ok(())
}

/// The constant of these elements, or of this one in each place.
fn dense(f: &Folder, ty: Type, elements: &[Value]) -> Option<Folded> {
    let mut bits = Vec::new();
    for &element in elements {
        let constant = f.constant(element)?;
        for &part in Array::decode(f, constant).unwrap_or(&[constant]) {
            bits.push(part.int(f).cloned().or_else(|| Some(part.float(f)?.to_int_bits()))?);
        }
    }
    DenseElementsAttr::from_ints(f, ty, bits).checked(f).ok().map(Folded::from)
}

fn fold_splat(f: &Folder, op: Splat) -> Option<Folded> {
    op.input(f).ty(f).scalar_width(f).and_then(|_| dense(f, op.result(f).ty(f), &[op.input(f)]))
}

patterns!(
    /// cast(empty(n))  =>  empty(), where the cast asserts n
    #[export(MAKE_EMPTY_AS_CAST)]
    fn make_empty_as_cast(rw: &mut Rewriter, cast: Cast) -> Matched {
        let empty: Empty = rw.producer(cast.source(rw), "the source is not an empty tensor")?;
        let ty = asserted_type(rw, cast)?;
        let given = OpFoldResult::list(shape_of(rw, empty.result(rw)), &empty.sizes(rw));
        let merged = |(&size, given)| if size == DYNAMIC { given } else { OpFoldResult::Static(size) };
        let sizes: List<OpFoldResult> = shape_of(rw, cast.dest(rw)).iter().zip(given).map(merged).collect();
        rw.replace_with(cast, Empty::new(rw, ty, &sizes))
    }

    /// empty(c) : tensor<?>  =>  cast(empty() : tensor<c>), and the same for other new tensors
    #[roots(Empty, Generate, crate::bufferization::AllocTensor)]
    fn make_static_tensor(rw: &mut Rewriter, op: Op) -> Matched {
        let result = op.result_at(rw, 0);
        let mut state = op.state(rw);
        let given = op.field_values(rw, irlab_ir::Slot { role: irlab_ir::Role::Operand, index: 0 });
        let sizes: List<OpFoldResult> = OpFoldResult::list(shape_of(rw, result), &given)
            .iter()
            .map(|size| size.folded_size(rw))
            .collect();
        let (shape, values) = OpFoldResult::split(&sizes);
        require(values.len() < given.len(), "no size is a constant")?;
        if op.is::<crate::bufferization::AllocTensor>(rw) {
            state.set(
                rw,
                irlab_ir::OPERAND_SIZES,
                rw.int_array(32, [values.len() as i64, 0, (state.operands.len() - given.len()) as i64]),
            );
        }
        state.operands = [&values, &state.operands[given.len()..]].concat().into();
        state.results[0] = with_shape(rw, result.ty(rw), &shape);
        let smaller = remake(rw, op, state).result_at(rw, 0);
        replace_by_cast(rw, op, smaller)
    }

    /// generate(f)[i]  =>  f(i)
    fn generate_one_element(rw: &mut Rewriter, op: Extract) -> Matched {
        let generate: Generate = rw.producer(op.tensor(rw), "the tensor is not generated")?;
        require(generate.is_effect_free(rw), "its region touches memory")?;
        let body = body_of(rw, generate.body(rw))?;
        let mut mapping = Mapping::default();
        for (old, new) in body.block.arguments(rw).into_iter().zip(op.indices(rw)) {
            mapping.insert(old, new);
        }
        let element = body.copy(rw, &mut mapping);
        rw.replace(op, element)
    }
);
