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
        self.map_or_else(|| miss(reason), Ok)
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
            body: Body::Made(Rc::new(body)),
        }
    }

    #[doc(hidden)]
    pub const fn declared(
        (name, law, benefit): (&'static str, &'static str, u16),
        root: &'static str,
        body: fn(&mut Rewriter, Op) -> Matched,
    ) -> Self {
        let (name, root, law) =
            (Text::Borrowed(name), Text::Borrowed(root), Text::Borrowed(law.trim_ascii()));
        Self { name, root, benefit, law, body: Body::Declared(body) }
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
/// parameter's type is its root. After the law, `#[roots(A, B)]` gives the ops for one that takes a
/// family or any op, and `#[benefit(2)]` puts one before others. Call the macro with parentheses, so
/// that rustfmt reaches inside.
#[macro_export]
macro_rules! patterns {
    ($(
        $(#[doc = $law:literal])+
        $(#[roots($($roots:ty),+ $(,)?)])?
        $(#[benefit($benefit:literal)])?
        fn $name:ident($rw:ident: &mut $rewriter:ty, $op:ident: $root:ty $(,)?) -> $matched:ty $body:block
    )*) => {
        $($(#[doc = $law])+ fn $name($rw: &mut $rewriter, $op: $root) -> $matched $body)*

        pub const PATTERNS: &[&[$crate::Pattern]] = &[$({
            const FACTS: (&str, &str, u16) = (stringify!($name), concat!($($law),+), [$($benefit,)? 1][0]);
            fn body(rw: &mut $crate::Rewriter, op: $crate::__ir::Op) -> $crate::Matched {
                $name(rw, $crate::__ir::View::wrap(op))
            }
            $crate::patterns!(@each FACTS, body, $root $(, $($roots),+)?)
        }),*];
    };
    (@each $facts:ident, $body:ident, $root:ty) => { $crate::patterns!(@each $facts, $body, $root, $root) };
    (@each $facts:ident, $body:ident, $view:ty, $($root:ty),+) => {
        &[$($crate::Pattern::declared($facts, <$root as $crate::__ir::TypedOp>::NAME, $body)),+]
    };
}

/// The interface of a dialect that has canonical patterns: the `PATTERNS` of each of its modules.
/// They may be rooted at ops of other dialects.
pub struct CanonicalPatterns(pub &'static [&'static [&'static [Pattern]]]);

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
            return self.by_root.values_mut().chain([&mut self.for_all]).for_each(join);
        }
        if !self.by_root.contains_key(root) {
            self.by_root.insert(pattern.root.clone(), self.rooted_at(root).to_vec());
        }
        if root.contains('.') {
            return self.by_root.get_mut(root).into_iter().for_each(join);
        }
        self.by_root
            .iter_mut()
            .filter(|(name, _)| namespace(name) == root)
            .for_each(|(_, rivals)| join(rivals));
    }

    pub fn rooted_at(&self, op_name: &str) -> &[Pattern] {
        self.by_root.get(op_name).or_else(|| self.by_root.get(namespace(op_name))).unwrap_or(&self.for_all)
    }

    /// The canonical patterns of all dialects, in the order of registration, whichever are loaded.
    pub fn canonical(cx: &Context) -> impl Iterator<Item = &'static Pattern> {
        let tables = cx.dialects().filter_map(|dialect| dialect.interfaces.get::<CanonicalPatterns>());
        tables.flat_map(|table| table.0).copied().flatten().copied().flatten()
    }

    /// The set of the `PATTERNS` of some modules.
    pub fn of(tables: &[&[&[Pattern]]]) -> Self {
        tables.iter().copied().flatten().copied().flatten().cloned().collect()
    }
}

impl FromIterator<Pattern> for PatternSet {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut set = Self::default();
        patterns.into_iter().for_each(|pattern| set.add(pattern));
        set
    }
}
