//! Files of one query a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use aserdex::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The lines of a file, or of standard input for `-`. Blank ones are kept, so that answers line up.
pub fn read_lines(path: &Path) -> Result<Vec<String>> {
    let bytes: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(Error::io(path))?)
    };
    let text =
        BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
    (1..)
        .zip(text.lines())
        .map(|(number, line)| line.map_err(|cause| Error::input(path.display(), number, cause)))
        .collect()
}
