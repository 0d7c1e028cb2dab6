//! An op may have a discardable attribute of any name and value, even the name of another op's property.

use std::collections::BTreeSet;

use irlab::Engine;
use irlab::extend::*;

/// These mean the same on any op.
const SHARED_NAMES: [&str; 2] = ["sym_name", "sym_visibility"];

const PLANT: PassDef = PassDef::new("plant", "Give each op the properties of the others.", |cx, _| {
    cx.load_dialects();
    let properties = cx.op_defs().flat_map(|def| &def.properties);
    let mut names = BTreeSet::from_iter(properties.map(|property| property.name.to_string()));
    names.retain(|name| !SHARED_NAMES.contains(&name.as_str()));
    let names = Vec::from_iter(names.iter().map(|name| cx.name(name)));
    Ok(Box::new(move |rw, root, _| {
        plant(rw, root, &names);
        Ok(())
    }))
});

/// Each value is a list of one integer, which few properties could be.
fn plant(rw: &mut Rewriter, root: Op, names: &[Name]) {
    let mut dictionaries = std::collections::HashMap::new();
    for op in Vec::from_iter(root.pre_order(rw)) {
        let def = op.def(rw);
        let may_allow_none =
            def.has(Trait::SymbolTable) || def.has(Trait::Terminator) && op.successors(rw).is_empty();
        if op.dictionary(rw).is_some() || !def.is_registered() || may_allow_none {
            continue;
        }
        let dictionary = *dictionaries.entry(op.kind(rw)).or_insert_with(|| {
            let foreign = names.iter().filter(|name| def.property_index(name.bytes(rw)).is_none());
            let width = |name: Name| if name.bytes(rw).ends_with(b"SegmentSizes") { 32 } else { 64 };
            rw.dictionary(foreign.map(|&name| (name, rw.int_array(width(name), [7]))).collect())
        });
        rw.set_dictionary(op, Some(dictionary));
    }
}

#[test]
fn no_pass_panics_at_the_name_of_another_ops_property() {
    let engine = Engine::default().with_pass(PLANT);
    let mut successes = 0;
    for (text, pipeline) in crate::cases() {
        let mut options = crate::options(&format!("plant,{pipeline}"));
        options.print_skip_regions = true;
        let report = engine.run(&text, &options);
        successes += usize::from(report.success);
    }
    assert!(successes > 100, "only {successes} runs succeeded");
}
