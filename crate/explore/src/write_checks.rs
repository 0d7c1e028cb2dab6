//! Writes `CHECK` lines from an output, in the style of MLIR's own tests: a label for each symbol, and a variable
//! for each value and alias.

use std::fmt::Write;

use irlab_engine::SPLIT_MARKER;
use irlab_engine::file_check::find_checks;
use irlab_engine::source::lines_with_offsets;
use irlab_engine::split::{alias_definition, nesting, op_name};
use irlab_syntax::{Token, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// The source with checks of this output in place of those that it had. Each symbol's stand before its definition.
pub fn write_checks(source: &str, output: &str, prefix: &str) -> String {
    let old = FxHashMap::from_iter(find_checks(source, prefix));
    let mut lines = Vec::new();
    for (number, (offset, line)) in (1..).zip(lines_with_offsets(source)) {
        let Some(start) =
            old.get(&number).map(|start| start - offset).filter(|&start| line[..start].contains("//"))
        else {
            lines.push(line.trim_end_matches('\n'));
            continue;
        };
        // What stands before a directive on its line stays.
        let before = line[..start].trim_end().trim_end_matches('/').trim_end();
        lines.extend(Some(before).filter(|before| !before.is_empty()));
    }

    let mut text = String::new();
    let mut rest = &lines[..];
    for Section { symbol, checks } in sections(output, prefix) {
        let defines = |line: &&str| symbol.is_some() && defined_symbol(line) == symbol;
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
        let place = rest
            .iter()
            .position(defines)
            .or_else(|| rest.iter().position(is_code).filter(|_| text.is_empty()));
        let before;
        (before, rest) = rest.split_at(place.unwrap_or(0));
        text.extend(before.iter().flat_map(|&line| [line, "\n"]));
        text += &checks;
    }
    text.extend(rest.iter().flat_map(|&line| [line, "\n"]));
    text
}

/// The checks from one label to the next.
#[derive(Default)]
struct Section<'a> {
    symbol: Option<&'a str>,
    checks: String,
}

/// The symbol that an op without results names before any value or bracket, as a function does.
fn defined_symbol(line: &str) -> Option<&str> {
    let mut words = tokens(line).skip_while(|(token, _)| *token == Token::Word);
    let (_, range) = words.next().filter(|(token, range)| *token == Token::Symbol && range.start > 0)?;
    let is_call = line.split_once(") : (").is_some() && !nesting(line).1;
    Some(&line[range]).filter(|_| !is_call)
}

fn sections<'a>(output: &'a str, prefix: &str) -> Vec<Section<'a>> {
    let mut sections = vec![Section::default()];
    let mut names = Names::default();
    // For each region that is open, whether it is that of a module without a name, which needs no checks.
    let mut open = Vec::new();
    for line in output.lines().filter(|line| !line.trim().is_empty() && line.trim() != SPLIT_MARKER) {
        let (closes, opens) = nesting(line);
        let is_bare_module = line == "module {";
        let ends_bare_module = closes && open.pop() == Some(true) && line == "}";
        names.leave(open.len());
        let symbol = defined_symbol(line).filter(|_| open.iter().all(|&is_bare| is_bare));
        open.extend(opens.then_some(is_bare_module));
        if is_bare_module || ends_bare_module {
            continue;
        }
        let pieces = names.captured(line, open.len() - usize::from(opens), open.len());
        sections.extend(symbol.map(|symbol| Section { symbol: Some(symbol), checks: String::new() }));
        let Some(Section { checks, .. }) = sections.last_mut() else { continue };
        match &pieces[..] {
            // A label can have no variable.
            [head, rest @ ..] if symbol.is_some() => {
                let _ = writeln!(checks, "// {prefix}-LABEL: {}", head.trim());
                if !rest.is_empty() {
                    let _ = writeln!(checks, "// {prefix}-SAME:      {}", rest.concat());
                }
            }
            _ => {
                let indent = if open.contains(&true) { 2 } else { 0 };
                let line = pieces.concat();
                let _ = writeln!(
                    checks,
                    "// {prefix}:       {}",
                    line.strip_prefix(&" ".repeat(indent)).unwrap_or(&line)
                );
            }
        }
    }
    sections.retain(|section| !section.checks.is_empty());
    sections
}

/// The variables of the values and aliases that are in scope.
#[derive(Default)]
struct Names<'a> {
    /// Each with how many regions are around it.
    variables: FxHashMap<&'a str, (String, usize)>,
    taken: FxHashSet<String>,
    counts: FxHashMap<String, usize>,
    depth: usize,
}

impl<'a> Names<'a> {
    fn leave(&mut self, depth: usize) {
        if depth < self.depth {
            self.variables.retain(|_, (_, own)| *own <= depth);
        }
        // The next function starts its names afresh.
        if self.variables.keys().all(|name| !name.starts_with('%')) {
            self.taken.retain(|variable| variable.starts_with('$'));
            self.counts.clear();
        }
    }

    /// The line as a pattern: its text up to the first variable, and the rest in pieces. Results belong to the
    /// `outer` regions, and other new values to the `inner` ones.
    fn captured(&mut self, line: &'a str, outer: usize, inner: usize) -> Vec<String> {
        self.depth = inner;
        let alias = alias_definition(line).map(|(name, _)| name);
        let results_end = line.find(" = ").filter(|_| line.trim_start().starts_with('%')).unwrap_or(0);
        let mut pieces = Vec::new();
        let mut done = 0;
        let mut end = line.len();
        for (token, range) in tokens(line).filter(|(token, _)| *token != Token::End) {
            let name = &line[range.clone()];
            end = range.end;
            let is_defined = alias == Some(name) && range.start == 0;
            let pattern = match self.variables.get(name) {
                Some((variable, _)) if !is_defined => format!("[[{variable}]]"),
                _ if is_defined => self.define(name, &format!("${}", &name[1..]), 0, ".+"),
                _ if token != Token::Value => continue,
                _ if range.start < results_end => {
                    self.define(name, op_name(line).rsplit('.').next().unwrap_or_default(), outer, ".*")
                }
                _ => self.define(name, "arg", inner, "[^ ,:)]+"),
            };
            pieces.push(escaped(&line[done..range.start]));
            pieces.push([&name[..1], &pattern].concat());
            done = range.end;
        }
        // The comments of the printer, such as those on predecessors, are left out.
        let end = if line[end..].trim_start().starts_with("//") { end } else { line.len() };
        pieces.push(escaped(&line[done..end]));
        pieces
    }

    /// A name that is only a number is replaced by `stem` and a count.
    fn define(&mut self, name: &'a str, stem: &str, depth: usize, regex: &str) -> String {
        let is_number = name[1..].starts_with(|c: char| c.is_ascii_digit());
        let base = if is_number || stem.starts_with('$') { stem } else { &name[1..] };
        let upper = |(at, c): (usize, char)| {
            if c.is_ascii_alphanumeric() || c == '$' && at == 0 { c.to_ascii_uppercase() } else { '_' }
        };
        let base =
            if base.is_empty() { "VAL".into() } else { String::from_iter(base.char_indices().map(upper)) };
        let mut variable = base.clone();
        while is_number && variable == base || !self.taken.insert(variable.clone()) {
            let count = self.counts.entry(base.clone()).or_default();
            variable = format!("{base}_{count}");
            *count += 1;
        }
        let pattern = format!("[[{variable}:{regex}]]");
        self.variables.insert(name, (variable, depth));
        pattern
    }
}

/// `[[` and `{{` would start a variable or a regex.
fn escaped(text: &str) -> String {
    let is_opening = |c: char| "[{".contains(c);
    let mut pattern = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_opening) {
        let (before, from) = rest.split_at(start);
        let (run, after) = from.split_at(from.find(|c| !is_opening(c)).unwrap_or(from.len()));
        pattern += before;
        if run.contains("[[") || run.contains("{{") {
            pattern += &format!("{{{{{}}}}}", String::from_iter(run.chars().flat_map(|c| ['\\', c])));
        } else {
            pattern += run;
        }
        rest = after;
    }
    pattern + rest
}
