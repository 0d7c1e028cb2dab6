//! Patterns: rewrites that have a name and a law, and say why they miss.

use std::rc::Rc;

use irlab_ir::{Context, Op, Text, namespace};

use crate::Rewriter;

/// Why a pattern did not apply.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Miss(pub Text);

impl Miss {
    /// Gives this as the reason why the `ops`, which `refusal` names as `{0}` and so on, are left alone.
    pub fn explain(&self, rw: &mut Rewriter, ops: &[Op], refusal: &str) {
        rw.explain(ops, &|| [refusal, ", since ", &self.0].concat());
    }

    /// Gives this as the reason for undoing what has changed since the revision `before`, if anything.
    #[inline]
    pub(crate) fn explain_undoing(&self, rw: &mut Rewriter, before: u64) {
        if rw.revision() != before {
            rw.explain(&[], &|| self.0.to_string());
        }
    }
}

pub type Matched<T = ()> = Result<T, Miss>;

pub fn miss<T>(reason: &'static str) -> Matched<T> {
    Err(Miss(Text::Borrowed(reason)))
}

/// Misses for this reason unless the condition holds.
#[inline]
pub fn require(condition: bool, otherwise: &'static str) -> Matched {
    if condition { Ok(()) } else { miss(otherwise) }
}

pub trait OrMiss<T> {
    fn or_miss(self, reason: &'static str) -> Matched<T>;
}

impl<T> OrMiss<T> for Option<T> {
    #[inline]
    fn or_miss(self, reason: &'static str) -> Matched<T> {
        match self {
            Some(value) => Ok(value),
            None => miss(reason),
        }
    }
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Pattern {
    pub name: Text,
    /// The name of the op or the dialect that it is tried on, or the empty one for all ops.
    pub root: Text,
    /// Patterns with a higher one are tried first.
    pub benefit: u16,
    /// What it does, such as `(x - y) + y  =>  x`.
    pub law: Text,
    /// Whether MLIR has it as a fold, and so applies it in every driver.
    pub is_fold_like: bool,
    body: Body,
}

type Apply = dyn Fn(&mut Rewriter, Op) -> Matched;

#[derive(Clone)]
enum Body {
    Declared(fn(&mut Rewriter, Op) -> Matched),
    Made(Rc<Apply>),
}

impl Pattern {
    /// A pattern that is made at run time, and may carry data.
    pub fn new(
        name: impl Into<Text>,
        root: impl Into<Text>,
        law: impl Into<Text>,
        body: impl Fn(&mut Rewriter, Op) -> Matched + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            root: root.into(),
            benefit: 1,
            law: law.into(),
            is_fold_like: false,
            body: Body::Made(Rc::new(body)),
        }
    }

    #[doc(hidden)]
    pub const fn declared(
        (name, law, benefit, is_fold_like): (&'static str, &'static str, u16, bool),
        root: &'static str,
        body: fn(&mut Rewriter, Op) -> Matched,
    ) -> Self {
        let name = Text::Borrowed(name);
        let root = Text::Borrowed(root);
        let law = Text::Borrowed(law.trim_ascii());
        Self { name, root, benefit, law, is_fold_like, body: Body::Declared(body) }
    }

    /// The pattern by itself, for a driver that has opened its transaction.
    pub(crate) fn run(&self, rw: &mut Rewriter, op: Op) -> Matched {
        match &self.body {
            Body::Declared(body) => body(rw, op),
            Body::Made(body) => body(rw, op),
        }
    }

    /// Tries the pattern on an op that it is rooted at. If it misses, it has changed nothing.
    pub fn apply(&self, rw: &mut Rewriter, op: Op) -> Matched {
        rw.focus(op);
        rw.lawful_transaction(&self.name, &self.law, |rw| {
            let before = rw.revision();
            self.run(rw, op).inspect_err(|why| why.explain_undoing(rw, before))?;
            require(rw.revision() != before, "there is nothing to change")
        })
    }
}

/// Declares patterns, and lists them in order as `PATTERNS`.
///
/// Each is a function whose name is the pattern's, whose doc comment is its law, and whose second
/// parameter's type is its root. These may follow the law, in this order:
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[roots(A, B)]` | The ops to try it on, if it takes a family or any op |
/// | `#[benefit(2)]` | It is tried before those with a lower one; the default is 1 |
/// | `#[fold_like]` | See [`Pattern::is_fold_like`] |
/// | `#[export(NAME)]` | Also makes it a constant, for a pass that applies it by itself |
///
/// Call the macro with parentheses, so that rustfmt reaches inside.
#[macro_export]
macro_rules! patterns {
    ($(
        $(#[doc = $law:literal])+
        $(#[roots($($roots:ty),+ $(,)?)])?
        $(#[benefit($benefit:literal)])?
        $(#[fold_like $($fold_like:lifetime)?])?
        $(#[export($export:ident)])?
        fn $name:ident($rw:ident: &mut $rewriter:ty, $op:ident: $root:ty $(,)?) -> $matched:ty $body:block
    )*) => {
        $(
            $(#[doc = $law])+
            fn $name($rw: &mut $rewriter, $op: $root) -> $matched $body

            $crate::patterns!(@export [$($export)?] $(#[doc = $law])+ {
                $crate::patterns!(@one $name, [$($law),+], [$($benefit)?], [$(true $($fold_like)?)?], $root $(, $($roots),+)?)
            });
        )*

        #[allow(dead_code)]
        pub const PATTERNS: &[&[$crate::Pattern]] = &[$(
            $crate::patterns!(@one $name, [$($law),+], [$($benefit)?], [$(true $($fold_like)?)?], $root $(, $($roots),+)?)
        ),*];
    };
    (@export [] $($ignored:tt)*) => {};
    (@export [$export:ident] $(#[doc = $law:literal])+ { $patterns:expr }) => {
        $(#[doc = $law])+
        pub const $export: &[$crate::Pattern] = $patterns;
    };
    (@one $name:ident, [$($law:literal),+], [$($benefit:literal)?], [$($fold_like:literal)?], $($roots:ty),+) => {{
        const FACTS: (&str, &str, u16, bool) =
            (stringify!($name), concat!($($law),+), [$($benefit,)? 1][0], [$($fold_like,)? false][0]);
        fn body(rw: &mut $crate::Rewriter, op: $crate::__ir::Op) -> $crate::Matched {
            $name(rw, $crate::__ir::View::wrap(op))
        }
        $crate::patterns!(@each FACTS, body, $($roots),+)
    }};
    (@each $facts:ident, $body:ident, $root:ty) => { $crate::patterns!(@each $facts, $body, $root, $root) };
    (@each $facts:ident, $body:ident, $view:ty, $($root:ty),+) => {
        &[$($crate::Pattern::declared($facts, <$root as $crate::__ir::TypedOp>::NAME, $body)),+]
    };
}

/// The interface of a dialect that has canonical patterns: the `PATTERNS` of each of its modules.
/// They may be rooted at ops of other dialects.
pub struct CanonicalPatterns(pub &'static [&'static [&'static [Pattern]]]);

/// The interface of a dialect that holds canonical patterns which were made at run time.
pub struct LoadedPatterns(pub Vec<Pattern>);

/// Patterns by root, each root's by falling benefit and otherwise in the order given.
#[derive(Default)]
pub struct PatternSet {
    by_root: rustc_hash::FxHashMap<Text, Vec<Pattern>>,
    for_all: Vec<Pattern>,
}

impl PatternSet {
    pub fn add(&mut self, pattern: Pattern) {
        let join = |rivals: &mut Vec<Pattern>| {
            rivals.insert(rivals.partition_point(|rival| rival.benefit >= pattern.benefit), pattern.clone());
        };
        let root = &*pattern.root;
        if root.is_empty() {
            for rivals in self.by_root.values_mut() {
                join(rivals);
            }
            join(&mut self.for_all);
            return;
        }
        if !self.by_root.contains_key(root) {
            self.by_root.insert(pattern.root.clone(), self.rooted_at(root).to_vec());
        }
        if root.contains('.') {
            if let Some(rivals) = self.by_root.get_mut(root) {
                join(rivals);
            }
            return;
        }
        for (_, rivals) in self.by_root.iter_mut().filter(|(name, _)| namespace(name) == root) {
            join(rivals);
        }
    }

    pub fn rooted_at(&self, op_name: &str) -> &[Pattern] {
        self.by_root.get(op_name).or_else(|| self.by_root.get(namespace(op_name))).unwrap_or(&self.for_all)
    }

    /// The canonical patterns of all dialects, by the names of those, whichever are loaded.
    pub fn canonical(cx: &Context) -> impl Iterator<Item = &Pattern> {
        let mut dialects = Vec::from_iter(cx.dialects());
        dialects.sort_by_cached_key(|dialect| &dialect.name);
        let tables = dialects.into_iter().filter_map(|dialect| dialect.interfaces.get::<CanonicalPatterns>());
        let loaded = cx.dialects().filter_map(|dialect| dialect.interfaces.get::<LoadedPatterns>());
        tables
            .flat_map(|table| table.0)
            .copied()
            .flatten()
            .copied()
            .flatten()
            .chain(loaded.flat_map(|patterns| &patterns.0))
    }

    /// The canonical patterns that are [like folds](Pattern::is_fold_like).
    pub fn fold_like(cx: &Context) -> impl Iterator<Item = Pattern> {
        Self::canonical(cx).filter(|pattern| pattern.is_fold_like).cloned()
    }

    /// The set of the `PATTERNS` of some modules.
    pub fn of(tables: &[&[&[Pattern]]]) -> Self {
        tables.iter().copied().flatten().copied().flatten().cloned().collect()
    }
}

impl FromIterator<Pattern> for PatternSet {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut set = Self::default();
        for pattern in patterns {
            set.add(pattern);
        }
        set
    }
}
