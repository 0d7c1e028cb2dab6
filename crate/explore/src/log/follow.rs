//! Goes through the dumps of a log, keeps the latest text of each symbol, and finds what each pass did.

use std::rc::Rc;

use irlab_engine::split::Dump;

use super::outline::{Item, Path};

/// One run of a pass on one op.
#[derive(Default)]
pub(super) struct Row {
    /// Such as `Canonicalizer (canonicalize)`.
    pub pass: String,
    pub symbol: Option<String>,
    /// Where its first dump starts in the log.
    pub offset: usize,
    pub has_failed: bool,
    /// What the pass was given, as far as the log shows it.
    pub before: Option<Rc<Item>>,
    /// What it gave, as far as the log shows it.
    pub after: Option<Rc<Item>>,
    /// Whether only some functions of its module are known on both sides.
    pub is_partial: bool,
}

/// An item in one of the trees that are known.
#[derive(Clone, PartialEq)]
struct Place {
    tree: usize,
    path: Path,
}

impl Place {
    /// The path from `outer` on, if this is inside it or the same.
    fn inside(&self, outer: &Self) -> Option<&[(String, usize)]> {
        self.path.strip_prefix(&outer.path[..]).filter(|_| self.tree == outer.tree)
    }
}

/// A pass whose "Before" dump has come, and whose result has not.
struct Pending {
    row: usize,
    place: Place,
    /// The parts of its result that the dumps before later passes on functions have shown.
    pieces: Vec<(Path, Rc<Item>)>,
}

#[derive(Default)]
struct Follower {
    rows: Vec<Row>,
    /// The latest text of all that was dumped. A function is a tree of its own until its module is dumped.
    trees: Vec<Option<Rc<Item>>>,
    pending: Vec<Pending>,
    /// Where the latest dumps went, the latest last.
    recent: Vec<Place>,
}

/// How many dumps back it is remembered which of two like functions had its turn.
const MAX_RECENT: usize = 64;

pub(super) fn rows(text: &str, dumps: &[Dump]) -> Vec<Row> {
    let mut follower = Follower::default();
    for dump in dumps {
        follower.take(dump, Item::read(&text[dump.range.clone()]));
    }
    for pending in std::mem::take(&mut follower.pending) {
        follower.settle(pending, None);
    }
    follower.rows
}

impl Follower {
    fn take(&mut self, dump: &Dump, item: Rc<Item>) {
        let (when, title) = dump.title.split_once(' ').unwrap_or_default();
        // With `--mlir-print-ir-module-scope`, the title ends in `('func.func' operation: @name)`.
        let (title, scope) = title.split_once(" ('").unwrap_or((title, ""));
        let symbol = match scope {
            "" => item.symbol.clone(),
            _ => scope.split_once(": ").map(|(_, name)| name.trim_end_matches(')').into()),
        };
        let pass = title.replacen(" Failed", "", 1);
        let has_failed = pass != title;
        let is_before = when == "Before";

        let place = self.place_for(&item);
        let known = self.trees[place.tree].as_ref().and_then(|tree| tree.get(&place.path));
        let earlier = self.adopt_functions(&place, &item, known.as_ref());
        self.trees[place.tree] = Some(match &self.trees[place.tree] {
            Some(tree) => tree.with(&place.path, Rc::clone(&item)),
            None => Rc::clone(&item),
        });

        let mut own = None;
        for mut pending in std::mem::take(&mut self.pending) {
            if let Some(path) = pending.place.inside(&place) {
                if !is_before && path.is_empty() && self.rows[pending.row].pass == pass {
                    own = Some(pending.row);
                } else {
                    // After another pass, the text holds the work of both.
                    let result = item.get(path).filter(|_| is_before);
                    self.settle(pending, result);
                }
                continue;
            }
            if let Some(path) = place.inside(&pending.place).filter(|_| is_before)
                && pending.pieces.iter().all(|(seen, _)| !path.starts_with(seen))
            {
                pending.pieces.push((path.to_vec(), Rc::clone(&item)));
            }
            self.pending.push(pending);
        }

        let offset = dump.range.start;
        let row = Row { pass, symbol, offset, has_failed, before: None, after: None, is_partial: false };
        if is_before {
            if self.rows.is_empty() {
                let after = Some(Rc::clone(&item));
                self.rows.push(Row {
                    pass: "Start of the log".into(),
                    symbol: item.symbol.clone(),
                    offset,
                    after,
                    ..Row::default()
                });
            }
            self.pending.push(Pending { row: self.rows.len(), place, pieces: Vec::new() });
            self.rows.push(Row { before: Some(item), ..row });
        } else if let Some(own) = own {
            self.rows[own].after = Some(item);
            self.rows[own].has_failed = has_failed;
        } else {
            let is_partial = known.is_none() && earlier.is_some();
            self.rows.push(Row { before: earlier, after: Some(item), is_partial, ..row });
        }
    }

    /// Where the op of a dump was seen before, or else where it belongs.
    fn place_for(&mut self, item: &Rc<Item>) -> Place {
        let trees = || self.trees.iter().enumerate().filter_map(|(at, tree)| Some((at, tree.as_ref()?)));
        let mut found = Vec::new();
        for (tree, root) in trees() {
            found.extend(root.namesakes(item).into_iter().map(|(path, old)| (Place { tree, path }, old)));
        }
        if found.len() > 1 {
            let turn = |place: &Place| self.recent.iter().rposition(|other| other == place);
            found.sort_by_cached_key(|(place, old)| (std::cmp::Reverse(old.likeness(item)), turn(place)));
        }
        let module = trees().rfind(|(_, root)| root.is_module()).filter(|_| !item.is_module());
        let place = match (found.into_iter().next(), module) {
            (Some((place, _)), _) => place,
            (None, Some((tree, _))) => Place { tree, path: vec![(item.name().into(), 0)] },
            (None, None) => {
                self.trees.push(None);
                Place { tree: self.trees.len() - 1, path: Path::new() }
            }
        };
        if self.recent.len() == MAX_RECENT {
            self.recent.remove(0);
        }
        self.recent.push(place.clone());
        place
    }

    /// Moves what was dumped by itself into the module that turns out to hold it. Gives that module as it
    /// was: `known` with those parts, or else the dump with them.
    fn adopt_functions(
        &mut self,
        place: &Place,
        item: &Rc<Item>,
        known: Option<&Rc<Item>>,
    ) -> Option<Rc<Item>> {
        let mut earlier = known.cloned();
        if !item.is_module() {
            return earlier;
        }
        for tree in (0..self.trees.len()).filter(|&tree| tree != place.tree) {
            let Some(loose) = self.trees[tree].clone() else { continue };
            let found = item.namesakes(&loose).into_iter().filter(|(path, _)| !path.is_empty());
            let Some((path, _)) = found.max_by_key(|(_, new)| new.likeness(&loose)) else { continue };
            self.trees[tree] = None;
            earlier = Some(earlier.as_ref().unwrap_or(item).with(&path, loose));
            for pending in self.pending.iter_mut().filter(|pending| pending.place.tree == tree) {
                let path = [&place.path[..], &path, &pending.place.path].concat();
                pending.place = Place { tree: place.tree, path };
            }
        }
        earlier
    }

    /// Gives a pass its result. Later passes may have changed those parts of `next` that have pieces.
    fn settle(&mut self, pending: Pending, next: Option<Rc<Item>>) {
        let row = &mut self.rows[pending.row];
        row.is_partial = next.is_none() && !pending.pieces.is_empty();
        let whole = if row.is_partial { row.before.clone() } else { next };
        let pieces = pending.pieces.into_iter().rev();
        row.after = whole.map(|whole| pieces.fold(whole, |whole, (path, piece)| whole.with(&path, piece)));
    }
}
