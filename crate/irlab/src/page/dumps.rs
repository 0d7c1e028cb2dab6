//! A log of `--mlir-print-ir-after-all` and its kin, as stages.

use super::timeline::{Census, Change, Stage, add_ops};
use crate::{Options, engine};

const HEADING: &str = "// -----// IR Dump ";

pub(super) struct Dump {
    /// Such as `After Canonicalizer (canonicalize)`.
    title: String,
    text: String,
    /// The last dump before it of the same op.
    earlier: Option<usize>,
}

/// None unless the text is a log.
pub(super) fn read(text: &str) -> Vec<Dump> {
    let mut dumps: Vec<Dump> = Vec::new();
    for section in text.split(HEADING).skip(1) {
        let (title, text) = section.split_once('\n').unwrap_or((section, ""));
        let title = title.trim_end_matches(['/', '-', ' ']).into();
        let earlier = dumps.iter().rposition(|earlier| subject(&earlier.text) == subject(text));
        dumps.push(Dump { title, text: format!("{}\n", text.trim_end()), earlier });
    }
    dumps
}

/// The symbol of the first op, or nothing if it has none.
fn subject(dump: &str) -> &str {
    let first =
        dump.lines().find(|line| !line.is_empty() && !line.starts_with(['#', '!', '/'])).unwrap_or_default();
    let header = first.split(['(', '{']).next().unwrap_or_default();
    header.split_once('@').map_or("", |(_, name)| name.trim())
}

impl Dump {
    pub fn change(&self, all: &[Dump]) -> Change {
        Change { before: self.earlier.map_or(self, |at| &all[at]).text.clone(), after: self.text.clone() }
    }

    fn census(&self) -> Census {
        let (cx, mut census) = (engine::context().lenient(true), Census::default());
        let file = cx.add_file("", &self.text, (1, 1));
        let parsed =
            irlab_syntax::parse(&cx, file, &self.text, &engine::parse_options(&cx, &Options::default()));
        parsed.root.into_iter().for_each(|root| add_ops(&mut census, &parsed.builder, root));
        census
    }
}

pub(super) fn stages(dumps: &[Dump]) -> Vec<Stage> {
    let censuses: Vec<Census> = dumps.iter().map(Dump::census).collect();
    let stage = |(at, dump): (usize, &Dump)| {
        let mut stage = Stage {
            name: dump.title.strip_prefix("After ").unwrap_or(&dump.title).into(),
            has_changed: dump.earlier.is_none_or(|earlier| dumps[earlier].text != dump.text),
            has_failed: dump.title.contains(" Failed"),
            ..Stage::default()
        };
        stage.count(&censuses[dump.earlier.unwrap_or(at)], &censuses[at]);
        stage
    };
    dumps.iter().enumerate().map(stage).collect()
}
