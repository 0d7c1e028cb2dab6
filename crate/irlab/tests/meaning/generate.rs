//! Writes random functions from templates.
//!
//! In a template, `$kind` is some value of that kind, and `+kind` defines one. `...` is a few more statements, and
//! what is defined between `<<` and `>>` is not seen outside. `[a|b]` is one of its parts, with `~` for a space. `#` is a
//! number that no other statement has.

use fastrand::Rng;

/// The kind of its result, if it has one, and a template.
pub type Statement = (&'static str, &'static str);

pub struct Writer {
    rng: Rng,
    statements: &'static [Statement],
    /// The kind and the number of each value in scope.
    values: Vec<(String, usize)>,
    scopes: Vec<usize>,
    count: usize,
    /// The most statements that `...` stands for, outside all regions.
    length: usize,
}

impl Writer {
    pub fn new(seed: u64, statements: &'static [Statement], length: usize) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            statements,
            values: Vec::new(),
            scopes: Vec::new(),
            count: 0,
            length,
        }
    }

    pub fn write(&mut self, template: &str) -> String {
        self.count += 1;
        let template = template.replace('#', &self.count.to_string());
        let mut text = String::new();
        for word in template.split(' ') {
            text += &self.word(word);
            text.push(' ');
        }
        text
    }

    fn word(&mut self, word: &str) -> String {
        if let Some(choices) =
            word.strip_prefix('[').and_then(|word| word.strip_suffix(']')).filter(|it| it.contains('|'))
        {
            return self.rng.choice(Vec::from_iter(choices.split('|'))).unwrap().replace('~', " ");
        }
        match word.split_at(word.len().min(1)) {
            ("$", kind) => self.pick(kind),
            ("+", kind) if !kind.is_empty() => self.define(kind),
            ("<", "<") => {
                self.scopes.push(self.values.len());
                String::new()
            }
            (">", ">") => {
                self.values.truncate(self.scopes.pop().unwrap());
                String::new()
            }
            (".", "..") => {
                let most = if self.scopes.len() == 1 { self.length } else { 3 };
                String::from_iter((0..self.rng.usize(most / 2..=most)).map(|_| self.statement()))
            }
            _ => word.into(),
        }
    }

    /// The latest values are picked most often, so that ops form chains.
    fn pick(&mut self, kind: &str) -> String {
        let fitting = Vec::from_iter(self.values.iter().filter(|(other, _)| other.starts_with(kind)));
        let first = if self.rng.bool() { fitting.len() - 1 } else { 0 };
        format!("%v{}", fitting[self.rng.usize(first..fitting.len())].1)
    }

    fn define(&mut self, kind: &str) -> String {
        self.count += 1;
        self.values.push((kind.into(), self.count));
        format!("%v{}", self.count)
    }

    fn statement(&mut self) -> String {
        let is_deep = self.scopes.len() > 2;
        let fitting = Vec::from_iter(
            self.statements.iter().filter(|(_, template)| !is_deep || !template.contains("...")),
        );
        let (kinds, template) = self.rng.choice(fitting).unwrap();
        let op = self.write(template);
        let results = Vec::from_iter(kinds.split_whitespace().map(|kind| self.define(kind)));
        if results.is_empty() { format!("\n{op}\n") } else { format!("\n{} = {op}\n", results.join(", ")) }
    }
}
