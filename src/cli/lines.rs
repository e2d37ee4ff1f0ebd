//! Text that is read whole: a request, or a file of one query a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use aserdex::read::MAX_LINE_BYTES;
use aserdex::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_QUERY_FILE_BYTES: usize = 256 << 20;
const MAX_LINES: u64 = 10_000_000;

/// The text of a file, or of standard input for `-`. It reads no further than a limit.
pub fn read_text(path: &Path, most_bytes: usize, what: &str) -> Result<String> {
    let bytes: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(Error::io(path))?)
    };
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let (mut source, mut text, mut line) = (BufReader::new(decoded), String::new(), Vec::new());
    for number in 1.. {
        line.clear();
        let room = MAX_LINE_BYTES.min(most_bytes - text.len()) as u64;
        if source.by_ref().take(room + 1).read_until(b'\n', &mut line).map_err(Error::io(path))? == 0 {
            break;
        }
        let excess = if text.len() + line.len() > most_bytes {
            format!("{most_bytes} bytes, which is the limit for {what}")
        } else if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            format!("{MAX_LINE_BYTES} bytes, which is the limit for a line")
        } else if number > MAX_LINES {
            format!("{MAX_LINES} lines, which is the limit for {what}")
        } else {
            let refuse =
                |_| Error::input(path.display(), number, "the text is not UTF-8. Convert it with iconv");
            text.push_str(str::from_utf8(&line).map_err(refuse)?);
            continue;
        };
        return Err(Error::input(path.display(), number, format!("more than {excess}")));
    }
    Ok(text)
}

/// The lines of a file. Blank ones are kept, so that answers line up.
pub fn read_lines(path: &Path) -> Result<Vec<String>> {
    Ok(read_text(path, MAX_QUERY_FILE_BYTES, "a file of queries")?.lines().map(str::to_owned).collect())
}
