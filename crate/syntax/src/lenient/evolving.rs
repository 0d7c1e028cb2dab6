//! Ops of the dialects that change from version to version, and that parse but are not valid in this one.

use irlab_ir::{Attr, List, Op, OpState, check_alone, error, message};

use crate::former::evolving;
use crate::{Evolving, Parser};

impl Parser<'_> {
    /// Respells the properties that had another form, and makes an unknown op of each that is still not valid.
    pub(super) fn excuse_other_versions(&mut self, root: Op) {
        let cx = self.cx;
        for op in Vec::from_iter(root.post_order(&self.builder)) {
            let def = op.def(&self.builder);
            let Some(Evolving(respell)) = evolving(cx, def.dialect()).filter(|_| def.is_registered()) else {
                continue;
            };
            for (index, property) in def.properties.iter().enumerate() {
                let accepts = |attr: &Attr| (property.rule.accepts)(cx, *attr);
                let former = op.properties(&self.builder)[index].filter(|attr| !accepts(attr));
                if let Some(present) = former.and_then(|attr| respell(cx, attr)).filter(accepts) {
                    self.builder.set_property(op, index, Some(present));
                }
            }
            if let Err(fault) = check_alone(&self.builder, op) {
                let excuse = error!("this `{}` {}", &*def.name, fault.message.clone());
                let help = message!("it may be from another version, so it is kept as an unknown op");
                self.report(excuse.at(op.span(&self.builder)).help(help).into_warning());
                self.make_unknown(op);
            }
        }
    }

    fn make_unknown(&mut self, op: Op) {
        let cx = self.cx;
        let def = op.def(&self.builder);
        let mut state = OpState::new(cx, self.text_kind(&[&def.name, super::AS_TEXT].concat(), false));
        let builder = &mut self.builder;
        let given = def.properties.iter().zip(op.properties(builder));
        let entries =
            List::from_iter(given.filter_map(|(property, &value)| Some((cx.name(&*property.name), value?))));
        state.properties[0] = (!entries.is_empty()).then(|| cx.dictionary(entries));
        state.attributes = op.attributes(builder).into();
        state.operands = op.operands(builder);
        state.results = op.result_types(builder);
        for region in List::from_slice(op.regions(builder)) {
            let moved = builder.create_region();
            builder.move_blocks(region, moved, None);
            state.regions.push(moved);
        }
        builder.focus(op);
        let results = List::from_iter(builder.create_op(&state).results(builder));
        builder.replace_op(op, &results);
    }
}
