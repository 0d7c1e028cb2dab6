//! A first line as the assembly format of an op, and the rest as a program that uses the op.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (format, program) = text.split_once('\n').unwrap_or((text, ""));
    let escaped: String = format.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    let mut options = irlab::Options::default();
    options.lenient = true;
    options.dialect = Some(format!(
        r#"irdl.dialect @toy {{
          irdl.operation @op attributes {{irlab.format = "{escaped}"}} {{
            %same = irdl.any
            %other = irdl.any
            %region = irdl.region
            irdl.attributes {{"value" = %other}}
            irdl.operands(first: %same, rest: variadic %same)
            irdl.results(result: %same)
            irdl.regions(body: %region)
          }}
        }}"#
    ));
    irlab::run(program, &options);
});
