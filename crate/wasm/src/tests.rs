//! The binding, in a browser's worker.

use js_sys::{JSON, Reflect, Uint8Array};
use tsify::Ts;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// The field of the report that `path` leads to.
fn run(source: &str, options: &str, path: &[&str]) -> JsValue {
    let answer =
        crate::run(&source.as_bytes().into(), Ts::new_unchecked(JSON::parse(options).unwrap())).unwrap();
    let output = String::from_utf8(Uint8Array::new(&answer.get(1)).to_vec()).unwrap();
    Reflect::set(&answer.get(0), &"output".into(), &output.into()).unwrap();
    path.iter().fold(answer.get(0), |value, key| Reflect::get(&value, &(*key).into()).unwrap())
}

fn text(source: &str, options: &str, field: &str) -> String {
    run(source, options, &[field]).as_string().unwrap()
}

#[wasm_bindgen_test]
fn folds_with_64_bit_indices() {
    let source = "func.func @f() -> index {
        %a = arith.constant 4294967296 : index
        %b = arith.addi %a, %a : index
        return %b : index
    }";
    assert!(
        text(source, r#"{"pipeline": "canonicalize"}"#, "output")
            .contains("arith.constant 8589934592 : index")
    );
}

#[wasm_bindgen_test]
fn offsets_are_utf16() {
    assert_eq!(run("// 😀\r\n`", "{}", &["diagnostics", "0", "from"]), 7);
}

#[wasm_bindgen_test]
fn the_clock_works() {
    assert!(text("", r#"{"pipeline": "cse", "timing": true}"#, "log").contains("Total"));
}
