//! Pairs the lines of two printed texts that stand for the same op.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{self, Definition, Line, Mention, hash};

/// Two lines, one of each text.
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
    /// The values that the old line used, where the new one uses others.
    pub replaced: Vec<String>,
}

/// For each line, what it must share with its partner. One that has nothing sits this round out.
type Keys = Vec<Option<u64>>;

/// For texts in which a value keeps its name.
pub(super) fn by_name(old_texts: &[&str], new_texts: &[&str]) -> Vec<Pair> {
    let old = lines::read(old_texts);
    let new = lines::read(new_texts);
    let whole = |lines: &[Line]| named_keys(lines, |_, _| true);
    let results = |lines: &[Line]| named_keys(lines, |here, definition| definition == Some(here));
    let rounds = [(whole(&old), whole(&new)), (results(&old), results(&new))];
    let pair = |(old_at, new_at): (usize, usize)| {
        let mentions = old[old_at].mentions.iter().zip(&new[new_at].mentions);
        let replaced = mentions.filter(|(was, is)| was.name != is.name).map(|(was, _)| was.name.into());
        Pair { old: old_at, new: new_at, replaced: replaced.collect() }
    };
    align(&rounds, 0..old.len(), 0..new.len()).into_iter().map(pair).collect()
}

fn named_keys(lines: &[Line], counts: fn(Definition, Option<Definition>) -> bool) -> Keys {
    let key = |(index, line): (usize, &Line)| {
        let mentions = line.mentions.iter().enumerate();
        let counted = mentions.filter(|(position, mention)| counts((index, *position), mention.definition));
        Some(hash((line.shape, Vec::from_iter(counted.map(|(_, mention)| mention.name)))))
    };
    lines.iter().enumerate().map(key).collect()
}

/// For texts whose values were numbered anew. Many lines then look alike, and are told apart by where
/// their operands come from. How far to follow that depends on the change, so each depth is tried.
pub(super) fn by_structure(old_texts: &[&str], new_texts: &[&str]) -> Vec<Pair> {
    let old = lines::read(old_texts);
    let new = lines::read(new_texts);
    let shapes = |lines: &[Line]| Keys::from_iter(lines.iter().map(|line| Some(line.shape)));
    let rounds = [
        (source_keys(&old, true), source_keys(&new, true)),
        (source_keys(&old, false), source_keys(&new, false)),
        (shapes(&old), shapes(&new)),
    ];
    let attempts = (0..rounds.len()).map(|first| align(&rounds[first..], 0..old.len(), 0..new.len()));
    let merit =
        |pairs: &Vec<Pair>| pairs.iter().map(|pair| 1 + usize::from(pair.replaced.is_empty())).sum::<usize>();
    attempts
        .rev()
        .map(|pairs| follow_values(&old, &new, follow_users(&old, &new, pairs)))
        .max_by_key(merit)
        .unwrap_or_default()
}

/// The shape of each line with those of the lines that define its operands, and if `is_deep`, theirs.
fn source_keys(lines: &[Line], is_deep: bool) -> Keys {
    let mut keys = Keys::new();
    for line in lines {
        let source = |(at, position): Definition| {
            let deep = keys.get(at).copied().flatten().filter(|_| is_deep);
            (deep.unwrap_or(lines[at].shape), position)
        };
        let sources = Vec::from_iter(line.mentions.iter().map(|mention| mention.definition.map(source)));
        // A line such as `}` would pair with any other, however far away.
        keys.push((!sources.is_empty()).then(|| hash((line.shape, sources))));
    }
    keys
}

/// Pairs what the first round finds equal, and leaves the lines between those to the later rounds.
fn align(rounds: &[(Keys, Keys)], old: Range<usize>, new: Range<usize>) -> Vec<(usize, usize)> {
    let Some(((old_keys, new_keys), later)) = rounds.split_first() else { return Vec::new() };
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let old_lines = Vec::from_iter(old.clone().filter(|&at| old_keys[at].is_some()));
    let new_lines = Vec::from_iter(new.clone().filter(|&at| new_keys[at].is_some()));
    let mut input = InternedInput::default();
    input.update_before(old_lines.iter().map(|&at| old_keys[at]));
    input.update_after(new_lines.iter().map(|&at| new_keys[at]));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let old_kept = (0..).zip(old_lines).filter(|&(index, _)| !diff.is_removed(index)).map(|(_, at)| at);
    let new_kept = (0..).zip(new_lines).filter(|&(index, _)| !diff.is_added(index)).map(|(_, at)| at);

    let mut pairs = Vec::new();
    let mut next = (old.start, new.start);
    for (old_at, new_at) in old_kept.zip(new_kept) {
        pairs.extend(align(later, next.0..old_at, next.1..new_at));
        pairs.push((old_at, new_at));
        next = (old_at + 1, new_at + 1);
    }
    pairs.extend(align(later, next.0..old.end, next.1..new.end));
    pairs
}

/// Where a line could as well pair with a like neighbour of its partner, lets its users and operands decide.
fn follow_users(old: &[Line], new: &[Line], mut pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    // For each line, the pairs of definitions with it that later pairs use in the same place.
    let mut by_old: FxHashMap<usize, FxHashMap<(usize, usize), usize>> = FxHashMap::default();
    let mut by_new = by_old.clone();
    for at in (0..pairs.len()).rev() {
        let own = pairs[at];
        let start = pairs[..at].last().map_or((0, 0), |earlier| (earlier.0 + 1, earlier.1 + 1));
        let end = pairs.get(at + 1).copied().unwrap_or((old.len(), new.len()));
        let fits = |(pair, _): &((usize, usize), usize)| {
            (start.0..end.0).contains(&pair.0)
                && (start.1..end.1).contains(&pair.1)
                && old[pair.0].shape == new[pair.1].shape
        };
        let votes = by_old.remove(&own.0).into_iter().chain(by_new.remove(&own.1)).flatten();
        let merit = |&(pair, votes): &((usize, usize), usize)| {
            let source =
                |lines: &[Line], mention: &Mention| mention.definition.map(|(at, _)| lines[at].shape);
            let operands = old[pair.0].mentions.iter().zip(&new[pair.1].mentions);
            let alike = operands.filter(|(was, is)| source(old, was) == source(new, is)).count();
            (votes + alike, pair == own, pair)
        };
        pairs[at] = votes.filter(fits).chain([(own, 0)]).max_by_key(merit).map_or(own, |(pair, _)| pair);
        for (was, is) in old[pairs[at].0].mentions.iter().zip(&new[pairs[at].1].mentions) {
            if let Some(((from, _), (to, _))) = was.definition.zip(is.definition) {
                *by_old.entry(from).or_default().entry((from, to)).or_default() += 1;
                *by_new.entry(to).or_default().entry((from, to)).or_default() += 1;
            }
        }
    }
    pairs
}

/// Finds the operands of paired lines that are not the same value in both.
fn follow_values(old: &[Line], new: &[Line], pairs: Vec<(usize, usize)>) -> Vec<Pair> {
    let partners: FxHashMap<usize, usize> = pairs.iter().copied().collect();
    let paired: FxHashSet<usize> = partners.values().copied().collect();
    // A value whose own line has changed goes on as the first new value that takes its place.
    let mut successors: FxHashMap<Definition, Definition> = FxHashMap::default();
    let mut follow = |(old_at, new_at): (usize, usize)| {
        let mut replaced = Vec::new();
        for (was, is) in old[old_at].mentions.iter().zip(&new[new_at].mentions) {
            let is_same = match (was.definition, is.definition) {
                (Some(from), Some(to)) => match partners.get(&from.0) {
                    Some(&partner) => (partner, from.1) == to,
                    None => !paired.contains(&to.0) && *successors.entry(from).or_insert(to) == to,
                },
                _ => was.name == is.name,
            };
            if !is_same {
                replaced.push(was.name.into());
            }
        }
        Pair { old: old_at, new: new_at, replaced }
    };
    pairs.into_iter().map(&mut follow).collect()
}
