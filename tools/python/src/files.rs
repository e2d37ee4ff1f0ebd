//! Results that go to a file rather than into a list.

use std::io::{BufWriter, IntoInnerError};
use std::path::Path;

use aserdex::render::{RowFormat, WholeFile};
use aserdex::{Error, Result};

pub const ROW_FORMATS: [(&str, RowFormat); 3] =
    [("tsv", RowFormat::Tsv { header: true }), ("csv", RowFormat::Csv), ("jsonl", RowFormat::Jsonl)];

/// The format that a file's extension names.
pub fn format_of<F: Copy>(path: &Path, formats: &[(&str, F)]) -> Result<F> {
    let extension = path.extension().unwrap_or_default();
    let named = formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    named.map(|&(_, format)| format).ok_or_else(|| {
        let names: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
        Error::Invalid(format!("{}: the name must end in one of {}", path.display(), names.join(", ")))
    })
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, content: impl FnOnce(&mut BufWriter<WholeFile>) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, WholeFile::create(path)?);
    content(&mut out)?;
    out.into_inner().map_err(IntoInnerError::into_error)?.finish()
}
