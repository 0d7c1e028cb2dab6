//! Any text as a pipeline, and as a pasted command line.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = irlab::Options::default();
    options.pipeline = text.into();
    irlab::run("func.func private @f()", &options);
    irlab::CommandLine::read(text);
});
