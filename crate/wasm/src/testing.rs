//! Writing checks, reducing, and the verdict on an exercise.

use irlab::Progress;
use irlab_engine::file_check::DEFAULT_PREFIX;
use irlab_explore::MeaningVerdict;
use js_sys::Function;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Script, engine, options_with_steps};

/// The source, with checks of this output under the prefix that the flags ask for.
#[wasm_bindgen(js_name = writeChecks)]
pub fn write_checks(source: &str, output: &str, flags: Vec<String>) -> String {
    let options = engine().options(&flags).unwrap_or_default();
    irlab_explore::write_checks(
        source,
        output,
        options.file_check.first().map_or(DEFAULT_PREFIX, String::as_str),
    )
}

/// Gives nothing when it is done, or else why it cannot start. `hear` gets each smaller program.
#[wasm_bindgen]
pub fn reduce(
    source: &str,
    steps: Vec<String>,
    flags: Vec<String>,
    dialect: String,
    patterns: String,
    #[wasm_bindgen(unchecked_param_type = "(progress: Progress) => void")] hear: Function,
) -> Option<String> {
    let host = Script { reduced: Some(hear), ..Script::default() };
    let options = options_with_steps(&steps, &flags, dialect, patterns);
    let last: Result<Progress, _> =
        options.and_then(|options| irlab_explore::reduce::reduce(engine(), source, &options, None, &host));
    last.map(|last| irlab::Host::reduced(&host, &last)).err()
}

#[wasm_bindgen(js_name = judgeAnswer)]
pub fn judge_answer(
    source: &str,
    steps: Vec<String>,
    flags: Vec<String>,
    dialect: String,
    patterns: String,
) -> Result<Option<Ts<MeaningVerdict>>, JsError> {
    let options = options_with_steps(&steps, &flags, dialect, patterns).ok();
    let verdict =
        options.and_then(|options| irlab_explore::compare_ends(engine(), source, &options, "the answer"));
    Ok(verdict.as_ref().map(Tsify::into_ts).transpose()?)
}
