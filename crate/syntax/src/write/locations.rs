//! Locations.

use irlab_ir::Attr;
use irlab_ir::builtin::{CallSiteLoc, FileLoc, FusedLoc, NameLoc, UnknownLoc};

use super::Hole;
use crate::Writer;

impl Writer<'_> {
    /// `loc(…)` after an op (`by_alias`, so `loc(#loc3)`) or after an argument (spelled out).
    pub(crate) fn trailing_location(&mut self, location: Attr, by_alias: bool) {
        self.meet_unless_paused(location.into(), by_alias);
        let was_paused = self.pause_meeting(true);
        self.text("loc(");
        if by_alias {
            self.location(location);
        } else {
            self.spelled_location(location);
        }
        self.text(")").pause_meeting(was_paused);
    }

    fn location(&mut self, location: Attr) -> &mut Self {
        let is_done = self.is_full()
            || self.leave_for_alias(location.into(), Hole::LocationAlias(location))
            || self.inner_locations.write(location.into(), &mut self.out);
        if !is_done {
            let start = self.out.len();
            let holes = self.holes.len();
            self.spelled_location(location);
            if self.holes.len() == holes {
                self.inner_locations.keep(location.into(), &self.out[start..]);
            }
        }
        self
    }

    /// What stands inside `loc(…)`, even if the location has an alias.
    pub(super) fn spelled_location(&mut self, location: Attr) {
        let cx = self.cx;
        if let Some(&FileLoc { file, start, end }) = location.get(cx) {
            self.string(file.bytes(cx)).text(":").integer(start.0.into()).text(":").integer(start.1.into());
            if end != start {
                self.text(" to ");
                if end.0 != start.0 {
                    self.integer(end.0.into());
                }
                self.text(":").integer(end.1.into());
            }
        } else if let Some(&NameLoc { name, child }) = location.get(cx) {
            self.string(name.bytes(cx));
            if let Some(child) = child {
                self.text("(").location(child).text(")");
            }
        } else if let Some(&CallSiteLoc { callee, caller }) = location.get(cx) {
            self.text("callsite(").location(callee).text(" at ").location(caller).text(")");
        } else if let Some(FusedLoc { metadata, locations }) = location.get(cx) {
            self.text("fused");
            if let Some(metadata) = *metadata {
                self.text("<").attr(metadata).text(">");
            }
            self.text("[").separated(locations, |writer, &part| {
                writer.location(part);
            });
            self.text("]");
        } else if location.is::<UnknownLoc>(cx) {
            self.text("unknown");
        } else {
            self.dialect_attr(location);
        }
    }
}
