use irlab_ir::{Ir, Op, OpDef, Text};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Legality {
    Legal,
    /// Legal, and so is all inside it.
    RecursivelyLegal,
    Illegal,
}

type Judge = Box<dyn Fn(&Ir, Op) -> Option<Legality>>;

/// Which ops may remain after a conversion. What is said of an op counts before what is said of its
/// dialect, and that before what is said of all others.
#[derive(Default)]
pub struct Target {
    by_name: FxHashMap<Text, Judge>,
    others: Option<Judge>,
}

impl Target {
    /// Says the same of each of these ops and dialects.
    pub fn with<N: Into<Text>>(self, legality: Legality, names: impl IntoIterator<Item = N>) -> Self {
        names.into_iter().fold(self, |target, name| target.with_condition(name, move |_, _| Some(legality)))
    }

    /// Has a function judge each op of this name or dialect. It may leave one to the next rule.
    pub fn with_condition(
        mut self,
        name: impl Into<Text>,
        judge: impl Fn(&Ir, Op) -> Option<Legality> + 'static,
    ) -> Self {
        self.by_name.insert(name.into(), Box::new(judge));
        self
    }

    pub fn with_others(self, legality: Legality) -> Self {
        self.with_other_condition(move |_, _| Some(legality))
    }

    /// Has a function judge each op of which nothing else is said.
    pub fn with_other_condition(self, judge: impl Fn(&Ir, Op) -> Option<Legality> + 'static) -> Self {
        Self { others: Some(Box::new(judge)), ..self }
    }

    /// `None` if nothing is said of the op: it is converted if it can be, but a partial conversion
    /// does not insist.
    pub fn legality(&self, ir: &Ir, op: Op) -> Option<Legality> {
        self.judges(op.def(ir)).legality(ir, op)
    }

    pub(super) fn judges(&self, def: &OpDef) -> Judges<'_> {
        Judges([self.by_name.get(&*def.name), self.by_name.get(def.dialect()), self.others.as_ref()])
    }
}

/// What a target has to say of one kind of op.
#[derive(Clone, Copy)]
pub(super) struct Judges<'a>([Option<&'a Judge>; 3]);

impl Judges<'_> {
    pub fn legality(&self, ir: &Ir, op: Op) -> Option<Legality> {
        self.0.iter().flatten().find_map(|judge| judge(ir, op))
    }
}
