//! What simplifies each function while others are inlined into it.

use irlab_kit::prelude::*;
use irlab_rewrite::{GreedyConfig, PassOptions, Pipeline, Runner, Statistics, apply_greedily};

pub struct Simplifier {
    /// The pipelines for kinds of function, by the name of the op.
    particular: Vec<(String, Runner)>,
    default: Runner,
}

impl Simplifier {
    pub fn new(cx: &Context, options: &PassOptions) -> Result<Self> {
        let parse = |text: &str| Pipeline::parse(cx, options.known_passes, text).map(Pipeline::into_runner);
        let default: Runner = match options.text("default-pipeline") {
            "canonicalize" => {
                let patterns = crate::canonicalize::chosen_patterns(cx, options)?;
                Box::new(move |rw, function, _| {
                    apply_greedily(rw, function, &patterns, &GreedyConfig::default());
                    Ok(())
                })
            }
            other => parse(other)?,
        };
        let mut particular = Vec::new();
        let mut rest = options.text("op-pipelines").trim();
        while !rest.is_empty() {
            let mut depth = 0;
            let end = rest.find(|letter| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                letter == ')' && depth == 0
            });
            let Some(((name, passes), end)) = end.and_then(|end| Some((rest[..end].split_once('(')?, end)))
            else {
                bail!(
                    "`op-pipelines` takes pipelines for ops, as in `func.func(canonicalize,cse)`, not `{}`",
                    rest
                )
            };
            particular.push((name.trim().to_owned(), parse(passes)?));
            rest = rest[end + 1..].trim_start_matches([',', ' ']);
        }
        Ok(Self { particular, default })
    }

    pub fn apply(&self, rw: &mut Rewriter, function: Op) -> Result {
        let own = self.particular.iter().find(|(name, _)| name == function.name(rw));
        own.map_or(&self.default, |(_, passes)| passes)(rw, function, &mut Statistics::default())
    }
}
