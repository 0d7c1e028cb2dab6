//! What is kept of a program: for each op directly in its root, where it stands, what it names and how it prints.

use std::rc::Rc;

use irlab_ir::builtin::SymbolRefAttr;
use irlab_ir::{Attr, Ir, Op, VerifySymbolUses};
use irlab_kit::function::IsFunction;
use irlab_syntax::{Excerpt, Extent, Token, tokens, unescape};

pub type Symbol = Box<[u8]>;

pub struct Program {
    pub text: String,
    pub members: Vec<Member>,
    /// The symbols that the text between the members mentions, as an alias may.
    pub outer_mentions: Vec<Symbol>,
    /// How much memory all the runs that it comes from have counted. A cold run would need no more.
    pub memory: u64,
}

#[derive(Clone)]
pub struct Member {
    pub extent: Extent,
    pub symbols: Rc<Symbols>,
    /// Whether it is a function of which the text shows all that it depends on.
    pub can_be_skipped: bool,
    /// A member that has none is processed every time.
    pub printed: Option<Rc<Excerpt>>,
}

pub struct Symbols {
    pub defined: Option<Symbol>,
    pub mentioned: Vec<Symbol>,
}

impl Program {
    pub fn new(text: &str, members: Vec<Member>, memory: u64) -> Self {
        let mut outer_mentions = Vec::new();
        let mut done = 0;
        for Member { extent, .. } in &members {
            outer_mentions.extend(mentions(&text[done..extent.tokens.start]));
            done = extent.next;
        }
        outer_mentions.extend(mentions(&text[done..]));
        Self { text: text.into(), members, outer_mentions, memory }
    }
}

impl Member {
    /// For an op that was just read from `text`.
    pub fn new(ir: &Ir, op: Op, mut extent: Extent, text: &str) -> Self {
        // Other ops see nothing of what is inside a function.
        let is_function = op.interface::<IsFunction>(ir).is_some();
        if !is_function {
            extent.body = extent.tokens.end..extent.tokens.end;
        }
        let symbols = Symbols {
            defined: op.symbol_name(ir).map(|name| name.bytes(ir).into()),
            mentioned: mentions(&text[extent.tokens.clone()]),
        };
        let can_be_skipped = is_function && !has_hidden_uses(ir, op);
        Self { extent, symbols: Rc::new(symbols), can_be_skipped, printed: None }
    }

    /// Its symbol, and all of its text that other members can depend on.
    pub fn declaration<'a>(&'a self, text: &'a str) -> (Option<&'a [u8]>, [&'a str; 2]) {
        let Extent { tokens, body, .. } = &self.extent;
        (self.symbols.defined.as_deref(), [&text[tokens.start..body.start], &text[body.end..tokens.end]])
    }

    /// The same member, once its text starts at `start`.
    pub fn moved_to(&self, start: usize) -> Self {
        let Extent { tokens, body, next, depth } = &self.extent;
        let moved = |offset: usize| offset - tokens.start + start;
        let extent = Extent {
            tokens: start..moved(tokens.end),
            body: moved(body.start)..moved(body.end),
            next: moved(*next),
            depth: *depth,
        };
        Self { extent, ..self.clone() }
    }
}

/// Whether an op in it uses a symbol otherwise than by a plain reference. It may then name that without an `@`, or
/// look into its body.
fn has_hidden_uses(ir: &Ir, function: Op) -> bool {
    let is_reference = |property: &Option<Attr>| property.is_some_and(|attr| attr.is::<SymbolRefAttr>(ir));
    let mut users = function.pre_order(ir).filter(|op| op.interface::<VerifySymbolUses>(ir).is_some());
    users.any(|user| user != function && !user.properties(ir).iter().any(is_reference))
}

/// Each `@name` in a text. One in a string or a comment counts too, which only costs time.
pub fn mentions(text: &str) -> Vec<Symbol> {
    let mut names: Vec<Symbol> = Vec::new();
    for start in memchr::memchr_iter(b'@', text.as_bytes()) {
        let Some((Token::Symbol, range)) = tokens(&text[start..]).next() else { continue };
        let name = &text[start + 1..start + range.end];
        let is_bare = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        names.push(if is_bare { name.as_bytes().into() } else { unescape(name).into() });
    }
    names
}
