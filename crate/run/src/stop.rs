//! Why a run ends before its function returns.

use irlab_ir::{Error, Span, error, message};

pub type Fallible<T = ()> = Result<T, Box<Stop>>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cause {
    /// The program has no meaning from here on.
    Undefined,
    /// It has asked to end, as by a failed assertion.
    Aborted,
    /// irlab cannot run this op or, in a comparison, MLIR leaves open what it gives.
    Unsupported,
    /// It is past a limit on steps, depth or memory.
    Limit,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub cause: Cause,
    /// It goes on from the name of the op, as in "divides 1 by zero".
    pub message: String,
    /// The op, once the machine has placed it.
    pub op: Option<(String, Option<Span>)>,
    pub notes: Vec<(String, Option<Span>)>,
}

impl Stop {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { cause, message: message.into(), op: None, notes: Vec::new() })
    }

    pub fn note(mut self: Box<Self>, note: impl Into<String>, span: Option<Span>) -> Box<Self> {
        self.notes.push((note.into(), span));
        self
    }

    /// What happened, as a sentence.
    pub fn words(&self) -> String {
        match &self.op {
            Some((name, _)) => format!("`{name}` {}", self.message),
            None => format!("the run {}", self.message),
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.op.as_ref()?.1
    }

    pub fn to_error(&self) -> Error {
        let mut error = error!("{}", self.words()).at(self.span());
        for (note, span) in &self.notes {
            error = error.note(*span, message!("{}", note));
        }
        error
    }
}

#[cold]
pub fn undefined<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Stop::new(Cause::Undefined, message))
}

#[cold]
pub fn unsupported<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Stop::new(Cause::Unsupported, message))
}
