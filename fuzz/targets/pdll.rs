//! Any text as patterns, applied to a small program.

#![no_main]

const PROGRAM: &str = "func.func @f(%x: i32) -> i32 { %y = arith.addi %x, %x : i32 return %y : i32 }";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = irlab::Options::default();
    (options.patterns, options.pipeline) = (Some(text.into()), "apply-patterns".into());
    irlab::run(PROGRAM, &options);
});
