//! Every way in which a builder can change the IR. The result need not be valid.

use fastrand::Rng;
use irlab_ir::builtin::UnknownLoc;
use irlab_ir::{Builder, Declared, Op, OpState, Place, TypedOp, Value};
use irlab_structured::scf;

use crate::generate::{attr, pick, ty};

pub fn random_change(b: &mut Builder, root: Op, rng: &mut Rng) {
    let cx = b.cx();
    let ops = root.pre_order(b).skip(1).collect::<Vec<_>>();
    let blocks = crate::blocks(b, root);
    let arguments = blocks.iter().flat_map(|block| block.arguments(b));
    let values: Vec<Value> = arguments.chain(ops.iter().flat_map(|op| op.results(b))).collect();
    if ops.is_empty() || values.is_empty() {
        return;
    }
    let op = pick(rng, &ops);
    let block = pick(rng, &blocks);
    let [x, y] = [0; 2].map(|_| pick(rng, &values));
    let home = op.block(b).unwrap();
    let is_outside = !op.contains(b, block.parent(b).unwrap());
    b.focus(op);
    match rng.u8(..19) {
        0 => b.erase(op),
        1 if is_outside => b.move_op(op, pick(rng, &[Place::Start(block), Place::End(block)])),
        2 => b.replace_uses(x, y),
        3 => b.replace_op(op, &vec![x; op.results(b).len()]),
        4 if !op.operand_slice(b).is_empty() => b.set_operand(op, rng.usize(..op.operand_slice(b).len()), x),
        5 if op.successors(b).is_empty() => b.set_operands(op, &[x, y, x][..rng.usize(..4)]),
        6 if !op.successors(b).is_empty() => b.set_successor(op, 0, block),
        7 if !op.successors(b).is_empty() => {
            b.set_forwarded([(irlab_ir::Use { op, index: 0 }, [x, y][..rng.usize(..3)].into())])
        }
        8 => b.set_attribute(
            op,
            pick(rng, &["a", "value", "overflowFlags"]),
            rng.bool().then(|| attr(cx, rng, 1)),
        ),
        9 => b.set_type(x, ty(cx, rng, 1)),
        10 => b.set_loc(op, op.loc(b).with_attribute(UnknownLoc {}.intern(cx))),
        11 => _ = b.add_argument(block, ty(cx, rng, 0), op.loc(b)),
        12 => b.erase_arguments(block, |index| index % 2 == 0),
        13 => _ = b.split_block(op),
        14 if home.region(b) == block.region(b) && home != block => {
            b.inline_block(block, Place::Before(op), &[x, y])
        }
        15 => b.move_block(home, home.region(b).unwrap(), None),
        16 if op.successors(b).is_empty() => _ = b.clone_op(op, &mut Default::default()),
        17 => b.set_value_name(x, Some(cx.name(pick(rng, &["a", "0", "arg0"])))),
        _ => {
            let mut state = OpState::new(cx, cx.op_kind(scf::If::NAME));
            state.operands.push(x);
            state.regions.push(b.create_region());
            b.create_op(&state);
            b.ensure_terminator(state.kind, state.regions[0]);
        }
    }
}
