//! The resources between `{-#` and `#-}`.

use irlab_ir::builtin::{Blob, Resource};
use irlab_ir::{Name, Result, Span, bail, ensure, error, message};

use super::numbers::hex_bytes;
use crate::{Reader, Token};

const SECTIONS: [&str; 2] = ["dialect_resources", "external_resources"];

impl<'c> Reader<'c> {
    pub(super) fn file_metadata(&mut self) -> Result {
        self.list("{-#", "#-}", |reader| {
            let (span, key) = reader.key("`dialect_resources` or `external_resources`")?;
            let group = match key {
                "dialect_resources" => Self::dialect_resources,
                "external_resources" => Self::external_resources,
                _ => {
                    return Err(error!("unknown key `{}` in file metadata", key)
                        .at(span)
                        .suggest(key, SECTIONS));
                }
            };
            reader.list("{", "}", group).map(drop)
        })
        .map(drop)
    }

    /// `word:`
    fn key(&mut self, what: &str) -> Result<(Span, &'c str)> {
        if self.token() != Token::Word {
            return Err(self.unexpected(message!("{}", what)));
        }
        let key = (self.span(), self.bump());
        self.expect(":")?;
        Ok(key)
    }

    fn resource_key(&mut self) -> Result<Name> {
        let key = self.cx.name(self.word_or_string("the key of a resource")?);
        self.expect(":")?;
        Ok(key)
    }

    fn dialect_resources(&mut self) -> Result {
        let (span, dialect) = self.key("the name of a dialect")?;
        ensure!(dialect == "builtin", at span, "resources of the dialect `{}` are unknown; only `builtin` has any", dialect);
        let blobs = self.list("{", "}", |reader| Ok((reader.resource_key()?, reader.blob()?)))?;
        self.cx.resources().borrow_mut().blobs.extend(blobs);
        Ok(())
    }

    fn external_resources(&mut self) -> Result {
        let group = self.cx.name(self.key("the name of a group of resources")?.1);
        let entries = self.list("{", "}", |reader| Ok((reader.resource_key()?, reader.resource()?)))?;
        let groups = &mut self.cx.resources().borrow_mut().external;
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, earlier)) => earlier.extend(entries),
            None => groups.push((group, entries.into_vec())),
        }
        Ok(())
    }

    fn resource(&mut self) -> Result<Resource> {
        match self.text() {
            "true" | "false" => Ok(Resource::Bool(self.bump() == "true")),
            text if text.starts_with("\"0x") => self.blob().map(Resource::Blob),
            _ => Ok(Resource::String(self.string()?.into())),
        }
    }

    /// A hex string, whose first four bytes are the alignment.
    fn blob(&mut self) -> Result<Blob> {
        let span = self.span();
        let Some(mut data) = hex_bytes(&self.string()?) else {
            bail!(at span, "expected hex string blob: `0x`, then two digits for each byte")
        };
        let Some(alignment) = data.first_chunk().copied().map(u32::from_le_bytes) else {
            bail!(at span, "expected hex string blob to encode alignment in first 4 bytes")
        };
        ensure!(alignment.count_ones() <= 1, at span, "the alignment of a blob is a power of 2, not {}", alignment);
        data.drain(..4);
        Ok(Blob { alignment, data })
    }
}
