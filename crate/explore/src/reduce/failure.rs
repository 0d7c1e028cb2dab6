//! What a reduction must keep.

use irlab_engine::{Diagnostic, Host, Input, NoHost, Options, Registry, STDIN_NAME, Severity};
use irlab_ir::Code;

pub enum Failure<'a> {
    /// This command exits with 0.
    Command(&'a str),
    /// A pass changes the meaning of a function.
    Meaning,
    /// The first error reads so, but for its numbers and the names of values and blocks.
    Error(String),
}

impl<'a> Failure<'a> {
    /// How a program fails. If only a check of its meaning shows that, the options get one.
    pub fn of(
        registry: &Registry,
        program: &str,
        options: &mut Options,
        command: Option<&'a str>,
        host: &dyn Host,
    ) -> Result<Self, String> {
        if let Some(command) = command {
            if !host.test(command, program)? {
                return Err("the command must exit with 0 on the whole input, and does not".into());
            }
            return Ok(Self::Command(command));
        }
        // An empty program would fail any check, and expects no diagnostic.
        options.file_check.clear();
        options.verify_diagnostics = None;
        let error = first_error(registry, program, options).or_else(|| {
            options.check_meaning = true;
            first_error(registry, program, options)
        });
        match error {
            None => {
                Err("there is nothing to reduce: the run has no error, and no pass changes the meaning"
                    .into())
            }
            Some(error) if error.code == Some(Code::ChangedMeaning) => Ok(Self::Meaning),
            Some(error) if error.input != Input::Program => {
                Err(format!("the error is not in the program: {}", error.message))
            }
            Some(error) => {
                let failure = Self::Error(gist(&error.message));
                if options.run.is_some() {
                    failure.limit_steps(registry, program, options);
                }
                Ok(failure)
            }
        }
    }

    /// An edit may make a loop endless, so a run gets only about ten times the steps that the first one needs.
    fn limit_steps(&self, registry: &Registry, program: &str, options: &mut Options) {
        let is_enough = |&steps: &u64| {
            let limited = Options { max_steps: Some(steps), ..options.clone() };
            self.is_shown_by(registry, program, &limited, &NoHost)
        };
        options.max_steps = (4..8).map(|digits| 10_u64.pow(digits)).find(is_enough).map(|steps| 10 * steps);
    }

    pub fn is_shown_by(
        &self,
        registry: &Registry,
        program: &str,
        options: &Options,
        host: &dyn Host,
    ) -> bool {
        let error = || first_error(registry, program, options);
        match self {
            Self::Command(command) => host.test(command, program) == Ok(true),
            Self::Meaning => error().is_some_and(|error| error.code == Some(Code::ChangedMeaning)),
            Self::Error(wanted) => error().is_some_and(|error| gist(&error.message) == *wanted),
        }
    }
}

fn first_error(registry: &Registry, program: &str, options: &Options) -> Option<Diagnostic> {
    let report = irlab_engine::run(registry, STDIN_NAME, program, options, &NoHost);
    report.diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

fn gist(message: &str) -> String {
    let is_kept = |word: &&str| !word.starts_with(|c: char| c.is_ascii_digit() || "%^#-".contains(c));
    let words = message.split(|c: char| c.is_whitespace() || "`()[],".contains(c));
    Vec::from_iter(words.filter(is_kept).filter(|word| !word.is_empty())).join(" ")
}
