//! Any text as a program, read strictly and leniently.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = irlab::Options::default();
    options.allow_unregistered_dialect = true;
    for lenient in [false, true] {
        (options.lenient, options.keep_names) = (lenient, lenient);
        irlab::run(text, &options);
    }
});
