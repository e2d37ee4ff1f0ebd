//! Pictures and graph files: dependency arcs over words, and a domain's relations.
//!
//! Pages are single files that load nothing. Corpus text is escaped for each format, so it stays text.

mod arcs;
mod layout;
mod relations;

use std::borrow::Cow;

pub use arcs::{Arcs, arcs_svg, write_arcs_page};
pub use relations::{Picture, relations_svg, write_relations};

/// Text without the characters that XML cannot hold even when they are escaped.
fn printable(text: &str) -> Cow<'_, str> {
    let is_forbidden =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    if text.contains(is_forbidden) { text.replace(is_forbidden, " ").into() } else { text.into() }
}

/// About how wide text is at a font size, in pixels. It errs on the wide side.
fn text_width(text: &str, size: f32) -> f32 {
    0.6 * size * console::measure_text_width(text) as f32
}
