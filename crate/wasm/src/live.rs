//! The run that follows an editor. It is told of each edit, and tells how its output has changed.

use irlab::{Report, STDIN_NAME};
use irlab_engine::Memory;
use irlab_engine::source::{Edit, byte_offset, utf16_len};
use js_sys::Function;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Script, checked_run, engine, options_with_steps};

/// An edit, with offsets as JavaScript counts them.
#[derive(serde::Serialize, Tsify)]
pub struct TextEdit {
    from: usize,
    to: usize,
    insert: String,
}

#[derive(serde::Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Rerun {
    /// Without its output.
    report: Report,
    /// What makes the output, if there is one, of the last that there was.
    edit: Option<TextEdit>,
    /// Whether some of the work was taken from an earlier run.
    is_partial: bool,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Live {
    source: String,
    output: String,
    memory: Memory,
}

#[wasm_bindgen]
impl Live {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the source and the output, for a caller that does not know them.
    pub fn clear(&mut self) {
        self.source.clear();
        self.output.clear();
    }

    pub fn edit(&mut self, from: usize, to: usize, insert: &str) {
        let start = byte_offset(&self.source, from);
        let end = start + byte_offset(&self.source[start..], to.saturating_sub(from));
        self.source.replace_range(start..end, insert);
    }

    /// Like `runWithFlags`, on the source as the edits have left it.
    pub fn run(
        &mut self,
        steps: Vec<String>,
        flags: Vec<String>,
        dialect: String,
        patterns: String,
        #[wasm_bindgen(unchecked_param_type = "(name: string) => void")] begin_pass: Function,
    ) -> Result<Ts<Rerun>, JsError> {
        let options = options_with_steps(&steps, &flags, dialect, patterns);
        let host = Script { begin_pass: Some(begin_pass), ..Script::default() };
        let mut report = checked_run(&self.source, options, |options| {
            engine().run_again(&mut self.memory, STDIN_NAME, &self.source, options, &host)
        });
        let edit = report.output.take().map(|output| self.change_output(output));
        Ok(Rerun { report, edit, is_partial: self.memory.reused_bytes() > 0 }.into_ts()?)
    }

    fn change_output(&mut self, output: String) -> TextEdit {
        let Edit { range, inserted } = Edit::between(&self.output, &output);
        let from = utf16_len(&self.output[..range.start]);
        let edit = TextEdit { from, to: from + utf16_len(&self.output[range]), insert: inserted.into() };
        self.output = output;
        edit
    }
}
