//! `tosa-to-tensor`: the ops that `tensor` has too.

use irlab_base::arith::{self, ToValue, index_constant};
use irlab_kit::prelude::*;
use irlab_kit::reassociation::{Reassociation, product};
use irlab_kit::slice::Slice as Part;
use irlab_structured::tensor;

use super::{dim, finish, operand, output_type};
use crate::lower::build::{empty, pad, statics};
use crate::lower::signless_type;
use crate::shape::{element_of, tensor_of};
use crate::tosa::patterns::constant_box;
use crate::tosa::rules::listed;
use crate::tosa::*;

patterns!(
    /// reshape(x)  =>  `tensor.collapse_shape` and `tensor.expand_shape`
    fn lower_reshape(rw: &mut Rewriter, op: Reshape) -> Matched {
        let mut input = operand(rw, op.input1(rw));
        let element = element_of(rw, input);
        let stated = listed(rw, op.shape(rw)).or_miss("its shape is not constant")?;
        if stated.is_empty() || input.ty(rw).shape(rw).is_none() {
            let rank = input.ty(rw).shape(rw).or_miss("its input is unranked")?.len();
            input = cast(rw, input, tensor_of(rw, &vec![1; rank], element))?;
        }
        let from = shape_of(rw, input);
        let mut to = infer_reshape(rw, op).or_miss("its shape is not known")?;
        require(from.contains(&DYNAMIC) || product(from) != DYNAMIC, "it has too many elements")?;
        // A dynamic size can only be expanded to sizes of which one is dynamic.
        if from.contains(&DYNAMIC) && !to.contains(&DYNAMIC) {
            to[0] = DYNAMIC;
        }
        let middle = common_grouping(from, &to);
        let groups = grouping(from, &middle).or_miss("its shapes do not fit")?;
        let collapsed = rw.folded(
            tensor::CollapseShape::of([input]).reassociation(groups).result(tensor_of(rw, &middle, element)),
        );
        let groups = grouping(&to, &middle).or_miss("its shapes do not fit")?;
        let expanded = expand_to(rw, collapsed, groups, tensor_of(rw, &to, element))?;
        let result = cast(rw, expanded, signless_type(rw, op.output(rw).ty(rw)))?;
        finish(rw, op, &[result])
    }

    /// slice(x)  =>  `tensor.extract_slice`
    fn lower_slice(rw: &mut Rewriter, op: Slice) -> Matched {
        output_type(rw, op)?;
        let input = operand(rw, op.input1(rw));
        let [starts, stated] = constant_box(rw, op)?;
        require(shape_of(rw, input).len() == starts.len(), "its input is unranked")?;
        let mut sizes = statics(&stated);
        for at in (0..sizes.len()).filter(|&at| stated[at] == -1) {
            let ends = [dim(rw, input, at), index_constant(rw, starts[at])];
            sizes[at] = OpFoldResult::Dynamic(rw.value(arith::SubI::of(ends)));
        }
        let part = Part::dense(statics(&starts), sizes);
        require(
            starts.iter().all(|&start| start >= 0) && part.check_bounds(shape_of(rw, input)).is_ok(),
            "it is out of bounds",
        )?;
        let result = rw
            .value(part.draft::<tensor::ExtractSlice>(input, tensor_of(rw, &stated, element_of(rw, input))));
        for shape in [op.start(rw), op.size(rw)] {
            // In a conversion, the shapes that only this op uses go with it.
            if let Some(constant) = shape.defining_op(rw).filter(|_| shape.has_one_use(rw)) {
                rw.replace_each(constant, [List::new()]).ok();
            }
        }
        finish(rw, op, &[result])
    }

    /// pad(x)  =>  `tensor.pad`
    fn lower_pad(rw: &mut Rewriter, op: Pad) -> Matched {
        let ty = output_type(rw, op)?;
        let input = operand(rw, op.input1(rw));
        let amounts = listed(rw, op.padding(rw)).or_miss("its padding is not constant")?;
        let constant = operand(rw, op.pad_const(rw));
        require(
            shape_of(rw, constant).len() == 1 && amounts.len() == 2 * shape_of(rw, input).len(),
            "an operand is unranked",
        )?;
        require(element_of(rw, constant) == element_of(rw, input), "it pads with another type")?;
        let zero = index_constant(rw, 0);
        let scalar = rw.folded(tensor::Extract::of([constant]).indices(&[zero]));
        let mut edges = tensor::Padding::default();
        for (position, amount) in amounts.into_iter().enumerate() {
            edges[position % 2].push(OpFoldResult::Dynamic(index_constant(rw, amount)));
        }
        let result = pad(rw, input, &edges, scalar, ty)?;
        finish(rw, op, &[result])
    }

    /// concat(x, …)  =>  a `tensor.insert_slice` for each input
    fn lower_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        let ty = output_type(rw, op)?;
        let inputs = List::from_iter(op.inputs(rw).into_iter().map(|input| operand(rw, input)));
        require(inputs.iter().all(|input| input.ty(rw).shape(rw).is_some()), "an input is unranked")?;
        require(
            inputs.iter().all(|&input| element_of(rw, input) == ty.element_or_self(rw)),
            "its elements are of several types",
        )?;
        let axis = op.axis(rw) as usize;
        let along = index_constant(rw, axis as i64);
        let mut sizes = tensor::sizes(rw, inputs[0]);
        let mut starts = vec![OpFoldResult::Static(0)];
        for &input in &inputs[1..] {
            starts.push(sizes[axis]);
            let length = rw.folded(tensor::Dim::of([input, along]));
            let so_far = sizes[axis].value(rw);
            sizes[axis] = OpFoldResult::Dynamic(rw.folded(arith::AddI::of([so_far, length]))).folded(rw);
        }
        let sizes = super::sizes_with(rw, shape_of(rw, op.output(rw)), &mut |rw, at| sizes[at].value(rw));
        let mut result = empty(rw, &sizes, ty.element_or_self(rw));
        for (input, start) in inputs.into_iter().zip(starts) {
            let mut offsets = statics(&vec![0; sizes.len()]);
            offsets[axis] = start;
            let part = Part::dense(offsets, tensor::sizes(rw, input));
            result =
                rw.folded(part.draft_after::<tensor::InsertSlice>(&[input, result]).result(result.ty(rw)));
        }
        finish(rw, op, &[result])
    }
);

fn cast(rw: &mut Rewriter, value: Value, ty: Type) -> Matched<Value> {
    require(tensor::may_have_one_shape(rw, value.ty(rw), ty), "its types do not fit")?;
    Ok(rw.folded(tensor::Cast::of([value]).result(ty)))
}

/// The finest shape that both can be collapsed to.
fn common_grouping(a: &[i64], b: &[i64]) -> List<i64> {
    if a.is_empty() || b.is_empty() {
        return List::new();
    }
    if a.contains(&DYNAMIC) || b.contains(&DYNAMIC) {
        return List::from_slice(&[DYNAMIC]);
    }
    let mut common = List::new();
    let mut a = a.iter();
    let mut b = b.iter();
    while let (Some(&(mut left)), Some(&(mut right))) = (a.next(), b.next()) {
        while left != right {
            let (smaller, rest) = if left < right { (&mut left, &mut a) } else { (&mut right, &mut b) };
            let Some(&next) = rest.next() else { return common };
            *smaller = smaller.saturating_mul(next);
        }
        common.push(left);
    }
    common
}

/// The groups that collapse one shape to another. A size of 1 joins the group before it, unless it is needed itself.
fn grouping(expanded: &[i64], collapsed: &[i64]) -> Option<Reassociation> {
    if collapsed == [DYNAMIC] {
        return Some(Reassociation::of_sizes([expanded.len()]));
    }
    let mut rest = expanded;
    let mut sizes = List::<usize>::new();
    for (at, &size) in collapsed.iter().enumerate() {
        let mut length = (1..=rest.len()).find(|&length| product(&rest[..length]) == size)?;
        if collapsed.get(at + 1) != Some(&1) {
            length += rest[length..].iter().take_while(|&&size| size == 1).count();
        }
        sizes.push(length);
        rest = &rest[length..];
    }
    (product(rest) == 1).then(|| Reassociation::of_sizes(sizes))
}

/// A `tensor.expand_shape` to a type that has at most one dynamic size in each group.
pub fn expand_to(rw: &mut Rewriter, input: Value, groups: Reassociation, ty: Type) -> Matched<Value> {
    let shape = ty.shape(rw.cx()).unwrap_or_default();
    let own = tensor::sizes(rw, input);
    let mut dynamic = List::new();
    for (group, whole) in groups.iter().zip(own).filter(|(group, _)| shape[group.clone()].contains(&DYNAMIC))
    {
        let stated = List::from_iter(shape[group.clone()].iter().copied().filter(|&size| size != DYNAMIC));
        require(stated.len() + 1 == group.len(), "it has several dynamic sizes")?;
        let terms = [whole.value(rw), index_constant(rw, product(&stated))];
        dynamic.push(rw.folded(arith::DivSI::of(terms)));
    }
    let mut draft = tensor::ExpandShape::of([input]).output_shape(&dynamic).result(ty);
    Ok(rw.folded(draft.static_output_shape(Integers(shape.into())).reassociation(groups)))
}
