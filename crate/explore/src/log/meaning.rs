//! Whether the passes of a log keep the meaning of the program.

use irlab_engine::meaning::{Change, Tally, compare, read_program};
use irlab_engine::source::Source;
use irlab_engine::{Options, Registry, Report, chunk};
use irlab_ir::Span;
use irlab_run::compare::{Finding, Verdict};
use irlab_syntax::render;

use super::PassLog;
use crate::MeaningVerdict;

impl PassLog {
    /// What a row's pass did to each function. `None` if it changed nothing, or the log does not show what it did.
    fn findings(&self, registry: &Registry, row: usize, options: &Options) -> Option<Vec<Finding>> {
        let summary = self.summaries.get(row).filter(|summary| summary.has_changed && !summary.has_failed)?;
        let change = self.change(row, None)?;
        let options = Options { lenient: true, dialect: options.dialect.clone(), ..Options::default() };
        // Each side has its own names for types and resources.
        let read = |text: &str| {
            let cx = chunk::prepare(registry, &options).cx;
            let program = read_program(registry, &cx, cx.add_file("", text, (1, 1)), text, &options);
            program
                .map_err(|errors| errors.first().map(|error| render(&cx, &error.message)).unwrap_or_default())
        };
        let mut findings = match read(&change.before).and_then(|earlier| Ok((earlier, read(&change.after)?)))
        {
            Ok((earlier, later)) => compare(&earlier, &later),
            Err(problem) => {
                let unread = |name: &String| Finding {
                    is_by_lowering: false,
                    function: name.trim_start_matches('@').into(),
                    span: None,
                    verdict: Verdict::NotCompared(format!("its dump cannot be read: {problem}")),
                };
                summary.functions.iter().map(unread).collect()
            }
        };
        for finding in &mut findings {
            finding.span = None;
        }
        Some(findings)
    }

    pub fn check_meaning(
        &self,
        registry: &Registry,
        row: usize,
        options: &Options,
    ) -> Option<MeaningVerdict> {
        let findings = self.findings(registry, row, options)?;
        Some(MeaningVerdict::new(&format!("`{}`", self.summaries[row].flag), findings))
    }

    /// What `--check-meaning` says of the log, which is this source. It prints no IR.
    pub fn report_on_meaning(&self, registry: &Registry, source: Source, options: &Options) -> Report {
        let text = source.text.clone();
        Report::about(source, |file| {
            let mut tally = Tally::default();
            for (at, (row, summary)) in self.rows.iter().zip(&self.summaries).enumerate() {
                let Some(findings) = self.findings(registry, at, options) else { continue };
                if let Some(change) = Change::among(&findings) {
                    let end = text[..row.offset].trim_end().len();
                    let start = text[..end].rfind('\n').map_or(0, |line_end| line_end + 1);
                    let header = Span { file, start: start as u32, end: end as u32 };
                    return irlab_ir::error!("{}", change.words(&format!("`{}`", summary.flag))).at(header);
                }
                tally.add(&format!(" across `{}` at line {}", summary.flag, summary.line), findings);
            }
            tally.remark("the log shows no pass that changes one")
        })
    }
}
