//! The dialects and passes that a run can use.

use std::rc::Rc;

use irlab_ir::{Attachments, Context, Dialect, Error, error, message};
use irlab_kit::{Bundle, Exporter, Loader};
use irlab_rewrite::{PassDef, Pipeline};
use irlab_syntax::{ParseOptions, render};

use crate::Options;
use crate::inputs::Files;
use crate::pipeline::lacking::is_mlir_pass;
use crate::pipeline::outline;
use crate::pipeline::renamed::update_pipeline;

/// All that its bundles have brought.
#[derive(Default)]
pub struct Registry {
    dialects: Vec<Box<dyn Fn() -> Dialect>>,
    /// In the order of their names.
    passes: Vec<PassDef>,
    attachments: Rc<Attachments>,
    root_op: Option<&'static str>,
    pub(crate) dialect_loader: Option<Loader>,
    pub(crate) pattern_loader: Option<Loader>,
    pub(crate) exporter: Option<Exporter>,
}

impl Registry {
    /// What the bundle gives hides what an earlier one gave under the same name, except for a dialect.
    pub fn add(&mut self, bundle: Bundle) {
        self.dialects.extend(bundle.dialects);
        for pass in bundle.passes {
            self.passes.retain(|earlier| earlier.name != pass.name);
            self.passes.push(pass);
        }
        self.passes.sort_by_cached_key(|pass| pass.name);
        Rc::make_mut(&mut self.attachments).add(&bundle.attachments);
        self.root_op = bundle.root_op.or(self.root_op);
        self.dialect_loader = bundle.dialect_loader.or(self.dialect_loader);
        self.pattern_loader = bundle.pattern_loader.or(self.pattern_loader);
        self.exporter = bundle.exporter.or(self.exporter);
    }

    /// A fresh context that knows these dialects. It is cheap, since none is loaded before it is named.
    pub fn context(&self) -> Result<Context, Error> {
        let cx = Context::with_attachments(self.attachments.clone());
        for dialect in &self.dialects {
            cx.register(dialect())?;
        }
        Ok(cx)
    }

    /// The names of the dialects, in order.
    pub fn dialect_names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.dialects.iter().map(|dialect| dialect().name.to_string()));
        names.sort();
        names
    }

    /// The passes that a pipeline can name.
    pub fn pass_defs(&self) -> &[PassDef] {
        &self.passes
    }

    pub fn pass(&self, name: &str) -> Option<&PassDef> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    pub fn pipeline(&self, cx: &Context, text: &str) -> Result<Pipeline, Error> {
        Pipeline::parse(cx, &self.passes, text).map_err(|error| self.explain(error, text))
    }

    /// Adds what is known of the passes that a pipeline names in vain.
    fn explain(&self, error: Error, pipeline: &str) -> Error {
        let mut lacking: Vec<String> = outline::steps(pipeline).into_iter().map(|step| step.name).collect();
        lacking.retain(|name| self.pass(name).is_none());
        // A name that is right needs no guess at what was meant.
        let error = match lacking.first() {
            Some(name) if is_mlir_pass(name) => {
                error!("`{}` is a pass of `mlir-opt`, and irlab lacks it", name)
            }
            _ => error,
        };
        match update_pipeline(&[pipeline.into()]) {
            Some(update) => error.help(message!("{}", update.changes.join("; "))),
            None if lacking.len() > 1 => {
                error.help(message!("irlab lacks these passes: `{}`", lacking.join("`, `")))
            }
            None => error,
        }
    }

    /// Checks the dialects, and the syntax of a pipeline, the names of its passes and their options.
    pub fn check(&self, options: &Options) -> Result<(), String> {
        let words = |cx: &Context, error: Error| match &error.help {
            Some(help) => format!("{}; {}", render(cx, &error.message), render(cx, help)),
            None => render(cx, &error.message),
        };
        let cx = self.context().map_err(|error| words(&Context::default(), error))?;
        // An option may name a loaded pattern. If those are not read yet, or do not load, the run will tell.
        let is_unread = options.patterns.is_none() && options.patterns_file.is_some();
        if !is_unread
            && (options.patterns.is_none() || Files::add(&cx, options).load(self, &cx, options).is_ok())
        {
            self.pipeline(&cx, &options.pipeline).map_err(|error| words(&cx, error))?;
        }
        Ok(())
    }

    pub fn parse_options(&self, cx: &Context, options: &Options) -> ParseOptions {
        let mut parse = ParseOptions::default();
        parse.allow_unregistered = options.allow_unregistered_dialect;
        parse.assume_pure.clone_from(&options.assume_pure);
        parse.keep_names = options.keep_names;
        if !options.no_implicit_module {
            parse.implicit_root = self.root_op.and_then(|name| cx.registered_op(name));
        }
        parse
    }
}
