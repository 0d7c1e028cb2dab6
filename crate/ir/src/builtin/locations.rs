use crate::{Attr, Context, Name, attributes};

/// Marks the attributes that are locations.
pub struct Location;

attributes! {
    /// No known location.
    UnknownLoc = "builtin.unknown_loc" {} implements(Location);
    /// A position or a range in a file.
    FileLoc = "builtin.file_line_range" { file: Name, start: (u32, u32), end: (u32, u32) } implements(Location);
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
pub fn fuse_locations(_cx: &Context, locations: &[Attr]) -> Attr {
    locations[0]
}
