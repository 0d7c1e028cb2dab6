//! Types and attributes as another crate sees them: defined, walked and replaced.

mod records;

use fastrand::Rng;
use irlab::extend::*;
use irlab::{Engine, Options};
use records::{Record, Shared};

fn context() -> Context {
    Engine::default().with_dialect(records::dialect).context().unwrap()
}

fn ty(cx: &Context, text: &str) -> Type {
    Reader::new(cx, cx.add_file("test", text, (1, 1)), text, true).ty().unwrap()
}

fn attr(cx: &Context, text: &str) -> Attr {
    Reader::new(cx, cx.add_file("test", text, (1, 1)), text, true).attr().unwrap()
}

fn swap<'a>(from: impl Into<Element>, to: impl Into<Element>) -> Replacer<'a> {
    let from = from.into();
    let to = to.into();
    Replacer::new(move |_, element| {
        Ok(if element == from { Replacement::With(to) } else { Replacement::Descend })
    })
}

fn inside(cx: &Context, root: Type) -> Vec<Type> {
    let mut found = Vec::new();
    Element::Type(root).walk(cx, Order::Pre, &mut |element| {
        found.extend(element.as_type());
        Visit::Continue
    });
    found
}

const LIST: &str = "!rec.record<list = tuple<f64, !rec.record<plain = i8>, !rec.record<list>>>";

#[test]
fn walks_go_through_bodies_once_and_can_skip_or_stop() {
    let cx = context();
    let list = ty(&cx, LIST);
    let walk = |order, at: &str, then| {
        let mut seen = Vec::new();
        let finished = Element::Type(list).walk(&cx, order, &mut |element| {
            let ty = element.as_type().unwrap();
            seen.push(
                records::name(&cx, ty).map_or(ty.def(&cx).name.to_string(), |name| name.text(&cx).into()),
            );
            if seen.last().unwrap() == at { then } else { Visit::Continue }
        });
        (seen.join(" ").replace("builtin.", ""), finished)
    };
    assert_eq!(walk(Order::Pre, "", Visit::Skip), ("list tuple float plain integer".into(), true));
    assert_eq!(walk(Order::Post, "", Visit::Skip), ("float integer plain tuple list".into(), true));
    assert_eq!(walk(Order::Pre, "plain", Visit::Skip), ("list tuple float plain".into(), true));
    assert_eq!(walk(Order::Pre, "builtin.float", Visit::Interrupt), ("list tuple float".into(), false));
}

#[test]
fn only_the_records_that_change_get_fresh_names() {
    let cx = context();
    let list = ty(&cx, LIST);
    let new = swap(ty(&cx, "f64"), ty(&cx, "f32")).ty(&mut Builder::new(&cx), list).unwrap();
    assert_eq!(
        new.show(&cx).unwrap(),
        "!rec.record<list_0 = tuple<f32, !rec.record<plain = i8>, !rec.record<list_0>>>"
    );
    assert_eq!(list.show(&cx).unwrap(), LIST);
}

#[test]
fn a_body_that_is_replaced_in_place_rolls_back() {
    let cx = context();
    let text = "!rec.shared<node = tuple<f64, !rec.shared<node>>>";
    let node = ty(&cx, text);
    let _ = Builder::new(&cx).transaction("try", |builder| {
        assert_eq!(swap(ty(&cx, "f64"), ty(&cx, "f32")).ty(builder, node).unwrap(), node);
        assert_eq!(node.show(&cx).unwrap(), text.replace("f64", "f32"));
        Err::<(), ()>(())
    });
    assert_eq!(node.show(&cx).unwrap(), text);
}

#[test]
fn a_type_that_is_not_declared_recursive_gets_no_body() {
    let cx = context();
    assert!(cx.set_body(cx.index_type(), cx.bool_type()).is_err());
    assert!(cx.set_body(ty(&cx, LIST), cx.bool_type()).is_err());
}

#[test]
fn one_rule_says_what_a_memref_may_hold() {
    let engine = Engine::default().with_dialect(records::dialect);
    let cx = context();
    let options = Options::from_flags(&["--replace-type=from=f64 to=f32".into()]).unwrap();
    let report = engine.run(&format!("func.func private @f(memref<4x{LIST}>, memref<*x{LIST}>)"), &options);
    assert_eq!(report.output.unwrap().matches("x!rec.record<list_0 = tuple<f32, ").count(), 2);

    let shared = ty(&cx, "!rec.shared<s = i8>");
    let ranked = MemRefType::new(&cx, List::new(), shared, None, None).checked(&cx);
    for refused in [ranked, UnrankedMemRefType::new(&cx, shared, None).checked(&cx)] {
        assert!(render(&cx, &refused.unwrap_err().message).starts_with("invalid memref element type"));
    }
    let report = engine.run("func.func private @f(memref<4x!rec.shared<s = i8>>)", &options);
    assert_eq!(
        (report.diagnostics[0].column, report.diagnostics[0].message.contains("invalid memref element type")),
        (31, true)
    );

    // Any dialect's type can join later.
    assert!(!shared.def(&cx).interfaces.has_or_promises::<MemRefElement>());
    shared.def(&cx).interfaces.promise::<MemRefElement>();
    assert!(
        shared.def(&cx).interfaces.has_or_promises::<MemRefElement>() && !shared.has::<MemRefElement>(&cx)
    );
    shared.def(&cx).interfaces.attach(MemRefElement);
    assert!(UnrankedMemRefType::new(&cx, shared, None).checked(&cx).is_ok());
}

#[test]
fn sizes_come_from_the_nearest_data_layout() {
    const SIZES: PassDef =
        PassDef::new("sizes", "Marks each op with the size and alignment of its result.", |_, _| {
            Ok(Box::new(|rw, root, _| {
                for op in root.pre_order(rw).filter(|op| op.results(rw).len() == 1).collect::<Vec<_>>() {
                    let Footprint { size, alignment } =
                        DataLayout::at(rw, op).footprint(op.result_types(rw)[0]).unwrap();
                    rw.set_attribute(op, "is", Some(rw.string_attr(rw.name(format!("{size}/{alignment}")))));
                }
                Ok(())
            }))
        });
    let ops = ["index", "i24", "i64", "f16", "complex<f32>", "vector<3xf32>", "!rec.record<r>"]
        .map(|ty| format!("\"a.b\"() : () -> {ty}\n"));
    let spec = "#dlti.dl_spec<index = 32, i64 = dense<128> : vector<2xi64>, i32 = dense<32> : vector<2xi64>>";
    let source = format!("{0} module attributes {{dlti.dl_spec = {spec}}} {{ {0} }}", ops.concat());
    let mut options = Options::default();
    options.pipeline = "sizes".into();
    options.allow_unregistered_dialect = true;
    let output = Engine::default()
        .with_dialect(records::dialect)
        .with_pass(SIZES)
        .run(&source, &options)
        .output
        .unwrap();
    let sizes: Vec<_> = output.split("is = \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(sizes[..7], ["64/32", "24/32", "64/32", "16/16", "64/32", "128/128", "96/32"]);
    assert_eq!(sizes[7..10], ["32/32", "24/32", "64/128"]);
}

#[test]
fn distinct_attributes_keep_their_identities() {
    let cx = context();
    let payload = attr(&cx, "f64");
    let early = cx.distinct_attr(payload).unwrap();
    let late = cx.distinct_attr(payload).unwrap();
    let all = ArrayAttr { elements: List::from_slice(&[late, early, late]) }.intern(&cx);
    assert_eq!(all.show(&cx).unwrap(), "[distinct[0]<f64>, distinct[1]<f64>, distinct[0]<f64>]");
    let replaced = swap(ty(&cx, "f64"), ty(&cx, "f32")).attr(&mut Builder::new(&cx), all).unwrap();
    assert_eq!(replaced.show(&cx).unwrap(), "[distinct[0]<f32>, distinct[1]<f32>, distinct[0]<f32>]");
}

#[test]
fn an_attribute_tells_what_it_is() {
    let cx = context();
    let number = attr(&cx, "7 : i32");
    let flags = attr(&cx, "#arith.overflow<nsw>");
    assert_eq!((number.dialect(&cx), flags.dialect(&cx)), ("builtin", "arith"));
    assert_eq!(number.kind(&cx), cx.bool_attr(true).kind(&cx));
    assert_eq!(Element::Attr(number).sub_elements(&cx), [cx.int_type(32).into()]);
    assert_eq!(number.show_without_type(&cx).unwrap(), "7");
    assert_eq!(flags.show_without_prefix(&cx).unwrap(), "<nsw>");
}

#[test]
fn replacing_in_random_cycles_ends_and_leaves_nothing_behind() {
    for seed in 0..300 {
        let cx = context();
        let mut rng = Rng::with_seed(seed);
        let from = ty(&cx, "f64");
        let to = ty(&cx, "f32");
        let make = |index: usize| {
            let name = cx.name(format!("t{index}"));
            if seed % 2 == 0 && index % 3 == 1 {
                Shared { name }.intern(&cx)
            } else {
                Record { name }.intern(&cx)
            }
        };
        let nodes: Vec<Type> = (0..rng.usize(1..9)).map(make).collect();
        for &node in &nodes {
            let pool = [&nodes[..], &[from, cx.index_type()]].concat();
            let elements = (0..rng.usize(..4)).map(|_| pool[rng.usize(..pool.len())]).collect();
            cx.set_body(node, TupleType { elements }.intern(&cx)).unwrap();
        }
        let mut builder = Builder::new(&cx);
        let before = Vec::from_iter(nodes.iter().map(|&node| inside(&cx, node)));
        for (&node, before) in nodes.iter().zip(&before) {
            assert_eq!(swap(from, from).ty(&mut builder, node).unwrap(), node, "seed {seed}");
            assert_eq!(inside(&cx, node), *before, "seed {seed}");
        }
        let mut replacer = swap(from, to);
        for (&node, before) in nodes.iter().zip(&before) {
            let new = replacer.ty(&mut builder, node).unwrap();
            let after = inside(&cx, new);
            assert!(!after.contains(&from) && after.contains(&to) == before.contains(&from), "seed {seed}");
            assert!(after.len() == before.len() && (new == node || before.contains(&from)), "seed {seed}");
        }
    }
}
