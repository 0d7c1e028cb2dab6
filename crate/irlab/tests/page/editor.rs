//! Hover, completion and formatting.

use irlab::Engine;
use irlab_explore::{Document, Meaning};

use crate::{cases, options};

fn with_document<T>(text: &str, question: impl FnOnce(&mut Document) -> T) -> T {
    let mut options = options("");
    options.split_as_pasted = true;
    question(&mut Document::new(&Engine::default(), text.into(), (*options).clone()))
}

fn look_up(text: &str, offset: usize) -> Option<Meaning> {
    with_document(text, |document| document.look_up(offset))
}

fn format(text: &str) -> String {
    let formatting = with_document(text, |document| document.format());
    assert!(!formatting.is_partial, "{text}");
    let mut units = Vec::from_iter(text.encode_utf16());
    for edit in formatting.edits.iter().rev() {
        units.splice(edit.from..edit.to, edit.insert.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

const BROKEN: &str = "// é😀
func.func @f(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  %oops = arith.muli %y,
  scf.execute_region {
    %inner = call @f(%y) : (i32) -> i32
    scf.yield
  }
  return %
}
func.func @g(%x: f32) { return }";

fn offset(needle: &str) -> usize {
    BROKEN[..BROKEN.find(needle).unwrap()].encode_utf16().count()
}

#[test]
fn names_are_found_in_broken_text() {
    let x = look_up(BROKEN, offset("%x, ") + 1).unwrap();
    assert_eq!((&*x.code, x.definition.unwrap()[0], x.mentions.len()), ("%x : i32", offset("%x: i32"), 3));
    assert_eq!(look_up(BROKEN, offset("%y,")).unwrap().mentions.len(), 3);
    assert_eq!(look_up(BROKEN, offset("@f(%y")).unwrap().code, "func.func @f(%x: i32) -> i32");
    assert!(look_up(BROKEN, offset("addi")).unwrap().syntax.unwrap().contains("= arith.addi %a, %b"));
}

#[test]
fn completions_fit_their_place() {
    let labels = |at| {
        Vec::from_iter(
            with_document(BROKEN, |it| it.complete(at))
                .unwrap()
                .options
                .into_iter()
                .map(|option| option.label),
        )
    };
    assert_eq!(labels(offset("%\n}") + 1), ["%oops", "%y", "%x"]);
    assert!(labels(offset("addi")).contains(&"arith.addf".into()));
    assert!(labels(offset("f32") + 1).contains(&"f64".into()));
    assert!(labels(offset("é")).is_empty());
}

#[test]
fn a_symbol_is_the_one_that_the_verifier_finds() {
    let text = r#"func.func private @f(i1)
module @a {
  func.func private @f(i8)
  func.func @g(%x: i8) {
    call @f(%x) : (i8) -> () // 1
    "a.use"() {to = @only_outside} : () -> ()
    oops
  }
}
// ---------
module @b {
  "func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "private"}> ({}) : () -> ()
  "a.use"() {to = @"f"} : () -> ()
}
"a.use"() {to = @a::@f, own = @f} : () -> ()
tt.func @only_outside() {
  tt.call @only_outside() // 2
}
// -----
func.func private @f(i64)"#;
    let defined = |needle: &str| {
        let meaning = look_up(text, text.find(needle).unwrap() + 1)?;
        Some((text[..meaning.definition?[0]].matches('\n').count() + 1, meaning.mentions.len()))
    };
    assert_eq!(defined("@f(%x)"), Some((3, 3)));
    assert_eq!(defined("@f, own"), Some((3, 3)));
    assert_eq!(defined("@f} :"), Some((1, 2)));
    assert_eq!(defined("@\"f\""), Some((12, 1)));
    assert_eq!(defined("@only_outside}"), None);
    assert_eq!(defined("@only_outside() // 2"), Some((16, 2)));
    assert_eq!(defined("@f(i64"), Some((20, 1)));
}

#[test]
fn formatting_keeps_comments_and_broken_ops() {
    let messy = "\n// é\nfunc.func @f( %x:i32 ,%p: !a.b<1,  2> )->i32 {   // b\n\n\n\t%y=foo  %x,%x\n: i32\n  ^bb1:\nif {\n// c\n} else {\nx\n}\n}";
    let tidy = "\n// é\nfunc.func @f(%x:i32, %p: !a.b<1,  2>) -> i32 {  // b\n\n\n  %y = foo %x, %x\n    : i32\n^bb1:\n  if {\n    // c\n  } else {\n    x\n  }\n}";
    assert_eq!(format(messy), tidy);
    assert_eq!(format(tidy), tidy);
}

#[test]
fn formatting_leaves_raw_text_and_operators_alone() {
    for line in [
        "\"a.b\"() {u = #foo.u<http://a>, v = !foo<x  =  [ 1,2 ]//>} : () -> ()",
        "\"a.b\"() {u = #foo.u<a,\n       b>} : () -> ()",
        "%y = a.map x=>y, a==b, c>=d , [ e ]->f",
        "a.go http://a",
        "oops x=>y, a==b, c+=d",
    ] {
        let messy = format!("func.func @f() {{\n{line}\n     return\n}}\n");
        assert_eq!(format(&messy), format!("func.func @f() {{\n  {line}\n  return\n}}\n"));
    }
    let foreign = "a.f @f() {\n%x=a.b 1,\n       2\n     %y=arith.addi %x,%x : i8\n}";
    assert_eq!(format(foreign), "a.f @f() {\n  %x = a.b 1,\n         2\n  %y = arith.addi %x, %x : i8\n}");
}

#[test]
fn formatting_changes_only_space_and_no_meaning() {
    let mut sources = Vec::from_iter(cases().into_iter().map(|(source, _)| source));
    sources.dedup();
    for source in sources {
        let tidy = format(&source);
        let output = |text: &str| irlab::run(text, &options("")).output;
        assert_eq!(output(&tidy), output(&source));
        assert_eq!(tidy.replace([' ', '\t'], ""), source.replace([' ', '\t'], ""));
    }
}

#[test]
fn damaged_text_gets_answers_and_keeps_its_words() {
    const SCRAPS: [&str; 12] = ["@", "::", "\"", "#a.b<", "}", "{\n", "é", "\n", "%ac", "a.b ", "//", "\\"];
    let mut random = fastrand::Rng::with_seed(7);
    let mut sources =
        Vec::from_iter(cases().into_iter().map(|(source, _)| source).filter(|it| it.len() < 3000));
    sources.retain(|source| !source.is_empty());
    for _ in 0..400 {
        let mut text = sources[random.usize(..sources.len())].clone();
        for _ in 0..3 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(start..end, SCRAPS[random.usize(..SCRAPS.len())]);
        }
        let offset = random.usize(..=text.len());
        let formatting = with_document(&text, |document| {
            document.look_up(offset);
            document.complete(offset);
            document.format()
        });
        let units = Vec::from_iter(text.encode_utf16());
        for edit in formatting.edits {
            let old = String::from_utf16(&units[edit.from..edit.to]).unwrap();
            assert_eq!((old.trim(), edit.insert.trim()), ("", ""), "{text}");
        }
        irlab::run(&text, &options(""));
        let log = irlab_explore::PassLog::read(
            &Engine::default(),
            &format!("// -----// IR Dump After A //----- //\n{text}").repeat(2),
        );
        for row in 0..log.rows().len() {
            log.change(row, None).unwrap().diff();
        }
    }
}
