//! How many ops there are of each kind, and how a pass changed that.

use rustc_hash::FxHashMap;

records! {
    pub struct Count {
        op: String,
        before: usize,
        after: usize,
    }
}

pub(crate) type Census = FxHashMap<String, usize>;

/// Counts an op, unless it has no name that text could spell.
pub(crate) fn add(census: &mut Census, name: &str) {
    if name.is_empty() || name.starts_with('\0') {
        return;
    }
    match census.get_mut(name) {
        Some(count) => *count += 1,
        None => {
            census.insert(name.into(), 1);
        }
    }
}

/// The kinds whose number has changed, by name.
pub(crate) fn differences(before: &Census, after: &Census) -> Vec<Count> {
    let mut counts = Vec::new();
    for op in before.keys().chain(after.keys().filter(|op| !before.contains_key(*op))) {
        let [before, after] = [before, after].map(|census| census.get(op).copied().unwrap_or(0));
        if before != after {
            counts.push(Count { op: op.clone(), before, after });
        }
    }
    counts.sort_by(|a, b| a.op.cmp(&b.op));
    counts
}
