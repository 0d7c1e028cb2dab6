//! `irlab.format` on a type or an attribute: literals and `$parameters`, from a `<` to a `>`.

use irlab_ir::Kind;
use irlab_kit::prelude::*;

use super::element;

pub struct ElementFormat(Vec<Piece>);

enum Piece {
    Literal(String),
    Parameter(usize),
}

impl ElementFormat {
    pub fn compile(cx: &Context, kind: Kind, parameters: usize, text: &str) -> Result<Self> {
        let mut pieces = Vec::new();
        let mut written = Vec::new();
        for (index, part) in text.split('`').enumerate() {
            if index % 2 == 1 {
                let tokens =
                    Vec::from_iter(irlab_syntax::tokens(part).filter(|(token, _)| *token != Token::End));
                let is_token = matches!(&tokens[..], [(Token::Word | Token::Punctuation, range)] if range.len() == part.len());
                ensure!(is_token, "`{}` is neither a keyword nor punctuation", part);
                pieces.push(Piece::Literal(part.into()));
                continue;
            }
            for word in part.split_whitespace() {
                let Some(name) = word.strip_prefix('$') else {
                    bail!(
                        "the format of a type or an attribute has only literals and parameters, not `{}`",
                        word
                    )
                };
                let position = element::position_of(cx, kind, name)?;
                ensure!(!written.contains(&position), "`{}` is written twice", word);
                written.push(position);
                pieces.push(Piece::Parameter(position));
            }
        }
        let is_enclosed = matches!(&pieces[..], [Piece::Literal(open), .., Piece::Literal(close)] if open == "<" && close == ">");
        ensure!(is_enclosed, "the format of a type or an attribute starts with `<` and ends with `>`");
        ensure!(
            written.len() == parameters,
            "the format must have each of the {}",
            count(parameters, "parameter")
        );
        Ok(Self(pieces))
    }

    pub fn read(&self, r: &mut Reader) -> Result<List<Attr>> {
        let mut parameters = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Literal(text) => r.expect(text)?,
                Piece::Parameter(position) => parameters.push((position, r.attr()?)),
            }
        }
        parameters.sort_by_cached_key(|&(position, _)| position);
        Ok(parameters.into_iter().map(|(_, parameter)| parameter).collect())
    }

    /// An integer has no type after it if that is `i64`.
    pub fn write(&self, w: &mut Writer, parameters: &[Attr]) {
        let mut wants_space = false;
        for piece in &self.0 {
            let literal = if let Piece::Literal(text) = piece { text.as_str() } else { "" };
            if wants_space && !["<", ">", "(", ")", "[", "]", ","].contains(&literal) {
                w.text(" ");
            }
            match *piece {
                Piece::Literal(_) => w.text(literal),
                Piece::Parameter(at) if signless(w.cx, parameters[at], 64).is_some() => {
                    w.attr_without_type(parameters[at])
                }
                Piece::Parameter(at) => w.attr(parameters[at]),
            };
            wants_space = !["<", "(", "["].contains(&literal);
        }
    }
}
