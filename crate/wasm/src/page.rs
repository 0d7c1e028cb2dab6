//! The binding of [`irlab::page`].

use irlab::page::{self, Change, Completions, Graph, Meaning, Stage, StepInfo, Update, Verdict};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Script, options_of};

type Answer<T> = Result<Option<Ts<T>>, JsError>;

macro_rules! answer {
    ($value:expr) => {
        Ok($value.as_ref().map(Tsify::into_ts).transpose()?)
    };
}

#[wasm_bindgen]
pub struct Exploration(page::Exploration);

#[wasm_bindgen]
impl Exploration {
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: &str,
        pipeline: String,
        flags: Vec<String>,
        dialect: String,
        patterns: String,
    ) -> Self {
        let options = options_of(pipeline, &flags, dialect, patterns).unwrap_or_default();
        Self(page::Exploration::new(source, &options, &Script::default()))
    }

    pub fn stages(&mut self) -> Result<Vec<Ts<Stage>>, JsError> {
        Ok(self.0.stages().iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
    }

    /// What a step did, or else its whole stage.
    pub fn change(&mut self, stage: usize, step: Option<usize>) -> Answer<Change> {
        answer!(match step {
            Some(index) => self.0.step_change(stage, index),
            None => Some(self.0.stage(stage)),
        })
    }

    pub fn steps(&mut self, stage: usize, from: usize, to: usize) -> Result<Vec<Ts<StepInfo>>, JsError> {
        Ok((from..to)
            .map_while(|index| self.0.step(stage, index))
            .map(|step| step.into_ts())
            .collect::<Result<_, _>>()?)
    }

    /// The lines of the other side that a line of the output or of the input has to do with.
    pub fn counterparts(&mut self, line: usize, is_output: bool) -> Vec<usize> {
        if is_output { self.0.origins(line) } else { self.0.descendants(line) }
    }

    pub fn verdict(&mut self, line: usize, is_output: bool) -> Answer<Verdict> {
        answer!(self.0.verdict(line, is_output))
    }

    pub fn graph(&mut self, line: usize, of_data: bool) -> Answer<Graph> {
        answer!(self.0.graph(line, of_data))
    }
}

#[wasm_bindgen(js_name = lookUp)]
pub fn look_up(text: &str, dialect: &str, offset: usize) -> Answer<Meaning> {
    answer!(page::look_up(text, dialect, offset))
}

#[wasm_bindgen]
pub fn complete(text: &str, dialect: &str, offset: usize) -> Result<Ts<Completions>, JsError> {
    Ok(page::complete(text, dialect, offset).into_ts()?)
}

#[wasm_bindgen]
pub fn format(text: &str) -> String {
    page::format(text)
}

#[wasm_bindgen]
pub fn folds(text: &str) -> Vec<u32> {
    page::folds(text)
}

#[wasm_bindgen(js_name = updatePipeline)]
pub fn update_pipeline(steps: Vec<String>) -> Answer<Update> {
    answer!(page::update_pipeline(&steps))
}
