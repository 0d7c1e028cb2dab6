//! The texts of `--help` and `--list-passes`.

use super::flags::{FLAGS, Takes};
use crate::Engine;

pub(super) fn help(engine: &Engine) -> String {
    let mut text = String::from(
        "Reads MLIR from FILE or standard input, verifies it, runs passes on it and prints it.\n\n\
         Usage: irlab-opt [FLAGS] [PASSES] [FILE]\n       \
         irlab-opt [FLAGS] --check-docs FILE...\n\n\
         `@FILE` stands for the arguments in that file.\n\n\
         Flags, with one dash or two:\n",
    );
    for flag in FLAGS {
        let value = match flag.takes {
            Takes::Switch(_) => String::new(),
            Takes::Value(kind, _) => format!("={kind}"),
            Takes::OptionalValue(kind, _) => format!("[={kind}]"),
        };
        text += &row(2, &(flag.spelling() + &value), flag.help);
    }
    text + "\n" + &pass_list(engine)
}

pub(super) fn pass_list(engine: &Engine) -> String {
    let mut text = String::from("Passes:\n");
    for pass in engine.passes() {
        text += &row(2, &format!("--{}", pass.name), &pass.summary);
        for option in pass.options {
            text += &row(6, &format!("{}={}", option.name, option.default), &option.summary);
        }
    }
    text
}

fn row(indent: usize, name: &str, summary: &str) -> String {
    format!("{:45} {summary}\n", " ".repeat(indent) + name)
}
