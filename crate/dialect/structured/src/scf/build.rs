//! Making conditionals and loops, with closures that fill their regions.

use irlab_kit::prelude::*;

use super::{For, If, Yield};

/// Gives a region its block, and ends that with the values that `fill` gives.
fn fill_region<V: IntoIterator<Item = Value>>(
    rw: &mut Rewriter,
    region: Region,
    arguments: &[Type],
    fill: impl FnOnce(&mut Rewriter, &[Value]) -> V,
) {
    let place = rw.place();
    let block = rw.append_block(region, arguments);
    rw.set_place(Place::End(block));
    let arguments = block.arguments(rw);
    let values = fill(rw, &arguments);
    rw.create(Yield::of(values));
    rw.set_place(place);
}

/// `scf.if condition { then }`
pub fn when(rw: &mut Rewriter, condition: Value, then: impl FnOnce(&mut Rewriter)) {
    let op = rw.create(If::of([condition]).results(&[]));
    fill_region(rw, op.then_region(rw), &[], |rw, _| {
        then(rw);
        []
    });
}

/// An `scf.if` with one result, which `side` makes for each value of the condition.
pub fn choose(
    rw: &mut Rewriter,
    condition: Value,
    ty: Type,
    mut side: impl FnMut(&mut Rewriter, bool) -> Value,
) -> Value {
    let op = rw.create(If::of([condition]).result(ty));
    for holds in [true, false] {
        fill_region(rw, op.side(rw, holds), &[], |rw, _| [side(rw, holds)]);
    }
    op.result_at(rw, 0)
}

/// An `scf.for` that carries nothing. `body` gets its variable.
pub fn repeat(rw: &mut Rewriter, bounds: [Value; 3], body: impl FnOnce(&mut Rewriter, Value)) {
    let op = rw.create(For::of(bounds).results(&[]));
    fill_region(rw, op.body(rw), &[bounds[0].ty(rw)], |rw, arguments| {
        body(rw, arguments[0]);
        []
    });
}

/// An `scf.for` that carries one value. `body` gets its variable and that value, and gives the next.
pub fn accumulate(
    rw: &mut Rewriter,
    bounds: [Value; 3],
    initial: Value,
    body: impl FnOnce(&mut Rewriter, Value, Value) -> Value,
) -> Value {
    let types = rw.types(&[bounds[0], initial]);
    let op = rw.create(For::of(bounds).initial(&[initial]).result(types[1]));
    fill_region(rw, op.body(rw), &types, |rw, arguments| [body(rw, arguments[0], arguments[1])]);
    op.result_at(rw, 0)
}

/// Makes what one region yields, and may miss.
type Yielded = Matched<List<Value>>;

fn try_fill(
    rw: &mut Rewriter,
    region: Region,
    arguments: &[Type],
    fill: impl FnOnce(&mut Rewriter, &[Value]) -> Yielded,
) -> Matched {
    let mut outcome = Ok(());
    fill_region(rw, region, arguments, |rw, arguments| {
        fill(rw, arguments).unwrap_or_else(|reason| {
            outcome = Err(reason);
            List::new()
        })
    });
    outcome
}

/// An `scf.for` that carries any values. `body` gets its variable and those, and gives the next.
pub fn repeat_with(
    rw: &mut Rewriter,
    bounds: [Value; 3],
    initial: &[Value],
    body: &mut dyn FnMut(&mut Rewriter, Value, &[Value]) -> Yielded,
) -> Yielded {
    let types = rw.types(&[&bounds[..1], initial].concat());
    let op = rw.create(For::of(bounds).initial(initial).results(&types[1..]));
    try_fill(rw, op.body(rw), &types, |rw, arguments| body(rw, arguments[0], &arguments[1..]))?;
    Ok(op.results(rw))
}

/// An `scf.if` whose results are of the types of `like`. Without a condition, just what `side` makes for `true`.
pub fn either(
    rw: &mut Rewriter,
    condition: Option<Value>,
    like: &[Value],
    side: &mut dyn FnMut(&mut Rewriter, bool) -> Yielded,
) -> Yielded {
    let Some(condition) = condition else { return side(rw, true) };
    let op = rw.create(If::of([condition]).results(&rw.types(like)));
    for holds in [true, false] {
        try_fill(rw, op.side(rw, holds), &[], |rw, _| side(rw, holds))?;
    }
    Ok(op.results(rw))
}
