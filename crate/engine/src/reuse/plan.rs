//! Decides which functions an edit leaves alone.

use std::ops::Range;

use irlab_syntax::{Skips, Token, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

use super::members::{Member, Program, Symbol, mentions};
use crate::source::Edit;

/// The default plan skips nothing.
#[derive(Default)]
pub struct Plan<'a> {
    earlier: Option<&'a Program>,
    /// The members that are read again, as they were.
    redone: Vec<&'a Member>,
    /// Those that are skipped, where they now stand. Neighbours form a group.
    pub groups: Vec<Vec<Member>>,
}

impl<'a> Plan<'a> {
    /// `None` if the edit goes beyond the members, as to an alias.
    pub fn after_edit(earlier: &'a Program, text: &str) -> Option<Self> {
        let edit = Edit::between(&earlier.text, text);
        let moved = |offset: usize| offset + text.len() - earlier.text.len();
        let touched = touched_members(earlier, &edit.range)?;
        let members = &earlier.members;
        let new_text =
            members[touched.start].extent.tokens.start..moved(members[touched.end - 1].extent.next);
        if !holds_only_ops(text, new_text.clone()) {
            return None;
        }

        let mut is_redone = Vec::from_iter(members.iter().map(|member| member.printed.is_none()));
        is_redone[touched.clone()].fill(true);
        add_mentioned(earlier, &mentions(&text[new_text]), &mut is_redone);

        let mut plan = Self { earlier: Some(earlier), ..Self::default() };
        for (index, member) in members.iter().enumerate() {
            let start = member.extent.tokens.start;
            if is_redone[index] {
                plan.redone.push(member);
                continue;
            }
            let member = member.moved_to(if index < touched.start { start } else { moved(start) });
            let follows_group = index > 0 && !is_redone[index - 1] && members[index - 1].extent.next == start;
            match plan.groups.last_mut() {
                Some(group) if follows_group => group.push(member),
                _ => plan.groups.push(vec![member]),
            }
        }
        (!plan.groups.is_empty()).then_some(plan)
    }

    pub fn earlier_memory(&self) -> u64 {
        self.earlier.map_or(0, |earlier| earlier.memory)
    }

    pub fn skips(&self) -> Skips {
        let range =
            |group: &Vec<Member>| group[0].extent.tokens.start..group[group.len() - 1].extent.tokens.end;
        let depth = self.groups.first().map_or(0, |group| group[0].extent.depth);
        Skips { ranges: self.groups.iter().map(range).collect(), depth }
    }

    /// Whether the skipped functions and the members that were `read` from `text` can do without each other.
    pub fn holds_for(&self, read: &[&Member], text: &str) -> bool {
        let Some(earlier) = self.earlier else { return true };
        let old = FxHashSet::from_iter(self.redone.iter().map(|member| member.declaration(&earlier.text)));
        let new = FxHashSet::from_iter(read.iter().map(|member| member.declaration(text)));
        // An op without a symbol may concern any function.
        let changed = old.symmetric_difference(&new).map(|(symbol, _)| *symbol);
        let Some(changed) = changed.collect::<Option<FxHashSet<&[u8]>>>() else { return false };
        let skipped = self.groups.iter().flatten().map(|member| &*member.symbols);
        let named = skipped.flat_map(|symbols| symbols.defined.iter().chain(&symbols.mentioned));
        let is_relied_on = named.chain(&earlier.outer_mentions).any(|symbol| changed.contains(&**symbol));
        // What is said of an unknown symbol depends on all that are known.
        !is_relied_on && unknown_symbols(read).is_subset(&unknown_symbols(&self.redone))
    }
}

/// The indices of the neighbours that hold all of `edited`.
fn touched_members(earlier: &Program, edited: &Range<usize>) -> Option<Range<usize>> {
    let members = &earlier.members;
    let mut first = members.partition_point(|member| member.extent.next < edited.start);
    let end = members.partition_point(|member| member.extent.tokens.start <= edited.end);
    let start = members.get(first)?.extent.tokens.start;
    // An op ends at the first token that it has no use for, which is that of the next.
    let is_in_first_token = !earlier.text.get(start..edited.start)?.contains([' ', '\n']);
    if is_in_first_token && first > 0 && members[first - 1].extent.next == start {
        first -= 1;
    }
    let touched = members.get(first..end)?;
    let are_neighbours = touched.windows(2).all(|pair| pair[0].extent.next == pair[1].extent.tokens.start);
    (are_neighbours && edited.end <= touched.last()?.extent.next).then_some(first..end)
}

/// Whether a part of a text defines no alias and no resource, and does not run into the token that follows.
fn holds_only_ops(text: &str, part: Range<usize>) -> bool {
    let rest = &text[part.start..];
    let mut previous = Token::End;
    for (token, range) in tokens(rest) {
        if range.start >= part.len() {
            return range.start == part.len();
        }
        match &rest[range] {
            "=" if matches!(previous, Token::Hash | Token::Bang) => return false,
            "{-#" => return false,
            _ => previous = token,
        }
    }
    part.end == text.len()
}

/// Marks all that the marked members and the `new` text mention, directly or not, since they cannot be verified
/// without it.
fn add_mentioned(earlier: &Program, new: &[Symbol], is_marked: &mut [bool]) {
    let members = &earlier.members;
    let mut unmarked = FxHashMap::default();
    let mut pending = Vec::from_iter(new.iter().chain(&earlier.outer_mentions));
    for (index, member) in members.iter().enumerate() {
        if is_marked[index] {
            pending.extend(&member.symbols.mentioned);
        } else if let Some(symbol) = &member.symbols.defined {
            unmarked.insert(symbol, index);
        }
    }
    while let Some(symbol) = pending.pop() {
        if let Some(index) = unmarked.remove(symbol) {
            is_marked[index] = true;
            pending.extend(&members[index].symbols.mentioned);
        }
    }
}

/// What these members mention and none of them defines.
fn unknown_symbols<'a>(members: &[&'a Member]) -> FxHashSet<&'a Symbol> {
    let mut unknown = FxHashSet::from_iter(members.iter().flat_map(|member| &member.symbols.mentioned));
    for symbol in members.iter().flat_map(|member| &member.symbols.defined) {
        unknown.remove(symbol);
    }
    unknown
}
