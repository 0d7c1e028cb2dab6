//! `oilist`: clauses that start with a keyword, of which each may be left out, and which are read in any order.

use irlab_ir::{Result, bail, ensure};

use super::compile::{Compiler, MAX_GROUP_DEPTH};
use super::{Clause, Directive};

impl Compiler<'_> {
    pub(super) fn clauses(&mut self, depth: usize) -> Result<Directive> {
        ensure!(depth <= MAX_GROUP_DEPTH, "an `oilist` nests at most {} deep", MAX_GROUP_DEPTH);
        let mut clauses: Vec<Clause> = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            let clause = self.clause(depth)?;
            let is_new = clauses.iter().all(|other| other.keyword != clause.keyword);
            ensure!(is_new, "two clauses start with `{}`", &*clause.keyword);
            clauses.push(clause);
        }
        self.expect(")")?;
        self.follow_anything();
        Ok(Directive::Clauses(clauses))
    }

    fn clause(&mut self, depth: usize) -> Result<Clause> {
        self.follow_anything();
        let earlier = self.fields.len();
        let (directives, _) = self.sequence(depth)?;
        let Some((_, Directive::Literal(keyword))) = directives.first() else {
            bail!("each clause of an `oilist` must start with a keyword")
        };
        let fields = self.fields[earlier..].to_vec();
        ensure!(
            !fields.is_empty() && fields.iter().all(|&field| self.may_lack(field)),
            "the clause `{}` needs a field, and only such as can be absent",
            &**keyword
        );
        Ok(Clause { keyword: keyword.clone(), fields, directives })
    }

    /// What was printed last is not known, so the next directive needs its space.
    fn follow_anything(&mut self) {
        self.wants_space = true;
        self.after_punctuation = false;
    }
}
