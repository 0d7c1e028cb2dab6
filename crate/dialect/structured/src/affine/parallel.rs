//! The loop whose iterations are independent, but for the values that they reduce.

use irlab_kit::body::parse_results;
use irlab_kit::checks::match_types;
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::Precondition;
use irlab_kit::prelude::*;

use super::applied::Inputs;
use super::syntax::{parse_exprs, print_exprs};
use super::{Applied, Yield};
use crate::memref::AtomicKind;
use crate::scf::parse_induction_variables;

property_kinds! {
    /// an array of ways to combine two values
    Reductions -> List<AtomicKind> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&kind| AtomicKind::decode(cx, kind)).collect();
    /// an array of positive `i64`
    Steps -> List<i64> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&step| Int64::decode(cx, step).filter(|&step| step > 0)).collect();
    /// dense positive `i32`, one for each variable
    GroupSizes -> List<usize> = |cx, attr| {
        let dense = attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element(cx) == Some(cx.int_type(32)))?;
        let size = |index| usize::try_from(dense.value(cx, index)?.int(cx)?.to_i64()?).ok().filter(|&size| size > 0);
        (0..dense.ty.element_count(cx).filter(|&count| count <= MAX_VARIABLES)?).map(size).collect()
    };
}

/// A splat could otherwise ask for any amount of memory.
const MAX_VARIABLES: i64 = 1 << 16;

ops! {
    /// Runs its body for each point of a grid, in any order, and reduces the values that they yield.
    Parallel = "affine.parallel": RecursiveMemoryEffects + AllocationScope {
        operands: { inputs: [Index] }
        results: { results: [Any] }
        properties: {
            reductions: Reductions,
            lower_map as "lowerBoundsMap": Map,
            lower_groups as "lowerBoundsGroups": GroupSizes,
            upper_map as "upperBoundsMap": Map,
            upper_groups as "upperBoundsGroups": GroupSizes,
            steps: Steps,
        }
        regions: { body: OneBlock }
        terminator: Yield,
        implements: LoopLike { is_parallel: true, is_sure_to_run: |ir, op, _| op.cast(ir).is_some_and(|op| has_a_point(ir, op)) },
        implements: Precondition(|ir, op| {
            op.cast::<Parallel>(ir).is_some_and(|op| op.sides(ir).iter().all(|side| side.is_defined(ir)))
        }),
        syntax: (parse, print),
        verify: verify,
        fold: fold,
    }
}

const LOWER_MAP: &str = "lowerBoundsMap";
const UPPER_MAP: &str = "upperBoundsMap";
const LOWER_GROUPS: &str = "lowerBoundsGroups";
const UPPER_GROUPS: &str = "upperBoundsGroups";
/// For each side, the property that holds its map and the one that groups the map's results.
const SIDES: [[&str; 2]; 2] = [[LOWER_MAP, LOWER_GROUPS], [UPPER_MAP, UPPER_GROUPS]];
const WRITTEN: [&str; 6] = [LOWER_MAP, LOWER_GROUPS, UPPER_MAP, UPPER_GROUPS, "steps", "reductions"];

fn has_a_point(ir: &Ir, op: Parallel) -> bool {
    let [lower, upper] = op.bounds(ir);
    lower
        .iter()
        .zip(&upper)
        .all(|(lower, upper)| lower.as_constant().zip(upper.as_constant()).is_some_and(|(a, b)| a < b))
}

fn groups_attr(cx: &Context, sizes: &[i64]) -> Attr {
    let ty = TensorType {
        shape: List::from_slice(&[sizes.len() as i64]),
        element: cx.int_type(32),
        encoding: None,
    };
    DenseElementsAttr::from_ints(cx, ty.intern(cx), sizes.iter().map(|&size| Int::new(32, size))).intern(cx)
}

impl Parallel {
    /// Makes a loop of one variable, with no block yet.
    pub fn build(
        rw: &mut Rewriter,
        [lower, upper]: [Applied; 2],
        step: i64,
        reductions: &[(AtomicKind, Type)],
    ) -> Self {
        let (kinds, types): (List<i64>, List<Type>) =
            reductions.iter().map(|&(kind, ty)| (kind as i64, ty)).unzip();
        let mut draft = Self::of([&lower.operands[..], &upper.operands].concat()).results(&types);
        for (names, bound) in SIDES.into_iter().zip([lower, upper]) {
            draft = draft
                .with(names[1], groups_attr(rw, &[bound.map.results.len() as i64]))
                .with(names[0], bound.map);
        }
        rw.create(draft.steps(rw.i64_array_attr(&[step])).reductions(rw.i64_array_attr(&kinds)))
    }

    /// Gives it other maps, with as many results for each variable as before.
    pub fn set_bounds(self, rw: &mut Rewriter, [lower, upper]: [Applied; 2], steps: &[i64]) {
        rw.set_operands(self.op(), &[&lower.operands[..], &upper.operands].concat());
        let values = [lower.map.into_attr(rw), upper.map.into_attr(rw), rw.i64_array_attr(steps)];
        for (name, value) in [LOWER_MAP, UPPER_MAP, "steps"].iter().zip(values) {
            rw.set_attribute(self.op(), name, Some(value));
        }
    }

    pub fn can_reduce(cx: &Context, kind: AtomicKind, ty: Type) -> bool {
        let signedness = ty.get::<IntegerType>(cx).map(|int| int.signedness);
        match kind {
            AtomicKind::Assign => true,
            AtomicKind::MaxS | AtomicKind::MinS => signedness == Some(Signedness::Signed),
            AtomicKind::MaxU | AtomicKind::MinU => signedness == Some(Signedness::Unsigned),
            AtomicKind::MaxNumF | AtomicKind::MinNumF | AtomicKind::XOrI => false,
            _ if kind.is_float() => ty.is::<FloatType>(cx),
            _ => signedness.is_some(),
        }
    }

    /// All lower bounds, and all upper ones.
    pub fn sides(self, ir: &Ir) -> [Applied; 2] {
        let operands = self.operand_slice(ir);
        let (lower, upper) = operands.split_at(self.lower_map(ir).inputs().min(operands.len()));
        [Applied::new(self.lower_map(ir), lower), Applied::new(self.upper_map(ir), upper)]
    }

    /// The lower bounds of each variable, and the upper ones.
    pub fn bounds(self, ir: &Ir) -> [Vec<Applied>; 2] {
        let sides = self.sides(ir);
        let groups = [self.lower_groups(ir), self.upper_groups(ir)];
        [0, 1].map(|side| {
            let mut rest = &sides[side].map.results[..];
            groups[side]
                .iter()
                .filter_map(|&size| Some(sides[side].with_results(rest.split_off(..size)?)))
                .collect()
        })
    }
}

/// `(%i, %j) = (0, max(%a, 1)) to (%n, 8) step (1, 2) reduce ("addf") -> (f32) {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let variables = parse_header(p, state)?;
    p.terminated_region(state, &variables)?;
    p.attr_dict(state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let cx = p.cx;
    let variables = parse_induction_variables(p)?;
    for (names, (before, extreme)) in SIDES.into_iter().zip([("=", "max"), ("to", "min")]) {
        let mut inputs = Inputs::default();
        let mut results = Vec::new();
        let mut sizes = List::new();
        p.expect(before)?;
        p.each_in("(", ")", |p| {
            let brackets = p.eat(extreme).then_some(["(", ")"]);
            let group = parse_exprs(p, brackets, &mut inputs)?;
            sizes.push(group.len() as i64);
            results.extend(group);
            Ok(())
        })?;
        let Applied { map, operands } = inputs.finish(results);
        state.set(cx, names[0], map.into_attr(cx));
        state.set(cx, names[1], groups_attr(cx, &sizes));
        state.operands.extend(operands);
    }
    let steps =
        if p.eat("step") { p.list("(", ")", |r| r.integer())? } else { List::from_elem(1, variables.len()) };
    let kinds = if p.eat("reduce") { p.list("(", ")", |r| r.keyword_of(keywords()))? } else { List::new() };
    state.set(cx, "steps", cx.i64_array_attr(&steps));
    state.set(cx, "reductions", cx.i64_array_attr(&kinds));
    parse_results(p, state)?;
    Ok(variables)
}

fn keywords() -> &'static [(&'static str, i64)] {
    if let irlab_ir::Spelling::Keyword(_, cases) = AtomicKind::RULE.spelling { cases } else { &[] }
}

fn print(p: &mut Printer, ir: &Ir, op: Parallel) {
    p.put(" (").put(entry_arguments(ir, op.body(ir)));
    for (bounds, (before, extreme)) in op.bounds(ir).into_iter().zip([(") = (", "max("), (") to (", "min(")])
    {
        p.put(before).each(bounds, |p, bound| {
            let [open, close] = if bound.map.results.len() > 1 { [extreme, ")"] } else { [""; 2] };
            print_exprs(p.put(open), &bound, &bound.map.results);
            p.put(close);
        });
    }
    if op.steps(ir).iter().any(|&step| step != 1) {
        p.put(") step (").put(op.steps(ir));
    }
    if !op.results(ir).is_empty() {
        p.put(") reduce (").each(op.reductions(ir), |p, kind| {
            p.string(keywords()[kind as usize].0.as_bytes());
        });
        p.put(") -> (").put(op.result_types(ir));
    }
    p.put(") ").region(op.body(ir), RegionStyle::Declared).attr_dict(op.op(), &WRITTEN);
}

fn verify(ir: &Ir, op: Parallel) -> Result {
    let rank = op.steps(ir).len();
    let variables = ir.types(&entry_arguments(ir, op.body(ir)));
    match_types("induction variable", &variables, "its steps need", &vec![ir.index_type(); rank])?;
    for (side, groups) in op.sides(ir).iter().zip([op.lower_groups(ir), op.upper_groups(ir)]) {
        ensure!(
            groups.len() == rank,
            "has {}, but {}",
            count(rank, "variable"),
            count(groups.len(), "bound")
        );
        let given = side.map.results.len();
        let wanted = groups.iter().map(|&size| size as u64).sum::<u64>();
        ensure!(given as u64 == wanted, "expected a bounds map to have {} results, not {}", wanted, given);
        side.verify(ir, false)?;
    }
    ensure!(op.reductions(ir).len() == op.results(ir).len(), "needs a reduction for each result");
    for (kind, ty) in op.reductions(ir).into_iter().zip(op.result_types(ir)) {
        ensure!(
            Parallel::can_reduce(ir, kind, ty),
            "has a result type {} that cannot match the reduction `{}`",
            ty,
            keywords()[kind as usize].0
        );
    }
    Ok(())
}

fn fold(f: &Folder, op: Parallel) -> Option<Folded> {
    let sides = op.sides(f).map(|side| side.composed(f));
    (sides != op.sides(f)).then(|| {
        let [lower, upper] = sides;
        let maps = vec![(LOWER_MAP, lower.map.into_attr(f)), (UPPER_MAP, upper.map.into_attr(f))];
        Folded::InPlace(lower.operands.into_iter().chain(upper.operands).collect(), maps)
    })
}
