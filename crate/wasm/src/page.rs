//! The binding of [`irlab_explore`].

use irlab::setup::{Named, Retyped, Setup};
use irlab_engine::pipeline::renamed::Update;
use irlab_explore as explore;
use irlab_explore::{
    Change, Completions, Diff, Formatting, Graph, LogRow, Meaning, MeaningVerdict, Runnable, Runs, Stage,
    StepInfo, Verdict,
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Script, engine, options_of};

type Answer<T> = Result<Option<Ts<T>>, JsError>;
type Answers<T> = Result<Vec<Ts<T>>, JsError>;

macro_rules! answer {
    ($value:expr) => {
        Ok($value.as_ref().map(Tsify::into_ts).transpose()?)
    };
}

macro_rules! answers {
    ($values:expr) => {
        Ok($values.iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
    };
}

#[wasm_bindgen]
pub struct Exploration(explore::Exploration);

#[wasm_bindgen]
impl Exploration {
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: &str,
        steps: Vec<String>,
        flags: Vec<String>,
        dialect: String,
        patterns: String,
    ) -> Self {
        let options = options_of(String::new(), &flags, dialect, patterns).unwrap_or_default();
        Self(explore::Exploration::new(engine(), source, &steps, &options, &Script::default()))
    }

    pub fn stages(&mut self) -> Answers<Stage> {
        answers!(self.0.stages())
    }

    /// What a step did, or else its whole stage.
    pub fn diff(&mut self, stage: usize, step: Option<usize>) -> Answer<Diff> {
        let change = match step {
            Some(index) => self.0.step_change(stage, index),
            None => Some(self.0.stage(stage)),
        };
        answer!(change.as_ref().map(Change::diff))
    }

    pub fn steps(&mut self, stage: usize, from: usize, to: usize) -> Answers<StepInfo> {
        answers!(Vec::from_iter((from..to).map_while(|index| self.0.step(stage, index))))
    }

    /// The lines of the other side that a line of the output or of the input has to do with.
    pub fn counterparts(&mut self, line: usize, is_output: bool) -> Vec<usize> {
        if is_output { self.0.origins(line) } else { self.0.descendants(line) }
    }

    pub fn verdict(&mut self, line: usize, is_output: bool) -> Answer<Verdict> {
        answer!(self.0.verdict(line, is_output))
    }

    pub fn runnables(&mut self) -> Answers<Runnable> {
        answers!(self.0.runnables())
    }

    pub fn call(&mut self, part: usize, name: &str, values: &str) -> Answer<Runs> {
        answer!(self.0.call(part, name, values))
    }

    #[wasm_bindgen(js_name = checkMeaning)]
    pub fn check_meaning(&mut self, stage: usize) -> Answer<MeaningVerdict> {
        answer!(self.0.check_meaning(stage))
    }

    pub fn costs(
        &mut self,
        part: usize,
        name: &str,
        values: &str,
        cache_bytes: f64,
    ) -> Answer<explore::CostComparison> {
        answer!(self.0.costs(part, name, values, cache_bytes as u64))
    }

    pub fn transforms(&mut self, stage: usize) -> Answers<explore::Transform> {
        answers!(self.0.transforms(stage))
    }

    #[wasm_bindgen(js_name = rangeDiff)]
    pub fn range_diff(&mut self, stage: usize, from: usize, to: usize) -> Answer<Diff> {
        answer!(self.0.range_change(stage, from, to).as_ref().map(Change::diff))
    }

    #[wasm_bindgen(js_name = checkRange)]
    pub fn check_range(&mut self, stage: usize, from: usize, to: usize) -> Answer<MeaningVerdict> {
        answer!(self.0.check_range(stage, from, to))
    }

    #[wasm_bindgen(js_name = schedulePoint)]
    pub fn schedule_point(&mut self, line: usize) -> Answer<explore::SchedulePoint> {
        answer!(self.0.schedule_point(line))
    }

    #[wasm_bindgen(js_name = heldLines)]
    pub fn held_lines(
        &mut self,
        line: usize,
        handle: &str,
        shown: Option<usize>,
    ) -> Answer<explore::HeldLines> {
        answer!(self.0.held_lines(line, handle, shown))
    }

    pub fn graph(&mut self, line: usize, of_data: bool) -> Answer<Graph> {
        answer!(self.0.graph(line, of_data))
    }
}

#[wasm_bindgen]
pub struct PassLog(explore::PassLog);

#[wasm_bindgen]
impl PassLog {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Self {
        Self(explore::PassLog::read(engine(), text))
    }

    pub fn rows(&self) -> Answers<LogRow> {
        answers!(self.0.rows())
    }

    pub fn diff(&self, row: usize, symbol: Option<String>) -> Answer<Diff> {
        answer!(self.0.change(row, symbol.as_deref()).as_ref().map(Change::diff))
    }

    #[wasm_bindgen(js_name = checkMeaning)]
    pub fn check_meaning(&self, row: usize) -> Answer<MeaningVerdict> {
        answer!(self.0.check_meaning(engine(), row, &Default::default()))
    }

    /// The IR after a row's pass.
    pub fn text(&self, row: usize, symbol: Option<String>) -> Option<String> {
        self.0.change(row, symbol.as_deref()).map(|change| change.after)
    }
}

#[wasm_bindgen]
pub struct EditedText(explore::Document<'static>);

#[wasm_bindgen]
impl EditedText {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String, flags: Vec<String>, dialect: String) -> Self {
        let options = options_of(String::new(), &flags, dialect, String::new()).unwrap_or_default();
        Self(explore::Document::new(engine(), text, irlab::RunOptions::clone(&options)))
    }

    #[wasm_bindgen(js_name = lookUp)]
    pub fn look_up(&mut self, offset: usize) -> Answer<Meaning> {
        answer!(self.0.look_up(offset))
    }

    pub fn held(&mut self, offset: usize, name: &str, values: &str) -> Option<String> {
        self.0.held(offset, name, values)
    }

    pub fn complete(&mut self, offset: usize) -> Answer<Completions> {
        answer!(self.0.complete(offset))
    }

    pub fn format(&mut self) -> Result<Ts<Formatting>, JsError> {
        Ok(self.0.format().into_ts()?)
    }
}

#[wasm_bindgen]
pub fn folds(text: &str) -> Vec<u32> {
    explore::folds(text)
}

#[wasm_bindgen(js_name = updatePipeline)]
pub fn update_pipeline(steps: Vec<String>) -> Answer<Update> {
    answer!(irlab_engine::pipeline::renamed::update_pipeline(&steps))
}

/// The pipeline of these steps, with `separator` between them.
#[wasm_bindgen(js_name = joinSteps)]
pub fn join_steps(steps: Vec<String>, separator: &str) -> String {
    irlab_engine::pipeline::outline::join(&steps, separator)
}

/// The setup once the text of its enabled steps has become `text`.
#[wasm_bindgen]
pub fn retype(setup: Ts<Setup>, text: &str) -> Result<Ts<Retyped>, JsError> {
    Ok(setup.to_rust()?.retype(engine(), text).into_ts()?)
}

#[wasm_bindgen(js_name = withoutPattern)]
pub fn without_pattern(
    setup: Ts<Setup>,
    dialect: String,
    patterns: String,
    pattern: &str,
) -> Result<Ts<Setup>, JsError> {
    let setup = setup.to_rust()?;
    let options = options_of(String::new(), &[], dialect, patterns).unwrap_or_default();
    let steps = setup.without_pattern(engine(), &options, pattern);
    Ok(Setup { steps, ..setup }.into_ts()?)
}

#[wasm_bindgen(js_name = namedPipelines)]
pub fn named_pipelines(source: &str) -> Answers<Named> {
    answers!(irlab::setup::named_pipelines(engine(), source))
}

#[wasm_bindgen(js_name = usesPatterns)]
pub fn uses_patterns(steps: Vec<String>, dialect: String, patterns: String) -> bool {
    crate::options_with_steps(&steps, &[], dialect, patterns)
        .is_ok_and(|options| irlab::setup::uses_patterns(engine(), &options))
}

/// The pass that would carry out what the program holds, such as a schedule, unless a step has it.
#[wasm_bindgen(js_name = awaitedPass)]
pub fn awaited_pass(source: &str, steps: Vec<String>) -> Option<String> {
    let is_written =
        |op: &str| source.lines().any(|line| line.trim_start().trim_start_matches('"').starts_with(op));
    let is_absent = |name: &str| !steps.iter().any(|step| step.contains(name));
    let pass = engine()
        .pass_defs()
        .iter()
        .find(|pass| pass.carries_out.is_some_and(is_written) && is_absent(pass.name));
    pass.map(|pass| pass.name.into())
}

/// The passes that would change the result.
#[wasm_bindgen(js_name = changingPasses)]
pub fn changing_passes(
    source: &str,
    steps: Vec<String>,
    flags: Vec<String>,
    dialect: String,
    patterns: String,
) -> Vec<String> {
    let options = crate::options_with_steps(&steps, &flags, dialect, patterns);
    options.map(|options| explore::changing_passes(engine(), source, &options)).unwrap_or_default()
}

#[wasm_bindgen(js_name = optionValue)]
pub fn option_value(step: &str, name: &str) -> Option<String> {
    irlab_engine::pipeline::outline::option_value(step, name)
}

#[wasm_bindgen(js_name = setOption)]
pub fn set_option(step: &str, name: &str, value: Option<String>) -> String {
    irlab_engine::pipeline::outline::set_option(step, name, value.as_deref())
}
