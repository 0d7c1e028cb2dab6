//! A pass from another crate can call the transformations, and go on with what they made.

use irlab::Engine;
use irlab::extend::*;
use irlab_structured::affine::For;
use irlab_structured::affine::passes::unroll::{Factor, unroll};
use irlab_structured::affine::passes::{Aliases, Refusal, fusion, tile};
use irlab_transforms::inline::inline_call;

const SCHEDULE: PassDef = PassDef::new("schedule", "Inline, fuse, tile and unroll.", |_, _| {
    Ok(Box::new(|rw, root, _| {
        let call = root.pre_order(rw).find(|op| op.name(rw) == "func.call").unwrap();
        let caller = call.parent(rw).unwrap();
        assert!(inline_call(rw, call, &mut Symbols::default()).is_ok());

        let loops: Vec<For> = caller.pre_order(rw).filter_map(|op| op.cast(rw)).collect();
        let aliases = &mut Aliases::default();
        aliases.start(rw, root);
        assert!(matches!(fusion::fuse(rw, aliases, loops[1], loops[0], 0.0), Err(Refusal::Miss(_))));
        let fused = fusion::fuse(rw, aliases, loops[0], loops[1], 0.0).ok().unwrap();

        assert!(tile::tile(rw, aliases, &[], &[]).is_err());
        assert!(tile::tile(rw, aliases, &[fused], &[0]).is_err());
        let tiled = tile::tile(rw, aliases, &[fused], &[8]).ok().unwrap();
        assert_eq!(tiled.tile_loops[0].step(rw), 8);

        let points = tiled.point_loops[0];
        assert!(unroll(rw, points, Factor::WithoutRest(0), &mut 1000).is_err());
        let unrolled = unroll(rw, points, Factor::Exactly(3), &mut 1000).ok().unwrap();
        assert_eq!(unrolled.main.map(|op| op.step(rw)), Some(3));
        assert_eq!(unrolled.rest.map(|op| op.step(rw)), Some(1));
        Ok(())
    }))
});

const PROGRAM: &str = "func.func @fill(%a: memref<32xf32>, %x: f32) {
  affine.for %i = 0 to 32 {
    affine.store %x, %a[%i] : memref<32xf32>
  }
  return
}
func.func @f(%a: memref<32xf32>, %x: f32) {
  call @fill(%a, %x) : (memref<32xf32>, f32) -> ()
  affine.for %i = 0 to 32 {
    %y = affine.load %a[%i] : memref<32xf32>
    %z = arith.addf %y, %y : f32
    affine.store %z, %a[%i] : memref<32xf32>
  }
  return
}";

#[test]
fn each_takes_what_the_one_before_made() {
    let engine = Engine::default().with_bundle(Bundle::default().with_passes(&[SCHEDULE]));
    let options = engine.options(&["--schedule".into()]).unwrap();
    let output = engine.run(PROGRAM, &options).output.unwrap();
    assert_eq!(output.matches("arith.addf").count(), 4, "{output}");
}
