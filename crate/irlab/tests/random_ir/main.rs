//! Seeded property tests on random IR.

mod changes;
mod conversion;
mod generate;

use fastrand::Rng;
use irlab_ir::{Block, Builder, Context, Dominance, Ir, Op, verify};
use irlab_syntax::{ParseOptions, PrintOptions, render};

fn context() -> Context {
    irlab::Engine::default().context().unwrap()
}

fn text(ir: &Ir, root: Op, generic: bool) -> String {
    let mut options = PrintOptions::default();
    options.generic = generic;
    options.locations = true;
    irlab_syntax::print(ir, root, &options).unwrap()
}

fn blocks(ir: &Ir, root: Op) -> Vec<Block> {
    root.pre_order(ir).flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir)).collect()
}

/// The text, and every use list in its order.
fn snapshot(ir: &Ir, root: Op) -> String {
    let mut snapshot = text(ir, root, true);
    for block in blocks(ir, root) {
        snapshot += &format!("{block:?} {:?}\n", Vec::from_iter(block.uses(ir)));
        for value in block.arguments(ir).into_iter().chain(block.ops(ir).flat_map(|op| op.results(ir))) {
            snapshot += &format!("{value:?} {} {:?}\n", value.position(ir), Vec::from_iter(value.uses(ir)));
        }
        assert!(
            block.ops(ir).zip(block.ops(ir).skip(1)).all(|(a, b)| a.is_before(ir, b) && !b.is_before(ir, a))
        );
    }
    snapshot
}

/// Makes changes, some in inner transactions that are kept or undone.
fn disturb(b: &mut Builder, root: Op, rng: &mut Rng, depth: usize) {
    for _ in 0..rng.usize(1..8) {
        if depth == 3 || rng.u8(..4) > 0 {
            changes::random_change(b, root, rng);
            continue;
        }
        let before = snapshot(b, root);
        let keep = rng.bool();
        let _ = b.transaction("inner", |b| {
            disturb(b, root, rng, depth + 1);
            keep.then_some(()).ok_or(())
        });
        assert!(keep || snapshot(b, root) == before);
    }
}

#[test]
fn rollback_restores_text_and_use_lists() {
    let mut changed = 0;
    for seed in 0..150 {
        let cx = context();
        let mut rng = Rng::with_seed(seed);
        let (mut b, root) = generate::program(&cx, &mut rng);
        let before = snapshot(&b, root);
        let _ = b.transaction("outer", |b| {
            disturb(b, root, &mut rng, 0);
            changed += usize::from(snapshot(b, root) != before);
            Err::<(), ()>(())
        });
        assert_eq!(snapshot(&b, root), before, "seed {seed}");
    }
    assert!(changed > 120, "only {changed} of the transactions changed anything");
}

#[test]
fn printed_ir_reads_back_the_same() {
    for seed in 0..150 {
        let cx = context();
        let (b, root) = generate::program(&cx, &mut Rng::with_seed(seed));
        for generic in [false, true] {
            let printed = text(&b, root, generic);
            let fresh = context();
            let mut options = ParseOptions::default();
            options.allow_unregistered = true;
            options.keep_names = seed % 2 == 0;
            let read =
                irlab_syntax::parse(&fresh, fresh.add_file("text", &printed, (1, 1)), &printed, &options);
            let errors = read.root.map_or(read.diagnostics, |root| verify(&read.builder, root));
            assert!(errors.is_empty(), "seed {seed}: {}\n{printed}", render(&fresh, &errors[0].message));
            let again = read.root.unwrap();
            assert_eq!(text(&read.builder, again, generic), printed, "seed {seed}");
            if !options.keep_names {
                // Custom forms have no place for some locations, so the other form is compared without.
                let mut other = PrintOptions::default();
                other.generic = !generic;
                let print = |ir: &Ir, root| irlab_syntax::print(ir, root, &other).unwrap();
                assert_eq!(print(&read.builder, again), print(&b, root), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_clone_prints_as_its_original() {
    for seed in 0..50 {
        let cx = context();
        let (mut b, root) = generate::program(&cx, &mut Rng::with_seed(seed));
        b.set_place(irlab_ir::Place::Nowhere);
        let copy = b.clone_op(root, &mut Default::default());
        let original = text(&b, root, true);
        b.erase(root);
        assert_eq!(text(&b, copy, true), original, "seed {seed}");
        assert!(verify(&b, copy).is_empty());
    }
}

#[test]
fn a_block_dominates_those_that_cannot_be_reached_without_it() {
    for seed in 0..150 {
        let cx = context();
        let (b, root) = generate::program(&cx, &mut Rng::with_seed(seed));
        let mut dominance = Dominance::default();
        for removed in blocks(&b, root) {
            let region = removed.region(&b).unwrap();
            let mut reached = vec![removed];
            let mut pending = Vec::from_iter(region.entry(&b));
            while let Some(block) = pending.pop() {
                if !reached.contains(&block) {
                    reached.push(block);
                    pending.extend(block.successors(&b));
                }
            }
            for block in region.blocks(&b) {
                assert_eq!(
                    dominance.tree(&b, region).dominates(removed, block),
                    !reached[1..].contains(&block),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let cx = context();
    let (mut b, root) = generate::program(&cx, &mut Rng::with_seed(0));
    let first = root.pre_order(&b).nth(2).unwrap();
    for index in 0..3000 {
        b.set_place(if index % 3 == 0 {
            irlab_ir::Place::Before(first)
        } else {
            irlab_ir::Place::After(first)
        });
        b.create_op(&irlab_ir::OpState::new(&cx, cx.op_kind("demo.op")));
    }
    snapshot(&b, root);
}
