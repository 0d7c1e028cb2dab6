//! A first line as a pipeline, and the rest as the program that it runs on.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pipeline, program) = text.split_once('\n').unwrap_or((text, ""));
    let mut options = irlab::Options::default();
    (options.lenient, options.pipeline) = (true, pipeline.into());
    irlab::run(program, &options);
});
