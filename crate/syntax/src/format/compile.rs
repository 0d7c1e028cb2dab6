//! Turns the text of a format into directives, with the spaces that MLIR puts between them.

use irlab_ir::{
    Arity, OPERAND_SIZES, OpDef, RESULT_SIZES, Result, Role, Slot, Spelling, bail, ensure, error, message,
};

use super::{ALL, CustomDirectives, Directive, Program, Spaced, infer};

pub const MAX_GROUP_DEPTH: usize = 16;

pub fn compile(def: &OpDef, text: &str) -> Result<Program> {
    let mut compiler = Compiler {
        def,
        rest: text,
        fields: Vec::new(),
        typed: Vec::new(),
        has_dictionary: false,
        has_all: false,
        spaces: 0,
        wants_space: true,
        after_punctuation: false,
    };
    compiler.program().map_err(|mut error| {
        error.message = message!("in the format of `{}`: {}", &*def.name, error.message.clone());
        error
    })
}

pub(super) struct Compiler<'a> {
    def: &'a OpDef,
    rest: &'a str,
    /// The fields, and the types of fields, that are written so far.
    pub fields: Vec<Slot>,
    typed: Vec<Slot>,
    has_dictionary: bool,
    has_all: bool,
    /// The spaces before the next directive.
    spaces: usize,
    pub wants_space: bool,
    pub after_punctuation: bool,
}

impl<'a> Compiler<'a> {
    fn program(&mut self) -> Result<Program> {
        let def = self.def;
        let (directives, anchor) = self.sequence(0)?;
        ensure!(self.rest.is_empty(), "unexpected `{}`", self.rest);
        ensure!(anchor.is_none(), "`^` belongs inside an optional group");
        ensure!(self.has_dictionary, "`attr-dict` is missing");
        for role in [Role::Operand, Role::Region, Role::Successor] {
            for (index, field) in def.fields(role).iter().enumerate() {
                ensure!(self.fields.contains(&Slot { role, index }), "`${}` is missing", &*field.name);
            }
        }
        let is_unwritten = |&index: &usize| {
            !self.fields.contains(&Slot { role: Role::Property, index })
                && ![OPERAND_SIZES, RESULT_SIZES].contains(&&*def.properties[index].name)
        };
        let unwritten = (0..def.properties.len()).filter(is_unwritten).collect();
        let inferences = infer::plan(def, &self.typed)?;
        Ok(Program {
            directives,
            unwritten,
            has_all: self.has_all,
            infers_from_properties: inferences.iter().any(|step| step.may_ask_properties(def)),
            inferences,
            latest_typing: Default::default(),
        })
    }

    /// The directives up to the end or a `)`, and the field that is marked with `^`.
    pub(super) fn sequence(&mut self, depth: usize) -> Result<(Vec<Spaced>, Option<Slot>)> {
        let mut directives = Vec::new();
        let mut anchor = None;
        while !self.rest.trim_start().is_empty() && !self.at(")") && !self.at("|") {
            if self.eat("`") {
                self.literal(&mut directives)?;
            } else if self.eat("(") {
                let spaces = std::mem::take(&mut self.spaces);
                directives.push((spaces, self.group(depth + 1)?));
            } else if self.eat("oilist(") {
                let clauses = self.clauses(depth + 1)?;
                directives.push(self.spaced(clauses));
            } else if self.eat("regions") {
                self.regions(&mut directives)?;
            } else if self.eat("custom<") {
                let custom = self.custom()?;
                directives.push(self.spaced(custom));
            } else {
                let slot = self.element(&mut directives)?;
                if self.eat("^") {
                    ensure!(
                        anchor.is_none() && slot.is_some(),
                        "an optional group has one `^`, after a field or its type"
                    );
                    anchor = slot;
                }
            }
        }
        self.rest = self.rest.trim_start();
        if self.spaces > 0 {
            directives.push(self.spaced(Directive::Nothing));
        }
        Ok((directives, anchor))
    }

    fn spaced(&mut self, directive: Directive) -> Spaced {
        (std::mem::take(&mut self.spaces), directive)
    }

    fn group(&mut self, depth: usize) -> Result<Directive> {
        ensure!(depth <= MAX_GROUP_DEPTH, "optional groups nest at most {} deep", MAX_GROUP_DEPTH);
        let (present, anchor) = self.sequence(depth)?;
        self.expect(")")?;
        let mut absent = Vec::new();
        if self.eat(":") {
            self.expect("(")?;
            absent = self.sequence(depth)?.0;
            self.expect(")")?;
        }
        self.expect("?")?;
        let Some(anchor) = anchor else {
            bail!("an optional group needs a `^` after the field that decides it")
        };
        ensure!(self.may_lack(anchor), "the field before `^` must be one that can be absent");
        Ok(Directive::Optional { anchor, present, absent })
    }

    pub fn may_lack(&self, slot: Slot) -> bool {
        match slot.role {
            Role::Property => self.def.properties[slot.index].may_be_omitted(),
            Role::Region => true,
            _ if slot.index == ALL => true,
            _ => self.def.field(slot).arity != Arity::One,
        }
    }

    /// All regions, with commas between them.
    fn regions(&mut self, directives: &mut Vec<Spaced>) -> Result {
        for index in 0..self.def.fields(Role::Region).len() {
            let slot = Slot { role: Role::Region, index };
            ensure!(!self.fields.contains(&slot), "a field is written twice");
            self.fields.push(slot);
            if index > 0 {
                directives.push((0, Directive::Literal(",".into())));
            }
            self.spaces = 0;
            directives.push((1, Directive::Field(slot)));
        }
        self.wants_space = true;
        self.after_punctuation = false;
        Ok(())
    }

    fn custom(&mut self) -> Result<Directive> {
        let known = self.def.interfaces.get().map_or(&[][..], |&CustomDirectives(known)| known);
        let Some((_, syntax)) = known.iter().find(|(name, _)| self.eat(name)) else {
            bail!("the op has no such custom directive: `{}`", self.rest)
        };
        self.expect(">(")?;
        while !self.eat(")") {
            let slot = self.field()?;
            ensure!(slot.role == Role::Property, "a custom directive takes only properties");
            self.fields.push(slot);
            self.eat(",");
        }
        self.wants_space = true;
        self.after_punctuation = false;
        Ok(Directive::Custom(syntax))
    }

    fn literal(&mut self, directives: &mut Vec<Spaced>) -> Result {
        let (text, rest) =
            self.rest.split_once('`').ok_or_else(|| error!("a literal lacks its closing backtick"))?;
        self.rest = rest;
        match text {
            "\\n" => directives.push(self.spaced(Directive::Newline)),
            "" | " " => {
                self.spaces += usize::from(text == " ");
                self.wants_space = false;
                self.after_punctuation = text.is_empty();
            }
            _ => {
                let (token, start, end) = crate::lexer::next(text, 0);
                let is_token = matches!(token, crate::Token::Word | crate::Token::Punctuation);
                ensure!(
                    is_token && end - start == text.len(),
                    "`{}` is neither a keyword nor punctuation",
                    text
                );
                let is_among = |set: &str| text.len() == 1 && set.contains(text);
                if self.wants_space && !is_among(if self.after_punctuation { ">)}]," } else { "<>(){}[]," }) {
                    self.spaces += 1;
                }
                directives.push(self.spaced(Directive::Literal(text.into())));
                self.wants_space = !is_among("<({[");
                self.after_punctuation = token != crate::Token::Word;
            }
        }
        Ok(())
    }

    /// Compiles a field or a directive, and gives the field that it shows.
    fn element(&mut self, directives: &mut Vec<Spaced>) -> Result<Option<Slot>> {
        let keyword = self.eat("attr-dict-with-keyword");
        if keyword || self.eat("attr-dict") {
            ensure!(!self.has_dictionary, "`attr-dict` is there twice");
            self.has_dictionary = true;
            self.after_punctuation = false;
            directives.push(self.spaced(Directive::Dictionary { keyword }));
            return Ok(None);
        }
        let (directive, slot) = self.spaced_element()?;
        let is_unwritten = |slot: Slot| {
            slot.role == Role::Property
                && matches!(self.def.properties[slot.index].rule.spelling, Spelling::Presence)
        };
        if !is_unwritten(slot) {
            self.spaces += usize::from(self.wants_space || !self.after_punctuation);
            self.wants_space = true;
            self.after_punctuation = false;
        }
        directives.push(self.spaced(directive));
        Ok(Some(slot))
    }

    fn spaced_element(&mut self) -> Result<(Directive, Slot)> {
        let is_qualified = self.eat("qualified(");
        let (directive, slot) = if self.eat("type(") {
            let slot = self.typed_field(")")?;
            (if self.has_one_place(slot) { Directive::Type(slot) } else { Directive::Types(slot) }, slot)
        } else if self.eat("mixed(") {
            let values = self.field()?;
            self.expect(",")?;
            let integers = self.field()?;
            let fits = values.role == Role::Operand && values.index != ALL && integers.role == Role::Property;
            ensure!(fits, "`mixed` takes an operand field and a property");
            self.fields.extend([values, integers]);
            self.expect(")")?;
            (Directive::DynamicIndexList(values, integers.index), integers)
        } else if self.eat("compact-type(") {
            let inputs = self.typed_field(",")?;
            let results = self.typed_field(")")?;
            let is_single =
                |slot: &Slot| slot.role == Role::Result && self.def.field(*slot).arity == Arity::One;
            let fits = inputs.role == Role::Operand && self.each_field(results, false)?.iter().all(is_single);
            ensure!(fits, "`compact-type` takes operands, and then results that are not variadic");
            let is_early = self.each_field(inputs, false)?.iter().any(|slot| !self.fields.contains(slot));
            ensure!(!is_early, "`compact-type` must come after its operands");
            (Directive::CompactSignature(inputs, results), inputs)
        } else if self.eat("functional-type(") {
            let inputs = self.typed_field(",")?;
            (Directive::Signature(inputs, self.typed_field(")")?), inputs)
        } else {
            let slot = self.field()?;
            ensure!(slot.role != Role::Result, "a result has only a type: write `type($…)`");
            for slot in self.each_field(slot, true)? {
                ensure!(!self.fields.contains(&slot), "a field is written twice");
                self.fields.push(slot);
            }
            let directive = match slot.role {
                Role::Property if is_qualified => Directive::Qualified(slot.index),
                Role::Operand if self.has_one_place(slot) => Directive::Operand(slot.index),
                _ => Directive::Field(slot),
            };
            (directive, slot)
        };
        if is_qualified {
            self.expect(")")?;
        }
        Ok((directive, slot))
    }

    /// Whether a field and all before it have one item each.
    fn has_one_place(&self, Slot { role, index }: Slot) -> bool {
        let fields = self.def.fields(role).get(..=index);
        fields.is_some_and(|fields| fields.iter().all(|field| field.arity == Arity::One))
    }

    fn typed_field(&mut self, then: &str) -> Result<Slot> {
        let slot = self.field()?;
        ensure!(matches!(slot.role, Role::Operand | Role::Result), "only operands and results have types");
        for slot in self.each_field(slot, slot.role == Role::Result)? {
            ensure!(!self.typed.contains(&slot), "a type is written twice");
            self.typed.push(slot);
        }
        self.expect(then)?;
        Ok(slot)
    }

    /// The fields that a slot stands for. If `by_count`, only the number of items says which has which.
    fn each_field(&self, slot: Slot, by_count: bool) -> Result<Vec<Slot>> {
        if slot.index != ALL {
            return Ok(vec![slot]);
        }
        let fields = self.def.fields(slot.role);
        let is_clear = !by_count || fields.iter().filter(|field| field.arity != Arity::One).count() < 2;
        ensure!(is_clear, "`{}s` cannot tell several groups apart: name each", slot.role.noun());
        Ok((0..fields.len()).map(|index| Slot { index, ..slot }).collect())
    }

    fn field(&mut self) -> Result<Slot> {
        for (keyword, role) in [("operands", Role::Operand), ("results", Role::Result)] {
            if self.eat(keyword) {
                let is_one_list = matches!(self.def.fields(role), [only] if only.arity == Arity::Many);
                self.has_all |= !is_one_list;
                return Ok(Slot { role, index: if is_one_list { 0 } else { ALL } });
            }
        }
        self.expect("$")?;
        let length =
            self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let name;
        (name, self.rest) = self.rest.split_at(length);
        self.def.slot(name).ok_or_else(|| error!("the op has no `${}`", name))
    }

    fn at(&self, text: &str) -> bool {
        self.rest.trim_start().starts_with(text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    pub fn expect(&mut self, text: &str) -> Result {
        ensure!(self.eat(text), "expected `{}` before `{}`", text, self.rest.trim_start());
        Ok(())
    }
}
