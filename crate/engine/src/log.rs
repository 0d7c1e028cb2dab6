//! What the options ask to be told about a run: the IR around passes, times and statistics.

use std::fmt::Write;
use std::time::Duration;

use irlab_ir::{Ir, MAX_OUTPUT, Op};
use irlab_rewrite::{Observer, Pass};

use crate::{Host, Options};

pub struct Log<'a> {
    options: &'a Options,
    host: &'a dyn Host,
    text: String,
    /// When the last stage ended.
    mark: Duration,
    stages: Vec<Stage>,
}

/// A stage of the run. All runs of one pass of the pipeline, on whichever ops, are one stage.
struct Stage {
    title: &'static str,
    pass: Option<usize>,
    time: Duration,
    counts: Vec<(&'static str, u64)>,
}

impl<'a> Log<'a> {
    pub fn new(options: &'a Options, host: &'a dyn Host) -> Self {
        Self { options, host, text: String::new(), mark: host.now(), stages: Vec::new() }
    }

    pub fn write(&mut self, text: &str) {
        self.text += text;
    }

    /// Ends a stage that is not a pass.
    pub fn lap(&mut self, title: &'static str) {
        self.end_stage(title, None);
    }

    fn end_stage(&mut self, title: &'static str, pass: Option<usize>) -> &mut Stage {
        let index = self.stages.iter().position(|stage| (stage.title, stage.pass) == (title, pass));
        let index = index.unwrap_or_else(|| {
            self.stages.push(Stage { title, pass, time: Duration::ZERO, counts: Vec::new() });
            self.stages.len() - 1
        });
        let start = std::mem::replace(&mut self.mark, self.host.now());
        self.stages[index].time += self.mark.saturating_sub(start);
        &mut self.stages[index]
    }

    fn dump(&mut self, ir: &Ir, when: &str, pass: &Pass, mut op: Op, failed: bool) {
        if self.text.len() > MAX_OUTPUT {
            return;
        }
        let title = pass.def.title;
        let name = pass.def.name;
        let _ = write!(
            self.text,
            "// -----// IR Dump {when} {title}{} ({name})",
            if failed { " Failed" } else { "" }
        );
        if self.options.print_ir_module_scope {
            let symbol = op.symbol_name(ir).map(|symbol| format!(": @{}", symbol.text(ir)));
            let _ = write!(self.text, " ('{}' operation{})", op.name(ir), symbol.unwrap_or_default());
            op = op.ancestors(ir).last().unwrap_or(op);
        }
        let mut options = self.options.for_printer();
        options.local_scope |= op.parent(ir).is_some();
        options.generic |= (failed || !self.options.verify_each) && !irlab_ir::verify(ir, op).is_empty();
        let printed = irlab_syntax::print(ir, op, &options);
        let printed =
            printed.unwrap_or_else(|error| format!("// {}\n", irlab_syntax::render(ir, &error.message)));
        self.text.extend([" //----- //\n", &printed, if options.local_scope { "\n" } else { "\n\n" }]);
        if self.text.len() > MAX_OUTPUT {
            let _ = writeln!(
                self.text,
                "// The dumps end here: they are past the limit of {} MiB.",
                MAX_OUTPUT >> 20
            );
        }
        self.mark = self.host.now();
    }

    pub fn finish(mut self) -> String {
        if self.options.pass_statistics {
            self.heading("Pass statistics report");
            for stage in self.stages.iter().filter(|stage| stage.pass.is_some()) {
                let _ = writeln!(self.text, "{}", stage.title);
                for (name, count) in stage.counts.iter() {
                    let _ = writeln!(self.text, "  (S) {count} {name}");
                }
            }
            self.text.push('\n');
        }
        if self.options.timing {
            self.heading("Execution time report");
            let total: Duration = self.stages.iter().map(|stage| stage.time).sum();
            let _ = writeln!(self.text, "  Total Execution Time: {} seconds\n", seconds(total));
            self.text.push_str("  ----Wall Time----  ----Name----\n");
            for (title, time) in
                self.stages.iter().map(|stage| (stage.title, stage.time)).chain([("Total", total)])
            {
                let share =
                    (time.as_micros() as u64 * 1000).checked_div(total.as_micros() as u64).unwrap_or(0);
                let _ =
                    writeln!(self.text, "{:>10} ({:>3}.{}%)  {title}", seconds(time), share / 10, share % 10);
            }
        }
        self.text
    }

    fn heading(&mut self, title: &str) {
        let rule = format!("==={}===", "-".repeat(73));
        let _ = writeln!(self.text, "{rule}\n{:25}... {title} ...\n{rule}", "");
    }
}

fn seconds(time: Duration) -> String {
    format!("{}.{:04}", time.as_secs(), time.subsec_micros() / 100)
}

impl Observer for Log<'_> {
    fn before(&mut self, ir: &Ir, pass: &Pass, op: Op) {
        if self.stages.iter().all(|stage| stage.pass != Some(pass.number)) {
            self.host.begin_pass(pass.def.name);
        }
        if self.options.print_ir_before_all
            || self.options.print_ir_before.iter().any(|name| name == pass.def.name)
        {
            self.dump(ir, "Before", pass, op, false);
        }
    }

    fn after(&mut self, ir: &Ir, pass: &Pass, op: Op, changed: bool, failed: bool) {
        pass.statistics.counts().clone_into(&mut self.end_stage(pass.def.title, Some(pass.number)).counts);
        let options = self.options;
        let is_named = options.print_ir_after.iter().any(|name| name == pass.def.name);
        // By themselves, the flags that narrow down the dumps ask for those after every pass.
        let is_implied = options.print_ir_after.is_empty()
            && (options.print_ir_after_failure || options.print_ir_after_change);
        let is_telling =
            failed || !options.print_ir_after_failure && (changed || !options.print_ir_after_change);
        if (options.print_ir_after_all || is_named || is_implied) && is_telling {
            self.dump(ir, "After", pass, op, failed);
        }
    }
}
