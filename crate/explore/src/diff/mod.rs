//! Two printed texts as one, with the lines that came and went marked.

mod align;
mod lines;

use align::Pair;
pub(super) use lines::{fingerprint, without_aliases};

/// A longer run of unchanged lines is cut down to its ends.
const MAX_UNCHANGED: usize = 60;
const CONTEXT: usize = 8;

records! {
    pub struct Change {
        before: String,
        after: String,
        /// Whether a value has the same name in both. In a log it has not.
        keeps_names: bool,
    }

    pub struct Diff {
        text: String,
        marks: Vec<Mark>,
    }

    pub struct Mark {
        line: usize,
        kind: MarkKind,
        /// The values that a rewired op no longer uses.
        replaced: Vec<String>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(serde::Serialize, tsify::Tsify), serde(rename_all = "lowercase"))]
pub enum MarkKind {
    #[default]
    Added,
    Removed,
    /// The same op, with other operands.
    Rewired,
    /// It stands for lines that are left out.
    Skipped,
}

impl Change {
    pub fn diff(&self) -> Diff {
        let before = without_aliases(self.before.trim_end());
        let after = without_aliases(self.after.trim_end());
        let printed = Vec::from_iter(self.after.trim_end().lines());
        let old: Vec<&str> = before.iter().filter_map(Option::as_deref).collect();
        let (places, new): (Vec<usize>, Vec<&str>) =
            after.iter().enumerate().filter_map(|(at, line)| Some((at, line.as_deref()?))).unzip();
        let pairs =
            if self.keeps_names { align::by_name(&old, &new) } else { align::by_structure(&old, &new) };

        // Lines that stay are shown as they were printed, and the others with their aliases spelled out.
        let mut writer = Writer::default();
        let mut next_old = 0;
        let mut next_printed = 0;
        for pair in pairs.into_iter().map(Some).chain([None]) {
            let old_end = pair.as_ref().map_or(old.len(), |pair| pair.old);
            let printed_end = pair.as_ref().map_or(printed.len(), |pair| places[pair.new]);
            while next_printed < printed_end && after[next_printed].is_none() {
                writer.unchanged.push(printed[next_printed]);
                next_printed += 1;
            }
            for line in &old[next_old..old_end] {
                writer.changed(line, MarkKind::Removed, Vec::new());
            }
            for at in next_printed..printed_end {
                match &after[at] {
                    Some(line) => writer.changed(line, MarkKind::Added, Vec::new()),
                    None => writer.unchanged.push(printed[at]),
                }
            }
            match pair {
                Some(Pair { replaced, .. }) if replaced.is_empty() => {
                    writer.unchanged.push(printed[printed_end])
                }
                Some(Pair { replaced, .. }) => {
                    writer.changed(printed[printed_end], MarkKind::Rewired, replaced)
                }
                None => {}
            }
            next_old = old_end + 1;
            next_printed = printed_end + 1;
        }
        writer.finish()
    }
}

#[derive(Default)]
struct Writer<'a> {
    lines: Vec<String>,
    marks: Vec<Mark>,
    /// The lines since the last change, which are not yet written.
    unchanged: Vec<&'a str>,
}

impl Writer<'_> {
    fn changed(&mut self, line: &str, kind: MarkKind, replaced: Vec<String>) {
        // Aliases bring an empty line with them.
        if line.trim().is_empty() {
            return;
        }
        self.write_unchanged(true);
        self.lines.push(line.into());
        self.marks.push(Mark { line: self.lines.len(), kind, replaced });
    }

    fn write_unchanged(&mut self, may_cut: bool) {
        let mut run = &self.unchanged[..];
        if may_cut && run.len() > MAX_UNCHANGED {
            self.lines.extend(run[..CONTEXT].iter().map(|&line| line.into()));
            self.lines.push(format!("// {} unchanged lines", run.len() - 2 * CONTEXT));
            self.marks.push(Mark { line: self.lines.len(), kind: MarkKind::Skipped, replaced: Vec::new() });
            run = &run[run.len() - CONTEXT..];
        }
        self.lines.extend(run.iter().map(|&line| line.into()));
        self.unchanged.clear();
    }

    fn finish(mut self) -> Diff {
        self.write_unchanged(!self.marks.is_empty());
        Diff { text: self.lines.join("\n"), marks: self.marks }
    }
}
