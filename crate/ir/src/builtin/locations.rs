//! Where something comes from.

use rustc_hash::FxHashSet;

use crate::{Attr, Context, Declared, List, Name, Result, attributes, ensure};

/// Marks the attributes that are locations.
pub struct Location;

attributes! {
    /// No known location.
    UnknownLoc = "builtin.unknown_loc" {} implements(Location);
    /// A position or a range in a file.
    FileLoc = "builtin.file_line_range" { file: Name, start: (u32, u32), end: (u32, u32) } implements(Location);
    /// A name for a location.
    NameLoc = "builtin.name_loc" {
        name: Name,
        /// `None` rather than the unknown location.
        child: Option<Attr>,
    } check(check_name) implements(Location);
    /// A location in a function, and that of the call.
    CallSiteLoc = "builtin.call_site_loc" { callee: Attr, caller: Attr } check(check_call_site) implements(Location);
    /// Several locations at once.
    FusedLoc = "builtin.fused_loc" { metadata: Option<Attr>, locations: List<Attr> }
        check(check_fused) implements(Location);
}

fn check_name(cx: &Context, name: &NameLoc) -> Result {
    check_locations(cx, name.child.as_slice())
}

fn check_call_site(cx: &Context, call: &CallSiteLoc) -> Result {
    check_locations(cx, &[call.callee, call.caller])
}

fn check_fused(cx: &Context, fused: &FusedLoc) -> Result {
    check_locations(cx, &fused.locations)
}

/// Fails unless all of `attrs` are locations.
pub fn check_locations(cx: &Context, attrs: &[Attr]) -> Result {
    for &attr in attrs {
        ensure!(attr.is_location(cx), "expected location, but found {}", attr);
    }
    Ok(())
}

impl NameLoc {
    pub fn new(cx: &Context, name: Name, child: Attr) -> Self {
        Self { name, child: (!child.is::<UnknownLoc>(cx)).then_some(child) }
    }
}

impl FusedLoc {
    /// Fuses each known location once, and takes apart those that are fused under the same metadata.
    /// Without metadata, a single location stands for itself.
    pub fn simplified(cx: &Context, metadata: Option<Attr>, locations: &[Attr]) -> Result<Attr> {
        let parts = locations.iter().flat_map(|location| match location.get::<FusedLoc>(cx) {
            Some(fused) if fused.metadata == metadata => &fused.locations[..],
            _ if location.is::<UnknownLoc>(cx) => &[],
            _ => std::slice::from_ref(location),
        });
        let mut seen = FxHashSet::default();
        let mut locations: List<Attr> = parts.copied().filter(|&part| seen.insert(part)).collect();
        if locations.is_empty() {
            locations.push(UnknownLoc {}.intern(cx));
        }
        match (metadata, &locations[..]) {
            (None, &[only]) => Ok(only),
            _ => FusedLoc { metadata, locations }.checked(cx),
        }
    }
}

impl FileLoc {
    pub fn point(file: Name, line: u32, column: u32) -> Self {
        Self { file, start: (line, column), end: (line, column) }
    }
}

impl Attr {
    pub fn is_location(self, cx: &Context) -> bool {
        self.def(cx).interfaces.has::<Location>()
    }
}

/// The location of something made from several others.
pub fn fuse_locations(cx: &Context, locations: &[Attr]) -> Attr {
    // Only the limit on nesting can refuse it, and then one of the parts has to do.
    FusedLoc::simplified(cx, None, locations).unwrap_or_else(|_| locations[0])
}
