//! States the body of a band of affine loops on vectors, with one iteration in each lane.

use irlab_base::arith::{self, AddI, Select, ToValue};
use irlab_ir::Mapping;
use irlab_ir::affine::AffineExpr;
use irlab_kit::motion::is_pure;
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::parallelize::reduction;
use crate::affine::{Access, Applied, Apply, For, Load, Store, Yield};
use crate::vector::lower::broadcast_to;
use crate::vector::{self, Axes, Combiner, CreateMask, Dim, Reduction, Step, TransferParts, vector_of};

pub struct Lanes<'a> {
    pub variables: List<Value>,
    pub dims: List<Dim>,
    pub fastest_varying: &'a [i64],
    /// How many iterations of each loop are left, unless every lane always counts.
    pub remaining: List<Value>,
    /// What stands for each value that differs from lane to lane.
    pub vectors: FxHashMap<Value, Value>,
    /// What stands for each value that does not, and for an index in the first lane.
    pub scalars: Mapping,
}

impl Lanes<'_> {
    fn varies(&self, value: Value) -> bool {
        self.vectors.contains_key(&value) || self.variables.contains(&value)
    }

    fn vector(&mut self, rw: &mut Rewriter, value: Value) -> Matched<Value> {
        if let Some(&known) = self.vectors.get(&value) {
            return Ok(known);
        }
        require(value.ty(rw).scalar_width(rw).is_some(), "it computes with other values than numbers")?;
        let ty = vector_of(rw, &self.dims, value.ty(rw));
        let first = broadcast_to(rw, self.scalars.get(value), ty);
        let Some(own) = self.variables.iter().position(|&variable| variable == value) else {
            return Ok(first);
        };
        let steps = rw.value(Step::draft().result(vector_of(rw, &self.dims[own..=own], ty)));
        let spread = vector::spread_along(rw, steps, &self.dims, own);
        let steps = rw.folded(spread);
        Ok(rw.value(AddI::of([first, steps])))
    }

    /// The mask of the lanes that count, over these loops.
    fn mask(&self, rw: &mut Rewriter, loops: &[i64]) -> Option<Value> {
        let ty = vector_of(rw, &vector::permuted(&self.dims, loops), rw.bool_type());
        (!self.remaining.is_empty())
            .then(|| rw.value(CreateMask::of(vector::permuted(&self.remaining, loops)).result(ty)))
    }

    /// The transfer for an access, each of whose subscripts may count up with one of the loops.
    fn transfer(&self, rw: &mut Rewriter, access: Access) -> Matched<TransferParts> {
        let subscripts = access.subscripts(rw).composed(rw);
        let rank = subscripts.map.results.len();
        let mut axes: Axes = self.variables.iter().map(|_| None).collect();
        let mut loops = List::new();
        for (axis, result) in subscripts.map.results.chunks(1).enumerate() {
            let own = subscripts.with_results(result).canonical(rw);
            let mut varying = (0..own.operands.len()).filter(|&at| self.varies(own.operands[at]));
            let Some(at) = varying.next() else { continue };
            let lane = self.variables.iter().position(|&variable| variable == own.operands[at]);
            let is_unit = varying.next().is_none()
                && own.map.linear(&own.map.results[0]).is_some_and(|factors| factors[at] == 1);
            let lane = lane
                .filter(|&lane| is_unit && axes[lane].replace(axis).is_none())
                .or_miss("an access does not count up with its loops")?;
            let is_wanted =
                self.fastest_varying.get(lane).is_none_or(|&wanted| wanted == (rank - 1 - axis) as i64);
            require(is_wanted, "a loop runs along another dimension than `test-fastest-varying` says")?;
            loops.push(lane as i64);
        }
        let first_lane = Applied {
            operands: subscripts.operands.iter().map(|&value| self.scalars.get(value)).collect(),
            ..subscripts
        };
        let index = |result: &[AffineExpr]| first_lane.with_results(result).build(rw).value(rw);
        let indices = first_lane.map.results.chunks(1).map(index).collect();
        let base = self.scalars.get(access.memref(rw));
        let mask = if loops.is_empty() { None } else { self.mask(rw, &loops) };
        Ok(TransferParts {
            base,
            indices,
            in_bounds: axes.iter().map(|axis| axis.is_none() || mask.is_none()).collect(),
            axes,
            mask,
        })
    }

    pub fn widen(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        rw.use_loc(op.loc(rw));
        if let Some(inner) = op.cast::<For>(rw) {
            return self.widen_loop(rw, inner);
        }
        if let Some(store) = op.cast::<Store>(rw) {
            let parts = self.transfer(rw, *store)?;
            require(!parts.axes.contains(&None), "several lanes would write one element")?;
            let vector = self.vector(rw, store.value(rw))?;
            parts.write(rw, vector);
            return Ok(());
        }
        let is_plain = op.is::<Load>(rw) || op.regions(rw).is_empty() && op.is_effect_free(rw);
        require(
            is_plain && op.results(rw).all(|result| !vector::is_vector(rw, result)),
            "an op in it has no form on vectors",
        )?;
        if !op.operand_slice(rw).iter().any(|&operand| self.varies(operand)) {
            rw.clone_op(op, &mut self.scalars);
            return Ok(());
        }
        if op.is::<Apply>(rw)
            && op.results(rw).flat_map(|result| result.users(rw)).all(|user| is_subscript(rw, user, op))
        {
            // Each access takes in the map, so this is only a mark that the result varies.
            self.vectors.insert(op.result_at(rw, 0), op.result_at(rw, 0));
            return Ok(());
        }
        require(
            op.results(rw).all(|result| result.ty(rw).scalar_width(rw).is_some()),
            "it computes with other values than numbers",
        )?;
        let types: List<Type> =
            op.results(rw).map(|result| vector_of(rw, &self.dims, result.ty(rw))).collect();
        if let Some(load) = op.cast::<Load>(rw) {
            let parts = self.transfer(rw, *load)?;
            let padding = arith::splat_constant(rw, load.result(rw).ty(rw), 0)?;
            self.vectors.insert(load.result(rw), parts.read(rw, types[0], padding));
            return Ok(());
        }
        require(op.has(rw, Trait::Elementwise), "an op in it has no form on vectors")?;
        require(
            self.remaining.is_empty() || is_pure(rw, op),
            "an op in it could trap in a lane that does not count",
        )?;
        let mut state = op.state(rw);
        state.operands =
            state.operands.iter().map(|&operand| self.vector(rw, operand)).collect::<Matched<_>>()?;
        state.results = types;
        self.vectors.extend(op.results(rw).zip(rw.create_op(&state).results(rw)));
        Ok(())
    }

    /// A loop inside the band runs for all lanes at once, and carries vectors.
    fn widen_loop(&mut self, rw: &mut Rewriter, op: For) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let mut state = op.state(rw);
        let first = state.operands.len() - state.results.len();
        require(
            !state.operands[..first].iter().any(|&bound| self.varies(bound)),
            "the bounds of an inner loop differ from lane to lane",
        )?;
        for (at, operand) in state.operands.iter_mut().enumerate() {
            *operand = if at < first { self.scalars.get(*operand) } else { self.vector(rw, *operand)? };
        }
        state.results = rw.types(&state.operands[first..]);
        state.regions.push(rw.create_region());
        let new = rw.create_op(&state);
        let place = rw.place();
        let block = rw.append_block(state.regions[0], &[&[rw.index_type()], &state.results[..]].concat());
        self.scalars.insert(op.variable(rw), block.argument(rw, 0));
        self.vectors.extend(body.block.arguments(rw).into_iter().zip(block.arguments(rw)).skip(1));
        rw.set_place(Place::End(block));
        for inner in Vec::from_iter(body.block.ops(rw).filter(|&inner| inner != body.end)) {
            self.widen(rw, inner)?;
        }
        let yielded = body
            .end
            .operands(rw)
            .into_iter()
            .map(|value| self.vector(rw, value))
            .collect::<Matched<List<_>>>()?;
        rw.create(Yield::of(yielded));
        rw.set_place(place);
        self.vectors.extend(op.op().results(rw).zip(new.results(rw)));
        Ok(())
    }

    /// Gives each reduction of a loop a partial result in each lane. Gives how each combines, and what it starts from.
    pub fn start_reductions(
        &mut self,
        rw: &mut Rewriter,
        op: For,
        body: Body,
    ) -> Matched<Vec<(Combiner, Value)>> {
        let mut reductions = Vec::new();
        let first = op.operand_slice(rw).len() - op.initial(rw).len();
        for (at, initial) in op.initial(rw).into_iter().enumerate() {
            let (kind, combiner, _) =
                reduction(rw, body, at).or_miss("it carries a value that is no plain reduction")?;
            require(
                combiner
                    .property::<AnyAttr>(rw, "overflowFlags")
                    .is_none_or(|flags| flags == arith::Overflow::NONE.intern(rw)),
                "a partial result could overflow",
            )?;
            let ty = vector_of(rw, &self.dims, initial.ty(rw));
            let neutral = kind.identity(rw, initial.ty(rw)).or_miss("the reduction has no neutral value")?;
            rw.set_place(Place::Before(op.op()));
            let neutral = rw.value(arith::Constant::new(neutral));
            let start = broadcast_to(rw, neutral, ty);
            rw.set_operand(op, first + at, start);
            let carried = body.block.argument(rw, at + 1);
            rw.set_type(carried, ty);
            self.vectors.insert(carried, carried);
            reductions
                .push((Combiner::of_op(rw, combiner).or_miss("no vector op reduces in this way")?, initial));
        }
        rw.set_place(Place::Before(body.end));
        Ok(reductions)
    }

    pub fn finish_reductions(
        &mut self,
        rw: &mut Rewriter,
        op: For,
        body: Body,
        reductions: Vec<(Combiner, Value)>,
    ) -> Matched {
        for (at, (kind, initial)) in reductions.into_iter().enumerate() {
            rw.set_place(Place::Before(body.end));
            let next = self.vector(rw, body.end.operand(rw, at))?;
            let next = self
                .mask(rw, &[0])
                .map_or(next, |mask| rw.value(Select::of([mask, next, body.block.argument(rw, at + 1)])));
            rw.set_operand(body.end, at, next);
            let result = op.result_at(rw, at);
            rw.set_place(Place::After(op.op()));
            let total = rw.value(Reduction::of([result, initial]).combiner(kind).result(initial.ty(rw)));
            rw.replace_uses_where(result, total, |ir, found| Some(found.op) != total.defining_op(ir));
            rw.set_type(result, next.ty(rw));
        }
        Ok(())
    }
}

/// Whether an op uses the result of an `affine.apply` only in the subscripts of an access.
fn is_subscript(ir: &Ir, user: Op, apply: Op) -> bool {
    user.is::<Apply>(ir)
        || Access::of(ir, user).is_some_and(|access| access.stored(ir) != Some(apply.result_at(ir, 0)))
}
