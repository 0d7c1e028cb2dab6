//! The page's list of passes: as text and back, as a file names it, and with a pattern switched off.

use irlab_engine::chunk;
use irlab_engine::pipeline::outline;
use irlab_engine::pipeline::renamed::update_pipeline;
use irlab_engine::reproducer::carried_pipeline;
use irlab_explore::records;
use irlab_rewrite::{DISABLE_PATTERNS, PatternSet};

use crate::{CommandLine, Engine, Options};

/// How many pipelines of one file are offered.
const MAX_NAMED: usize = 20;

/// A pass in the list.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, serde::Deserialize, tsify::Tsify))]
pub struct Choice {
    /// With its options and anchors.
    pub text: String,
    pub enabled: bool,
}

/// The passes and the other flags of a run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, serde::Deserialize, tsify::Tsify))]
pub struct Setup {
    pub steps: Vec<Choice>,
    pub flags: Vec<String>,
}

records! {
    pub struct Retyped {
        setup: Setup,
        /// The flags that irlab does not have.
        ignored: Vec<String>,
    }

    /// A pipeline that a file names, in a `RUN` line or as a reproducer.
    pub struct Named {
        line: usize,
        /// Up to date, and with the passes that irlab lacks switched off.
        setup: Setup,
        /// The names of its passes, as the file has them.
        passes: Vec<String>,
        lacking: Vec<String>,
        /// What was brought up to date, in words.
        changes: Vec<String>,
    }
}

/// Whether the pipeline of the options has a pass that applies the user's patterns, or those that are canonical.
pub fn uses_patterns(engine: &Engine, options: &Options) -> bool {
    let steps = outline::steps(&options.pipeline);
    if steps.iter().any(|step| irlab_extend::PATTERN_PASSES.iter().any(|pass| pass.name == step.name)) {
        return true;
    }
    let cx = chunk::prepare(engine, options).cx;
    // A pass can do without a pattern only if it has it.
    let has = |step: &str, pattern: &str| {
        engine.pipeline(&cx, &outline::add_option(step, DISABLE_PATTERNS.name, pattern)).is_ok()
    };
    let canonical = PatternSet::canonical(&cx).find(|pattern| irlab_extend::is_loaded(&cx, &pattern.name));
    canonical.is_some_and(|pattern| steps.iter().any(|step| has(&step.text, &pattern.name)))
}

impl Setup {
    /// The setup once the text of its enabled steps has become `text`, which may be a command line.
    /// Only a whole command takes flags away.
    pub fn retype(&self, engine: &Engine, text: &str) -> Retyped {
        let line = CommandLine::read_for(engine, text);
        let mut flags = if line.is_whole { Vec::new() } else { self.flags.clone() };
        let name = |flag: &String| flag.split('=').next().map(String::from);
        flags.retain(|old| line.flags.iter().all(|new| name(new) != name(old)));
        flags.extend(line.flags);
        let steps = self.with_enabled(line.steps.into_iter().map(|step| step.text).collect());
        Retyped { setup: Self { steps, flags }, ignored: line.ignored }
    }

    /// The steps with other enabled ones. Each that is switched off stays among the same neighbours.
    fn with_enabled(&self, new: Vec<String>) -> Vec<Choice> {
        let old = Vec::from_iter(self.steps.iter().filter(|step| step.enabled).map(|step| &step.text));
        let same_start = old.iter().zip(&new).take_while(|(old, new)| **old == *new).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(old, new)| **old == *new).count();
        let new_length = new.len();

        let mut steps = Vec::from_iter(new.into_iter().map(|text| Choice { text, enabled: true }));
        let mut enabled_before = old.len();
        for step in self.steps.iter().rev() {
            if step.enabled {
                enabled_before -= 1;
                continue;
            }
            let enabled_after = old.len() - enabled_before;
            let position = if enabled_before > same_start && enabled_after <= same_end {
                new_length - enabled_after
            } else {
                enabled_before.min(new_length - same_end)
            };
            steps.insert(position, step.clone());
        }
        steps
    }

    /// The steps with a pattern switched off in each enabled one that could apply it.
    pub fn without_pattern(&self, engine: &Engine, options: &Options, pattern: &str) -> Vec<Choice> {
        let cx = chunk::prepare(engine, options).cx;
        let disable = |step: &Choice| {
            let passes = outline::steps(&outline::join(std::slice::from_ref(&step.text), ""));
            let disabled = passes.into_iter().map(|pass| {
                let text = outline::add_option(&pass.text, DISABLE_PATTERNS.name, pattern);
                if engine.pipeline(&cx, &text).is_ok() { text } else { pass.text }
            });
            Choice { text: Vec::from_iter(disabled).join(","), enabled: true }
        };
        self.steps.iter().map(|step| if step.enabled { disable(step) } else { step.clone() }).collect()
    }
}

/// The different pipelines that a file names.
pub fn named_pipelines(engine: &Engine, source: &str) -> Vec<Named> {
    let is_known = |name: &str| engine.pass(name).is_some();
    let mut found: Vec<Named> = Vec::new();
    let carried = carried_pipeline(source).map(|(line, text)| (line, CommandLine::read_for(engine, &text)));
    let commands =
        run_lines(source).into_iter().map(|(line, text)| (line, CommandLine::read_for(engine, &text)));
    for (line, command) in carried.into_iter().chain(commands.filter(|(_, command)| command.is_whole)) {
        let passes = Vec::from_iter(command.steps.iter().map(|step| step.name.clone()));
        let texts = Vec::from_iter(command.steps.into_iter().map(|step| step.text));
        let (texts, changes) = match update_pipeline(&texts) {
            Some(update) => (update.steps, update.changes),
            None => (texts, Vec::new()),
        };
        let present = outline::steps(&outline::join(&texts, ","));
        let lacking =
            Vec::from_iter(present.iter().map(|step| step.name.clone()).filter(|name| !is_known(name)));
        let steps = present.into_iter().map(|step| Choice { enabled: is_known(&step.name), text: step.text });
        let mut setup = Setup { steps: steps.collect(), flags: command.flags };
        // The diagnostics that a test expects may be those of the passes that are left out.
        setup.flags.retain(|flag| lacking.is_empty() || !flag.starts_with("--verify-diagnostics"));
        if found.iter().all(|other| other.setup != setup) {
            found.push(Named { line, setup, passes, lacking, changes });
        }
        if found.len() == MAX_NAMED {
            break;
        }
    }
    found
}

/// Each `RUN` command, with the line on which it starts.
fn run_lines(source: &str) -> Vec<(usize, String)> {
    let mut commands: Vec<(usize, String)> = Vec::new();
    let mut goes_on = false;
    for (index, line) in source.lines().enumerate() {
        let comment = line.trim_start().strip_prefix("//").map(str::trim_start);
        let Some(command) = comment.and_then(|comment| comment.strip_prefix("RUN:")) else { continue };
        if !goes_on {
            commands.push((index + 1, String::new()));
        }
        if let Some((_, text)) = commands.last_mut() {
            text.extend([command, "\n"]);
        }
        goes_on = command.trim_end().ends_with('\\');
    }
    commands
}
