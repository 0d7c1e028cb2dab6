//! Making conditionals and loops, with closures that fill their regions.

use irlab_kit::prelude::*;

use super::{For, If, Yield};

/// Gives a region its block, into which new ops go. Gives the place where they went before, and the arguments.
fn enter(rw: &mut Rewriter, region: Region, types: &[Type]) -> (Place, List<Value>) {
    let outside = rw.place();
    let block = rw.append_block(region, types);
    rw.set_place(Place::End(block));
    (outside, block.arguments(rw))
}

/// Ends the block that was entered with these values, and goes on outside.
fn leave(rw: &mut Rewriter, outside: Place, values: &[Value]) {
    rw.create(Yield::of(values.iter().copied()));
    rw.set_place(outside);
}

/// `scf.if condition { then }`
pub fn when(rw: &mut Rewriter, condition: Value, then: impl FnOnce(&mut Rewriter)) {
    let op = rw.create(If::of([condition]).results(&[]));
    let (outside, _) = enter(rw, op.then_region(rw), &[]);
    then(rw);
    leave(rw, outside, &[]);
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
        let (outside, _) = enter(rw, op.side(rw, holds), &[]);
        let value = side(rw, holds);
        leave(rw, outside, &[value]);
    }
    op.result_at(rw, 0)
}

/// Makes an `scf.for`, and enters its body.
fn enter_loop(rw: &mut Rewriter, bounds: [Value; 3], initial: &[Value]) -> (For, Place, List<Value>) {
    let types = rw.types(&[&bounds[..1], initial].concat());
    let op = rw.create(For::of(bounds).initial(initial).results(&types[1..]));
    let (outside, arguments) = enter(rw, op.body(rw), &types);
    (op, outside, arguments)
}

/// An `scf.for` that carries nothing. `body` gets its variable.
pub fn repeat(rw: &mut Rewriter, bounds: [Value; 3], body: impl FnOnce(&mut Rewriter, Value)) {
    let (_, outside, arguments) = enter_loop(rw, bounds, &[]);
    body(rw, arguments[0]);
    leave(rw, outside, &[]);
}

/// An `scf.for` that carries one value. `body` gets its variable and that value, and gives the next.
pub fn accumulate(
    rw: &mut Rewriter,
    bounds: [Value; 3],
    initial: Value,
    body: impl FnOnce(&mut Rewriter, Value, Value) -> Value,
) -> Value {
    let (op, outside, arguments) = enter_loop(rw, bounds, &[initial]);
    let next = body(rw, arguments[0], arguments[1]);
    leave(rw, outside, &[next]);
    op.result_at(rw, 0)
}

/// What one region yields. A miss leaves the op half made, so a function that gives this belongs in a transaction.
type Yielded = Matched<List<Value>>;

/// An `scf.for` that carries any values. `body` gets its variable and those, and gives the next.
pub fn repeat_with(
    rw: &mut Rewriter,
    bounds: [Value; 3],
    initial: &[Value],
    body: &mut dyn FnMut(&mut Rewriter, Value, &[Value]) -> Yielded,
) -> Yielded {
    let (op, outside, arguments) = enter_loop(rw, bounds, initial);
    let next = body(rw, arguments[0], &arguments[1..])?;
    leave(rw, outside, &next);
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
        let (outside, _) = enter(rw, op.side(rw, holds), &[]);
        let values = side(rw, holds)?;
        leave(rw, outside, &values);
    }
    Ok(op.results(rw))
}
