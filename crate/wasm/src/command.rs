//! `irlab-opt` for Node. Input and output may be large, so the shell writes and reads the engine's memory directly.

use std::borrow::Cow;
use std::time::Duration;

use js_sys::{Error, JsString};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const SHELL: &str = "
export interface Shell {
  /** The text of a file. It may stop once it has more bytes than `limit`. */
  read(path: string, limit: number): string;
  /** Whether a command of the shell exits with 0 on a program. Only `--reduce` needs this and the next. */
    test?(command: string, program: string): boolean;
    /** Hears of each smaller program that a reduction finds. */
    reduced?(program: string, size: string, tries: number): void;
    /** Ends the command. Without a `file`, the output is for standard output. */
  finish(success: boolean, errors: string, output: Uint8Array, file?: string): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Shell")]
    pub type Shell;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_text(this: &Shell, path: &str, limit: usize) -> Result<JsString, Error>;

    #[wasm_bindgen(method, catch, js_name = test)]
    fn run_test(this: &Shell, command: &str, program: &str) -> Result<bool, Error>;
    #[wasm_bindgen(method, js_name = reduced)]
    fn tell_reduced(this: &Shell, program: &str, size: &str, tries: usize);
    #[wasm_bindgen(method, catch)]
    fn finish(
        this: &Shell,
        success: bool,
        errors: &str,
        output: &[u8],
        file: Option<&str>,
    ) -> Result<(), Error>;

    #[wasm_bindgen(js_namespace = Buffer, js_name = byteLength)]
    fn utf8_length(text: &JsString) -> usize;

    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, bytes: &mut [u8]);
}

impl irlab::Host for Shell {
    fn read(&self, path: &str) -> Result<Cow<'_, str>, String> {
        let text = self.read_text(path, irlab::MAX_INPUT_BYTES).map_err(|error| error.message())?;
        let length = utf8_length(&text);
        make_room(length);
        let mut bytes = vec![0; length];
        TextEncoder::new().encode_into(&text, &mut bytes);
        String::from_utf8(bytes).map(Cow::Owned).or(Err("it is not text".into()))
    }

    fn now(&self) -> Duration {
        super::now()
    }

    fn reduced(&self, progress: &irlab::Progress) {
        self.tell_reduced(&progress.program, &progress.size, progress.tries);
    }

    fn test(&self, command: &str, program: &str) -> Result<bool, String> {
        self.run_test(command, program).map_err(|error| error.message().into())
    }
}

/// Grows the memory once for a text of so many bytes. Growing it page by page sets off JavaScript's collector.
fn make_room(bytes: usize) {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(bytes.min(16 << 20) * 32).ok();
}

/// Does what `irlab-opt` does.
#[wasm_bindgen]
pub fn command(words: Vec<String>, shell: &Shell) -> Result<(), Error> {
    let exit = irlab::command(&words, shell);
    shell.finish(exit.success, &exit.errors, exit.output.as_bytes(), exit.file.as_deref())
}
