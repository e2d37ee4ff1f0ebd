//! A graph as words in a line, with its dependencies as arcs above them.

use std::borrow::Cow;
use std::io::Write;

use askama::Template;
use itertools::Itertools;

use super::{printable, text_width};
use crate::index::DecodedGraph;
use crate::{Kind, Result, Sense};

const MARGIN: f32 = 8.0;
const LEVEL: f32 = 19.0;
/// Between the two halves of a pair.
const PAIR_GAP: f32 = 36.0;

/// A graph to draw.
pub struct Arcs<'a> {
    /// Its words and edges.
    pub graph: DecodedGraph<'a>,
    /// The positions to highlight, each with a caption that may be empty.
    pub marks: Vec<(usize, String)>,
}

struct Word<'a> {
    form: Cow<'a, str>,
    lemma: Cow<'a, str>,
    tag: &'static str,
    caption: Option<String>,
    x: f32,
    width: f32,
}

struct Arc<'a> {
    label: Cow<'a, str>,
    from: f32,
    to: f32,
    level: usize,
    colour: &'static str,
}

#[derive(Template)]
#[template(path = "render/pictures/arcs.svg")]
struct Drawing<'a> {
    words: Vec<Word<'a>>,
    arcs: Vec<Arc<'a>>,
    width: f32,
    /// Where the arcs meet the words.
    base: f32,
}

impl<'a> Drawing<'a> {
    fn new(Arcs { graph, marks }: &Arcs<'a>) -> Self {
        let mut captions = marks.iter().map(|(at, caption)| (*at, printable(caption))).into_group_map();
        let words = graph.words.iter().enumerate().map(|(at, word)| {
            let form = printable(if word.lexeme.form.is_empty() { word.word } else { word.lexeme.form });
            let (tag, caption) = (word.lexeme.upos.name(), captions.remove(&at).map(|all| all.join(" ")));
            let width = text_width(&form, 15.0)
                .max(text_width(tag, 10.0))
                .max(text_width(caption.as_deref().unwrap_or(""), 11.0));
            Word { form, lemma: printable(word.word), tag, caption, x: 0.0, width: width.round() + 10.0 }
        });
        let mut words = words.collect_vec();
        let edges = graph.edges().filter(|edge| edge.head != edge.dependent);
        let edges = edges.sorted_by_key(|edge| edge.head.abs_diff(edge.dependent)).collect_vec();

        // Neighbours stand far enough apart for the label between them.
        let mut room = vec![0.0_f32; words.len()];
        for edge in edges.iter().take_while(|edge| edge.head.abs_diff(edge.dependent) == 1) {
            let room = &mut room[edge.head.max(edge.dependent)];
            *room = room.max(text_width(edge.label, 11.0) + 18.0);
        }
        let (mut end, mut previous) = (MARGIN, 0.0);
        for (at, word) in words.iter_mut().enumerate() {
            let gap = if graph.tail_start == Some(at) { PAIR_GAP } else { 0.0 };
            word.x = (end + gap + word.width / 2.0).max(previous + room[at]).round();
            (end, previous) = (word.x + word.width / 2.0 + 4.0, word.x);
        }

        // Shortest first, each arc goes just above those that it spans.
        let mut heights = vec![0; words.len()];
        let arc = |edge: &crate::index::DecodedEdge<'a>| {
            let spanned = &mut heights[edge.head.min(edge.dependent)..edge.head.max(edge.dependent)];
            let level = spanned.iter().max().map_or(1, |highest| highest + 1);
            spanned.fill(level);
            let (head, dependent) = (&words[edge.head], &words[edge.dependent]);
            let colour = match (
                Sense::ALL.map(Sense::name).contains(&edge.label),
                &head.caption,
                &dependent.caption,
            ) {
                (true, ..) => "#7b3fb0",
                (_, Some(_), Some(_)) => "#b45309",
                _ => "#5b6b7c",
            };
            let from = head.x + 5.0_f32.copysign(dependent.x - head.x);
            Arc { label: printable(edge.label), from, to: dependent.x, level, colour }
        };
        let arcs = edges.iter().map(arc).collect_vec();
        let base = MARGIN + 6.0 + LEVEL * arcs.iter().map(|arc| arc.level).max().unwrap_or(0) as f32;
        Self { words, arcs, width: end + MARGIN, base }
    }

    fn top(&self, arc: &Arc<'_>) -> f32 {
        self.base - LEVEL * arc.level as f32
    }

    /// Up, across and down, with round corners and an arrowhead.
    fn path(&self, arc: &Arc<'_>) -> String {
        let (Arc { from, to, .. }, base, top) = (arc, self.base, self.top(arc));
        let bend = 7.0_f32.copysign(to - from);
        format!(
            "M{from} {base}V{}q0 -7 {bend} -7H{}q{bend} 0 {bend} 7V{base}m-3 -5l3 5l3 -5",
            top + 7.0,
            to - bend
        )
    }
}

#[derive(Template)]
#[template(path = "render/pictures/arcs.html", blocks = ["start", "figure", "end"])]
struct Page<'a> {
    title: &'a str,
    caption: String,
    svg: String,
    graphs: usize,
}

/// One graph as an SVG element, for a notebook or a page of the caller's.
pub fn arcs_svg(arcs: &Arcs<'_>) -> String {
    Drawing::new(arcs).to_string()
}

/// Writes a page with a drawing of each graph. It holds one graph in memory at a time.
pub fn write_arcs_page<'a>(
    mut out: impl Write,
    title: &str,
    graphs: impl Iterator<Item = Result<Arcs<'a>>>,
) -> Result<()> {
    let mut page = Page { title: &printable(title), caption: String::new(), svg: String::new(), graphs: 0 };
    page.as_start().write_into(&mut out)?;
    for arcs in graphs {
        let arcs = arcs?;
        let DecodedGraph { kind, name, frequency, pattern, .. } = &arcs.graph;
        let frequency = (*kind != Kind::Sentence).then(|| format!("frequency {}", *frequency as f32));
        page.caption =
            [Some(&*printable(name)), *pattern, frequency.as_deref()].into_iter().flatten().join(" · ");
        (page.svg, page.graphs) = (arcs_svg(&arcs), page.graphs + 1);
        page.as_figure().write_into(&mut out)?;
    }
    Ok(page.as_end().write_into(&mut out)?)
}
